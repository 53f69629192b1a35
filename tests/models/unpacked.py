"""The numpy forward pass on a packed model's own values: what a typing page should compute."""

import base64

import numpy as np

from attention_lab.models.network.family import Part
from attention_lab.models.network.transformer import Transformer


def unpack_matrix(data, start, rows, columns):
    gains, steps = np.split(np.frombuffer(data, "<f4", columns + rows, start), [columns])
    start += 4 * (columns + rows)
    bits = np.frombuffer(data, np.uint8, rows, start).astype(int)
    packed = np.frombuffer(data, np.uint8, -(-bits.sum() * columns // 8), start + rows)
    stream = np.split(np.unpackbits(packed, bitorder="little"), np.cumsum(bits) * columns)
    matrix = np.empty((rows, columns), np.float32)
    for r, n in enumerate(bits):
        codes = stream[r].reshape(columns, n) @ 2.0 ** np.arange(n)
        matrix[r] = (codes - (2**n - 1) / 2) * steps[r] * gains
    return matrix


class Unpacked:
    """`Unpacked(model, packed).trace(batch)` is `model.trace(batch)` after quantisation."""

    def __init__(self, model, packed):
        self._family, self._layers = model.family, packed.manifest["config"]["layers"]
        data = base64.b64decode("".join(packed.chunks))
        self._tensors = {
            name: unpack_matrix(data, start, *shape)
            if len(shape) == 2
            else np.frombuffer(data, "<f4", shape[0], start)
            for name, (start, *shape) in packed.manifest["tensors"].items()
        }

    def trace(self, batch):
        return Transformer(self._family, self).trace(batch, self._layers)

    def rows(self, table, indices):
        return self._tensors[table][indices]

    def __getitem__(self, name):
        return Part(self._tensors[name], self._tensors[f"{name}.bias"])
