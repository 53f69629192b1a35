"""Inline syntax of our own: maths, coloured terms, comments, and the few HTML tags that work."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from attention_lab.faults import Fault, suggest
from attention_lab.site.markdown.formulas import ROLES
from attention_lab.site.markdown.lesson import Lesson

# As in Pandoc, maths hugs its dollars and no digit follows, which leaves "$5 and $10" alone.
# \x02 starts Python-Markdown's stand-in for a code span, which a formula never holds.
_LATEX = r"(?:\\.|[^$\\\x02])+?"
_MONEY = r"\d[\d.,]*\s+[^\W\d_]{2}"  # an amount, then a word
DISPLAY_MATHS = rf"(?<!\\)\$\$({_LATEX})\$\$"
INLINE_MATHS = rf"(?<![\\$0-9])\$(?!\s|{_MONEY})({_LATEX})(?<!\s)\$(?![0-9])"
TERM = r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\{\.(\w+)\}"


class Replacement(InlineProcessor):
    """Replaces each match of a pattern with what a function makes of it."""

    def __init__(self, pattern: str, make: Callable[[re.Match[str]], Element | str]) -> None:
        super().__init__(pattern)
        self.make = make

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]
        return self.make(m), m.start(), m.end()


def add_inline_rules(md: Markdown, lesson: Lesson) -> None:
    def maths(match: re.Match[str]) -> str:
        first_line, goes_on, _ = match[0].partition("\n")
        with lesson.wherever(re.escape(first_line) + ("$" if goes_on else "")):
            html = lesson.formula(match[1], display=match[0].startswith("$$"))
            return md.htmlStash.store(html)
        return ""

    def term(match: re.Match[str]) -> Element:
        if match[2] not in ROLES:
            with lesson.wherever(re.escape(f"]{{.{match[2]}}}")):
                raise Fault(f'there is no colour "{match[2]}". {suggest(match[2], ROLES)}')
        return _element("span", match[1], {"class": match[2]})

    def lost_footnote(match: re.Match[str]) -> str:
        with lesson.wherever(re.escape(match[0])):
            raise Fault(f'this footnote has no text. Add a line "{match[0]}: …", or write \\[.')
        return ""

    def comment(match: re.Match[str]) -> str:
        """The scan has removed every comment but one in what only looked like code."""
        if not match[0].endswith("-->"):
            with lesson.wherever(re.escape(match[0].partition("\n")[0])):
                raise Fault("start this comment at the margin, on a line of its own.")
        return ""

    md.block_level_elements.remove("math")
    md.ESCAPED_CHARS.append("$")
    # Code spans have priority 190, backslash escapes 180 and links 170.
    rules = {
        "comment": (Replacement(r"(?<!\\)<!--.*?(-->|\Z)", comment), 187),
        "display-maths": (Replacement(DISPLAY_MATHS, maths), 186),
        "inline-maths": (Replacement(INLINE_MATHS, maths), 185),
        "less-than": (Replacement(r"\\<", lambda _: md.htmlStash.store("&lt;")), 181),
        "term": (Replacement(TERM, term), 172),
        "lost-footnote": (
            Replacement(r"\[\^[\w-]+\]", lost_footnote),
            174,
        ),  # those found go at 175
        "tag": (Replacement(r"<(sub|sup|kbd)>(.+?)</\1>", lambda m: _element(m[1], m[2], {})), 91),
        "break": (Replacement(r"<br ?/?>|\\\n", lambda _: Element("br")), 90),
    }
    for name, (rule, priority) in rules.items():
        md.inlinePatterns.register(rule, name, priority)


def _element(tag: str, text: str, attributes: dict[str, str]) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element
