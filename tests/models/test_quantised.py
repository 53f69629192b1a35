"""Packing a model for the page."""

import json
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Tokenizer, models

from attention_lab.faults import Fault
from attention_lab.models import load_model
from attention_lab.models.packing.bitpack import matrix_size, pack_matrix
from attention_lab.models.packing.quantised import pack_model, packed_size
from models.references import MINILM, weights
from models.unpacked import Unpacked, unpack_matrix

SENTENCES = (Path(__file__).parent / "sentences.txt").read_text("utf-8").splitlines()


def test_minilm_fits_the_page(minilm):
    size = sum(map(len, minilm.chunks))
    assert size <= packed_size(load_model(MINILM)) <= min(29_300_000, size * 1.01)
    assert len(json.dumps(minilm.manifest)) < 5000


def test_minilm_stays_close_to_the_full_model(minilm):
    model = load_model(MINILM)
    batch = [model.tokenize(sentence).ids for sentence in SENTENCES]
    layers = zip(model.trace(batch), Unpacked(model, minilm).trace(batch), strict=True)
    errors = [
        [np.abs(weights(a.scores) - weights(b.scores)) for a, b in zip(*pair, strict=True)]
        for pair in layers
    ]
    for sentence in zip(*errors, strict=True):
        assert 0 < np.mean(sentence) < 0.001  # half of what is promised
        assert np.max(sentence) < 0.03


@pytest.mark.parametrize("bits", [4, 7.25, 16])
def test_a_matrix_comes_back_within_a_step(bits):
    matrix = np.random.default_rng(0).uniform(-1, 1, (41, 13)).astype(np.float32)
    matrix[:, 2] *= 1000
    matrix[3] = matrix[:, 5] = 0
    data = pack_matrix(matrix, bits)
    assert len(data) == matrix_size(41, 13, bits)
    error = np.abs(unpack_matrix(data, 0, 41, 13) - matrix)
    assert (error <= np.abs(matrix).max(axis=0) * 2 / 2**bits).all()


def test_fewer_layers_are_cached_apart_and_damage_is_repaired(tiny, tmp_path):
    model = load_model(str(tiny()))
    packed = pack_model(model, 2)
    assert {name for name in packed.manifest["tensors"] if name[0] in "12"} == {
        f"1.{part}{bias}" for part in "qkv" for bias in ("", ".bias")
    }
    (entry,) = (tmp_path / "cache" / "typing").iterdir()
    written = entry.stat().st_ino
    assert pack_model(model, 2) == packed and entry.stat().st_ino == written
    entry.write_bytes(entry.read_bytes()[:-9])
    assert pack_model(model, 2) == packed and entry.stat().st_ino != written
    assert pack_model(model).manifest["config"]["layers"] == 3


def test_the_size_is_known_without_the_weights(tiny):
    folder = tiny()
    (folder / "model.safetensors").unlink()
    model = load_model(str(folder))
    assert packed_size(model, 1) < packed_size(model, 2)


@pytest.mark.parametrize("ask", [pack_model, packed_size])
def test_other_models_are_refused_by_name(tiny, ask):
    for folder, named in [
        (tiny("gpt2-float16"), "gpt2 family"),
        (tiny("roberta"), "roberta family"),
        (tiny("bert-gamma-beta"), "relu"),
    ]:
        with pytest.raises(Fault, match=named):
            ask(load_model(str(folder)))
    folder = tiny()
    Tokenizer(models.Unigram()).save(str(folder / "tokenizer.json"))
    with pytest.raises(Fault, match="Unigram"):
        ask(load_model(str(folder)))
