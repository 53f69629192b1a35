"""A run as baked entries: every head's scores, the detail heads' Q, K and V, and the outputs."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from attention_lab.runs.axis import Axis
from attention_lab.runs.heads import Head
from attention_lab.runs.layers import TEXT, Layer
from attention_lab.runs.outputs import OutputKind, Outputs
from attention_lab.runs.run import Origin, Run, array_name
from attention_lab.runs.store import Entry


def scores_entry(run: Run, origin: Origin) -> Entry:
    first, tokens = run.layers[0], asdict(run.axes[TEXT])
    if not any(tokens["segments"]):
        del tokens["segments"]
    record = {
        **origin._asdict(),
        "layers": [layer.number for layer in run.layers],
        "heads": first.heads,
        "key_heads": first.key_heads,
        "head_dim": first.d,
        "causal": first.causal,
        "reaches": [layer.reach for layer in run.layers],
        "tokens": tokens,
        "given": run.given,
    }
    packed = [run.packed(layer) for layer in run.layers]
    arrays: dict[str, Any] = {
        "scores": np.frombuffer(b"".join(packed), np.uint8),
        "ends": np.cumsum([len(layer) for layer in packed], dtype=np.int64),
        "patterns": np.concatenate([run.patterns(layer) for layer in run.layers], dtype=np.float32),
        "value_norms": np.array([run.value_norms(layer) for layer in run.layers], np.float32),
    }
    return Entry(record, arrays)


def detail_entry(run: Run, heads: Sequence[Head], origin: Origin) -> Entry:
    record = {"model": origin.model, "revision": origin.revision}
    return Entry(record, {"qkv": np.array([run.vectors(head) for head in heads], np.float32)})


def origin_of(scores: Entry) -> Origin:
    return Origin(*(scores.record[name] for name in Origin._fields))


def has_value_norms(scores: Entry) -> bool:
    return "value_norms" in scores.arrays


def baked_run(text: str, scores: Entry) -> Run:
    """What the first release did not record is taken to be absent."""
    record = scores.record
    arrays: dict[str, Any] = {}
    numbers, count = record["layers"], record["heads"]
    shape = count, record.get("key_heads", count), record["head_dim"], record["causal"]
    reaches = record.get("reaches", [None] * len(numbers))
    layers = [Layer(number, *shape, reach) for number, reach in zip(numbers, reaches, strict=True)]
    by_layer = {
        "packed": np.split(scores.arrays["scores"], scores.arrays["ends"][:-1]),
        "patterns": np.split(scores.arrays["patterns"], len(layers)),
        "value_norms": list(scores.arrays.get("value_norms", ())),
    }
    for name, each in by_layer.items():
        arrays |= {array_name(layer, name): own for layer, own in zip(layers, each, strict=False)}
    return Run(text, {TEXT: Axis(**record["tokens"])}, layers, arrays, given=record.get("given"))


def with_detail(run: Run, detail: Entry, heads: Sequence[Head]) -> Run:
    arrays = dict(run.arrays)
    for head, qkv in zip(heads, detail.arrays["qkv"], strict=True):
        arrays |= {array_name(head, name): each for name, each in zip("qkv", qkv, strict=True)}
    return replace(run, arrays=arrays)


def outputs_entry(outputs: Outputs, kind: OutputKind, origin: Origin) -> Entry:
    record = {"model": origin.model, "revision": origin.revision, "output": kind}
    data = zlib.compress(json.dumps(outputs, separators=(",", ":")).encode())
    return Entry(record, {"json": np.frombuffer(data, np.uint8)})


def outputs_of(entry: Entry) -> Outputs:
    outputs: Outputs = json.loads(zlib.decompress(entry.arrays["json"].tobytes()))
    return outputs


def output_kind_of(entry: Entry) -> OutputKind:
    kind: OutputKind = entry.record["output"]
    return kind
