"""A prompt: what a model is given, and how far it is to go on from there."""

from typing import NamedTuple

from attention_lab.models.model import Model
from attention_lab.runs.axis import Axis
from attention_lab.runs.heads import heads_named

BETWEEN = " ‖ "  # the parts of a pair or a chat, where a page names it


class Prompt(NamedTuple):
    text: str = ""
    pair: str | None = None
    chat: tuple[tuple[str, str], ...] = ()  # roles and contents, in place of a text
    generate: int = 0  # how many tokens the model is to add
    written_without: tuple[str, ...] = ()  # the heads that are off while it does

    def __str__(self) -> str:
        parts = [self.text, self.pair, *(f"{role}: {content}" for role, content in self.chat)]
        return BETWEEN.join(filter(None, parts))

    def read_by(self, model: Model) -> Axis:
        """The tokens that are given."""
        if self.chat:
            return model.tokenize_chat([{"role": r, "content": c} for r, c in self.chat])
        return model.tokenize(self.text, self.pair)

    def continued(self, model: Model, given: Axis) -> Axis:
        if not self.generate:
            return given
        off = heads_named(self.written_without, model.attention_layers)
        return model.generate(given, self.generate, off)
