"""Which layers of a trained model a lab holds, which heads in detail, and where it opens."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from attention_lab.faults import Fault
from attention_lab.labs.options import Options, written
from attention_lab.labs.states.rules import check_value, common_rules
from attention_lab.maths.patterns import telling_head
from attention_lab.runs.codec import BYTES_PER_SCORE
from attention_lab.runs.heads import Head, HeadName, heads_of
from attention_lab.runs.layers import Layer
from attention_lab.runs.run import Run

FLOAT_BYTES = 5  # of a float32 in a page


def read_layers(options: Options) -> list[int] | None:
    """The `layers` option, written [0, 5, 6] or "0-3,6". None stands for all."""
    if (value := options.data.get("layers")) is None:
        return None
    layers: list[int] = []
    if isinstance(value, str):
        for part in re.split(r"(?<=\d)[, ]+(?=\d)", value):
            ends = [end.strip() for end in part.replace("–", "-").split("-")]
            numbers = [int(end) for end in ends if end.isdecimal() and len(end) < 4]
            if len(ends) > 2 or len(numbers) < len(ends) or numbers[0] > numbers[-1]:
                layers = []
                break
            layers += range(numbers[0], numbers[-1] + 1)
    elif isinstance(value, Sequence) and all(type(x) is int and x >= 0 for x in value):
        layers = list(value)
    if not layers:
        message = f'layers must list layers from 0, as [0, 5] or "0-3", not {written(value)}.'
        raise Fault(message, line=options.line("layers"))
    return sorted(set(layers))


def choose_layers(wanted: Sequence[int] | None, layers: Sequence[Layer]) -> list[Layer]:
    by_number = {layer.number: layer for layer in layers}
    for number in wanted or ():
        if number not in by_number:
            whole = layers[-1].number == len(layers) - 1
            have = f"run from 0 to {len(layers) - 1}" if whole else f"are {list(by_number)}"
            raise Fault(f"there is no layer {number}: the layers {have}.")
    return [by_number[number] for number in wanted or by_number]


@dataclass(frozen=True)
class Focus:
    """Where a lab opens, and which heads carry Q, K and V. None is for the numbers to decide."""

    sentence: int
    head: HeadName | None
    detail: Sequence[Head] | None

    @classmethod
    def read(cls, options: Options, layers: Sequence[Layer], sentences: int) -> Self:
        rules, data = common_rules(sentences, layers), options.data
        with options.step() as step:
            with step.at("sentence"):
                sentence = check_value(rules, "sentence", data.get("sentence", 0))
            with step.at("head"):
                head = check_value(rules, "head", data["head"]) if "head" in data else None
            with step.at("detail"):
                detail = _read_detail(data.get("detail"), layers)
        focus = cls(sentence, None, detail)
        return focus if head is None else focus._on(head, layers)

    def settled(self, opening: Run) -> Self:
        """With the most telling head of the opening sentence, unless the author chose one."""
        if self.head is not None:
            return self
        layers = opening.layers
        patterns = np.concatenate([opening.patterns(layer) for layer in layers])
        return self._on(heads_of(layers)[telling_head(patterns)].name, layers)

    def _on(self, name: HeadName, layers: Sequence[Layer]) -> Self:
        """Unless others are listed, the opening head is the one in detail, if it can be."""
        own = [head for head in heads_of(layers) if head.name == name and head.layer.d]
        return replace(self, head=name, detail=own if self.detail is None else self.detail)

    def page_bytes(self, layers: Sequence[Layer], sizes: Iterable[tuple[int, int]]) -> float:
        """About what runs with these counts of queries and keys add to a page."""
        heads, first, total = len(heads_of(layers)), layers[0], 0.0
        detail = 1 if self.detail is None else len(self.detail)
        for n, m in sizes:
            scores = n * (n + 1) / 2 if first.causal else n * m
            total += heads * (scores * BYTES_PER_SCORE + n * FLOAT_BYTES)
            total += detail * (n + 2 * m) * (first.d or 0) * FLOAT_BYTES
        return total

    def shrinking(self, layers: Sequence[Layer]) -> list[str]:
        """Ways to a smaller page."""
        advice = [f"keep fewer than its {len(layers)} layers, as in layers = [0, 1]"]
        advice += ["list fewer detail heads"] if len(self.detail or ()) > 1 else []
        return [*advice, "use less text"]


def _read_detail(value: object, layers: Sequence[Layer]) -> list[Head] | None:
    if value is None:
        return None
    if value and layers[0].d is None:
        raise Fault("detail needs Q, K and V, and only the weights were supplied.")
    if value == "all":
        return heads_of(layers)
    wanted, rules = value if isinstance(value, list) else [value], common_rules(1, layers)
    singles = {head.name: head for head in heads_of(layers)}
    for name in wanted:
        if check_value(rules, "head", name) not in singles:
            raise Fault(f'detail takes single heads or "all"; "{name}" has no Q, K and V.')
    return [head for name, head in singles.items() if name in wanted]
