"""Finding `<!-- comments -->`. One runs to its `-->`, through any paragraphs, lists and blocks."""

import re
from bisect import bisect_left
from itertools import accumulate

from attention_lab.faults import Fault, Faults
from attention_lab.site.sources.files import Lines

OPEN, CLOSE = "<!--", "-->"
SIGN = re.compile(r"\\.|`+|<!--")  # an escape, the edge of a code span, or a comment
EITHER_END = re.compile("<!--|-->")
# A blank line, or one that starts another block. No code span reaches past it.
PARAGRAPH_END = r"\n[ \t>]*(?:\n|#+ |[-*+:] |\d+[.)] |```|~~~|\||<!--)"
NEVER_CLOSED = "this comment is never closed. End it with -->, or write \\<!-- to show it."


def without_comments(text: str) -> str:
    """Text that has no code spans, such as a title or a formula, less its comments."""
    kept, *opened = text.split(OPEN)
    if not all(CLOSE in part for part in opened):
        raise Fault(NEVER_CLOSED)
    return kept + "".join(part.partition(CLOSE)[2] for part in opened)


class Comments:
    """Takes the comments out of a text's lines of prose, which it must be given in order."""

    def __init__(self, lines: Lines, faults: Faults) -> None:
        self._faults = faults
        self._text = "".join(f"{text}\n" for _, text in lines)
        self._first = lines[0][0] if lines else 0
        self._ends = [after - 1 for after in accumulate(len(text) + 1 for _, text in lines)]
        self._last_close = self._text.rfind(CLOSE)
        self._code_end = 0  # of the latest code span, which may have begun on an earlier line
        self.reached = 0  # the number of the line on which the latest comment closed

    def strip(self, number: int, text: str) -> str:
        """Line `number` less its comments, joined to what follows them on a later line.

        `text` is the end of that line: what is left inside its lists and quotes.
        """
        words = text.lstrip()
        kept = [text.removesuffix(words)]
        end = self._ends[number - self._first]
        line_start = start = end - len(words)
        position = max(start, self._code_end)
        while sign := SIGN.search(self._text, position, end):
            position = sign.end()
            if sign[0].startswith("`"):
                position = self._code_end = self._after_code(sign)
            elif sign[0] == OPEN:
                kept.append(self._text[start : sign.start()])
                if close := self._after_comment(sign.start(), sign.start() == line_start):
                    start = position = close
                    self.reached = self._number(close)
                    end = self._ends[self.reached - self._first]
                else:
                    kept.append("\\")  # the lesson has a fault, and goes on as if this were text
                    start = sign.start()
        return "".join([*kept, self._text[start:end]]).rstrip()

    def _number(self, position: int) -> int:
        return self._first + bisect_left(self._ends, position)

    def _after_code(self, ticks: re.Match[str]) -> int:
        """Where the code span that these backticks open ends, or they do if they open none."""
        ending = re.compile(rf"(?P<closed>(?<!`){ticks[0]}(?!`))|{PARAGRAPH_END}")
        found = ending.search(self._text, ticks.end())
        return found.end() if found and found["closed"] else ticks.end()

    def _after_comment(self, start: int, starts_line: bool) -> int | None:
        """Where the comment that opens at `start` ends; None if nothing closes it."""
        inside = start + len("<!")  # as in HTML, <!--> is a whole comment
        if inside > self._last_close:
            self._faults.add(NEVER_CLOSED, line=self._number(start))
            return None
        end = self._text.index(CLOSE, inside) + len(CLOSE)
        if self._text.find(OPEN, inside, end) >= 0:
            following = EITHER_END.search(self._text, end)
            if not starts_line or (following and following[0] == CLOSE):
                self._faults.add(
                    "another <!-- comes before this one's -->, and comments do not nest. "
                    r"Close this one first, or write \<!-- to show it.",
                    line=self._number(start),
                )
        return end
