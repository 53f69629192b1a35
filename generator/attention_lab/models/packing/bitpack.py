"""Storing a matrix in a few bits a number.

    value[r, c] = (code[r, c] - (2**bits[r] - 1) / 2) * step[r] * gain[c]

A trained matrix has a few columns, and a few rows, far larger than the rest, and plain int8
spends its range on them. Here each column is first brought to the same size, and each row then
gets as many bits as its range needs, out of a fixed total.

The bytes are: gains and steps (float32), bits (uint8), then the codes, lowest bit first.
"""

import numpy as np
from numpy.typing import NDArray

from attention_lab.maths.attention import Array

FEWEST, MOST = 4, 16  # bits a number


def matrix_size(rows: int, columns: int, mean_bits: float) -> int:
    return 4 * columns + 5 * rows + -(-round(mean_bits * rows) * columns // 8)


def pack_matrix(matrix: Array, mean_bits: float) -> bytes:
    gains = np.sqrt(np.square(matrix, dtype=np.float64).mean(axis=0)).astype("<f4")
    even = matrix / np.where(gains > 0, gains, 1)
    peaks = np.abs(even).max(axis=1)
    bits = share_bits(peaks, round(mean_bits * len(matrix)))
    middle = (2.0 ** bits[:, None] - 1) / 2
    steps = (peaks[:, None] / middle).astype("<f4")
    codes = np.rint(even / np.where(steps > 0, steps, 1) + middle).clip(0, 2 * middle)
    digits = np.unpackbits(codes.astype("<u2")[..., None].view(np.uint8), -1, bitorder="little")
    stream = np.concatenate([row[:, :n].ravel() for row, n in zip(digits, bits, strict=True)])
    parts = gains, steps, bits, np.packbits(stream, bitorder="little")
    return b"".join(part.tobytes() for part in parts)


def share_bits(peaks: Array, total: int) -> NDArray[np.uint8]:
    """Hand out bits one by one, each to the row whose step is then the largest."""
    steps = peaks[:, None] / 2.0 ** np.arange(FEWEST, MOST)  # [rows, bits that it may yet get]
    chosen = np.argsort(-steps, axis=None, kind="stable")[: total - FEWEST * len(peaks)]
    extra = np.bincount(chosen // (MOST - FEWEST), minlength=len(peaks))
    return (FEWEST + extra).astype(np.uint8)
