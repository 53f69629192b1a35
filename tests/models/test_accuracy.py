"""The numpy forward pass against transformers (eager, float32)."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save
from scipy.special import expit, ndtr

from attention_lab.faults import Fault
from attention_lab.models import load_model
from attention_lab.models.network import heads, parameters
from attention_lab.models.network.activations import activate
from attention_lab.runs.layers import Layer
from models.references import INPUTS, all_weights, recorded, weights
from models.variants import CONFIGS, TIED, keep_only_the_output_matrix


def arrays(trace):
    return trace.q, trace.k, trace.v, trace.scores, trace.weights, trace.value_norms


@pytest.mark.parametrize("name", INPUTS["models"])
def test_real_models(name):
    model = load_model(name)
    short, long = INPUTS["ids"][name][:2]
    pair = model.tokenize(*INPUTS["pair"])
    found = {
        "short": all_weights(model, short),
        "long": np.stack([trace.weights[:, -2] for (trace,) in model.trace([long])][-2:]),
        "pair": all_weights(model, pair.ids, pair.segments)[-1],
    }
    for text, each in found.items():
        assert np.abs(each - recorded(f"{name} {text}")).max() < 2e-4, text


def test_a_pair_is_not_one_text_with_a_separator():
    model = load_model("google-bert/bert-base-uncased")
    pair, joined = model.tokenize(*INPUTS["pair"]), model.tokenize(" [SEP] ".join(INPUTS["pair"]))
    assert pair.ids == joined.ids
    (traces,) = model.trace([pair.ids, joined.ids], 1, [pair.segments, joined.segments])
    assert [t.weights[4, 14, 8] for t in traces] == pytest.approx([0.020, 0.667], abs=5e-4)


@pytest.mark.parametrize("name", CONFIGS)
def test_config_variants(name, tiny):
    checkpoint, changes = CONFIGS[name]
    found = all_weights(load_model(str(tiny(checkpoint, **changes))), INPUTS["tiny_ids"])
    assert np.abs(found - recorded(name)).max() < 2e-5


@pytest.mark.parametrize("name", TIED)
def test_tied_token_vectors_kept_only_as_the_output_matrix(name, tiny):
    folder = tiny(name, tie_word_embeddings=True)
    keep_only_the_output_matrix(name, folder)
    found = all_weights(load_model(str(folder)), INPUTS["tiny_ids"])
    assert np.abs(found - recorded(name)).max() < 2e-5

    keep_only_the_output_matrix(name, tiny(name, tie_word_embeddings=False))
    with pytest.raises(Fault, match="lacks"):
        all_weights(load_model(str(folder)), INPUTS["tiny_ids"])


@pytest.mark.parametrize("name", INPUTS["tiny"])
def test_scores_and_layers_are_enough_to_make_the_weights(name, tiny):
    model, ids = load_model(str(tiny(name))), INPUTS["tiny_ids"]
    rows = zip(model.attention_layers, model.trace([ids]), recorded(name), strict=True)
    for layer, (trace,), expected in rows:
        scores = np.einsum("hnd,hmd->hnm", trace.q, trace.k) / layer.d**0.5
        np.testing.assert_allclose(trace.scores, scores, atol=1e-5)
        masked = np.where(layer.visible(len(ids), len(ids)), scores, -np.inf)
        assert np.abs(weights(masked) - expected).max() < 2e-5


@pytest.mark.parametrize("name", ["bert", "gemma3", "modernbert"])
@pytest.mark.parametrize("strip", [1, 5])
def test_strips_of_queries_change_no_weight(name, strip, tiny, monkeypatch):
    monkeypatch.setattr(heads, "STRIP", strip)
    found = all_weights(load_model(str(tiny(name))), INPUTS["tiny_ids"])
    assert np.abs(found - recorded(name)).max() < 2e-5


@pytest.mark.parametrize(("room", "same"), [(10**6, True), (3000, False)])
def test_kept_parameters_need_no_file_as_far_as_there_is_room(tiny, monkeypatch, room, same):
    monkeypatch.setattr(parameters, "MOST_KEPT", room)
    file = tiny() / "model.safetensors"
    model, ids = load_model(str(file.parent)), INPUTS["tiny_ids"]
    first = all_weights(model, ids)
    model.keep_in_memory()
    assert (all_weights(model, ids) == first).all()

    tensors = load_file(file)
    file.write_bytes(
        save({k: t * 2 if "encoder." in k else t for k, t in tensors.items()}, {"format": "pt"})
    )
    assert (all_weights(model, ids) == first).all() == same


def test_layers_are_described_without_the_weights(tiny):
    folder = tiny("gemma3")
    (folder / "model.safetensors").unlink()
    expected = [Layer(i, 4, 2, 8, True, reach) for i, reach in enumerate([3, None, 3])]
    assert load_model(str(folder)).attention_layers == expected


@pytest.mark.parametrize("name", INPUTS["tiny"])
def test_checkpoint_variants(name, tiny):
    found = all_weights(load_model(str(tiny(name))), INPUTS["tiny_ids"])
    assert np.abs(found - recorded(name)).max() < 2e-5


@pytest.mark.parametrize("name", ["llama-bfloat16", "llama-biases"])
def test_rope_settings_as_transformers_4_wrote_them(name, tiny):
    rope = json.loads((tiny(name) / "config.json").read_text())["rope_parameters"]
    folder = tiny(name, rope_parameters=None, rope_theta=rope.pop("rope_theta"), rope_scaling=rope)
    found = all_weights(load_model(str(folder)), INPUTS["tiny_ids"])
    assert np.abs(found - recorded(name)).max() < 2e-5


@pytest.mark.parametrize(
    "name", ["roberta", "gpt2-float16", "llama-bfloat16", "neox", "modernbert"]
)
def test_sentences_in_a_batch_do_not_affect_each_other(name, tiny):
    model = load_model(str(tiny(name)))
    batch = [[5, 6, 7], [9], [8, 7, 6, 5, 4], [7, 7, 2]]
    together = list(model.trace(batch))
    for i, ids in enumerate(batch):
        for layer, (alone,) in zip(together, model.trace([ids]), strict=True):
            for found, expected in zip(arrays(layer[i]), arrays(alone), strict=True):
                np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_trace_has_every_head_and_stops_when_asked(tiny):
    model = load_model(str(tiny("llama-bfloat16")))
    _, (trace,) = model.trace([[5, 6, 7, 8, 9]], layers=2)
    assert trace.q.shape == trace.k.shape == trace.v.shape == (4, 5, 8)
    assert {array.dtype for array in arrays(trace)} == {np.dtype(np.float32)}


@pytest.mark.parametrize(("name", "gate"), [("gelu", ndtr), ("silu", expit)])
def test_activations(name, gate):
    x = np.linspace(-200, 200, 400_000, dtype=np.float32).reshape(-1, 100)
    exact = x * gate(x.astype(float))
    np.testing.assert_allclose(activate(x, name), exact, atol=1e-6, rtol=2e-7)
