"""From a model's probabilities to those that a sampler draws from."""

import numpy as np

from attention_lab.maths.attention import Array


def log_softmax(logits: Array) -> Array:
    """The natural logarithm of each token's probability."""
    shifted = logits - logits.max(axis=-1, keepdims=True)
    logarithms: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms


def sampled(
    logarithms: Array, counts: Array, temperature: float, top_k: int, top_p: float
) -> Array:
    """The probability of a token from each group, or 0 if the whole group is cut.

    The groups are of `counts` equally likely tokens, most likely first. A `top_k` of 0 is off.
    """
    powers = np.exp((logarithms - logarithms[0]) / temperature)
    kept = counts
    if top_k:
        kept = np.clip(top_k - _before(counts), 0, counts)
    if top_p < 1:
        masses = powers * kept
        wanted = top_p * masses.sum() - _before(masses)  # what is still missing at each group
        with np.errstate(all="ignore"):  # a group too unlikely to count needs ±∞ of its tokens
            kept = np.clip(np.ceil(np.nan_to_num(wanted / powers)), 0, kept)
    probabilities: Array = np.where(kept > 0, powers, 0) / (powers * kept).sum()
    return probabilities


def _before(amounts: Array) -> Array:
    """The sum of all the earlier amounts."""
    return np.cumsum(amounts) - amounts
