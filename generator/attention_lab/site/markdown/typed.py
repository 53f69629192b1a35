"""The texts that a lesson's links and exercises type into its labs, found before any model runs."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from attention_lab.faults import Fault
from attention_lab.labs.options import Options
from attention_lab.site.markdown.dialect import lesson_markdown
from attention_lab.site.markdown.quotes import SCHEMES, split_target
from attention_lab.site.sources.fences import Scan


class Addresses(Treeprocessor):
    """Collects where the links of a finished tree lead."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def run(self, root: Element) -> None:
        self.found += (link.get("href", "").replace("&amp;", "&") for link in root.iter("a"))


def typed_texts(scan: Scan) -> Iterator[tuple[str | None, str]]:
    """Each text, after the id of its lab if one is named. Faults are left for rendering to list."""
    yield from _in_links(scan.text)
    for fence in scan.fences:
        with suppress(Fault):
            exercise = Options.parse(fence.body).data if fence.kind == "exercise" else {}
            if "text" in exercise:
                yield exercise.get("lab"), exercise["text"]
            for key in "question", "explanation":
                lines = str(exercise.get(key, "")).split("\n")
                yield from _in_links(Scan(list(enumerate(lines))).text)


def _in_links(markdown: str) -> Iterator[tuple[str, str]]:
    if "text=" not in unquote(markdown):
        return
    md, addresses = lesson_markdown(lambda _: suppress(Fault)), Addresses()
    md.treeprocessors.register(addresses, "addresses", -10)
    md.convert(markdown)
    for url in addresses.found:
        if url.partition(":")[0].lower() in SCHEMES:
            id, options = split_target(url)
            yield from ((id, value) for key, value in options if key == "text")
