"""The committed data is complete, small, and what the models compute."""

import json
import zlib

import numpy as np
import pytest

import attention_lab
from attention_lab.maths.attention import softmax
from attention_lab.models.encoders.encoder import Encoder
from attention_lab.runs.codec import unpack_scores
from course.lessons import CONTENT, copy_course, labs


def entries(content):
    return {path.name: path for path in (content / ".baked").iterdir()}


def load(path):
    with np.load(path) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("record").tobytes()), arrays


def weights(record, arrays):
    n = len(record["tokens"]["ids"])
    layers = np.split(arrays["scores"], arrays["ends"][:-1])
    shape, causal = (record["heads"], n, n), record["causal"]
    heads = [(layer.tobytes(), head) for layer in layers for head in range(record["heads"])]
    return softmax(np.stack([unpack_scores(*head, shape, causal) for head in heads]))


def outputs(arrays):
    return json.loads(zlib.decompress(arrays["json"]))


def int8(arrays):
    return np.frombuffer(zlib.decompress(arrays["int8"]), np.int8).astype(int)


@pytest.fixture(scope="module")
def recomputed(tmp_path_factory):
    """The course's content baked afresh, and the precise vector of each word that was embedded."""
    root, precise, embed = copy_course(tmp_path_factory.mktemp("fresh")), {}, Encoder.embed

    def recording(encoder, words):
        vectors = embed(encoder, words)
        precise.update(zip(words, vectors, strict=True))
        return vectors

    for path in entries(root / "content").values():
        path.unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "embed", recording)
        attention_lab.build(root)
    return root / "content", precise


def test_size():
    assert sum(path.stat().st_size for path in entries(CONTENT).values()) <= 15e6


def test_a_build_adds_changes_and_prunes_nothing(course):
    before, after = entries(CONTENT), entries(course / "content")
    assert before.keys() == after.keys()
    assert all(before[name].read_bytes() == after[name].read_bytes() for name in before)


def test_recomputed_data_agrees(recomputed):
    fresh = entries(recomputed[0])
    assert fresh.keys() == entries(CONTENT).keys()
    for name, path in entries(CONTENT).items():
        (record, old), (new_record, new) = load(path), load(fresh[name])
        assert record["model"] == new_record["model"], name
        match name.partition("-")[0]:
            case "scores":
                assert record["tokens"] == new_record["tokens"], name
                assert np.abs(weights(record, old) - weights(new_record, new)).max() < 1e-3, name
            case "vocabulary":  # a number on the edge may round the other way
                assert np.abs(int8(old) - int8(new)).max() <= 1, name
            case "words":
                assert np.abs(old["vectors"] - new["vectors"]).max() < 1e-5, name
            case "outputs":
                (was,), (now,) = (outputs(each)["predictions"].values() for each in (old, new))
                assert [token[:2] for token in was["top"][:5]] == [
                    token[:2] for token in now["top"][:5]
                ]
                assert now["top"][0][2] == pytest.approx(was["top"][0][2], abs=1e-3), name
            case _:
                assert np.abs(old["qkv"] - new["qkv"]).max() < 1e-3, name


@pytest.mark.parametrize(("lang", "count"), [("en", 10_000), ("es", 5_000)])
def test_vocabulary_keeps_its_directions(recomputed, lang, count):
    lexicon = labs("3-embeddings", lang)["words"].source.lexicon
    assert len(lexicon.vocabulary) == count
    stored = np.frombuffer(zlib.decompress(lexicon.packed_vocabulary), np.int8).reshape(count, 512)
    stored = stored / np.linalg.norm(stored, axis=1, keepdims=True)
    true = np.stack([recomputed[1][word] for word in lexicon.vocabulary])
    assert (stored * true).sum(axis=1).min() >= 0.999
