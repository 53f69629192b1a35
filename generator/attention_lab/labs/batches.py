"""Running a model on many sentences at once, though labs ask for them one by one.

A pass costs little more for fifty short sentences than for one, since most of it is reading the
weights. So each pass takes in the sentences that will be asked for next, and keeps their results.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import cast

import numpy as np

from attention_lab.faults import Fault
from attention_lab.labs.layered import digest_layer
from attention_lab.labs.units import Tokens
from attention_lab.maths.attention import Array
from attention_lab.models import Model

BATCH_TOKENS = 1024
KEPT_BATCHES = 3  # one for each of the models last used


@dataclass
class Traced:
    """One sentence. Each list has an item for each layer that was asked for."""

    tokens: Tokens
    scores: list[bytes] = field(default_factory=list)
    patterns: list[Array] = field(default_factory=list)
    qkv: list[Array] = field(default_factory=list)  # [heads, 3, n, d]


def tokens_of(model: Model, text: str) -> Tokens:
    fields = asdict(model.tokenize(text))
    del fields["segments"]
    return cast(Tokens, fields)


class Batches:
    def __init__(self) -> None:
        self._kept: dict[tuple[object, ...], dict[str, Traced]] = {}

    def trace(self, model: Model, layers: list[int], text: str, later: Iterable[str]) -> Traced:
        key = (model.name, model.revision, *layers)
        batch = self._kept.pop(key, {})
        if text not in batch:
            batch = _fill(model, text, later, batch)
            _run(model, layers, [traced for traced in batch.values() if not traced.scores])
        self._kept = dict([*self._kept.items(), (key, batch)][-KEPT_BATCHES:])
        return batch[text]


def _fill(
    model: Model, text: str, later: Iterable[str], old: dict[str, Traced]
) -> dict[str, Traced]:
    batch = {text: Traced(tokens_of(model, text))}
    room = BATCH_TOKENS - len(batch[text].tokens["ids"])
    for other in later:
        with suppress(Fault):  # which the lab that has this sentence will report
            if other not in batch:
                traced = old.get(other) or Traced(tokens_of(model, other))
                if (room := room - len(traced.tokens["ids"])) < 0:
                    break
                batch[other] = traced
    return batch


def _run(model: Model, layers: list[int], batch: list[Traced]) -> None:
    run = model.trace([traced.tokens["ids"] for traced in batch], layers[-1] + 1)
    for layer, traces in enumerate(run):
        if layer in layers:
            for traced, trace in zip(batch, traces, strict=True):
                scores, patterns = digest_layer(trace.scores, traced.tokens, model.causal)
                traced.scores.append(scores)
                traced.patterns.append(patterns)
                traced.qkv.append(np.stack([trace.q, trace.k, trace.v], axis=1))
