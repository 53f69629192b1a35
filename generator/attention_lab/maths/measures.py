"""Two other ways to say how much one token draws on another."""

from collections.abc import Iterable

import numpy as np

from attention_lab.maths.attention import Array


def value_weighted(weights: Array, norms: Array) -> Array:
    """Each weight times the length of what its key would add, with each row scaled to sum to 1.

    A key that gets much weight but has a short value adds little (Kobayashi et al., 2020).
    """
    sizes = weights * norms  # [n, m] * [m]
    totals = sizes.sum(axis=-1, keepdims=True)
    shares: Array = sizes / np.where(totals > 0, totals, 1)
    return shares


def rollout(layers: Iterable[Array], n: int) -> Array:
    """Follow attention back through the layers to the input (Abnar and Zuidema, 2020).

    Each layer is the mean of its heads. Half of every token is taken to pass it by unmixed.
    """
    reach: Array = np.eye(n)
    for weights in layers:
        reach = (weights + np.eye(n)) / 2 @ reach  # [n, n]
    return reach
