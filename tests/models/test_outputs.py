"""Predictions, the residual stream, ablation and generation, against transformers with hooks."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from attention_lab.faults import Fault
from attention_lab.models import load_model
from attention_lab.models.network import ablation, cache, parameters
from attention_lab.runs.axis import whole_words
from attention_lab.runs.heads import Head, heads_of
from models.output_cases import DIMENSIONS, GENERATED, REAL, SMALL, SMALL_IDS, SMALL_OFF, VECTORS
from models.references import MINILM, outputs
from models.variants import ABSENT, keep_only_the_output_matrix

CASES = [*SMALL, *REAL]
DECODERS = [name for name in SMALL if "next" in name] + ["gpt2", "smollm2", "pythia"]
AXIS = replace(whole_words("abcdefghi"), ids=SMALL_IDS)
close = partial(np.testing.assert_allclose, rtol=0, atol=2e-4)
alike = partial(np.testing.assert_allclose, rtol=2e-4, atol=2e-4)


def heads(model, pairs):
    return [Head(model.attention_layers[layer], number) for layer, number in pairs]


@pytest.fixture
def case(name, tiny):
    """The model, its input, the heads to switch off, and what transformers gave."""
    if name in REAL:
        model = load_model(REAL[name].model)
        return model, model.tokenize(REAL[name].text), heads(model, REAL[name].off), outputs(name)
    checkpoint, changes, _ = SMALL[name]
    model = load_model(str(tiny(checkpoint, **changes)))
    return model, AXIS, heads(model, SMALL_OFF), outputs(name)


def finished(model, axis, off=()):
    return [trace for (trace,) in model.trace([axis.ids], off=off, finish=True)]


def probabilities(model, vectors):
    logits = model.output.logits(np.asarray(vectors))
    assert logits.dtype == np.float32
    assert logits.shape == (len(vectors), model.output.size)
    return softmax(logits, axis=-1)


@pytest.mark.parametrize("name", CASES)
def test_predictions_lens_and_stream(case):
    model, axis, _, expected = case
    at = model.output.position(axis)
    assert (axis.ids, at) == (expected.ids, expected.position)
    traces = finished(model, axis)
    lens = probabilities(model, [trace.outputs[at] for trace in traces])
    close(lens[-1, expected.top_ids], expected.top_probabilities)
    close(np.take_along_axis(lens, expected.lens_ids, 1), expected.lens_probabilities)
    for name in VECTORS:
        vectors = np.stack([getattr(trace, name)[at] for trace in traces])
        alike(vectors[:, :DIMENSIONS], getattr(expected, name))
        alike(np.linalg.norm(vectors, axis=1), getattr(expected, f"{name}_norms"))
    alike([trace.head_norms([0, at])[1] for trace in traces], expected.head_norms)
    alike([trace.value_norms for (trace,) in model.trace([axis.ids])], expected.value_norms)


@pytest.mark.parametrize("name", CASES)
def test_a_set_of_heads_off(case):
    model, axis, off, expected = case
    at, traces = expected.position, finished(model, axis, off)
    close(traces[-1].weights, expected.off_last_weights)
    for head in off:
        assert traces[head.layer.number].head_norms([at])[0, head.number] == 0
    one_more = model.each_head_off(axis, at, [off[-1], off[0]], off[1:])[1]
    for found in probabilities(model, [traces[-1].outputs[at], one_more]):
        close(found[expected.off_ids], expected.off_probabilities)


@pytest.mark.parametrize("name", [*SMALL, *(name for name in REAL if REAL[name].effects)])
def test_each_head_off(case):
    model, axis, _, expected = case
    vectors = model.each_head_off(axis, expected.position, heads_of(model.attention_layers))
    close(probabilities(model, vectors)[:, expected.top_ids[0]], expected.effects.ravel())


@pytest.mark.parametrize("name", ["bert masked", "gemma3 next"])
@pytest.mark.parametrize("room", [1, 30])
def test_heads_in_any_order_and_batches_at_an_early_position(case, room, monkeypatch):
    monkeypatch.setattr(ablation, "BATCH_TOKENS", room)
    model, axis, off, _ = case
    axis = replace(axis, segments=[0] * 4 + [1] * 5)
    chosen = heads(model, [(2, 1), (0, 0), (2, 0), (1, 1), (0, 0)])
    for head, found in zip(chosen, model.each_head_off(axis, 5, chosen, off), strict=True):
        *_, (last,) = model.trace([axis.ids], None, [axis.segments], [head, *off], finish=True)
        alike(found, last.outputs[5])
    assert model.each_head_off(axis, 5, []).shape == (0, model.family.width)


def test_only_long_work_has_a_progress_bar(tiny, monkeypatch, capsys):
    model = load_model(str(tiny()))
    model.each_head_off(AXIS, 0, heads_of(model.attention_layers))
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(ablation, "LONG_WORK", 0)
    model.each_head_off(AXIS, 0, heads_of(model.attention_layers))
    out, err = capsys.readouterr()
    assert (out, "100%" in err) == ("", True)


@pytest.mark.parametrize("name", DECODERS)
def test_generation(case):
    model, axis, off, expected = case
    assert model.generate(axis, GENERATED).ids == axis.ids + expected.generated.tolist()
    assert model.generate(axis, GENERATED, off).ids == axis.ids + expected.off_generated.tolist()
    assert model.generate(axis, 0) == axis


@pytest.mark.parametrize("name", ["gpt2 next", "gemma3 next", "neox next"])
def test_the_cache_gives_what_a_whole_pass_does_and_holds_no_more_than_it_needs(case):
    model, axis, off, _ = case
    decoder = cache.Decoder(model.transformer, axis.ids[:1], off)
    whole = finished(model, axis, off)[-1].outputs
    for token, expected in zip(axis.ids[1:], whole[1:], strict=True):
        decoder.append(token)
        alike(decoder.last[0], expected)
    for layer, held in zip(model.attention_layers, decoder.caches, strict=True):
        assert held.keys.shape == (layer.key_heads, layer.reach or len(axis), layer.d)


def test_a_generation_config_says_where_a_text_ends_and_nothing_else(tiny):
    written = outputs("qwen3 next").generated.tolist()
    folder = tiny("qwen3", eos_token_id=written[0])
    assert load_model(str(folder)).generate(AXIS, 5).ids == SMALL_IDS + written[:1]
    settings = '{"eos_token_id": 3, "do_sample": true, "repetition_penalty": 9.0}'
    (folder / "generation_config.json").write_text(settings)
    assert load_model(str(folder)).generate(AXIS, GENERATED).ids == SMALL_IDS + written


@pytest.mark.parametrize(
    ("checkpoint", "count", "message"),
    [
        ("bert-gamma-beta", 1, "is an encoder"),
        ("gpt2-class", 1, "is a classifier"),
        ("llama-biases", 1, "LlamaModel, which has no output head"),
        ("qwen2", 24, "9 tokens and 24 more .* at most 32"),
        ("qwen2", -1, "cannot generate -1"),
    ],
)
def test_what_cannot_be_generated(tiny, checkpoint, count, message):
    with pytest.raises(Fault, match=message):
        load_model(str(tiny(checkpoint))).generate(AXIS, count)


def test_heads_and_positions_that_are_not_there(tiny):
    model = load_model(str(tiny()))
    with pytest.raises(Fault, match=r"no head 0\.2"):
        finished(model, AXIS, heads(model, [(0, 2)]))
    with pytest.raises(Fault, match="no position 9"):
        model.each_head_off(AXIS, 9, [])


@pytest.mark.parametrize(
    ("checkpoint", "changes", "message"),
    [
        ("bert", {}, "BertModel, which has no output head"),
        ("gpt2-float16", {"architectures": ["GPT2Model"]}, "GPT2Model, which has no output head"),
        ("gpt2-float16", {"architectures": ABSENT}, "no `architectures`"),
        ("distilbert", {}, "DistilBertForQuestionAnswering"),
        ("roberta", {}, "RobertaForTokenClassification"),
        ("roberta-masked", {"architectures": ["RobertaForCausalLM"]}, "RobertaForCausalLM"),
        ("bert", {"architectures": ["BertForMaskedLM"]}, "lacks cls.predictions"),
        ("llama-biases", {"architectures": ["LlamaForCausalLM"]}, "lacks lm_head"),
        ("bert-sharded", {"num_labels": 5}, "has the shape"),
        ("bert-sharded", {"id2label": {"0": "score"}}, "regression"),
        ("bert-sharded", {"problem_type": "multi_label_classification"}, "multi_label"),
        ("modernbert-class", {"classifier_pooling": "mean"}, "does not implement"),
        ("modernbert", {"classifier_activation": "mish"}, "mish"),
    ],
)
def test_no_head_is_invented_and_attention_still_works(tiny, checkpoint, changes, message):
    model = load_model(str(tiny(checkpoint, **changes)))
    assert model.output is None
    assert message in model.why_no_output
    assert len(finished(model, AXIS)) == model.layers


def test_a_base_model_is_known_without_its_weights(tiny):
    folder = tiny()
    (folder / "model.safetensors").unlink()
    assert load_model(str(folder)).output is None
    assert load_model(MINILM).output is None


def test_classes(tiny):
    output = load_model(str(tiny("roberta-class"))).output
    assert (output.kind, output.size, output.label(1)) == ("class", 3, "So-so")
    assert (output.ids("GOOD"), output.ids("cat")) == ([2], [])
    assert load_model(str(tiny("bert-sharded"))).output.label(1) == "LABEL_1"


def test_the_first_mask_or_else_the_last_token(tiny):
    model = load_model(str(tiny("bert-gamma-beta")))
    assert model.output.position(model.tokenize("the [MASK] sat [MASK]")) == 2
    assert model.output.position(model.tokenize("the cat")) == 3


@pytest.mark.parametrize("keep", [False, True])
def test_an_output_matrix_in_blocks_under_either_name(tiny, monkeypatch, keep):
    monkeypatch.setattr(parameters, "BLOCK", 5 * 16)
    folder, expected = tiny("modernbert"), outputs("modernbert masked")
    keep_only_the_output_matrix("modernbert", folder)
    model = load_model(str(folder))
    vectors = finished(model, AXIS)[-1].outputs
    if keep:
        model.keep_in_memory()
        model.output.logits(vectors)
        (folder / "model.safetensors").unlink()
    close(probabilities(model, vectors)[5, expected.top_ids], expected.top_probabilities)


def test_a_damaged_output_head(tiny):
    file = tiny("qwen2") / "model.safetensors"
    tensors = load_file(file)
    tensors["lm_head.weight"][7, 0] = np.nan
    save_file(tensors, file)
    with pytest.raises(Fault, match="NaN or infinity in its output"):
        load_model(str(file.parent)).generate(AXIS, 1)


def test_each_sentence_of_a_batch_has_its_own_stream(tiny):
    model = load_model(str(tiny("gemma3")))
    _, (_, second, _) = model.trace([[5, 6], SMALL_IDS, [7, 8]], layers=2, finish=True)
    alone = finished(model, AXIS)[1]
    for name in VECTORS:
        alike(getattr(second, name), getattr(alone, name))
    alike(second.head_norms([3]), alone.head_norms([3]))
