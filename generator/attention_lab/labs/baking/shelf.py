"""The baked entries of the model or encoder that one lab names.

A Hub name means the same in every lesson. A folder's name does not, so its entries' keys also have
the folder's place in the site. The first release left that out: such an entry serves only if the
folder itself vouches for it, or if no other folder of the site could have made it.
"""

import posixpath
from collections.abc import Container
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from attention_lab import models
from attention_lab.faults import Fault
from attention_lab.labs.context import Context
from attention_lab.models.hub.folders import local_folder
from attention_lab.runs.store import Entry, EntryKey, Store, file_name

FINGERPRINT_LENGTH = 16  # a folder's revision; a commit on the Hub is longer


class Named(NamedTuple):
    """A model or an encoder, as a lesson names it."""

    name: str
    folder: Path  # the lesson's
    place: str  # where in the site a folder of that name would be

    @classmethod
    def read(cls, name: str, context: Context) -> Self:
        start = "" if name.startswith("~") else context.folder
        place = posixpath.normpath(posixpath.join(start, name.replace("\\", "/")))
        return cls(name, context.top / context.folder, place)


class Shelf:
    def __init__(self, named: Named, store: Store, contested: Container[str]) -> None:
        self.named, self.store, self.contested = named, store, contested
        self.relied_on: dict[str, str] = {}  # each entry's revision, by its file's name

    @cached_property
    def fingerprint(self) -> str | None:
        """The revision of the folder, if the name is of one that can run."""
        return models.local_fingerprint(self.named.name, self.named.folder)

    def lacks_weights(self) -> bool:
        """Whether the name is of a folder that is here, but cannot run."""
        return not self.fingerprint and bool(local_folder(self.named.name, self.named.folder))

    def get(self, key: EntryKey, revision: str | None) -> Entry | None:
        for each in (self._placed(key), key):
            entry, name = self.store.get(each, revision), file_name(each)
            if entry and name in self.contested and self._in_doubt(entry):
                raise Fault(
                    f'lessons in several folders each name "{self.named.name}", and the data that '
                    "0.1.0 baked does not say whose numbers it holds. Build once with those "
                    "models' folders in place."
                )
            if entry:
                self.relied_on[name] = entry.record["revision"]
                return entry
        return None

    def take(self, key: EntryKey, revision: str | None) -> Entry:
        """An entry that has been seen or baked already."""
        if entry := self.get(key, revision):
            return entry
        raise Fault("a file in .baked/ changed or went while it was in use. Build again.")

    def put(self, key: EntryKey, entry: Entry) -> None:
        key = self._placed(key) if self.fingerprint else key
        self.store.put(key, entry)
        self.relied_on[file_name(key)] = entry.record["revision"]

    def is_outdated(self) -> bool:
        """Whether another lab has since baked one of these entries again, with another revision."""
        written = self.store.written
        return any(written.get(name, was) != was for name, was in self.relied_on.items())

    def files(self) -> list[Path]:
        return [self.store.folder / name for name in self.relied_on] if self.store.folder else []

    def _placed(self, key: EntryKey) -> EntryKey:
        return {**key, "folder": self.named.place}

    def _in_doubt(self, entry: Entry) -> bool:
        """Whether some folder made this entry, and ours is not here to say if it was the one."""
        record = entry.record
        if "layers" in record:
            return not self.fingerprint and len(record["revision"]) == FINGERPRINT_LENGTH
        return not self.fingerprint and record["model"].endswith("(SavedModel)")
