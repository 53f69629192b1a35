"""Large bytes, set aside once, with a short mark standing for them until a page is written."""

import os
from collections.abc import Callable, Hashable, Iterator

from attention_lab.site.output.spool import Spool

DIGITS = 8  # of the number that ends a mark


class Bulk:
    """Holds bytes in a spool, or else in memory. *Marked* text is UTF-8 with marks in it.

    A mark is letters and digits, which JSON, HTML and Markdown all leave alone. It starts with a
    random secret that no page ever shows, so no author's text can pass for one. The bytes go into
    the page as they are: they must be fit for the place of their mark, and hold no marks.
    """

    def __init__(self, spool: Spool | None = None) -> None:
        self._held: Spool | dict[str, bytes] = {} if spool is None else spool
        self._secret = os.urandom(16).hex()
        self._sizes: dict[str, int] = {}
        self._named: dict[Hashable, tuple[str, object]] = {}  # each name's mark and version

    def add(self, data: bytes) -> str:
        """Set bytes aside, and return their mark."""
        mark = f"{self._secret}{len(self._sizes):0{DIGITS}}"
        self._put(mark, data)
        return mark

    def put(self, name: Hashable, data: bytes, version: object = None) -> str:
        """Set bytes aside in place of any of that name, so that a long preview does not grow."""
        if name in self._named:
            mark, _ = self._named[name]
            self._put(mark, data)
        else:
            mark = self.add(data)
        self._named[name] = mark, version
        return mark

    def once(self, name: Hashable, make: Callable[[], bytes], version: object = None) -> str:
        """The mark of bytes that many pages may share, which are made once for each version."""
        if name in self._named and self._named[name][1] == version:
            return self._named[name][0]
        return self.put(name, make(), version)

    def size(self, marked: bytes) -> int:
        """The length of `whole(marked)`, found without reading anything."""
        parts = self._parts(marked)
        return sum(self._sizes[part] if isinstance(part, str) else len(part) for part in parts)

    def pieces(self, marked: bytes) -> Iterator[bytes]:
        """`whole(marked)`, a piece at a time."""
        for part in self._parts(marked):
            yield self._held[part] if isinstance(part, str) else part

    def whole(self, marked: bytes) -> bytes:
        """The text, with the bytes in place of each mark."""
        return b"".join(self.pieces(marked))

    def _put(self, mark: str, data: bytes) -> None:
        self._held[mark] = data
        self._sizes[mark] = len(data)

    def _parts(self, marked: bytes) -> Iterator[bytes | str]:
        """Stretches of text as bytes, and the marks between them as strings."""
        first, *rest = marked.split(self._secret.encode())
        yield first
        for part in rest:
            yield self._secret + part[:DIGITS].decode()
            yield part[DIGITS:]
