"""Reading the ``$…$`` mathematics in a statement."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias
from xml.etree.ElementTree import Element

from verify.report.mathml import OPERATIONS, RELATIONS, SCRIPTED, parse

_MATHEMATICS = re.compile(
    r"(?<![\\$])(?:\$\$((?:[^$\\]|\\.)+)\$\$|\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?![\d$]))",
    re.DOTALL,
)
_ACCENTS = {"~": "\u0303", "^": "\u0302", "¯": "\u0304", "―": "\u0304", "˙": "\u0307"}
_LARGE_OPERATORS = "∑∏⋃⋂∫"


@dataclass(frozen=True)
class Formula:
    """TeX that is to be typeset, and the text that stands in if it cannot be."""

    tex: str
    source: str


Span: TypeAlias = str | Formula


def split_mathematics(text: str) -> Iterator[Span]:
    """The text and its formulas, in order."""
    position = 0
    for found in _MATHEMATICS.finditer(text):
        yield text[position : found.start()]
        yield Formula(" ".join((found[1] or found[2]).split()), found[0])
        position = found.end()
    yield text[position:]


def tex_to_text(text: str) -> str:
    r"""The text with its mathematics in Unicode, for a terminal.

    >>> tex_to_text(r"Then $\mu(A) \le \frac{\epsilon}{2n} 2^{-n}$, for $5.")
    'Then μ(A) ≤ (ε/(2n)) 2^(−n), for $5.'
    """
    return "".join(map(span_text, split_mathematics(text)))


def span_text(span: Span) -> str:
    if isinstance(span, str):
        return span
    tree = parse(span.tex)
    if tree is None:
        return span.source
    text = " ".join(_linear(tree).split())
    return unicodedata.normalize("NFC", re.sub(r" (?=[,)\]}|/](?!\w))| (?=/)", "", text))


def _linear(node: Element, tight: bool = False) -> str:
    """The formula on one line. A script is `tight`: it has no spaces."""
    match node.tag, list(node):
        case "mfrac", [above, below] if node.get("linethickness") == "0":
            return f"{_linear(above)} choose {_linear(below)}"
        case "mfrac", [above, below]:
            return f"{_operand(above, products=True)}/{_operand(below)}"
        case "msqrt", [inside]:
            return f"√{_operand(inside)}"
        case "mroot", [inside, degree]:
            return f"{_operand(inside)}^(1/{_operand(degree)})"
        case "mover", [base, accent] if accent.text in _ACCENTS:
            return _linear(base) + _ACCENTS[accent.text]
        case (("msub" | "munder"), [base, below]):
            return _linear(base, tight) + _subscript(below)
        case (("msup" | "mover"), [base, above]):
            return _linear(base, tight) + _superscript(above)
        case (("msubsup" | "munderover"), [base, below, above]):
            return _linear(base, tight) + _subscript(below) + _superscript(above)
        case (("mtable" | "mtr") as tag, parts):
            return ("; " if tag == "mtable" else ", ").join(map(_linear, parts))
        case "mspace", _:
            return " "
        case _, []:
            return _token(node, tight)
    return "".join(_row(node, tight))


def _token(node: Element, tight: bool) -> str:
    text = node.text or ""
    if tight or node.tag != "mo" or node.get("form") == "prefix":
        return text
    if text in RELATIONS or text in OPERATIONS or text == ":":
        return f" {text} "
    return f"{text} " if text in (",", ";") else text


def _row(row: Element, tight: bool) -> Iterator[str]:
    for node, after in zip(row, [*row[1:], None], strict=True):
        text = _linear(node, tight)
        if after is not None and not tight:
            is_factor = after.tag != "mo" or (after.text or "") in _LARGE_OPERATORS
            takes_argument = node.tag == "mfrac" or text.startswith(tuple(_LARGE_OPERATORS))
            if node.tag == "mfrac" and (is_factor or after.text == "("):
                text = f"({text}) "
            elif (
                (is_factor and node.tag in (*SCRIPTED, "msqrt"))
                or (takes_argument and after.text == "(")
                or (after.tag == "mfrac" and node.tag != "mo")
            ):
                text += " "
        yield text


def _operand(node: Element, products: bool = False) -> str:
    """In parentheses, unless it is one symbol or number, or an allowed product."""
    text = _linear(node).strip()
    while node.tag == "mrow" and len(node) == 1:
        node = node[0]
    is_single = node.tag not in ("mrow", "mfrac")
    return text if is_single or (products and not re.search(r"[ /]", text)) else f"({text})"


def _subscript(node: Element) -> str:
    text = _linear(node, tight=True)
    return f"_{text}" if len(text) == 1 or text.isdigit() else f"_{{{text}}}"


def _superscript(node: Element) -> str:
    text = _linear(node, tight=True)
    if text in ("′", "″", "⋆", "∗"):
        return text if text in "′″" else "*"
    return f"^{text}" if len(text) == 1 or text.isdigit() else f"^({text})"
