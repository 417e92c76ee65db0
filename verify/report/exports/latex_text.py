"""Any text as LaTeX that pdflatex prints with no package."""

import re
import unicodedata
from itertools import groupby

from verify.report.typeset.text import printable

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_SIGNS = (
    "≈approx ≤le ≥ge ≠ne ∞infty ∅emptyset ×times ·cdot ±pm ∪cup ∩cap ∖setminus ∈in ∉notin ⊂subset "
    "⊆subseteq →to ←leftarrow ↦mapsto √surd ∑sum ∏prod ∂partial ℓell ¬neg ∧wedge ∨vee ⊥bot ⊤top "
    "∘circ ⊕oplus ⊗otimes ∼sim ≡equiv …ldots ⋆star ϵepsilon ϕphi ϑvartheta µmu ⟨langle ⟩rangle"
)
_MATHEMATICS = {chr(ord("α") + i): name for i, name in enumerate(_GREEK.split()) if name != "-"}
_MATHEMATICS |= {c: _MATHEMATICS[c.lower()].removeprefix("var").title() for c in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_MATHEMATICS |= {entry[0]: entry[1:] for entry in _SIGNS.split()}
_TEX = (
    {character: rf"\ensuremath{{\{name}}}" for character, name in _MATHEMATICS.items()}
    | {character: rf"\{character}" for character in "#$%&_{}"}
    # After \\, a bracket or a star would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | {character: character for character in "ßæÆøØœŒłŁı¡¿§¶°£€©–—‘’“”"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "-": "-{}",
        "−": r"\ensuremath{-}",
        "′": r"\ensuremath{'}",
        "⁄": "/",
    }
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
_WITH_ITS_MARKS = re.compile(".[\u0300-\u036f]*")


def latex_text(text: str) -> str:
    r"""The text as LaTeX that prints it, and does nothing else.

    >>> print(latex_text(r"\input{σ} 5% x₁₂"))
    \textbackslash{}input\{\ensuremath{\sigma}\} 5\% x\textsubscript{12}
    """
    letters = _WITH_ITS_MARKS.findall(unicodedata.normalize("NFC", printable(text)))
    parts = []
    for script, run in groupby(letters, _script):
        body = "".join(map(_letter, run))
        parts.append(rf"\{script}{{{body}}}" if script else body)
    return "".join(parts)


def _script(letter: str) -> str | None:
    return _SCRIPTS.get(unicodedata.decomposition(letter[0]).partition(" ")[0])


def _letter(letter: str) -> str:
    if letter in _TEX or letter.isascii():
        return _TEX.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks and all(mark in _ACCENTS for mark in marks):
        tex = _letter(base)
        for mark in marks:
            tex = rf"\{_ACCENTS[mark]}{{{tex}}}"
        return tex
    # ℝ is not R, but ₁ is a 1 and ½ is 1/2.
    is_restyled = unicodedata.decomposition(letter[0]).startswith("<font>")
    if not is_restyled and (usual := unicodedata.normalize("NFKC", letter)) != letter:
        return "".join(map(_letter, _WITH_ITS_MARKS.findall(usual)))
    # XeLaTeX and LuaLaTeX take any character. pdflatex prints its number.
    numbers = " ".join(f"U+{ord(character):04X}" for character in letter)
    own = "".join(_TEX.get(c, c) if c.isascii() else c for c in letter)
    return rf"\ifdefined\Umathcode {own}\else{{[{numbers}]}}\fi{{}}"
