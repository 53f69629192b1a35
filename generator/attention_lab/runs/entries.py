"""A run as baked entries: one for every head's scores, one for the detail heads' Q, K and V."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from attention_lab.runs.axis import Axis
from attention_lab.runs.heads import Head
from attention_lab.runs.layers import TEXT, Layer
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
    }
    packed = [run.packed(layer) for layer in run.layers]
    arrays: dict[str, Any] = {
        "scores": np.frombuffer(b"".join(packed), np.uint8),
        "ends": np.cumsum([len(layer) for layer in packed], dtype=np.int64),
        "patterns": np.concatenate([run.patterns(layer) for layer in run.layers], dtype=np.float32),
    }
    return Entry(record, arrays)


def detail_entry(run: Run, heads: Sequence[Head], origin: Origin) -> Entry:
    record = {"model": origin.model, "revision": origin.revision}
    return Entry(record, {"qkv": np.array([run.vectors(head) for head in heads], np.float32)})


def origin_of(scores: Entry) -> Origin:
    return Origin(*(scores.record[name] for name in Origin._fields))


def baked_run(
    text: str, scores: Entry, detail: Entry | None = None, heads: Sequence[Head] = ()
) -> Run:
    """The run that these entries hold. `heads` are the ones in `detail`."""
    record, arrays = scores.record, {}
    numbers, count = record["layers"], record["heads"]
    shape = count, record.get("key_heads", count), record["head_dim"], record["causal"]
    reaches = record.get("reaches", [None] * len(numbers))
    layers = [Layer(number, *shape, reach) for number, reach in zip(numbers, reaches, strict=True)]
    packed = np.split(scores.arrays["scores"], scores.arrays["ends"][:-1])
    patterns = np.split(scores.arrays["patterns"], len(layers))
    for index, layer in enumerate(layers):
        arrays[array_name(layer, "packed")] = packed[index]
        arrays[array_name(layer, "patterns")] = patterns[index]
    for head, qkv in zip(heads, detail.arrays["qkv"] if detail else (), strict=True):
        arrays |= {array_name(head, name): each for name, each in zip("qkv", qkv, strict=True)}
    return Run(text, {TEXT: Axis(**record["tokens"])}, layers, arrays)
