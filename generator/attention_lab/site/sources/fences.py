"""Lift fenced blocks out of Markdown, wherever they nest, keeping their line numbers.

Python-Markdown sees fences only at the left margin, and nests lists only by four spaces. So this
walks quotes and list items as CommonMark does, and hands on text that Python-Markdown reads alike.
"""

import re
from typing import NamedTuple

from attention_lab.faults import Fault, Faults
from attention_lab.site.sources.comments import Comments, without_comments
from attention_lab.site.sources.files import Lines
from attention_lab.site.sources.limits import check_limits
from attention_lab.site.sources.slips import TABLE_RULE, find_slips

FENCE = re.compile(r"( {0,3})(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
MATHS = re.compile(r" {0,3}\$\$((?:(?!\$\$).)*)(\$\$)?")
COMMENT_FIRST = re.compile(r" {0,3}<!--")
QUOTE = re.compile(r" {0,3}> ?")
ITEM = re.compile(r"( {0,3})([-*+]|\d{1,9}[.)]|:|\[\^[^\]<]+\]:)[ \t]{1,4}(?=\S)")
RULE = re.compile(r" {0,3}([-*_])( *\1){2,}")
INDENTS = ("    ", "\t")  # either starts code, except within a paragraph
MAX_DEPTH = 20

# Stands for a block in the text. Unicode sets U+FDD0 aside for such private use.
MARK = "\ufdd0"


class Fence(NamedTuple):
    """A block that opens with ```kind argument on `line`."""

    kind: str
    argument: str
    body: str
    line: int


class Scan:
    """`text` has a numbered mark in place of each of `fences`; `prose` is the lines that stay."""

    def __init__(self, lines: Lines) -> None:
        self.fences: list[Fence] = []
        self.prose: Lines = []
        self.faults = Faults()
        lines = [(number, text.replace(MARK, "")) for number, text in lines]
        self._comments = Comments(lines, self.faults)
        self._stripped = 0  # the number of a line that has lost its comments already
        self.text = "\n".join(self._walk(lines, 0))
        del self._comments  # it copies the text, and a build holds the scan of every lesson
        try:
            check_limits(self.prose, self.text, [(fence.line, fence.kind) for fence in self.fences])
        except Fault as fault:  # which leaves nothing to render
            self.faults.problems += fault.problems
            self.text, self.fences, self.prose = "", [], []
        find_slips(self.prose, self.faults)

    def _walk(self, lines: Lines, depth: int, in_item: bool = False) -> list[str]:
        if depth > MAX_DEPTH:
            self.faults.add(f"lists and quotes nest at most {MAX_DEPTH} deep.", line=lines[0][0])
            return []
        out: list[str] = []
        i, in_list, in_code = 0, False, False
        while i < len(lines):
            number, text = lines[i]
            after_text = bool(out and out[-1])
            in_list = in_list and after_text
            in_code = text.startswith(INDENTS) and (in_code or not after_text)
            item = None if RULE.fullmatch(text) else ITEM.match(text)
            if item and item[2][0].isdigit() and after_text and not in_list and item[2][:-1] != "1":
                item = None  # a year that happens to start a line
            if FENCE.match(text) or MATHS.fullmatch(text):
                i = self._fence(lines, i) if FENCE.match(text) else self._maths(lines, i)
                out += ["", f"{MARK}{len(self.fences) - 1}{MARK}", ""]
            elif COMMENT_FIRST.match(text) and number != self._stripped:
                i = self._comment(lines, i)
            elif QUOTE.match(text):
                quoted = []
                while i < len(lines) and (quote := QUOTE.match(lines[i][1])):
                    quoted.append((lines[i][0], lines[i][1][quote.end() :]))
                    i += 1
                out += [f"> {line}" for line in self._walk(quoted, depth + 1)]
                i = self._after_comment(lines, i)
            elif item:
                if not (in_list or item[2] == ":" or (in_item and "" not in out)):
                    out.append("")
                inner, i = _item(lines, i, item)
                first, *rest = "\n".join(self._walk(inner, depth + 1, True)).strip("\n").split("\n")
                out.append(
                    f"{item[2].replace(')', '.') if item[2][0].isdigit() else item[2]} {first}"
                )
                out += [line and f"    {line}" for line in rest] + [""] * ("" in rest)
                i = self._after_comment(lines, i)
                in_list = True
            else:
                if not in_code and number != self._stripped:
                    text = self._comments.strip(number, text)
                i = self._after_comment(lines, i + 1)
                if "|" in text and i < len(lines) and TABLE_RULE.fullmatch(lines[i][1]):
                    out.append("")
                out.append(_plain(text))
                self.prose.append((number, text))
        return out

    def _comment(self, lines: Lines, i: int) -> int:
        """Drop the comment that starts line `i`. What follows it may open any kind of block."""
        number, text = lines[i]
        rest = self._comments.strip(number, text)
        last = self._after_comment(lines, i + 1) - 1
        self._stripped = lines[last][0]
        return _resume(lines, last, rest)

    def _after_comment(self, lines: Lines, i: int) -> int:
        """The index of the first line from `i` on that no comment has reached."""
        while i < len(lines) and lines[i][0] <= self._comments.reached:
            i += 1
        return i

    def _fence(self, lines: Lines, start: int) -> int:
        """Take the block that opens at `start`, and return the index of the line after it."""
        number, text = lines[start]
        indent, ticks, info = FENCE.findall(text)[0]
        closes = re.compile(rf" {{0,3}}{ticks}{ticks[0]}*").fullmatch
        end = next((i for i in range(start + 1, len(lines)) if closes(lines[i][1])), len(lines))
        body = [_dedent(line, len(indent)) for _, line in lines[start + 1 : end]]
        kind, argument = [*info.split(maxsplit=1), "", ""][:2]
        # Without its closing line, a block runs on until the end of the next one.
        if end == len(lines) or any(re.match(rf"{ticks}\w", line) for line in body):
            message = f"this block is never closed. End it with a line of {ticks}"
            hint = "." if end == len(lines) else ", or use a longer fence to quote another block."
            self.faults.add(message + hint, line=number)
            kind = "text"
        self._add(Fence(kind, argument, "\n".join(body), number))
        return end + 1

    def _maths(self, lines: Lines, start: int) -> int:
        end, rows = start, [lines[start][1].strip()[2:]]
        while "$$" not in rows[-1] and end + 1 < len(lines) and lines[end + 1][1]:
            end += 1
            rows.append(lines[end][1])
        latex, closed, rest = "\n".join(rows).partition("$$")
        if not closed:
            message = "this formula is never closed. End it with $$, before any blank line."
            self.faults.add(message, line=lines[start][0])
        self._add(Fence("math" if closed else "text", "", latex, lines[start][0]))
        return _resume(lines, end, rest)

    def _add(self, fence: Fence) -> None:
        if fence.kind == "math":  # which is prose, not code
            with self.faults.at(line=fence.line):
                fence = fence._replace(body=without_comments(fence.body))
        self.fences.append(fence)


def _plain(text: str) -> str:
    """A line of prose. A `#` with no space after it, as in the token ##ing, starts no heading."""
    if text.startswith("    "):
        return text
    return re.sub(r"^(?=#+[^#\s])", r"\\", text.lstrip(" "))


def _resume(lines: Lines, i: int, rest: str) -> int:
    """Go on with what is left of line `i`, or else with the next."""
    lines[i] = (lines[i][0], rest.strip())
    return i if rest.strip() else i + 1


def _item(lines: Lines, start: int, item: re.Match[str]) -> tuple[Lines, int]:
    """The lines of the list item, definition or footnote at `start`, and the index after them."""
    margin = len(item[1])
    width = margin + 4 if item[2].startswith("[") else len(item[0].expandtabs(4))
    end = start + 1
    for i in range(start + 1, len(lines)):
        if lines[i][1].expandtabs(4).startswith(" " * (margin + 2)):
            end = i + 1
        elif lines[i][1]:
            break
    rest = [(number, _dedent(text, width)) for number, text in lines[start + 1 : end]]
    return [(lines[start][0], lines[start][1][item.end() :]), *rest], end


def _dedent(text: str, width: int) -> str:
    if width and not text.startswith(" " * width):
        words = text.lstrip(" \t")
        text = text[: len(text) - len(words)].expandtabs(4).ljust(width) + words
    return text[width:]
