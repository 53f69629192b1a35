"""Untrained heads over real word vectors: the layer inside the embeddings lab.

Shapes: n words, 512 dimensions in all, 8 heads of 64.
"""

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.maths.positions import frequencies, shift_matrix, sinusoidal
from attention_lab.maths.seeded import seeded_matrix

WIDTH, HEADS, HEAD_WIDTH = 512, 8, 64
OFFSETS = (-1, 1, -2, 2, -3, 3, -4, 4)
QUERY_SEED, KEY_SEED, VALUE_SEED, OUTPUT_SEED = 10, 20, 30, 40


def layer_input(embeddings: Array, positions: bool) -> Array:
    """X = √512·E (+ PE). Unit-length vectors would give scores near 0 and a flat picture."""
    x: Array = np.sqrt(WIDTH) * embeddings.astype(np.float64)  # [n, 512]
    return x + sinusoidal(np.arange(float(len(x))), WIDTH) if positions else x


def head_matrices(projection: str, head: int) -> tuple[Array, Array]:
    """W_Q and W_K of one head."""
    if projection == "similarity":
        select = np.eye(WIDTH, HEAD_WIDTH, -head * HEAD_WIDTH)  # this head's 64 dimensions
        return select, select
    if projection == "position":
        select = np.eye(WIDTH, HEAD_WIDTH)
        turn = shift_matrix(OFFSETS[head], frequencies(WIDTH)[: HEAD_WIDTH // 2])
        return 4 * select @ turn, select
    return (
        seeded_matrix(QUERY_SEED + head, WIDTH, HEAD_WIDTH),
        seeded_matrix(KEY_SEED + head, WIDTH, HEAD_WIDTH),
    )


def queries_and_keys(x: Array, projection: str, head: int) -> tuple[Array, Array]:
    """A position head bypasses X: it reads the positional encoding and nothing else."""
    if projection == "position":
        x = sinusoidal(np.arange(float(len(x))), WIDTH)
    w_q, w_k = head_matrices(projection, head)
    return x @ w_q, x @ w_k  # [n, 64] each


def values(x: Array, head: int) -> Array:
    return x @ seeded_matrix(VALUE_SEED + head, WIDTH, HEAD_WIDTH)  # [n, 64]


def output_matrix(head: int) -> Array:
    """The rows of W_O that one head's output goes through."""
    w_o = seeded_matrix(OUTPUT_SEED, WIDTH, WIDTH)
    return w_o[head * HEAD_WIDTH : (head + 1) * HEAD_WIDTH]  # [64, 512]
