"""Python-Markdown, set up for lessons."""

import re
from contextlib import AbstractContextManager
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from attention_lab.site.markdown.dialect import lesson_markdown
from attention_lab.site.markdown.headings import name_headings
from attention_lab.site.markdown.inline import add_inline_rules
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.markdown.links import resolve_links
from attention_lab.site.sources.fences import MARK

QUOTED = 80  # characters of a paragraph, which are enough to find its line
BLOCK_MARK = re.compile(rf"(<p>)?{MARK}(\d+){MARK}(\s*</p>)?")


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

    def gather(paragraph: str) -> AbstractContextManager[None]:
        return lesson.wherever(re.escape(paragraph[:QUOTED].partition("\n")[0]))

    md = lesson_markdown(gather, lesson.strings["footnote_back"])
    add_inline_rules(md, lesson)
    md.treeprocessors.register(Finish(md, lesson, whole), "finish", -10)

    def block(mark: re.Match[str]) -> str:
        # A block is no part of a paragraph, though a footnote's link back may follow it in one.
        return blocks[int(mark[2])] + ("<p>" if mark[1] and not mark[3] else "")

    return BLOCK_MARK.sub(block, md.convert(text))
