"""TeX as MathML that holds mathematics and nothing else: no link, style or foreign markup."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from verify.report.typeset.text import printable

RELATIONS = frozenset("=≠<>≤≥≲≳≈∼≡≪≫⪯⪰≺≻∈∉⊆⊂⊇⊃⇒⇔⟹⟺→↦↓↑∣")
OPERATIONS = frozenset("+−±×∪∩⊔∖∧∨⊗∘")
OPENING, CLOSING = frozenset("([{⌈⌊⟨"), frozenset(")]}⌉⌋⟩")
SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")

_LONGEST_FORMULA = 3000
_TOKENS = ("mi", "mn", "mo", "mtext")
_TAGS = (*_TOKENS, *SCRIPTED, "mrow", "mover", "mfrac", "msqrt", "mroot", "mspace", "mstyle")
_TABLE_TAGS = ("mtable", "mtr", "mtd")
_SAFE_VALUES = {
    **dict.fromkeys(("stretchy", "fence", "accent", "displaystyle"), re.compile("true|false")),
    **dict.fromkeys(("mathvariant", "form", "columnalign"), re.compile("[a-z -]+")),
    **dict.fromkeys(("width", "minsize", "maxsize"), re.compile(r"[0-2](\.\d+)?em")),
    "linethickness": re.compile("0"),
}
# Macros can expand without end, and the others would link, load, hide or restyle.
_REFUSED_COMMANDS = re.compile(
    r"\\([egx]?def|let|(re)?new[a-z]*|Declare[A-Za-z]*|href|url|require|style|class|cssId|unicode"
    r"|html[A-Za-z]*|include[a-z]*|[a-z]*color[a-z]*)(?![A-Za-z])|(?<!\\)%"
)
_USUAL_FORMS = str.maketrans("ϵ⧵*", "ε∖∗")


@lru_cache(maxsize=4096)
def parse(formula: str) -> Element | None:
    r"""The formula's tree, which callers must not change. None unless it is plain mathematics.

    >>> parse(r"\href{https://example.org}{x}") is None
    True
    """
    from latex2mathml.converter import convert_to_element

    if len(formula) > _LONGEST_FORMULA or _REFUSED_COMMANDS.search(formula):
        return None
    try:
        [row] = convert_to_element(formula)
        return _rebuilt(row)
    except Exception:  # The converter's errors have no common base.
        return None


def _rebuilt(node: Element) -> Element:
    """A copy made from the allowed elements and attributes alone."""
    text = html.unescape(node.text or "").translate(_USUAL_FORMS)
    if node.tag not in (*_TAGS, *_TABLE_TAGS) or "\\" in text or printable(text) != text:
        raise ValueError("not plain mathematics")
    safe = {
        name: value
        for name, value in node.attrib.items()
        if name in _SAFE_VALUES and _SAFE_VALUES[name].fullmatch(value)
    }
    copy = Element("mo" if node.tag == "mi" and _is_operator(text) else node.tag, safe)
    copy.text = text
    copy.extend(map(_rebuilt, node))
    if copy.tag in ("mover", "munder") and copy[-1].text == "―":
        # Chromium does not stretch the bar, so the page's style draws it.
        copy.set("class", f"{copy.tag[1:]}line")
    elif copy.tag == "mover":
        copy.set("accent", "true")
    elif copy.tag == "mo" and text.isalpha():
        copy.tag = "mi"
    elif copy.tag == "mo" and text in {"|", "‖", "/", "′", "…", *OPENING, *CLOSING}:
        copy.attrib = {"stretchy": "false", "lspace": "0", "rspace": "0"} | copy.attrib
    elif copy.tag == "mo" and text in ("∞", "∅"):
        copy.tag, copy.attrib = "mi", {"mathvariant": "normal"}
    elif copy.tag == "mrow":
        _mark_signs(copy)
        _stretch_fences(copy)
        copy[:] = _with_spaced_names(copy)
    return copy


def _is_operator(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) in ("Sm", "Ps", "Pe", "Po")


def _ends_operand(node: Element) -> bool:
    return node.tag not in ("mo", "mspace") or node.text in CLOSING


def _mark_signs(row: Element) -> None:
    for before, node in zip([None, *row], row, strict=False):
        follows_operand = before is not None and (_ends_operand(before) or before.text in "|‖!")
        if node.text in OPERATIONS and not follows_operand:
            node.set("form", "prefix")


def _stretch_fences(row: Element) -> None:
    for before, node, after in zip(row, row[1:], row[2:], strict=False):
        if node.tag == "mtable" and before.text in OPENING and after.text in CLOSING:
            before.set("stretchy", "true")
            after.set("stretchy", "true")


def _is_function_name(node: Element) -> bool:
    base = node[0] if node.tag in SCRIPTED and len(node) else node
    return base.tag == "mi" and len(base.text or "") > 1


def _with_spaced_names(row: Element) -> list[Element]:
    """Browsers leave no room around "log", as TeX does."""
    spaced = list(row[:1])
    for before, node in pairwise(row):
        opens = node.tag in ("mo", "mspace") or (len(node) > 0 and node[0].text in OPENING)
        if (_is_function_name(before) and not opens) or (
            _is_function_name(node) and _ends_operand(before)
        ):
            spaced.append(Element("mspace", width="0.17em"))
        spaced.append(node)
    return spaced


def as_mathml(tree: Element) -> list[str]:
    """Markup for a page. Browsers break no line inside <math>, so a long formula takes several."""
    pieces, depth = [Element("math")], 0
    for position, node in enumerate(tree, 1):
        depth += (node.text in OPENING) - (node.text in CLOSING)
        breaks = node.text in RELATIONS or (node.text in ("+", ",") and len(pieces[-1]) > 12)
        if breaks and node.tag == "mo" and position < len(tree) and (depth <= 0 or len(tree) > 30):
            last = Element("mo", form="infix")
            last.text = node.text
            pieces[-1].append(last)
            pieces.append(Element("math"))
        else:
            pieces[-1].append(node)
    return [tostring(piece, "unicode", short_empty_elements=False) for piece in pieces]
