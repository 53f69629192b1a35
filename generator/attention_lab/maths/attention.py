"""Scaled dot-product attention.

Shapes: n queries, m keys, d dimensions per head. Rows are queries, columns are keys.
Leading axes (heads, sentences) pass through every function.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def softmax(scores: Array, temperature: float = 1.0) -> Array:
    """Turn each row of scores into weights that sum to 1.

    Subtracting the row's maximum changes no weight, and keeps exp from overflowing.
    A masked score is -inf and gets weight 0. A row with nothing left is all zeros.
    """
    top = scores.max(axis=-1, keepdims=True)
    powers: Array = scores - np.where(np.isfinite(top), top, 0)
    powers /= temperature
    np.exp(powers, out=powers)
    total = powers.sum(axis=-1, keepdims=True)
    powers /= np.where(total > 0, total, 1)
    return powers


def dot_scores(q: Array, k: Array, scale: bool = True) -> Array:
    """Score every key against every query: q·k, divided by √d."""
    scores: Array = q @ k.swapaxes(-1, -2)  # [n, d] @ [d, m] -> [n, m]
    if scale:
        scores /= q.shape[-1] ** 0.5
    return scores


def visible_keys(
    n: int, m: int, causal: bool = False, hide_self: bool = False, reach: int | None = None
) -> Mask:
    """Which keys each query may see. A sliding window hides those more than `reach` away."""
    query, key = np.arange(n)[:, None], np.arange(m)[None, :]
    hidden: Mask = (causal & (key > query)) | (hide_self & (key == query))  # [n, m]
    if reach is not None:
        hidden |= abs(query - key) > reach
    return ~hidden


def apply_mask(scores: Array, visible: Mask) -> Array:
    """Give hidden keys a score of -inf, which softmax turns into a weight of 0."""
    return np.where(visible, scores, scores.dtype.type(-np.inf))


def attention(
    q: Array,
    k: Array,
    v: Array,
    visible: Mask | None = None,
    temperature: float = 1.0,
    scale: bool = True,
) -> tuple[Array, Array]:
    """softmax(Q·Kᵀ / √d)·V. Returns the output and the weights that made it."""
    scores = dot_scores(q, k, scale)  # [n, m]
    if visible is not None:
        scores = apply_mask(scores, visible)
    weights = softmax(scores, temperature)  # [n, m]
    return weights @ v, weights  # [n, m] @ [m, d] -> [n, d]
