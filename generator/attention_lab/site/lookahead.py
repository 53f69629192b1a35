"""The `heads` labs of the lessons still to come, whose sentences can share a pass of the model."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile, islice
from pathlib import Path

from attention_lab.faults import Fault
from attention_lab.labs.options import Options
from attention_lab.site.sources.catalogue import Catalogue, Route
from attention_lab.site.sources.fences import Scan
from attention_lab.site.sources.files import MAX_LESSON_BYTES, Files
from attention_lab.site.sources.front_matter import split_front_matter

LESSONS = 100  # how far to look


class Lookahead:
    """Reads nothing until a lab needs its model. Each lesson reports its own faults in its turn."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._labs = lru_cache(maxsize=2 * LESSONS)(self._read)

    def labs(self, catalogue: Catalogue, start: Route) -> Iterator[Options]:
        routes = dropwhile(lambda route: route != start, catalogue.routes.values())
        for route in islice(routes, LESSONS):
            yield from self._labs(route.path) if route.path else ()

    def _read(self, path: Path) -> list[Options]:
        with suppress(Fault):
            _, lines = split_front_matter(self.files.text(path, MAX_LESSON_BYTES))
            fences = Scan(lines).fences
            return [
                Options.parse(f.body) for f in fences if (f.kind, f.argument) == ("lab", "heads")
            ]
        return []
