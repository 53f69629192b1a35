"""One heads lab's runs: which of them are baked, and baking the rest as the model makes them.

A prompt has two entries: every head's scores, and Q, K and V of the `detail` heads.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from attention_lab import models
from attention_lab.labs.baking.focus import Focus, read_layers
from attention_lab.labs.baking.shelf import Named, Shelf
from attention_lab.labs.context import Context
from attention_lab.labs.options import Options
from attention_lab.models.running import Prompt
from attention_lab.runs.axis import Axis
from attention_lab.runs.entries import baked_run, detail_entry, scores_entry
from attention_lab.runs.heads import Head
from attention_lab.runs.layers import Layer
from attention_lab.runs.run import Origin, Run
from attention_lab.runs.store import EntryKey


class ModelOptions(NamedTuple):
    """A lab's model and layers as written, by which its entries are found."""

    named: Named
    revision: str | None
    layers: Sequence[int] | None

    @classmethod
    def read(cls, options: Options, context: Context) -> Self:
        name, revision = options.get("model", str, "").strip(), options.get("revision", str, "")
        if not name and isinstance(options.data.get("model", ""), str):
            options.fault('this lab needs a model, such as model = "openai-community/gpt2".')
        layers = None
        with options.at():
            layers = read_layers(options)
        return cls(Named.read(name, context), revision or None, layers)

    def load(self, offline: bool) -> models.Model:
        name, folder = self.named.name, self.named.folder
        return models.load_model(name, revision=self.revision, offline=offline, folder=folder)

    def scores_key(self, prompt: Prompt) -> EntryKey:
        return {**self._key(prompt), "kind": "scores", "layers": self.layers}

    def detail_key(self, prompt: Prompt, heads: Sequence[Head]) -> EntryKey:
        return {**self._key(prompt), "kind": "detail", "heads": [head.name for head in heads]}

    def _key(self, prompt: Prompt) -> EntryKey:
        parts = {name: part for name, part in prompt._asdict().items() if part}
        return {"model": self.named.name, "revision": self.revision, **parts}


@dataclass
class Tracing:
    """All of a lab's entries are of `origin`'s revision: it never mixes two."""

    options: ModelOptions
    shelf: Shelf
    origin: Origin
    layers: Sequence[Layer]
    sentences: Sequence[Prompt]
    focus: Focus  # settled as soon as the opening sentence's scores are known

    def __post_init__(self) -> None:
        self._sentences = set(self.sentences)

    @property
    def opening(self) -> Prompt:
        return self.sentences[self.focus.sentence]

    def scores(self, prompt: Prompt) -> Run | None:
        """The baked run without its detail, if there is one."""
        entry = self.shelf.get(self.options.scores_key(prompt), self.origin.revision)
        return None if entry is None else baked_run(str(prompt), entry)

    def has_detail(self, prompt: Prompt) -> bool:
        heads = self._detail(prompt)
        key = self.options.detail_key(prompt, heads)
        return not heads or self.shelf.get(key, self.origin.revision) is not None

    def lacking(self, axes: dict[Prompt, Axis]) -> Iterator[tuple[Prompt, Axis]]:
        """The prompts that still need the model. The opening one leads, to settle the focus."""
        for prompt in sorted(axes, key=lambda prompt: prompt != self.opening):
            axis = axes.pop(prompt)
            if self.focus.detail is None or not (self.scores(prompt) and self.has_detail(prompt)):
                yield prompt, axis

    def bake(self, prompt: Prompt, run: Run) -> None:
        if not (baked := self.scores(prompt)):
            entry = scores_entry(run, self.origin)
            self.shelf.put(self.options.scores_key(prompt), entry)
            baked = baked_run(run.text, entry)
        if prompt == self.opening:
            self.focus = self.focus.settled(baked)
        if not self.has_detail(prompt):
            heads = self._detail(prompt)
            entry = detail_entry(run, heads, self.origin)
            self.shelf.put(self.options.detail_key(prompt, heads), entry)

    def run(self, prompt: Prompt) -> Run:
        heads, revision = self._detail(prompt), self.origin.revision
        scores = self.shelf.take(self.options.scores_key(prompt), revision)
        detail = (
            self.shelf.take(self.options.detail_key(prompt, heads), revision) if heads else None
        )
        return baked_run(str(prompt), scores, detail, heads)

    def _detail(self, prompt: Prompt) -> Sequence[Head]:
        """A typed text is baked only to check what is said of it, and needs none."""
        return self.focus.detail or () if prompt in self._sentences else ()
