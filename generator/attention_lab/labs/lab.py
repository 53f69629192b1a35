"""What every kind of lab shares: one state, one softmax, one table."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from attention_lab.faults import Fault
from attention_lab.labs.claims import check_claim
from attention_lab.labs.context import Context
from attention_lab.labs.options import Options
from attention_lab.labs.state import Rule, State, check, common_rules, from_text, index_rule
from attention_lab.labs.table import Table
from attention_lab.labs.units import Tokens, Unit, locate, units_of
from attention_lab.maths.attention import Array, apply_mask, softmax, visible_keys
from attention_lab.maths.words import merge_words

COMMON_OPTIONS = ("id", "caption", "expect", *common_rules(1, index_rule(1), "matrix"))


def _compared(state: State) -> State | None:
    if state["compare_sentence"] is not None:
        return {**state, "sentence": state["compare_sentence"], "text": ""}
    return None if state["compare_head"] is None else state


def layer_data(number: int | None, heads: int, d: int | None, **more: Any) -> dict[str, Any]:
    usual = {"keyHeads": heads, "causal": False, "reach": None, "queries": "text", "keys": "text"}
    return {"number": number, "heads": heads, "d": d, **usual, **more}


class Lab(ABC):
    """A source of tokens and scores. A kind fills in `load`, `tokens`, `scores` and `data`."""

    kind: ClassVar[str]
    own_options: ClassVar[tuple[str, ...]]
    modules: tuple[str, ...]  # below site_templates/js/; the first one opens the lab
    styles: ClassVar[tuple[str, ...]] = ()  # below site_templates/css/, beyond every lab's
    rules: dict[str, Rule]
    credit: tuple[str, dict[str, str]]  # a UI string's key, and what fills it
    causal = False  # the model's own mask
    typing = False  # whether readers may type

    def __init__(self, options: Options, context: Context, default_id: str) -> None:
        self.context = context
        self.blobs: dict[str, str] = {}
        options.allow([*self.own_options, *COMMON_OPTIONS], f"a {self.kind} lab")
        self.id = options.get("id", str, default_id)
        self.caption = options.get("caption", str, "").strip()
        if not re.fullmatch(r"\w[\w-]*", self.id):
            options.fault(f'id "{self.id}" may hold only letters, digits, "-" and "_".', "id")
        with options.at():
            self.load(options)
        if hasattr(self, "rules"):
            defaults = {key: rule["default"] for key, rule in self.rules.items()}
            self.opening = self.read_state(options, defaults)
            if not options.faults.problems:
                for claim in options.within("expect"):
                    check_claim(self, claim)
        options.faults.raise_any()

    @abstractmethod
    def load(self, options: Options) -> None:
        """Read this kind's options and get its numbers. Set `rules` only if that went well."""

    @abstractmethod
    def tokens(self, state: State) -> Tokens: ...

    @abstractmethod
    def scores(self, state: State) -> Array:
        """The chosen head's scores, [queries, keys], before the mask."""

    @abstractmethod
    def data(self) -> dict[str, Any]:
        """What this kind's module needs in the page."""

    def key_tokens(self, state: State) -> Tokens:
        return self.tokens(state)

    def honour(self, state: State, patch: Mapping[str, Any]) -> None:
        """Refuse a state that the data cannot show, or mend what the patch did not ask for."""
        if state["text"] and not self.typing:
            raise Fault("readers cannot type in this lab, so it takes no text.")

    def add_blobs(self, chunks: Iterable[str]) -> list[str]:
        """Ship large data at the end of the page, where it cannot delay the first drawing."""
        ids = []
        for chunk in chunks:
            ids.append(f"data.{hashlib.sha1(chunk.encode()).hexdigest()[:16]}")
            self.blobs[ids[-1]] = chunk
        return ids

    def units(self, state: State, role: str) -> list[Unit]:
        tokens = self.tokens(state) if role == "query" else self.key_tokens(state)
        return units_of(tokens, state["words"], state["special"])

    def resolve(self, old: State, patch: Mapping[str, Any]) -> State:
        """The state after a patch, as `lab.set` makes it in the page."""
        patch = {key: check(self.rules, key, value) for key, value in patch.items()}
        state = {**old, **({"text": ""} if "sentence" in patch else {}), **patch}
        self.honour(state, patch)
        same_text = (state["sentence"], state["text"]) == (old["sentence"], old["text"])
        for role in ("query", "key"):
            units = self.units(state, role)
            if not units:
                raise Fault("every token is special, so hiding them leaves nothing to show.")
            if patch.get(role) is not None:
                state[role] = locate(patch[role], [unit.label for unit in units], role)
            elif same_text and state[role] is not None:
                token = self.units(old, role)[old[role]].members[0]
                state[role] = next((i for i, u in enumerate(units) if token in u.members), None)
            else:
                state[role] = None
        second, before = _compared(state), _compared(old)
        for role in ("query", "key"):
            name = f"compare_{role}"
            if patch.get(name) is not None:
                if second is None:
                    raise Fault(f"{name} needs a compare_head or a compare_sentence.")
                labels = [unit.label for unit in self.units(second, role)]
                state[name] = locate(patch[name], labels, name)
            elif (
                second
                and before
                and role not in patch
                and state[name] is not None
                and (second["sentence"], second["text"]) == (before["sentence"], before["text"])
            ):
                token = self.units(before, role)[old[name]].members[0]
                units = self.units(second, role)
                state[name] = next((i for i, u in enumerate(units) if token in u.members), None)
            else:
                state[name] = None
        return state

    def read_state(self, options: Options, state: State) -> State:
        """Apply the state keys among some options one by one, so that each fault has its line."""
        for key in self.rules:
            if key in options.data:
                known = len(options.faults.problems)
                with options.at(key):
                    state = self.resolve(state, {key: options.data[key]})
                if key in ("sentence", "text") and len(options.faults.problems) > known:
                    break
        return state

    def patch(self, pairs: Iterable[tuple[str, str]]) -> State:
        """The checked patch that a link's query stands for."""
        patch = {
            key: from_text(self.rules[key], text) if key in self.rules else text
            for key, text in pairs
        }
        self.resolve(self.opening, patch)
        return patch

    def token_weights(self, state: State) -> Array:
        scores = self.scores(state)
        n, m = scores.shape
        causal = state["mask"] == "causal" or (state["mask"] == "self" and self.causal)
        visible = visible_keys(n, m, causal, hide_self=state["mask"] == "self")
        return softmax(apply_mask(scores, visible), state["temperature"])

    def table_at(self, state: State) -> Table:
        queries, keys = self.units(state, "query"), self.units(state, "key")
        weights = merge_words(
            self.token_weights(state), [u.members for u in queries], [u.members for u in keys]
        )
        labels = [unit.label for unit in queries], [unit.label for unit in keys]
        return Table(*labels, [unit.special for unit in keys], weights, state["query"])

    def table(self, patch: Mapping[str, Any] | None = None) -> Table:
        """The weights in the opening state, changed by a patch."""
        return self.table_at(self.resolve(self.opening, patch or {}))

    @cached_property
    def payload(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "modules": self.modules,
            "rules": self.rules,
            "opening": self.opening,
            "limits": [],
            **self.data(),
        }

    @property
    def payload_json(self) -> str:
        """JSON that cannot end, or comment out, the script element that holds it."""
        text = json.dumps(self.payload, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        return text.replace("<", "\\u003c")

    def credit_line(self, strings: Mapping[str, str]) -> str:
        """Where the numbers came from, in the page's language."""
        key, filling = self.credit
        return re.sub(r"\{(\w+)\}", lambda slot: filling.get(slot[1], slot[0]), strings[key])
