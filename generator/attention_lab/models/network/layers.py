"""The steps that families compose. Each treats every token on its own."""

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.models.network.activations import activate
from attention_lab.models.network.family import BlockParts, Part


def linear(x: Array, part: Part) -> Array:
    return _add_bias(x @ part.weight.T, part)  # [t, in] @ [in, out] -> [t, out]


def rms_norm(x: Array, part: Part, epsilon: float) -> Array:
    """Give each row a mean square of 1, then each column its learned gain."""
    x = x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + epsilon)
    x *= part.weight
    return _add_bias(x, part)


def layer_norm(x: Array, part: Part, epsilon: float) -> Array:
    """The same, after giving each row a mean of 0."""
    return rms_norm(x - x.mean(axis=-1, keepdims=True), part, epsilon)


def head_norm(x: Array, part: Part, epsilon: float) -> Array:
    """`rms_norm` on each head's share of a row."""
    heads = x.reshape(len(x), -1, len(part.weight))  # [t, h, d]
    return rms_norm(heads, part, epsilon).reshape(x.shape)


def mlp(x: Array, p: BlockParts, activation: str) -> Array:
    """Widen each token's vector, bend it, and narrow it again."""
    return linear(activate(linear(x, p["up"]), activation), p["down"])


def gated_mlp(x: Array, p: BlockParts, activation: str) -> Array:
    """Widen it twice: one copy is bent, and lets more or less of the other through."""
    wide = activate(linear(x, p["gate"]), activation)
    wide *= linear(x, p["up"])
    return linear(wide, p["down"])


def _add_bias(x: Array, part: Part) -> Array:
    if part.bias is not None:
        x += part.bias
    return x
