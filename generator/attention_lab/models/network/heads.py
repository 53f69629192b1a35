"""The one step that looks across tokens: a layer's heads, on a batch of sentences.

Shapes: t tokens in all, b sentences of n tokens each, h heads of d dimensions.
"""

from typing import NamedTuple

import numpy as np

from attention_lab.maths.attention import Array, attention, dot_scores
from attention_lab.maths.positions import rotary
from attention_lab.models.network.family import Indices, Inputs
from attention_lab.runs.layers import Layer


class LayerTrace(NamedTuple):
    """What the heads of one layer computed for one sentence."""

    scores: Array  # [h, n, n]: q·k / √d, before any mask
    q: Array  # [h, n, d]
    k: Array  # [h, n, d]
    v: Array  # [h, n, d]
    weights: Array  # [h, n, n]: after the layer's mask and the softmax


def group_by_length(inputs: Inputs) -> list[Indices]:
    """Sentences of one length go through attention together, so none needs padding.

    Each group is [b, n]: where its tokens are among the t.
    """
    lengths = np.array([len(ids) for ids in inputs.sentences])
    starts = np.cumsum(lengths) - lengths
    return [starts[lengths == n, None] + np.arange(n) for n in set(lengths.tolist())]


def run_heads(
    q: Array, k: Array, v: Array, layer: Layer, speeds: Array | None, groups: list[Indices]
) -> tuple[Array, list[LayerTrace]]:
    """The heads' outputs z, [t, h·d], and a trace for each sentence."""
    z = np.empty_like(q)
    by_start = {}
    for rows in groups:
        queries = _split_heads(q[rows], layer.heads)
        keys = _split_heads(k[rows], layer.key_heads)
        values = _split_heads(v[rows], layer.key_heads)
        if speeds is not None:
            queries, keys = _turn(queries, speeds), _turn(keys, speeds)
        if (sharing := layer.heads // layer.key_heads) > 1:
            keys, values = keys.repeat(sharing, axis=1), values.repeat(sharing, axis=1)

        n = rows.shape[1]
        mixed, weights = attention(queries, keys, values, layer.visible(n, n))
        z[rows] = _join_heads(mixed)
        arrays = dot_scores(queries, keys), queries, keys, values, weights
        for i, start in enumerate(rows[:, 0].tolist()):
            by_start[start] = LayerTrace(*(array[i] for array in arrays))
    return z, [by_start[start] for start in sorted(by_start)]


def _turn(x: Array, speeds: Array) -> Array:
    """Rotary positions. Dimensions beyond the pairs that have a speed stay as they are."""
    turning = 2 * len(speeds)
    x[..., :turning] = rotary(x[..., :turning], speeds)
    return x


def _split_heads(x: Array, heads: int) -> Array:
    return x.reshape(*x.shape[:2], heads, -1).swapaxes(1, 2)  # [b, n, h·d] -> [b, h, n, d]


def _join_heads(z: Array) -> Array:
    return z.swapaxes(1, 2).reshape(z.shape[0], z.shape[2], -1)  # [b, h, n, d] -> [b, n, h·d]
