"""Text and formulas as one line of Markdown, in which no character of theirs is markup.

A review form such as OpenReview's runs Markdown first, and MathJax on what is left. So a formula is
respelled to pass through Markdown unchanged, and text must not turn into a formula afterwards.
"""

import re
from collections.abc import Iterable
from itertools import groupby

from verify.report.typeset.mathml import parse
from verify.report.typeset.tex import MathSpan, Span
from verify.report.typeset.text import printable

# Only what could act is escaped, since a review form may show the source as it is.
_AUTOLINK = r":(?=//)|(?<=www)\.|(?<=\w)@"
_ACTIVE = re.compile(
    rf"[\\*~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]|{_AUTOLINK}|#(?=#*\s*$)", re.IGNORECASE
)
# MathJax would act on these, but never looks inside code.
_FOR_MATHJAX = re.compile(r"((?:\\*\$|\\+(?=[\\(\[]|begin|(?:eq)?ref)\\*)+)")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#>+=|\[-])")
_TEXT_IN_FORMULA = re.compile(r"(\\(?:text[a-z]*|mbox)\s*\{[^{}]*\})")
_TOKEN = re.compile(r"\\\\(?:\s*\[[\d.]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|[<>*~]")
_HAS_ROWS = re.compile(r"\\(begin|substack)\b")
_RESPELLED = {
    **{"<": r"\lt ", ">": r"\gt ", "*": r"\ast ", "~": r"\space "},
    **{r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\|": r"\Vert ", r"\,": r"\thinspace "},
    **{r"\;": r"\mkern5mu ", r"\:": r"\mkern4mu ", r"\>": r"\mkern4mu ", r"\!": r"\mkern-3mu "},
    **{r"\ ": r"\space ", r"\bm": r"\boldsymbol", r"\mathbbm": r"\mathbb"},
}
# What TeX has no other spelling for gets Markdown's own escape, which Markdown then removes.
_LEFT_IN_FORMULA = re.compile(
    rf"\\(?=[!-/:-@\[-`{{-~])|[*~]|(?<![^\W_])_(?! )|(?<=\])\(|{_AUTOLINK}", re.IGNORECASE
)


def _without_html(text: str) -> str:
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
    return re.sub(r"<(?! )", "&lt;", text).replace("`", "&#96;")


def escaped(text: str) -> str:
    r"""The text as Markdown that shows it.

    >>> print(escaped("a_b < *c* <i> $5"))
    a_b < \*c\* &lt;i> `$`5
    """
    parts = _FOR_MATHJAX.split(printable(re.sub(r"[ \t\n]+", " ", text)))
    return "".join(
        f"`{part}`" if position % 2 else _without_html(_ACTIVE.sub(r"\\\g<0>", part))
        for position, part in enumerate(parts)
    )


def _compact(tex: str, has_rows: bool) -> str:
    def respelled(token: re.Match[str]) -> str:
        if token[0].startswith("\\\\"):
            return r"\cr " if has_rows else r"\space "
        return _RESPELLED.get(token[0], token[0])

    tex = _TOKEN.sub(respelled, tex)
    # A space matters only between a command and a letter.
    tex = re.sub(r"(\\[A-Za-z]+ (?= *[^\W\d_])|\\.)| +", lambda m: m[1] or "", tex)
    # An underscore before a space cannot open an emphasis, and nor can one after a letter.
    return re.sub(r"(?<![^\W_]|\\)_", "_ ", tex).replace("](", "]{}(")


def _formula(formula: MathSpan) -> str | None:
    if parse(formula.tex) is None or re.search(r"(?<!\\)\$", formula.tex):
        return None
    has_rows = bool(_HAS_ROWS.search(formula.tex))
    tex = "".join(
        part if position % 2 else _compact(part, has_rows)
        for position, part in enumerate(_TEXT_IN_FORMULA.split(formula.tex))
    ).strip()
    if not tex or tex.endswith("\\"):
        return None
    return "$" + _without_html(_LEFT_IN_FORMULA.sub(r"\\\g<0>", tex)) + "$"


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
    line = "".join(
        " ".join(texts) if is_formula else _apart(escaped("".join(texts)))
        for is_formula, texts in runs
    )
    return line.strip()


def _apart(text: str) -> str:
    """A last backslash would cancel the dollar sign of the formula that follows."""
    return f"{text} " if text.endswith("\\") else text


def block(spans: Iterable[Span]) -> str:
    """The spans, for the start of a line or of a list's item."""
    return _BLOCK_START.sub(r"\1\\\2", inline(spans))
