"""The forward pass: a family's embedding, then its block once for each layer.

A block reaches other tokens only through `attend`, so whatever watches or changes attention
belongs here, and serves every family.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.models.network.family import BlockParts, Family, Indices, Inputs, Parameters
from attention_lab.models.network.heads import LayerTrace, group_by_length, run_heads

Batch = Sequence[Sequence[int]]  # a number for each token of each sentence


class _SeenEnough(Exception):
    """Leaves the last block that is traced, since nothing reads the rest of it."""


class Transformer:
    def __init__(self, family: Family, parameters: Parameters) -> None:
        self.family, self.parameters = family, parameters

    def trace(
        self, batch: Batch, layers: int, segments: Batch | None = None
    ) -> Iterator[list[LayerTrace]]:
        """Run the first `layers` layers, and yield each one's attention, sentence by sentence."""
        x, groups = self.embed(batch, segments)
        for layer in range(layers):
            x, traces = self._block(x, layer, groups, finish=layer + 1 < layers)
            yield traces

    def encode(self, batch: Batch) -> Array:
        """Run every layer, and return each token's vector."""
        x, groups = self.embed(batch)
        for layer in range(len(self.family.layers)):
            x, _ = self._block(x, layer, groups, finish=True)
        return x  # [t, e]

    def embed(self, batch: Batch, segments: Batch | None = None) -> tuple[Array, list[Indices]]:
        """Each token's first vector, and the groups in which sentences go through attention."""
        given = zip(batch, [()] * len(batch) if segments is None else segments, strict=True)
        inputs = Inputs(
            sentences=batch,
            ids=np.concatenate(batch),
            positions=np.concatenate([np.arange(len(ids)) for ids in batch]),
            segments=np.concatenate([own if len(own) else [0] * len(ids) for ids, own in given]),
        )
        return self.family.embed(inputs, self.parameters), group_by_length(inputs)

    def _block(
        self, x: Array, layer: int, groups: list[Indices], finish: bool
    ) -> tuple[Array, list[LayerTrace]]:
        family = self.family
        traces: list[LayerTrace] = []

        def attend(q: Array, k: Array, v: Array) -> Array:
            z, seen = run_heads(q, k, v, family.layers[layer], family.speeds(layer), groups)
            traces.extend(seen)
            if not finish:
                raise _SeenEnough
            return z

        with suppress(_SeenEnough):
            x = family.block(x, BlockParts(self.parameters, layer), attend)
        return x, traces
