"""LaTeX to MathML, at build time."""

import re

from math_core import LatexError, LatexToMathML

from attention_lab.faults import Fault

ROLES = ("query", "key", "value")


class Formulas:
    """One lesson's formulas, which share their equation numbers and `\\newcommand`s."""

    def __init__(self) -> None:
        # math-core takes only literal colours, so each role's macro sets one that stands for it.
        macros = {role: rf"{{\color[RGB]{{1,2,{n}}}#1}}" for n, role in enumerate(ROLES)}
        self._converter = LatexToMathML(macros=macros, fancy_error=False, global_group=True)

    def mathml(self, latex: str, *, display: bool) -> str:
        try:
            mathml = self._converter.convert_with_global_state(latex, displaystyle=display)
        except LatexError as error:
            shown, reason = " ".join(latex.split())[:60], re.sub(r"^\d+: |\.$", "", str(error))
            hint = "" if display else r" For a dollar sign, write \$."
            raise Fault(f'cannot read the formula "{shown}": {reason}.{hint}') from None
        for n, role in enumerate(ROLES):
            mathml = mathml.replace(f"color:#01020{n};", f"color:var(--{role});")
        return mathml
