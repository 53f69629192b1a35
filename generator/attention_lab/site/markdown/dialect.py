"""Python-Markdown with the extensions and limits that every lesson has."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.def_list import DefListExtension
from markdown.extensions.footnotes import FootnoteExtension
from markdown.extensions.sane_lists import SaneListExtension
from markdown.extensions.tables import TableExtension
from markdown.treeprocessors import Treeprocessor

from attention_lab.site.sources.limits import check_paragraph

Gather = Callable[[str], AbstractContextManager[None]]  # takes any fault of this paragraph's


class ParagraphLimit(Treeprocessor):
    """Drops, with a fault, any paragraph that the inline rules would take too long over."""

    def __init__(self, gather: Gather) -> None:
        super().__init__()
        self.gather = gather

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag != "code":
                element.text = self._checked(element.text)
            element.tail = self._checked(element.tail)

    def _checked(self, text: str | None) -> str | None:
        if text:
            with self.gather(text):
                check_paragraph(text)
                return text
        return None


def lesson_markdown(gather: Gather, footnote_back: str = "") -> Markdown:
    footnotes = FootnoteExtension(
        BACKLINK_TITLE=footnote_back.replace("%", "%%"),
        BACKLINK_TEXT="↩\ufe0e",
        USE_DEFINITION_ORDER=False,
    )
    extensions = [TableExtension(), DefListExtension(), SaneListExtension(), footnotes]
    md = Markdown(extensions=extensions, output_format="html")
    # HTML is text, but for the few tags in inline.py, since tokens such as <s> look like tags.
    md.preprocessors.deregister("html_block")
    md.inlinePatterns.deregister("html")
    md.inlinePatterns.deregister("automail")
    md.treeprocessors.register(ParagraphLimit(gather), "limit", 25)  # the inline rules run at 20
    return md
