"""Reading a user's files: as clean text, within limits, and never from outside the site."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from attention_lab.faults import Fault, suggest

MAX_FILE_BYTES = 20_000_000
MAX_LESSON_BYTES = 2_000_000

Stamp = tuple[int, ...] | None


def nfc(text: str) -> str:
    """Join letters and their accents, which some systems save apart."""
    return unicodedata.normalize("NFC", text)


def stamp(path: Path) -> Stamp:
    """A value that changes whenever the file is saved, made or removed."""
    try:
        info = path.stat()
    except OSError:
        return None
    return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino


def read_bytes(path: Path, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes. Faults call the file `name`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Fault(f'cannot read "{name}": {error.strerror}.') from None
    if len(data) > limit:
        raise Fault(f'"{name}" is over the limit of {limit / 1e6:g} MB. Shrink or split it.')
    return data


def read_text(path: Path, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """A UTF-8 file's text, with no BOM or trailing spaces, joined accents and `\\n` line ends."""
    data = read_bytes(path, name, limit)
    lines = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig").rstrip())
        except UnicodeDecodeError:
            raise Fault(
                "this file is not UTF-8 text. Save it again as UTF-8.", name, number
            ) from None
        if 0 in line:
            message = "a NUL character here shows that this is not UTF-8 text. Save it as UTF-8."
            raise Fault(message, name, number)
    return nfc("\n".join(lines).rstrip() + "\n")


class Files:
    """The files of one site."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.seen: dict[Path, Stamp] = {}

    def name(self, path: Path) -> str:
        """What messages and pages call a file: its path from the site's folder."""
        return nfc(Path(os.path.relpath(path, self.root)).as_posix())

    def holds(self, path: Path) -> bool:
        """Whether a path stays inside the site once `..` and symbolic links are followed."""
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def find(self, written: str, folder: Path) -> Path:
        """The file that a path, as an author wrote it, names from `folder`."""
        parts = PureWindowsPath(written)  # which splits at either kind of slash
        if parts.anchor:
            raise Fault(f'"{written}" is an absolute path. Give the path from this file\'s folder.')
        path = folder
        for part in parts.parts:
            path = self._child(path, part, written)
        if not path.is_file():
            raise Fault(f'"{written}" is not a file. Name a file inside the site.')
        return path

    def _child(self, folder: Path, part: str, written: str) -> Path:
        if "\0" in part or not self.holds(folder / part):
            raise Fault(f'"{written}" leads outside the site. Copy the file into the site.')
        if os.path.lexists(folder / part):
            return folder / part
        self.seen[folder] = stamp(folder)
        names = {nfc(child.name): child.name for child in sorted(folder.glob("*"))}
        if names.get(part, part) == part:
            visible = (name for name in names if not name.startswith("."))
            raise Fault(f'there is no file "{written}". {suggest(part, visible)}')
        return self._child(folder, names[part], written)

    def text(self, path: Path, limit: int = MAX_FILE_BYTES) -> str:
        return read_text(path, self._admit(path), limit)

    def data(self, path: Path) -> bytes:
        return read_bytes(path, self._admit(path))

    def _admit(self, path: Path) -> str:
        self.seen[path] = stamp(path)
        name = self.name(path)
        if not self.holds(path):
            raise Fault("this link leads outside the site. Copy the file into the site.", name)
        return name

    @contextmanager
    def watching(self) -> Iterator[dict[Path, Stamp]]:
        """Record what is read inside the block, so that `changed` can tell when to do it again."""
        before, self.seen = self.seen, {}
        try:
            yield self.seen
        finally:
            before.update(self.seen)
            self.seen = before


def changed(seen: dict[Path, Stamp]) -> bool:
    return any(stamp(path) != was for path, was in seen.items())
