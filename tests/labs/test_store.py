"""Baked data: found without a model, never stale, never mixed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from attention_lab.faults import Fault
from attention_lab.runs.store import Entry, Store
from models.references import REFERENCE

BODY = 'model = "bert"\nsentences = ["the cat sat", "on the mat"]\n'
KEY = {"kind": "words", "text": "x"}


def retrain(bench):
    shutil.copy(REFERENCE / "bert-gamma-beta/model.safetensors", bench.folder / "bert")


def test_a_baked_lab_needs_no_model(bench):
    first = bench.lab("heads", BODY).payload(bytes.hex)
    shutil.rmtree(bench.folder / "bert")
    assert bench.lab("heads", BODY, offline=True).payload(bytes.hex) == first


def test_recomputing_gives_the_same_bytes(bench):
    bench.lab("heads", BODY)
    before = bench.entries()
    bench.lab("heads", BODY, Store(bench.baked, recompute=True))
    assert bench.store.written.keys() == before.keys()
    assert bench.entries() == before


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-40], lambda b: b[:400] + b"x" * 9 + b[409:]]
)
def test_a_damaged_entry_is_recomputed(bench, damage):
    first = bench.lab("heads", BODY).payload(bytes.hex)
    for name, data in bench.entries().items():
        (bench.baked / name).write_bytes(damage(data))
    assert bench.lab("heads", BODY).payload(bytes.hex) == first


def test_no_flipped_byte_gives_other_numbers_or_a_crash(tmp_path):
    Store(tmp_path).put(KEY, Entry({"revision": "r"}, {"a": np.arange(9.0)}))
    [path] = tmp_path.iterdir()
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x5A]) + whole[at + 1 :])
        entry = Store(tmp_path).get(KEY)
        assert entry is None or entry.arrays["a"].tolist() == list(range(9))


def test_a_changed_local_model_refreshes_its_entries(bench):
    before = bench.lab("heads", BODY + 'head = "1.0"').table().weights
    retrain(bench)
    assert np.abs(bench.lab("heads", BODY + 'head = "1.0"').table().weights - before).max() > 0.01


def test_entries_of_two_revisions_are_never_shown_together(bench):
    bench.lab("heads", 'model = "bert"\nsentences = ["the cat sat"]\ndetail = []')
    retrain(bench)
    bench.lab("heads", 'model = "bert"\nsentences = ["on the mat"]\ndetail = []')
    shutil.rmtree(bench.folder / "bert")
    [(line, _)] = bench.problems("heads", BODY + "detail = []", offline=True)
    assert line == 1


def test_pruning_takes_only_our_unused_entries(bench):
    bench.lab("heads", BODY + "detail = []")
    (bench.baked / "notes.npz").write_bytes(b"mine")
    bench.lab("heads", 'model = "bert"\nsentences = ["the cat sat"]\ndetail = []')
    bench.store.prune()
    assert sorted(name.split("-")[0] for name in bench.entries()) == ["notes.npz", "scores"]


def test_a_store_that_only_reads_writes_nothing(bench):
    bench.lab("heads", BODY, Store(bench.baked, write=False))
    assert not bench.baked.exists()


def test_a_later_format_is_refused_not_overwritten(tmp_path):
    Store(tmp_path).put(KEY, Entry({"revision": "r", "format": 2}, {}))
    with pytest.raises(Fault, match="later release"):
        Store(tmp_path).get(KEY)


def test_format_1_still_opens(bench):
    """format-1/ was written by the first release, and must never be regenerated."""
    shutil.copytree(Path(__file__).parent / "format-1", bench.baked)
    expected = json.loads((bench.baked / "expected.json").read_text())
    shutil.rmtree(bench.folder / "bert")
    (bench.folder / "words.txt").write_text("kitten\n")
    for kind, body, patch, weights in expected:
        table = bench.lab(kind, body, offline=True).table(patch)
        assert table.weights == pytest.approx(np.array(weights), abs=1e-6)
    assert not bench.store.written
