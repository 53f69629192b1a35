"""A small BERT, packed for a page to carry and run. js/model/unpack.js reads it."""

import base64
import json
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from attention_lab.faults import Fault
from attention_lab.maths.attention import Array
from attention_lab.models.hub.folders import our_cache
from attention_lab.models.model import Model
from attention_lab.models.packing.bitpack import matrix_size, pack_matrix
from attention_lab.models.packing.wordpiece import check_typing, wordpiece_rules

FORMAT = 2  # names the cache's entries: raise it whenever the packed bytes would change
MAX_TOKENS = 128
TABLE_BITS = {"tokens": 7.25, "positions": 16, "segments": 16}
LAYER_BITS = 9
CHUNK = 1 << 20  # characters of base64


class Packed(NamedTuple):
    manifest: dict[str, Any]
    chunks: list[str]


def packed_size(model: Model, layers: int | None = None) -> int:
    """Characters of base64, a little overestimated. It needs no weights."""
    size = 100_000 + 5 * model.family.vocabulary  # the tokenizer, deflated
    for part, shape, bits in _plan(model, _depth(model, layers)):
        weight = matrix_size(shape[0], shape[1], bits) if len(shape) == 2 else 4 * shape[0]
        size += weight + 3  # room to align the next tensor
        size += 0 if part in TABLE_BITS else 4 * shape[0]  # its bias
    return size * 4 // 3


def pack_model(model: Model, layers: int | None = None) -> Packed:
    """The first `layers` layers, from the cache if they have been packed before."""
    layers = _depth(model, layers)
    entry = our_cache() / "typing" / f"{model.revision}-{layers}-v{FORMAT}.txt"
    with suppress(OSError, ValueError):  # a missing or damaged entry is made again
        checksum, _, body = entry.read_bytes().partition(b"\n")
        if int(checksum) == zlib.crc32(body):
            manifest, *chunks = body.decode().split("\n")
            return Packed(json.loads(manifest), chunks)

    packed = _pack(model, layers)
    body = "\n".join([json.dumps(packed.manifest), *packed.chunks]).encode()
    with suppress(OSError):  # the cache only saves time
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as private:
            Path(private, "entry").write_bytes(b"%d\n%b" % (zlib.crc32(body), body))
            Path(private, "entry").replace(entry)
    return packed


def _depth(model: Model, layers: int | None) -> int:
    check_typing(model)
    if layers is not None and not 1 <= layers <= model.layers:
        raise Fault(f'the model "{model.name}" has {model.layers} layers, not {layers}')
    return layers or model.layers


def _plan(model: Model, layers: int) -> Iterator[tuple[str, tuple[int, ...], float]]:
    """Each part that the page needs, with its shape and bits. The last layer only scores."""
    most_rows = {"positions": MAX_TOKENS, "segments": 1}  # a single text is all segment 0
    for part, stored in model.family.embedding_parts().items():
        rows, *columns = stored.shape
        shape = min(rows, most_rows.get(part, rows)), *columns
        yield part, shape, TABLE_BITS.get(part, LAYER_BITS)
    for layer in range(layers):
        for part, stored in model.family.block_parts(layer).items():
            if layer + 1 < layers or part in ("q", "k", "v"):
                yield f"{layer}.{part}", stored.shape, LAYER_BITS


def _pack(model: Model, layers: int) -> Packed:
    data = bytearray()
    tensors: dict[str, list[int]] = {}  # where each starts, and its shape

    def add(name: str, tensor: Array, bits: float) -> None:
        if not np.isfinite(tensor).all():
            raise Fault(f'the model "{model.name}" has NaN or infinity among its weights')
        tensors[name] = [len(data), *tensor.shape]
        data.extend(pack_matrix(tensor, bits) if tensor.ndim == 2 else tensor.tobytes())
        data.extend(bytes(-len(data) % 4))

    for part, shape, bits in _plan(model, layers):
        weight, bias = model.parameters[part]
        add(part, weight[: shape[0]], bits)
        if part not in TABLE_BITS:
            add(f"{part}.bias", np.zeros(shape[0], np.float32) if bias is None else bias, bits)

    tokenizer = len(data)
    data += zlib.compress(json.dumps(wordpiece_rules(model), ensure_ascii=False).encode())
    manifest = {
        "config": {"layers": layers, "heads": model.heads, "epsilon": model.family.epsilon},
        "maxTokens": tensors["positions"][1],
        "tensors": tensors,
        "tokenizer": tokenizer,  # where it starts; it runs to the end
        "bytes": len(data),
    }
    text = base64.b64encode(data).decode()
    return Packed(manifest, [text[i : i + CHUNK] for i in range(0, len(text), CHUNK)])
