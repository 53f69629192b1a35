"""The source for a heads lab in which readers type."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from attention_lab.faults import Fault
from attention_lab.labs.baking.naming import Off
from attention_lab.labs.baking.tracing import Tracing
from attention_lab.labs.baking.typing import Carried, check_typed
from attention_lab.labs.kinds.holdings import Holdings
from attention_lab.labs.kinds.layered import LayeredSource
from attention_lab.labs.states.rules import Limit, State
from attention_lab.labs.states.source import Embed
from attention_lab.models.prompts import Prompt
from attention_lab.runs.layers import TEXT
from attention_lab.runs.run import Run

MODULES = ("kinds/typing.js", "model/worker.js")
BAKED_ONLY = {"measure": "value", "off": None}  # what the model in the page cannot compute


class TypingSource(LayeredSource):
    """What an author says of a typed text is checked against the full model's baked run."""

    def __init__(
        self,
        load: Callable[[int, Off], Run],
        holdings: Holdings,
        tracing: Tracing,
        carried: Carried | None,
        refused: Mapping[str, Fault],
    ) -> None:
        super().__init__(load, holdings)
        self.carried, self.refused = carried, refused
        self.typed_run = lru_cache(maxsize=4)(lambda text: tracing.run(Prompt(text)))
        typed = [
            Limit(
                key,
                value,
                "not_for_typed",
                f"this {key} needs a baked sentence, not typed text.",
                when={"typed": True},
            )
            for key, value in BAKED_ONLY.items()
            if key in self.rules
        ]
        self.limits = [*typed, *self.limits]
        if carried:
            self.modules = (*MODULES, *self.modules[1:])
            self.late = carried.late
        else:
            self.left_out = MODULES

    def check_state(self, state: State) -> None:
        if state["text"] in self.refused:
            raise self.refused[state["text"]]
        if state["text"]:
            check_typed(len(self.run(state).axes[TEXT]))

    def run(self, state: State) -> Run:
        return self.typed_run(state["text"]) if state["text"] else super().run(state)

    def in_page(self) -> State:
        return {} if self.carried else {"text": ""}

    def payload(self, opening: State, embed: Embed) -> dict[str, Any]:
        data = super().payload(opening, embed)
        if self.carried is None:
            return data | {"typingLeftOut": True}
        return data | {"typing": {"manifest": self.carried.manifest, "chunks": list(self.late)}}
