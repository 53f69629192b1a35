"""Python-Markdown, set up for lessons."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.def_list import DefListExtension
from markdown.extensions.footnotes import FootnoteExtension
from markdown.extensions.sane_lists import SaneListExtension
from markdown.extensions.tables import TableExtension
from markdown.treeprocessors import Treeprocessor

from attention_lab.site.markdown.headings import name_headings
from attention_lab.site.markdown.inline import add_inline_rules
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.markdown.links import resolve_links
from attention_lab.site.sources.fences import MARK
from attention_lab.site.sources.limits import check_paragraph

QUOTED = 80  # characters of a paragraph, which are enough to find its line
BLOCK_MARK = re.compile(rf"(<p>)?{MARK}(\d+){MARK}(\s*</p>)?")


class Limit(Treeprocessor):
    """Drops, with a fault, any paragraph that the inline rules would take too long over."""

    def __init__(self, md: Markdown, lesson: Lesson) -> None:
        super().__init__(md)
        self.lesson = lesson

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag != "code":
                element.text = self._checked(element.text)
            element.tail = self._checked(element.tail)

    def _checked(self, text: str | None) -> str | None:
        if text:
            with self.lesson.wherever(re.escape(text[:QUOTED].partition("\n")[0])):
                check_paragraph(text)
                return text
        return None


class Finish(Treeprocessor):
    """Our changes to the finished tree."""

    def __init__(self, md: Markdown, lesson: Lesson, whole: bool) -> None:
        super().__init__(md)
        self.lesson, self.whole = lesson, whole

    def run(self, root: Element) -> None:
        resolve_links(root, self.md, self.lesson)
        for element in list(root.iter()):
            if "id" in element.attrib:
                self.lesson.ids[element.attrib["id"]] = None
            if element.tag == "pre":
                element.attrib.update(self.lesson.scrolling("code"))
            elif element.tag == "table":
                table = Element("table")
                table.extend(element)
                element[:] = [table]
                element.tag, element.attrib = "div", self.lesson.scrolling("table")
        if self.whole:
            name_headings(root, self.md, self.lesson)


def convert(text: str, lesson: Lesson, blocks: list[str], *, whole: bool = True) -> str:
    """HTML for scanned Markdown, with `blocks` in place of its marks.

    `whole` is false for a passage inside a block, whose headings are not the lesson's.
    """
    footnotes = FootnoteExtension(
        BACKLINK_TITLE=lesson.strings["footnote_back"].replace("%", "%%"),
        BACKLINK_TEXT="↩\ufe0e",
        USE_DEFINITION_ORDER=False,
    )
    extensions = [TableExtension(), DefListExtension(), SaneListExtension(), footnotes]
    md = Markdown(extensions=extensions, output_format="html")
    add_inline_rules(md, lesson)
    md.treeprocessors.register(Limit(md, lesson), "limit", 25)  # the inline rules run at 20
    md.treeprocessors.register(Finish(md, lesson, whole), "finish", -10)

    def block(mark: re.Match[str]) -> str:
        # A block is no part of a paragraph, though a footnote's link back may follow it in one.
        return blocks[int(mark[2])] + ("<p>" if mark[1] and not mark[3] else "")

    return BLOCK_MARK.sub(block, md.convert(text))
