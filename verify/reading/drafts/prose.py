"""A statement's TeX as text, with its mathematics between dollars."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

_DISPLAYS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math)\*?"
_MATHEMATICS = re.compile(
    rf"""(?<!\\)(?:\$\$(?P<a>.+?)\$\$|\$(?P<inline>(?:[^$\\]|\\.)+)\$|\\\((?P<b>.+?)\\\)|\\\[(?P<c>.+?)\\\])
    |\\begin\{{(?P<name>{_DISPLAYS})\}}(?P<d>.*?)\\end\{{(?P=name)\}}""",
    re.VERBOSE | re.DOTALL,
)
_REFERENCE = re.compile(r"\\([a-zA-Z]*ref)(?<!href)\*?\s*\{([^{}]*)\}")
_CITATION = re.compile(r"\\[cC]ite[a-z]*\*?\s*(?:\[([^\]]*)\]\s*)*\{([^{}]*)\}")
_INVISIBLE = re.compile(r"\\(label|index|tag\*?)\s*\{[^{}]*\}|\\(nonumber|notag|xspace|qedhere)\b")
# A character that no draft holds stands in for a formula while the text around it is converted.
_FORMULA = "\ue000"
_LONGEST = 20_000


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text(keep_comments=False, math_mode="verbatim")


def _formula(found: re.Match[str]) -> str:
    tex = next(found[group] for group in ("inline", *"abcd") if found[group] is not None)
    return " ".join(tex.replace(r"\ensuremath", "").split())


def formulas_in(tex: str) -> Iterator[str]:
    return map(_formula, _MATHEMATICS.finditer(_INVISIBLE.sub("", tex[:_LONGEST])))


def as_text(tex: str, names: Mapping[str, tuple[str, str]] | None = None) -> str:
    """`names` gives the heading and the number that a label stands for."""

    def reference(found: re.Match[str]) -> str:
        labels = map(str.strip, found[2].split(","))
        parts = ((names or {}).get(label, ("", f"({label})".replace("_", "-"))) for label in labels)
        return " and ".join(n if found[1] == "ref" else f"{h} {n}".strip() for h, n in parts)

    def between_dollars(formula: str) -> str:
        if "&" in formula and r"\begin" not in formula:
            formula = rf"\begin{{aligned}} {formula} \end{{aligned}}"
        return f"${formula}$" if formula else ""

    tex = _REFERENCE.sub(reference, _INVISIBLE.sub("", tex[:_LONGEST].replace(_FORMULA, "")))
    tex = _CITATION.sub(lambda found: f"[{', '.join(filter(None, found.group(2, 1)))}]", tex)
    formulas = formulas_in(tex)
    words = _MATHEMATICS.sub(lambda found: _FORMULA if found["inline"] else f" {_FORMULA} ", tex)
    try:
        words = _converter().latex_to_text(words.replace(r"\\", " "))
    except (RecursionError, LookupError, TypeError, ValueError, AttributeError):
        # It is then kept as TeX, which loses nothing.
        words = words.strip()
    return " ".join(re.sub(_FORMULA, lambda _: between_dollars(next(formulas, "")), words).split())
