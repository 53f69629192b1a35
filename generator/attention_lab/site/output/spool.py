"""Bytes set aside on disk, so that a build's memory does not grow with its site."""

from collections.abc import Iterator
from typing import IO


class Spool:
    """Named byte strings in one temporary file, which vanishes however the process ends."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[int, int]] = {}

    def __setitem__(self, name: str, data: bytes) -> None:
        self._places[name] = self._file.seek(0, 2), len(data)
        self._file.write(data)

    def __getitem__(self, name: str) -> bytes:
        start, size = self._places[name]
        self._file.seek(start)
        return self._file.read(size)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._places))
