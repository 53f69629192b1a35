"""TOML with line numbers, and errors that name their usual causes."""

import re
import tomllib
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from attention_lab.faults import Fault

Key = str | int


# Strings and comments are matched whole, so that the brackets and line ends left are TOML's own.
SYNTAX = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[][{}\n]""",
    re.DOTALL,
)
CLOSERS = {"[": "]", "{": "}"}


class Cut(NamedTuple):
    """A line's end at which the text can be cut, and still be TOML once its brackets are closed."""

    line: int  # the first since the cut before
    offset: int
    closers: str


class Toml:
    def __init__(self, text: str) -> None:
        self.text = text
        self.data = tomllib.loads(text)

    def line(self, *path: Key) -> int | None:
        """The line that sets a value: the last of the shortest opening of the text that has it."""
        if not path:
            return None
        if not _has(self.data, path):
            return self.line(*path[:-1])

        def sets_it(cut: Cut) -> bool:
            return _has(_opening(self, cut), path)

        return self._cuts[bisect_left(self._cuts, True, key=sets_it)].line

    @cached_property
    def _cuts(self) -> list[Cut]:
        cuts: list[Cut] = []
        closers, line, start = "", 1, 0
        for match in SYNTAX.finditer(f"{self.text}\n"):
            if match[0] in CLOSERS:
                closers = CLOSERS[match[0]] + closers
            elif match[0] in CLOSERS.values():
                closers = closers[1:]
            elif match[0] == "\n":
                cuts.append(Cut(line, match.start(), closers))
                line += self.text.count("\n", start, match.start()) + 1
                start = match.end()
        return cuts


@lru_cache(maxsize=64)  # the searches for neighbouring faults take the same first steps
def _opening(toml: Toml, cut: Cut) -> dict[str, Any]:
    return tomllib.loads(f"{toml.text[: cut.offset]}\n{cut.closers}")


def _has(data: Any, path: tuple[Key, ...]) -> bool:
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return False
    return True


def _advice(line: str) -> str:
    if re.search("[“”‘’„«»]", re.sub(r'"[^"]*"', "", line)):
        return 'It has curly quotes; TOML needs straight ones ("like this").'
    if re.search(r"[^\S \t]", re.sub(r'"[^"]*"', "", line)):
        return "It has a no-break or other unusual space; type a plain one."
    if match := re.match(r"\s*(\w+)\s*:", line):
        return f'Write "{match[1]} = …" with an equals sign.'
    if match := re.match(r"\s*(\w+)\s*=\s*(True|False|TRUE|FALSE)\s*$", line):
        return f"Write {match[1]} = {match[2].lower()}."
    if match := re.match(r"\s*(\w+)\s*=\s*(\d+),(\d+)\s*$", line):
        return f"Write the number with a point: {match[1]} = {match[2]}.{match[3]}"
    if re.search(r"[=\[,]\s*-?\.\d", line):
        return "A number needs a digit before its point, as in 0.5."
    if match := re.match(r"\s*(\w+)\s*=\s*([^\W\d][^\"']*?)\s*$", line):
        return f'Text needs quotes: {match[1]} = "{match[2]}"'
    if "\\" in line:
        return "Inside \"double quotes\" a backslash starts an escape; use 'single quotes'."
    return "Check its quotes, commas and brackets."


def parse_toml(text: str) -> Toml:
    try:
        return Toml(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        reason, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = min(int(found[1]), len(lines)) if found else len(lines)
        message = f"this is not valid TOML ({reason[:1].lower()}{reason[1:]})."
        raise Fault(f"{message} {_advice(lines[line - 1])}", line=line) from None
    except RecursionError:
        raise Fault("the brackets in this TOML are nested too deeply.") from None
