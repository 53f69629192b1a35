"""What must hold of attention weights that were computed elsewhere."""

from attention_lab.faults import Fault
from attention_lab.maths.attention import Array

ROUNDING = 0.02  # bfloat16 weights can sum to this much more, or less, than 1


def check_weights(weights: Array) -> None:
    if not weights.min() >= 0 or weights.sum(axis=-1).max() > 1 + ROUNDING:
        raise Fault(
            "these are not attention weights: each row must hold numbers from 0 to 1 (no NaN) "
            "that sum to at most 1. Pass the softmax's output, from a model in eval() mode."
        )
