"""Reading the ``$…$`` mathematics in a statement."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias
from xml.etree.ElementTree import Element

from verify.report.typeset.mathml import OPERATIONS, RELATIONS, SCRIPTED, parse

_MATHEMATICS = re.compile(
    r"(?<![\\$])(?:\$\$((?:[^$\\]|\\.)+)\$\$|\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?![\d$]))",
    re.DOTALL,
)
# Each with the mark for one letter, and the name that takes anything longer as its argument.
_ABOVE = {
    **dict.fromkeys("¯―‾", ("\u0304", "overline")),
    **{"~": ("\u0303", "tilde"), "^": ("\u0302", "hat"), "ˇ": ("\u030c", "check")},
    **{"˙": ("\u0307", "dot"), "¨": ("\u0308", "ddot"), "→": ("\u20d7", "vec")},
}
_BELOW = dict.fromkeys("¯―‾_", ("\u0332", "underline"))
_BRACES = ("⏞", "⏟")
_LARGE_OPERATORS = tuple("∑∏⋃⋂∫")
_NOTHING = Element("mo")


@dataclass(frozen=True)
class MathSpan:
    """TeX that is to be typeset, and the text that stands in if it cannot be."""

    tex: str
    source: str


Span: TypeAlias = str | MathSpan


def split_mathematics(text: str) -> Iterator[Span]:
    """The text and its formulas, in order."""
    position = 0
    for found in _MATHEMATICS.finditer(text):
        yield text[position : found.start()]
        yield MathSpan(" ".join((found[1] or found[2]).split()), found[0])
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
            return f"{_operand(above)} choose {_operand(below)}"
        case "mfrac", [above, below]:
            return f"{_operand(above, products=True)}/{_operand(below)}"
        case "msqrt", [inside]:
            return f"√{_operand(inside)}"
        case "mroot", [inside, degree]:
            return f"{_operand(inside)}^(1/{_operand(degree)})"
        case "mover", [base, accent] if accent.text in _ABOVE:
            return _accented(base, *_ABOVE[accent.text])
        case "munder", [base, accent] if accent.text in _BELOW:
            return _accented(base, *_BELOW[accent.text])
        case (("mover" | "munder"), [base, brace]) if brace.text in _BRACES:
            return f"({_linear(base)})"
        case (("mover" | "munder"), [base, label]) if _is_labelled(base):
            return f" {_linear(base).strip()}[{_linear(label, tight=True)}] "
        case (("msub" | "munder"), [base, below]):
            return _base(base, tight) + _subscript(below)
        case (("msup" | "mover"), [base, above]):
            return _base(base, tight) + _superscript(above)
        case (("msubsup" | "munderover"), [base, below, above]):
            return _base(base, tight) + _subscript(below) + _superscript(above)
        case (("mtable" | "mtr") as tag, parts):
            return ("; " if tag == "mtable" else ", ").join(map(_linear, parts))
        case "mspace", _:
            return " "
        case _, []:
            return _token(node, tight)
    return "".join(_row(node, tight))


def _accented(base: Element, mark: str, name: str) -> str:
    """A mark covers only the letter before it, so on A ∪ B it would make a different set."""
    text = _linear(base).strip()
    return text + mark if len(text) == 1 else f"{name}({text})"


def _is_labelled(base: Element) -> bool:
    """Whether what stands above or below it is a label, and no exponent or index."""
    is_braced = base.tag in ("mover", "munder") and base[-1].text in _BRACES
    return is_braced or _linear(base).strip() in RELATIONS


def _is_fraction(node: Element) -> bool:
    return node.tag == "mfrac" or (node.tag == "mrow" and len(node) == 1 and _is_fraction(node[0]))


def _base(node: Element, tight: bool) -> str:
    return f"({_linear(node)})" if _is_fraction(node) else _linear(node, tight)


def _token(node: Element, tight: bool) -> str:
    text = node.text or ""
    if tight or node.tag != "mo" or node.get("form") == "prefix":
        return text
    if text in RELATIONS or text in OPERATIONS or text == ":":
        return f" {text} "
    return f"{text} " if text in (",", ";") else text


def _row(row: Element, tight: bool) -> Iterator[str]:
    padded = [_NOTHING, *row, _NOTHING]
    for before, node, after in zip(padded, row, padded[2:], strict=False):
        text = _linear(node, tight)
        is_factor = after.tag != "mo" or after.text in _LARGE_OPERATORS
        takes_argument = _is_fraction(node) or text.startswith(_LARGE_OPERATORS)
        is_applied = takes_argument and (is_factor or after.text == "(")
        if _is_fraction(node) and (is_applied or before.text == "/" or after.text == "!"):
            text = f"({text})"
        is_crowded = (is_factor and node.tag in (*SCRIPTED, "msqrt")) or (
            _is_fraction(after) and node.tag != "mo"
        )
        yield f"{text} " if (is_applied or is_crowded) and not tight else text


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
