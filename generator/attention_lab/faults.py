"""Faults: problems in a user's input, reported as `file:line: what is wrong, and what to do`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple, Self


class Problem(NamedTuple):
    """One thing that is wrong, and where, as far as that is known."""

    message: str
    path: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.message}"


class Fault(Exception):
    """One or more problems that the user can put right. The command shows no traceback."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.problems = [Problem(message, path, line)]

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        fault = cls("")
        fault.problems = list(problems)
        fault.args = (str(fault),)
        return fault

    def placed(self, path: str, line: int) -> Self:
        """The same fault, at this place unless it names a file already."""
        return self.of(p if p.path else Problem(p.message, path, line) for p in self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Faults:
    """Gathers problems, so that one run can list them all."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def add(self, message: str, path: str | None = None, line: int | None = None) -> None:
        self.problems.append(Problem(message, path, line))

    @contextmanager
    def at(self, path: str | None = None, line: int = 0) -> Iterator[None]:
        """Catch a Fault and keep its problems, placing those that name no file yet.

        Their own lines count on from `line`: line 2 of a block that opens at line 10 is line 12.
        """
        try:
            yield
        except Fault as fault:
            for problem in fault.problems:
                if problem.path is None:
                    problem = Problem(problem.message, path, line + (problem.line or 0) or None)
                self.problems.append(problem)

    def raise_any(self) -> None:
        if self.problems:
            raise Fault.of(dict.fromkeys(self.problems))


def suggest(wrong: object, choices: Iterable[str]) -> str:
    """The sentence that follows "unknown x": the nearest choice, or else the choices."""
    choices = list(choices)
    if near := get_close_matches(str(wrong).lower(), choices, n=1):
        return f'Did you mean "{near[0]}"?'
    if not choices:
        return "There are none to choose from."
    more = ", …" if len(choices) > 30 else "."
    return f"Choose from: {', '.join(choices[:30])}{more}"
