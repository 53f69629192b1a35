"""An axis: the tokens that the rows or the columns of an attention matrix stand for."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Axis:
    """A text as a model reads it. Every list but `word_labels` has one item for each token."""

    ids: list[int]
    labels: list[str]
    spaces: list[bool]  # white space comes before it in the text
    words: list[int]  # the word that it merges into
    special: list[bool]
    word_labels: list[str]
    segments: list[int] = field(default_factory=list)  # in a pair; empty means all 0

    def __len__(self) -> int:
        return len(self.ids)


def fold(word: str) -> str:
    """The form in which words are compared and looked up."""
    return unicodedata.normalize("NFC", word).lower()


def label_ids(labels: Sequence[str]) -> list[int]:
    """Ids for tokens that come with none: equal labels get equal ids."""
    seen: dict[str, int] = {}
    return [seen.setdefault(label, len(seen)) for label in labels]


def whole_words(labels: Sequence[str]) -> Axis:
    """The axis of a sentence in which every word is one token."""
    count = len(labels)
    return Axis(
        ids=label_ids([fold(label) for label in labels]),
        labels=list(labels),
        spaces=[position > 0 for position in range(count)],
        words=list(range(count)),
        special=[False] * count,
        word_labels=list(labels),
    )
