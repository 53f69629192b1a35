"""A recipe: what one kind of lab has read from its options, and how it gets its numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar, NamedTuple, Self

from attention_lab.labs.baking.oven import Oven
from attention_lab.labs.baking.shelf import Named, Shelf
from attention_lab.labs.baking.wants import Mention
from attention_lab.labs.context import Context
from attention_lab.labs.options import Options
from attention_lab.labs.states.source import Source
from attention_lab.runs.store import EntryKey


class Prepared(NamedTuple):
    """A source that can be opened, with no model, once the oven has run."""

    open: Callable[[], Source]
    shelf: Shelf | None = None  # the baked entries that it will read
    note: str = ""  # for the author; no fault


class Recipe(ABC):
    """Subclasses are frozen data. Only `prepare` may fetch, run or write."""

    own_options: ClassVar[tuple[str, ...]]

    @classmethod
    @abstractmethod
    def read(cls, options: Options, context: Context) -> Self:
        """Faults go to `options`, or are raised."""

    @abstractmethod
    def prepare(self, options: Options, oven: Oven) -> Prepared:
        """Find what is baked, refuse what can be refused, and give the oven the rest."""

    def wanted(self) -> Iterable[tuple[Named, EntryKey]]:
        """The entries by which a lab's model is known, to see if two folders lay claim to one."""
        return ()

    def with_mentions(self, mentions: Iterable[Mention]) -> Self:
        """The same, also able to answer for these values of state keys."""
        return self
