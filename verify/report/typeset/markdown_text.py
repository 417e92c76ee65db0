"""Text and formulas as one line of Markdown, in which no character of theirs is markup."""

import re
from collections.abc import Iterable
from itertools import groupby

from verify.report.typeset.mathml import parse
from verify.report.typeset.tex import MathSpan, Span
from verify.report.typeset.text import printable

# Only what could act is escaped, since a review form may show the source as it is.
_ACTIVE = re.compile(
    r"[\\`*$~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]|:(?=//)|(?<=www)\.|(?<=\w)@|#(?=#*\s*$)",
    re.IGNORECASE,
)
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#>+=|\[-])")
_TEXT_IN_FORMULA = re.compile(r"(\\(?:text[a-z]*|mbox)\s*\{[^{}]*\})")
_UNSAFE_IN_FORMULA = re.compile(r"[`<>*$]|\]\(|://|www\.|&#?\w+;", re.IGNORECASE)
# Markdown would read these before the mathematics is typeset.
_RESPELLED = {
    **{"<": r"\lt ", ">": r"\gt ", "*": r"\ast ", "](": "]{}("},
    **{r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\|": r"\Vert ", r"\,": r"\thinspace "},
}


def escaped(text: str) -> str:
    r"""The text as Markdown that shows it.

    >>> print(escaped("a_b < *c* <i>"))
    a_b < \*c\* &lt;i>
    """
    text = _ACTIVE.sub(r"\\\g<0>", printable(re.sub(r"[ \t\n]+", " ", text)))
    return re.sub(r"<(?! )", "&lt;", re.sub(r"&(?=#?\w+;)", "&amp;", text))


def _compact(tex: str) -> str:
    tex = re.sub(r"\\.|[<>*]|\]\s*\(", lambda m: _RESPELLED.get(_unspaced(m[0]), m[0]), tex)
    # A space matters only after a backslash, or between a command and a letter.
    return re.sub(r"(\\[A-Za-z]+ (?= *[^\W\d_])|\\.)| +", lambda m: m[1] or "", tex)


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _formula(formula: MathSpan) -> str | None:
    parts = _TEXT_IN_FORMULA.split(formula.tex)
    tex = "".join(part if odd % 2 else _compact(part) for odd, part in enumerate(parts)).strip()
    if parse(formula.tex) is None or _UNSAFE_IN_FORMULA.search(tex) or tex.endswith("\\"):
        return None
    return f"${tex}$"


def inline(spans: Iterable[Span]) -> str:
    """The spans, for the middle of a line."""
    pieces = [
        (True, typeset)
        if isinstance(span, MathSpan) and (typeset := _formula(span))
        else (False, span if isinstance(span, str) else span.source)
        for span in spans
    ]
    # Neighbouring texts are escaped together, so that no markup can form across them.
    runs = (
        (is_formula, [text for _, text in run])
        for is_formula, run in groupby((piece for piece in pieces if piece[1]), lambda p: p[0])
    )
    return "".join(
        " ".join(texts) if is_formula else escaped("".join(texts)) for is_formula, texts in runs
    ).strip()


def block(spans: Iterable[Span]) -> str:
    """The spans, for the start of a line or of a list's item."""
    return _BLOCK_START.sub(r"\1\\\2", inline(spans))
