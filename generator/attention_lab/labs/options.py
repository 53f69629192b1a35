"""Reading the options of a lab, another block or site.toml, keeping each fault with its line."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from attention_lab.faults import Fault, Faults, Problem, suggest
from attention_lab.labs.toml import Key, parse_toml

T = TypeVar("T")

MAX_PROBLEMS = 20  # in one block; finding each one's line takes time, and nobody reads more
TYPE_NAMES = {
    str: "text in quotes",
    bool: "true or false",
    list: "a list in [brackets]",
    float: "a number",
}


def written(value: object) -> str:
    """A value as its author would write it, kept short."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else f"{text[:57]}…"


class Options:
    """One TOML table. `within` gives a nested one, which reports to the same list of faults."""

    def __init__(
        self,
        data: Mapping[str, Any],
        line: Callable[..., int | None] = lambda *path: None,
        faults: Faults | None = None,
    ) -> None:
        self.data, self.line, self.faults = data, line, faults or Faults()

    @classmethod
    def parse(cls, toml: str) -> Self:
        document = parse_toml(toml)
        return cls(document.data, document.line)

    @property
    def is_full(self) -> bool:
        """Whether so many faults are listed that no more will be."""
        return len(self.faults.problems) > MAX_PROBLEMS

    def fault(self, message: str, *path: Key) -> None:
        """Keep a fault, at the line of the option that `path` names."""
        if not self.is_full:
            self._keep(Problem(message, line=self.line(*path)))

    def _keep(self, problem: Problem) -> None:
        if len(self.faults.problems) == MAX_PROBLEMS:
            problem = Problem("there are more faults here. Mend those listed, and run again.")
        if not self.is_full:
            self.faults.problems.append(problem)

    @contextmanager
    def at(self, *path: Key) -> Iterator[None]:
        """Keep any Fault raised inside. One that has no place yet gets that of `path`."""
        try:
            yield
        except Fault as fault:
            if not fault.problems:  # its cause is listed already, and the work must still stop
                raise
            for problem in fault.problems:
                if problem.path is None and problem.line is None:
                    self.fault(problem.message, *path)
                else:
                    self._keep(problem)

    @contextmanager
    def step(self) -> Iterator["Options"]:
        """The same options, for work that later work depends on: its faults are raised after it."""
        own = Options(self.data, self.line)
        with own.at():
            yield own
        own.faults.raise_any()

    def allow(self, names: Iterable[str], owner: str) -> None:
        names = list(names)
        unknown = [name for name in self.data if name not in names]
        for name in unknown[: MAX_PROBLEMS + 1]:
            self.fault(f'"{name}" is not an option of {owner}. {suggest(name, names)}', name)

    def get(self, name: str, kind: type[T], default: T) -> T:
        value = self.data.get(name, default)
        value = float(value) if kind is float and type(value) is int else value
        if isinstance(value, kind):
            return value
        self.fault(f"{name} must be {TYPE_NAMES[kind]}, not {written(value)}.", name)
        return default

    def texts(self, name: str, *, or_one: bool = False) -> list[str]:
        """A list of texts, none of them empty. With `or_one`, a lone text needs no brackets."""
        texts = []
        lone = or_one and isinstance(self.data.get(name), str)
        for index, item in enumerate([self.data[name]] if lone else self.get(name, list, [])):
            if not isinstance(item, str):
                self.fault(f"{name} holds {written(item)}; put it in quotes.", name, index)
            elif not item.strip():
                self.fault(f"{name} has an empty entry; fill it in or remove it.", name, index)
            else:
                texts.append(unicodedata.normalize("NFC", item.strip()))
        return texts

    def within(self, name: str) -> list["Options"]:
        """The tables written as [[name]]."""
        tables = self.data.get(name, [])
        if not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
            self.fault(f"write each of {name} as a table under its own [[{name}]] line.", name)
            return []
        return [self._nested(name, index) for index in range(len(tables))]

    def named(self, name: str) -> dict[str, "Options"]:
        """The tables written as [name.KEY], by key."""
        tables = self.data.get(name, {})
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            self.fault(f"{name} must be tables, each headed [{name}.name].", name)
            return {}
        return {key: self._nested(name, key) for key in tables}

    def _nested(self, name: str, key: Key) -> "Options":
        return Options(self.data[name][key], partial(self.line, name, key), self.faults)
