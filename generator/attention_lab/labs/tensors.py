"""A lab for attention weights that the user computed elsewhere, as `transformers` returns them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from attention_lab.faults import Fault
from attention_lab.labs.context import MAX_PAGE_BYTES, Context
from attention_lab.labs.lab import layer_data
from attention_lab.labs.layered import (
    LayeredLab,
    check_size,
    choose_layers,
    digest_layer,
    head_names,
    layered_rules,
    read_layers,
    scores_size,
)
from attention_lab.labs.options import Options
from attention_lab.labs.packing import pack_scores, to_base64, unpack_scores
from attention_lab.labs.pieces import read_pieces
from attention_lab.labs.state import State
from attention_lab.labs.units import Tokens
from attention_lab.maths.attention import Array
from attention_lab.maths.patterns import telling_head

ROUNDING = 0.02  # bfloat16 weights can sum to this much more than 1


def as_layers(attentions: Any) -> list[Any]:
    """One tensor or array a layer, each still as the user gave it."""
    if isinstance(attentions, Mapping):
        attentions = attentions.get("attentions")
    if hasattr(attentions, "shape") and len(attentions.shape) in (2, 3):
        return [attentions]
    if attentions is None or len(attentions) == 0 or any(x is None for x in attentions):
        raise Fault(
            "there are no attention weights here. transformers returns them only from eager "
            'attention: load the model with attn_implementation="eager", and call it with '
            "output_attentions=True."
        )
    return list(attentions)


def as_array(layer: Any) -> Array:
    """[heads, queries, keys] in float32. A torch tensor is known by its methods."""
    if hasattr(layer, "detach"):
        layer = layer.detach().cpu().float().numpy()
    try:
        weights = np.asarray(layer).astype(np.float32)
    except (TypeError, ValueError, RuntimeError):
        raise Fault(
            "each layer must be one array of numbers. For text from generate(), run the model "
            "once more on the whole sequence and pass those attentions."
        ) from None
    if weights.ndim == 4 and len(weights) > 1:
        raise Fault(f"this is a batch of {len(weights)}. Pass one: [a[0] for a in attentions].")
    if not 2 <= weights.ndim <= 4 or weights.size == 0:
        raise Fault(f"a layer must be [1, heads, queries, keys], not {list(weights.shape)}.")
    if not (weights >= 0).all() or weights.sum(axis=-1).max() > 1 + ROUNDING:
        raise Fault(
            "these are not attention weights: each row must hold numbers from 0 to 1 (no NaN) "
            "that sum to at most 1. Pass the softmax's output, from a model in eval() mode."
        )
    return weights.reshape(-1, *weights.shape[-2:])


class TensorLab(LayeredLab):
    kind = "tensors"
    own_options = ("attentions", "tokens", "key_tokens", "name", "layers")
    modules = ("kinds/heads.js",)

    def load(self, options: Options) -> None:
        given = as_layers(options.data["attentions"])
        self.layers = choose_layers(read_layers(options), len(given))
        self.queries, keys = read_pieces(options.data["tokens"]), options.data["key_tokens"]
        self.keys = None if keys is None else read_pieces(keys)
        first = as_array(given[self.layers[0]])
        self.heads, n, m = first.shape
        counts = len(self.queries["ids"]), len((self.keys or self.queries)["ids"])
        if counts != (n, m):
            advice = " For cross-attention, pass key_tokens= too." if n != m and not keys else ""
            raise Fault(
                f"the weights have {n} queries and {m} keys, but there are {counts[0]} and "
                f"{counts[1]} tokens for them. Special tokens count.{advice}"
            )
        size = scores_size(n, m, self.heads * len(self.layers), self._is_causal(first))
        advice = "pass fewer layers, as in layers=[0, 1], or less text"
        check_size(size, self.context.max_page_bytes, [advice])

        layers = [as_array(given[layer]) for layer in self.layers]
        if any(layer.shape != first.shape for layer in layers):
            raise Fault("the layers differ in shape. Show those of one shape, with layers=[…].")
        self.causal = all(map(self._is_causal, layers))
        with np.errstate(divide="ignore"):
            scores = [np.log(layer) for layer in layers]  # softmax(log w) = w
        opening = 0
        if self.keys:
            self.packed = [pack_scores(layer, False) for layer in scores]
        else:
            digests = [digest_layer(layer, self.queries, self.causal) for layer in scores]
            self.packed = [packed for packed, _ in digests]
            opening = telling_head(np.concatenate([patterns for _, patterns in digests]))
        name = options.data["name"]
        self.credit = ("credit_named", {"model": str(name)}) if name else ("credit_tensors", {})
        head = head_names(self.layers, self.heads)[opening]
        self.rules = layered_rules(1, self.layers, self.heads, head, self.causal)

    def _is_causal(self, weights: Array) -> bool:
        return not self.keys and weights.shape[-1] > 1 and not np.triu(weights, 1).any()

    def honour(self, state: State, patch: Mapping[str, Any]) -> None:
        super().honour(state, patch)
        if not state["scale"]:
            raise Fault("scale cannot be switched off: only the weights are known, not q·k.")
        if state["mask"] != "none" if self.keys else self.causal and state["mask"] == "none":
            raise Fault(f'mask = "{state["mask"]}" cannot be made from these weights.')

    def tokens(self, state: State) -> Tokens:
        return self.queries

    def key_tokens(self, state: State) -> Tokens:
        return self.keys or self.queries

    def scores(self, state: State) -> Array:
        layer, head = map(int, state["head"].split("."))
        n, m = len(self.queries["ids"]), len(self.key_tokens(state)["ids"])
        packed = self.packed[self.layers.index(layer)]
        return unpack_scores(packed, head, (self.heads, n, m), self.causal)

    def head_weights(self, state: State) -> Array:
        """Each row keeps the total that it came with, which some models leave below 1."""
        totals: Array = np.exp(self.scores(state)).sum(axis=-1, keepdims=True)
        return super().head_weights(state) * totals

    def data(self) -> dict[str, Any]:
        layers = [to_base64(layer) for layer in self.packed]
        sentence: dict[str, Any] = {
            "text": "",
            "tokens": self.queries,
            "keyTokens": self.keys,
            "layers": layers,
        }
        sentence["axes"] = {"text": self.queries} | ({"keys": self.keys} if self.keys else {})
        limits: list[tuple[str, Any, str]] = [("scale", False, "only_weights")]
        if self.keys:
            limits += [("mask", mask, "no_mask_cross") for mask in ("causal", "self")]
        elif self.causal:
            limits.append(("mask", "none", "only_weights"))
        keys = "keys" if self.keys else "text"
        return {
            "limits": [{"key": k, "value": v, "reason": r, "unless": []} for k, v, r in limits],
            "layerNumbers": self.layers,
            "layers": [
                layer_data(number, self.heads, None, causal=self.causal, keys=keys)
                for number in self.layers
            ],
            "heads": self.heads,
            "d": None,
            "causal": self.causal,
            "detail": [],
            "sentences": [sentence],
        }


def tensor_lab(
    attentions: Any,
    tokens: Sequence[str],
    *,
    key_tokens: Sequence[str] | None = None,
    name: str | None = None,
    max_page_bytes: int = MAX_PAGE_BYTES,
    **state: Any,
) -> TensorLab:
    given = {"attentions": attentions, "tokens": tokens, "key_tokens": key_tokens, "name": name}
    return TensorLab(Options({**given, **state}), Context(max_page_bytes=max_page_bytes), "lab")
