"""LaTeX to MathML, at build time."""

import re
from collections.abc import Iterator

from math_core import LatexError, LatexToMathML

from attention_lab.faults import Fault

ROLES = ("query", "key", "value")
MAX_FORMULA = 10_000  # characters
# What opens or closes a group, or breaks a line. Comments and other commands are matched too,
# so that the braces in `\{` and after `%` do not count.
TOKEN = re.compile(r"%.*|\\[a-zA-Z]+|\\.|[{}]")
OPENERS = ("{", r"\begin", r"\left")
CLOSERS = ("}", r"\end", r"\right")
BREAKS = (r"\\", r"\newline")
NO_MORE_ROWS = re.compile(r"(\s|%.*|\\h(dash)?line)*(\\end\b|\}|\Z)")
ROW_GAP = re.compile(r"(?<=\\\\)\[\s*-?[\d.]+\s*(pt|em|ex|mm|cm|in)\s*\]")  # math-core prints it
# math-core draws these accents with combining characters. Those have no width, so Chromium puts
# them over the symbol before. Each gets a stand-in, or a class for maths.css, or both.
ACCENTS = {
    '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" class="vector">→</mo>',
    '<mo stretchy="true">\u0302</mo>': '<mo stretchy="true" class="hat">\u0302</mo>',
    "<mo>\u20db</mo>": "<mo>˙˙˙</mo>",
    "<mo>\u20dc</mo>": "<mo>˙˙˙˙</mo>",
    '<mo stretchy="true">\u0332</mo></mover>': '<mo class="rule">‾</mo></mover>',
    '<mo stretchy="true">\u0332</mo></munder>': '<mo class="rule">_</mo></munder>',
}
DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|[gex]?def|let)\b")


class Formulas:
    """One lesson's formulas, which share their equation numbers and `\\newcommand`s."""

    def __init__(self) -> None:
        # math-core takes only literal colours, so each role's macro sets one that stands for it.
        macros = {role: rf"{{\color[RGB]{{1,2,{n}}}#1}}" for n, role in enumerate(ROLES)}
        self._converter = LatexToMathML(macros=macros, fancy_error=False, global_group=True)

    def mathml(self, latex: str, *, display: bool) -> str:
        if len(latex) > MAX_FORMULA:
            raise Fault(f"a formula has a limit of {MAX_FORMULA:,} characters. Split this one.")
        latex = ROW_GAP.sub("", latex)
        depths = list(_line_breaks(latex))
        # Outside an environment of rows, math-core drops a line break.
        rows = f"\\begin{{gathered}}{latex}\n\\end{{gathered}}" if 0 in depths else latex
        try:
            mathml = self._converter.convert_with_global_state(rows, displaystyle=display)
        except LatexError as error:
            hint = "" if display else r" For a dollar sign, write \$."
            raise _unreadable(latex, re.sub(r"^\d+: |\.$", "", str(error)) + f".{hint}") from None
        drawn = mathml.count("<mtr") - mathml.count("<mtable")
        if drawn < len(depths) and not DEFINITION.search(latex):
            advice = r"Put the lines in \begin{gathered}…\end{gathered}."
            raise _unreadable(latex, f"a line cannot break within braces or brackets. {advice}")
        for n, role in enumerate(ROLES):
            mathml = mathml.replace(f"color:#01020{n};", f"color:var(--{role});")
        for combining, stand_in in ACCENTS.items():
            mathml = mathml.replace(combining, stand_in)
        return mathml


def _line_breaks(latex: str) -> Iterator[int]:
    """How deep in groups each line break is that has a line after it."""
    depth = 0
    for token in TOKEN.finditer(latex):
        depth += (token[0] in OPENERS) - (token[0] in CLOSERS)
        if token[0] in BREAKS and not NO_MORE_ROWS.match(latex, token.end()):
            yield depth


def _unreadable(latex: str, reason: str) -> Fault:
    return Fault(f'cannot read the formula "{" ".join(latex.split())[:60]}": {reason}')
