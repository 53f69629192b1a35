"""A layer of attention: its heads, the axes that it joins, and what its queries may see."""

from dataclasses import dataclass

from attention_lab.maths.attention import Mask, visible_keys

TEXT, KEYS = "text", "keys"  # the names of a run's axes; only cross-attention has the second


@dataclass(frozen=True)
class Layer:
    number: int | None  # None where the heads belong to no model, and so to no stack of layers
    heads: int
    key_heads: int  # fewer than `heads` when neighbouring heads share their keys and values
    d: int | None  # of the first head (an author's may differ); None if only weights are known
    causal: bool = False
    reach: int | None = None  # a sliding window: the farthest key that a query sees
    queries: str = TEXT
    keys: str = TEXT

    def visible(self, n: int, m: int, mask: str | None = None) -> Mask:
        """The keys that each query sees: under a state's `mask`, or else under the layer's own."""
        causal = {"none": False, "causal": True}.get(mask or "", self.causal)
        return visible_keys(n, m, causal, hide_self=mask == "self", reach=self.reach)
