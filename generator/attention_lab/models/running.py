"""Running a model on prompts, a batch at a time, and keeping what is asked for as runs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from attention_lab.maths.patterns import pattern_scores, pattern_targets
from attention_lab.models.model import Model
from attention_lab.models.network.traces import LayerTrace
from attention_lab.runs.axis import Axis
from attention_lab.runs.codec import pack_scores
from attention_lab.runs.layers import TEXT, Layer
from attention_lab.runs.run import Origin, Run, array_name

T = TypeVar("T")

# A pass costs little more for fifty short sentences than for one: most of it is reading weights.
BATCH_TOKENS = 1024
BETWEEN = " ‖ "  # the parts of a pair or a chat, where a page names it


class Prompt(NamedTuple):
    """What a model is given: a text, a pair of texts, or a chat's roles and contents."""

    text: str = ""
    pair: str | None = None
    chat: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        parts = [self.text, self.pair, *(f"{role}: {content}" for role, content in self.chat)]
        return BETWEEN.join(filter(None, parts))

    def read_by(self, model: Model) -> Axis:
        if self.chat:
            return model.tokenize_chat([{"role": r, "content": c} for r, c in self.chat])
        return model.tokenize(self.text, self.pair)


def model_origin(model: Model) -> Origin:
    return Origin(model.name, model.revision, model.licence)


def in_batches(items: Iterable[T], tokens: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    room = BATCH_TOKENS
    for item in items:
        if batch and tokens(item) > room:
            yield batch
            batch, room = [], BATCH_TOKENS
        batch.append(item)
        room -= tokens(item)
    if batch:
        yield batch


def run_batch(
    model: Model, axes: Mapping[Prompt, Axis], layers: Sequence[Layer], keep: Collection[str]
) -> dict[Prompt, Run]:
    """One pass of the model. `keep` names the arrays that each run holds of these layers."""
    arrays: dict[Prompt, dict[str, NDArray[Any]]] = {prompt: {} for prompt in axes}
    ids = [axis.ids for axis in axes.values()]
    segments = [axis.segments for axis in axes.values()]
    depth = model.attention_layers.index(layers[-1]) + 1
    targets = {prompt: pattern_targets(axis.ids, axis.special) for prompt, axis in axes.items()}

    def kept(array: str, prompt: Prompt, layer: Layer, trace: LayerTrace) -> NDArray[Any]:
        match array:
            case "packed":
                return np.frombuffer(pack_scores(trace.scores, layer), np.uint8)
            case "patterns":
                return pattern_scores(trace.weights, targets[prompt])
        return {"q": trace.q, "k": trace.k, "v": trace.v}[array]

    passes = model.trace(ids, depth, segments)
    for layer, traces in zip(model.attention_layers[:depth], passes, strict=True):
        if layer in layers:
            for prompt, trace in zip(axes, traces, strict=True):
                for array in keep:
                    arrays[prompt][array_name(layer, array)] = kept(array, prompt, layer, trace)
    return {
        prompt: Run(str(prompt), {TEXT: axis}, layers, arrays[prompt])
        for prompt, axis in axes.items()
    }


def run_each(
    model: Model, prompts: Iterable[Prompt], layers: Sequence[Layer], keep: Collection[str]
) -> Iterator[Run]:
    """A run for each prompt in turn. Only one batch is in memory at a time."""
    read = ((prompt, prompt.read_by(model)) for prompt in prompts)
    for batch in in_batches(read, lambda item: len(item[1])):
        runs = run_batch(model, dict(batch), layers, keep)
        yield from (runs[prompt] for prompt, _ in batch)
