"""The functions that bend a token's vector in the middle of an MLP."""

from collections.abc import Callable

import numpy as np

from attention_lab.maths.attention import Array


def gelu(x: Array) -> Array:
    """x times the chance that a standard normal variable is below x.

    numpy has no erf, so a polynomial stands in for the normal's tail, to within 1e-7.
    """
    size = np.abs(x)
    t = 1 / (1 + 0.2316419 * size)
    tail = 1.330274429 * t
    for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
        tail += coefficient
        tail *= t
    tail *= np.exp(-0.5 * x * x) * (2 * np.pi) ** -0.5
    result: Array = np.maximum(x, 0) - size * tail
    return result


def gelu_tanh(x: Array) -> Array:
    """GPT-2's approximation of GELU."""
    result: Array = 0.5 * x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))
    return result


def silu(x: Array) -> Array:
    """x times its sigmoid, written with tanh so that nothing overflows."""
    half = 0.5 * x
    result: Array = half * (1 + np.tanh(half))
    return result


def relu(x: Array) -> Array:
    return np.maximum(x, 0)


# By their names in config.json.
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "gelu": gelu,
    "gelu_new": gelu_tanh,
    "gelu_fast": gelu_tanh,
    "gelu_pytorch_tanh": gelu_tanh,
    "relu": relu,
    "silu": silu,
    "swish": silu,
    "tanh": np.tanh,
}


def activate(x: Array, name: str) -> Array:
    """Apply an activation in place, a few rows at a time, so they stay in the processor's cache."""
    step = max(1, 24_000 // x.shape[1])
    for start in range(0, len(x), step):
        x[start : start + step] = ACTIVATIONS[name](x[start : start + step])
    return x
