"""Formulas that were typed in Unicode, such as "μ_i(B_i) ≥ ε/2", as TeX.

Only text from a small alphabet is read as a formula. Whatever is in doubt stays as it was typed.
"""

import re
from collections.abc import Iterator

from verify.report.typeset.mathml import CLOSING, OPENING, OPERATIONS, RELATIONS
from verify.report.typeset.tex import MathSpan, Span, split_mathematics


def _table(characters: str, names: str) -> dict[str, str]:
    return dict(zip(characters, names.split(), strict=True))


_GREEK = _table(
    "αβγδεζηθικλμνξπρστφχψωΓΔΘΛΞΠΦΨΩ",
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Phi Psi Omega",
)
_COMMANDS = _GREEK | _table(
    "≤≥≠≲≳≈≪⪯∈∉⊆⇒→↦↓×·∪∩⊔∖∞∅…⌈⌉⌊⌋Σ∑ℓ∃∀",
    "le ge ne lesssim gtrsim approx ll preceq in notin subseteq Rightarrow to mapsto downarrow "
    "times cdot cup cap sqcup setminus infty emptyset ldots lceil rceil lfloor rfloor sum sum ell "
    "exists forall",
)
_TEX = {character: rf"\{name} " for character, name in _COMMANDS.items()} | {
    **{"{": r"\{", "}": r"\}", "−": "-", "′": "'", "*": r"^\ast ", "‖": r"\Vert ", "ᶜ": "^c"},
    **{"ŷ": r"\hat y", "ℕ": r"\mathbb{N}", "ℝ": r"\mathbb{R}", "₂": "_2", "½": r"\tfrac12 "},
}
_LETTERS = {name: letter for letter, name in _GREEK.items()} | {"eps": "ε", "lam": "λ"}
_ACCENTS = {"\u0303": "tilde", "\u0302": "hat", "\u0304": "bar"}
_FUNCTIONS = ("log", "ln", "exp", "min", "max", "sup", "inf")
_NAMES = ("Ldim", "Reg", "VC", "TV", "KL")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_INFIX = RELATIONS | OPERATIONS | {"·", "/"}
_TOKEN = re.compile(r"[A-Za-z]+|\d+(?:\.\d+)?|[⁻⁰¹²³⁴-⁹]+|.", re.DOTALL)
# "mK" and "dT" are products, but "is" and "If" are words.
_PLAIN = re.compile(r"[0-9()\[\]+=<>/|,.:' -]+|[A-Za-z][A-Z]?")
_MARK = re.compile(f"[_^√=<>⁻²³{re.escape(''.join({*_TEX, *_ACCENTS} - set('{}…*')))}]")
_NUMBERS = re.compile(r"[\d\s(){}\[\]/,.∅∞↦−-]+")
_TIMES = re.compile(r"(?<=[\d)])\*(?=[\w(√])|(?<=\w)\*(?=[\w√])|(?<= )\*(?= )")
_APPLIED = re.compile(r"\b(log|ln|exp)\(|\b([A-Za-z]|log)\*(?![(\w*])")
_LONGEST_FORMULA = 400


def as_tex(text: str) -> str | None:
    r"""The TeX of a text that is all formula, and otherwise None.

    >>> print(as_tex("μ0(A_t) ≤ 2^(j−i)"))
    \mu _{0}(A_{t}) \le  2^{j-i}
    """
    if len(text) > _LONGEST_FORMULA:
        return None
    tokens, parts = _TOKEN.findall(_in_signs(text))[::-1], []
    try:
        while tokens:
            parts.append(_next_tex(tokens))
    except (KeyError, IndexError):
        return None
    return "".join(parts).strip()


def _in_signs(text: str) -> str:
    """What was typed as code, in a formula's signs. A star after a letter, as in f*(x), stays."""
    text = _TIMES.sub("·", text.replace("**", "^"))
    return text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("sqrt(", "√(")


