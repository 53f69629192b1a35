"""The source for trained heads, whether we ran the model or the author did."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from attention_lab.labs.baking.focus import Focus
from attention_lab.labs.states.rules import Limit, State, common_rules
from attention_lab.labs.states.source import Credit, Embed, Source
from attention_lab.runs.axis import Axis
from attention_lab.runs.codec import pack_floats
from attention_lab.runs.heads import Head
from attention_lab.runs.layers import Layer
from attention_lab.runs.run import Origin, Run

REVISION_SHOWN = 10  # characters


def credit_for(origin: Origin) -> Credit:
    if origin.revision is None:
        return (
            Credit("credit_named", {"model": origin.model})
            if origin.model
            else Credit("credit_tensors")
        )
    slots = {"model": str(origin.model), "revision": origin.revision[:REVISION_SHOWN]}
    if origin.licence:
        return Credit("credit_licensed", {**slots, "licence": origin.licence})
    return Credit("credit_heads", slots)


class LayeredSource(Source):
    modules: Sequence[str] = ("kinds/heads.js",)

    def __init__(
        self, load: Callable[[int], Run], sentences: int, focus: Focus, origin: Origin
    ) -> None:
        """`load` gives a sentence's run. Few are held at once, however many there are."""
        self.sentence_run, self.sentences = lru_cache(maxsize=4)(load), sentences
        opening = self.sentence_run(focus.sentence)
        focus = focus.settled(opening)
        self.layers, self.detail = opening.layers, focus.detail or []
        self.credit = credit_for(origin)
        self.rules = common_rules(sentences, self.layers, focus.head or "")
        self.limits = _limits(self.layers[0], self.detail)

    def run(self, state: State) -> Run:
        return self.sentence_run(state["sentence"])

    def payload(self, opening: State, embed: Embed) -> dict[str, Any]:
        def sentence(run: Run) -> dict[str, Any]:
            vectors = [each for head in self.detail for each in run.vectors(head)]
            return {
                "text": run.text,
                "axes": {name: _axis(axis) for name, axis in run.axes.items()},
                "layers": [embed(run.packed(layer)) for layer in self.layers],
                "qkv": embed(pack_floats(np.concatenate(vectors))) if vectors else None,
            }

        return {
            "detail": [head.name for head in self.detail],
            "sentences": [sentence(self.sentence_run(i)) for i in range(self.sentences)],
        }


def _axis(axis: Axis) -> dict[str, Any]:
    return {name: value for name, value in vars(axis).items() if name != "segments"}


def _limits(layer: Layer, detail: Sequence[Head]) -> list[Limit]:
    """What cannot be shown of layers like this one, when only `detail` have Q, K and V."""
    limits = []
    if layer.d is None:
        message = "scale cannot be switched off: only the weights are known, not q·k."
        limits.append(Limit("scale", False, "only_weights", message))
    if layer.queries != layer.keys:
        message = "no mask applies, since the queries and the keys are different texts."
        limits += [Limit("mask", mask, "no_mask_cross", message) for mask in ("causal", "self")]
    elif layer.causal and layer.d is None:
        message = 'mask = "none" cannot be made from these weights: the later keys have none.'
        limits.append(Limit("mask", "none", "only_weights", message))
    elif layer.causal:
        message = (
            'mask = "none" needs scores that a causal model hides, which only the detail heads '
            "have. Add {heads} to detail."
        )
        names = [head.name for head in detail]
        limits.append(Limit("mask", "none", "no_unmasking", message, names))
    return limits
