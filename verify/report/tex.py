"""Reading the ``$…$`` mathematics in a statement."""

import re
from functools import cache
from typing import Any

MATHEMATICS = re.compile(
    r"(?<![\\$])\$(?=[^\s$])((?:[^$\\]|\\.)*?[^\s$\\]|\\[^$])\$(?![\d$])", re.DOTALL
)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text(math_mode="text", strict_latex_spaces=True, keep_braced_groups=True)


def tex_to_text(text: str) -> str:
    r"""The text with its mathematics in Unicode, for a terminal.

    >>> tex_to_text(r"Then $\mu(A) \le 2^{-n}$, for $5.")
    'Then μ(A) ≤ 2^{-n}, for $5.'
    """
    return MATHEMATICS.sub(lambda found: _as_unicode(found[1]), text)


def _as_unicode(formula: str) -> str:
    try:
        return str(_converter().latex_to_text(formula))
    except Exception:
        return formula