def _next_tex(tokens: list[str], in_script: bool = False) -> str:
    token = tokens.pop()
    if token in ("_", "^", "√"):
        argument = _argument(tokens)
        return rf"\sqrt{{{argument}}}" if token == "√" else f"{token}{{{argument}}}"
    if token in _FUNCTIONS:
        return rf"\{token} "
    if token in _NAMES:
        return rf"\mathrm{{{token}}}"
    if token in ("∪", "∩") and tokens[-1:] == ["_"]:
        return rf"\big{_COMMANDS[token]}"
    if (raised := token.translate(_SUPERSCRIPTS)) != token:
        return f"^{{{raised}}}"
    tex = token if _PLAIN.fullmatch(token) else _TEX[token]
    if tokens and tokens[-1] in _ACCENTS:
        before, letter = (tex[:-1], tex[-1]) if token.isascii() else ("", tex)
        tex = rf"{before}\{_ACCENTS[tokens.pop()]}{{{letter}}}"
    if token.isalpha() and not in_script and tokens and tokens[-1].isdecimal():
        return f"{tex}_{{{tokens.pop()}}}"
    return tex


def _argument(tokens: list[str]) -> str:
    if tokens[-1] not in ("(", "{"):
        return _next_tex(tokens, in_script=True).strip()
    tokens.pop()
    parts, depth = [], 0
    while depth or tokens[-1] not in CLOSING:
        depth += _depth(tokens[-1])
        parts.append(_next_tex(tokens))
    tokens.pop()
    return "".join(parts)


def _depth(text: str) -> int:
    return sum((character in OPENING) - (character in CLOSING) for character in text)


def _may_be_mathematics(word: str) -> bool:
    return as_tex(re.sub(r"[_^√][({]", "(", _in_signs(word).rstrip(";"))) is not None


def _continues(run: str, word: str) -> bool:
    if _depth(run) > 0 or run[-1] in _INFIX or word[0] in _INFIX or run.endswith(_FUNCTIONS):
        return True
    is_product = _MARK.search(word) or word.startswith(_FUNCTIONS)
    return run[-1] not in ",.:;" and bool(_MARK.search(run) and is_product)


def _formula_in(run: str) -> Iterator[Span]:
    """The run as a formula, without the punctuation of the sentence around it."""
    start, end = 0, len(run.rstrip(",.:;"))
    if _depth(run) > 0 and run[0] == "(":
        start = 1
    elif _depth(run) < 0 and run[:end].endswith(")"):
        end -= 1
    core = run[start:end]
    signs = _in_signs(core.replace(" * ", " "))
    is_marked = _MARK.search(signs.lstrip("".join(_INFIX))) or _APPLIED.search(core)
    tex = as_tex(core) if is_marked and _depth(core) == 0 else None
    yield from (run[:start], MathSpan(tex, core), run[end:]) if tex else (run,)


def _with_notation(text: str) -> Iterator[Span]:
    run = gap = ""
    for word in filter(None, re.split(r'(\s+|[“”"]|-[a-z]{3,})', text)):
        if word.isspace():
            gap = " "
            continue
        is_mathematics = _may_be_mathematics(word)
        if run and is_mathematics and _continues(run, word):
            run += gap + word
        else:
            yield from (*_formula_in(run), gap, "" if is_mathematics else word)
            run = word if is_mathematics else ""
        gap = ""
    yield from (*_formula_in(run), gap)


def prose(text: str) -> list[Span]:
    """A written text, whose formulas may be in ``$…$`` or in Unicode."""
    return [
        span
        for part in split_mathematics(text)
        for span in (_with_notation(part) if isinstance(part, str) else [part])
        if span
    ]


def letter_tex(name: str) -> str | None:
    """The TeX of a name that is one letter, or a Greek letter's name, perhaps with an index."""
    found = re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_([A-Za-z]))?_?", name)
    if not found or not (found[1] in _LETTERS or len(found[1]) == 1):
        return None
    index = found[2] or found[3]
    return as_tex(_LETTERS.get(found[1], found[1]) + (f"_{index}" if index else ""))


def symbol(name: str) -> list[Span]:
    """The name of an input or a note, as a paper would print it: ``mu0`` is μ with the index 0."""
    tex = letter_tex(name) or (as_tex(name) if _depth(name) == 0 else None)
    return [MathSpan(tex, name)] if tex else prose(name)


def numbers(text: str) -> Span:
    """A value: a formula if it is made of numbers, and text if it may hold a label."""
    tex = as_tex(text) if _NUMBERS.fullmatch(text) else None
    return MathSpan(tex, text) if tex else text
