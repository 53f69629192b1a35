"""Running a model on prompts, a batch at a time, and keeping what is asked for as runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from attention_lab.maths.attention import Array
from attention_lab.maths.patterns import pattern_scores, pattern_targets
from attention_lab.models.model import Model
from attention_lab.models.network.traces import LayerTrace
from attention_lab.models.predicting import output_head
from attention_lab.models.prompts import Prompt
from attention_lab.runs.axis import Axis
from attention_lab.runs.codec import pack_scores
from attention_lab.runs.heads import heads_named
from attention_lab.runs.layers import TEXT, Layer
from attention_lab.runs.run import Origin, Run, array_name

T = TypeVar("T")

# A pass costs little more for fifty short sentences than for one: most of it is reading weights.
BATCH_TOKENS = 1024


class Pass(NamedTuple):
    """How to run a model, and what to keep."""

    layers: tuple[Layer, ...]
    keep: tuple[str, ...]  # the arrays to keep of those layers
    off: tuple[str, ...] = ()  # the names of heads to switch off
    # Where to keep the residual stream too, which takes the pass through every layer.
    stream: Literal["default", "all"] | None = None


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


def run_each(model: Model, prompts: Iterable[Prompt], how: Pass) -> Iterator[Run]:
    """A run for each prompt in turn. Only one batch is in memory at a time."""
    read = ((prompt, prompt.read_by(model)) for prompt in prompts)
    for batch in in_batches(read, lambda item: len(item[1]) + item[0].generate):
        runs = run_batch(model, dict(batch), how)
        yield from (runs[prompt] for prompt, _ in batch)


def run_batch(model: Model, given: Mapping[Prompt, Axis], how: Pass) -> dict[Prompt, Run]:
    """One pass of the model, over each prompt's tokens and any that it generates from them."""
    keepers = [_Keeper(model, prompt, axis, how) for prompt, axis in given.items()]
    layers = model.attention_layers
    depth = len(layers) if how.stream else layers.index(how.layers[-1]) + 1
    passes = model.trace(
        [keeper.axis.ids for keeper in keepers],
        depth,
        [keeper.axis.segments for keeper in keepers],
        off=heads_named(how.off, layers),
        finish=how.stream is not None,
    )
    for layer, traces in zip(layers[:depth], passes, strict=True):
        for keeper, trace in zip(keepers, traces, strict=True):
            keeper.take(layer, trace)
    return {prompt: keeper.run() for prompt, keeper in zip(given, keepers, strict=True)}


class _Keeper:
    """Gathers one prompt's run as the layers go by."""

    def __init__(self, model: Model, prompt: Prompt, given: Axis, how: Pass) -> None:
        self.text, self.how = str(prompt), how
        self.axis = prompt.continued(model, given)
        self.given = len(given) if prompt.generate else None
        self.positions = self._positions(model) if how.stream else []
        self.arrays: dict[str, NDArray[Any]] = {}
        self.stream: dict[str, list[Array]] = defaultdict(list)
        self.targets = pattern_targets(self.axis.ids, self.axis.special)

    def _positions(self, model: Model) -> Sequence[int]:
        if self.how.stream == "all":
            return range(len(self.axis))
        if self.given:  # every step of the generation has its candidates
            return range(self.given - 1, len(self.axis))
        return [output_head(model).position(self.axis)]

    def take(self, layer: Layer, trace: LayerTrace) -> None:
        for array in self.how.keep if layer in self.how.layers else ():
            self.arrays[array_name(layer, array)] = self._array(array, layer, trace)
        if places := list(self.positions):
            steps = trace.inputs, trace.attention_update, trace.mlp_update, trace.outputs
            lengths = [np.linalg.norm(vectors[places], axis=-1) for vectors in steps]
            self.stream["lengths"].append(np.stack(lengths, axis=-1))
            self.stream["vectors"].append(trace.outputs[places])
            self.stream["heads"].append(trace.head_norms(places))

    def _array(self, name: str, layer: Layer, trace: LayerTrace) -> NDArray[Any]:
        if name == "packed":
            return np.frombuffer(pack_scores(trace.scores, layer), np.uint8)
        if name == "patterns":
            return pattern_scores(trace.weights, self.targets)
        array: Array = getattr(trace, name)
        return array

    def run(self) -> Run:
        arrays = self.arrays | {f"stream.{k}": np.stack(v, axis=1) for k, v in self.stream.items()}
        if self.positions:
            arrays["stream.positions"] = np.array(self.positions)
        return Run(self.text, {TEXT: self.axis}, self.how.layers, arrays, self.how.off, self.given)
