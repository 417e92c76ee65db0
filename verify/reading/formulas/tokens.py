"""Plain text, Unicode and LaTeX, brought to one stream of tokens."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from verify.reading.formulas.expressions import Place

MAX_LENGTH = 5000
MAX_NESTING = 30


class Token(NamedTuple):
    kind: str
    value: str
    place: Place
    follows_space: bool = False


def _table(kind: str, meanings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {
        spelling: (kind, meaning)
        for meaning, spellings in meanings.items()
        for spelling in spellings.split()
    }


_GREEK_WORDS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
    sigma tau upsilon phi chi psi omega""".split()  # noqa: SIM905
_GREEK = {
    spelling: unicodedata.lookup(f"GREEK {case} LETTER {word.replace('lambda', 'lamda').upper()}")
    for word in _GREEK_WORDS
    for case, spelling in (("SMALL", word), ("SMALL", f"var{word}"), ("CAPITAL", word.title()))
} | {"eps": "ε", "lam": "λ", "ell": "l"}

_WORDS = {
    **{word: ("NAME", letter) for word, letter in _GREEK.items()},
    **_table("NAME", {"∞": "inf infty infinity oo"}),
    **_table(
        "FUNCTION",
        {name: name for name in ("log", "ln", "exp", "sqrt", "cbrt", "abs", "min", "max")}
        | {name: name for name in ("floor", "ceil", "sinh", "cosh", "tanh", "erf", "erfc")}
        | {"log2": "log2 lg", "log10": "log10", "binom": "comb choose", "power": "pow power"}
        | {"factorial": "factorial", "kl": "kl", "KL": "KL", "TV": "TV tv", "chi2": "chi2"},
    ),
    **_table("BIG", {"sum": "sum", "product": "prod"}),
    **_table("RELATION", {"∈": "in"}),
    **_table("SEPARATOR", {",": "and", "for": "for when whenever where if given provided"}),
    **_table("IGNORED", {"": "all every each any that"}),
}
_SYMBOLS = {
    **_table("SIGN", {"+": "+", "-": "- − – —"}),
    **_table("OPERATOR", {"*": r"* · ⋅ × ∙ ∗ \cdot \times \ast", "/": r"/ ÷ ∕ ⁄ \div"}),
    **_table("SCRIPT", {"^": "^ **", "_": "_"}),
    **_table("BANG", {"!": "!"}),
    **_table("NAME", {"∞": "∞", "N": "ℕ", "Z": "ℤ", "R": "ℝ"}),
    **_table("FUNCTION", {"sqrt": "√", "cbrt": "∛"}),
    **_table("BIG", {"sum": "∑ Σ", "product": "∏ Π"}),
    **_table("PAIR", {"/": r"\frac \dfrac \tfrac \nicefrac", "binom": r"\binom \tbinom \dbinom"}),
    **_table(
        "RELATION",
        {
            "≤": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant \leqq",
            "≥": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
            "<": r"< \lt",
            ">": r"> \gt",
            "=": "= ==",
            "≠": r"!= ≠ \ne \neq",
            "≲": r"<~ ≲ \lesssim",
            "≳": r">~ ≳ \gtrsim",
            "∈": "∈",
            "→": r"-> → \to \rightarrow",
            "⊥": r"⊥ ⟂ ⫫ \perp \indep",
        },
    ),
    **_table(
        "SEPARATOR",
        {
            ",": r", ∧ \land",
            ";": ";",
            "|": r"\mid ∣",
            "for": r"∀ \forall",
            "⟹": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
        },
    ),
    **_table("BAR", {"|": r"| \vert", "‖": r"|| ‖ ∥ \| \Vert \parallel"}),
    **_table(
        "OPEN",
        {"(": "(", "[": r"[ \lbrack", "{": r"{ \{ \lbrace", "|": r"\lvert", "‖": r"\lVert"}
        | {"⌊": r"⌊ \lfloor", "⌈": r"⌈ \lceil"},
    ),
    **_table(
        "CLOSE",
        {")": ")", "]": r"] \rbrack", "}": r"} \} \rbrace", "|": r"\rvert", "‖": r"\rVert"}
        | {"⌋": r"⌋ \rfloor", "⌉": r"⌉ \rceil"},
    ),
}
_UNSUPPORTED = re.compile(r"(arc)?(sin|cos|tan|cot)h?|sec|csc|lim|sup|int|det|mod|gcd|Pr|Var")
_SKIPPED = re.compile(
    r"""\s+|[$&~]|\\\\(\[[^\]]*\])?|\\[,;:!\ ()\[\]]
    |\\(begin|end|label|tag|hspace)\*?\{[^{}]*\}
    |\\(left|right|middle|[bB]igg?[lrm]?|q?quad|displaystyle|textstyle|(no)?limits|nonumber|notag)
        (?![A-Za-z])(\.(?!\d))?""",
    re.VERBOSE,
)
_STYLED = re.compile(
    r"\\(?:math(?:rm|sf|it|bf|cal|bb|scr)|text(?:rm|sf|it|normal)?|mbox|operatorname\*?)"
    r"\s*(?:\{([A-Za-z\s,]*)\}|([A-Za-z]))|\{\\(?:rm|sf)\s+([A-Za-z]+)\}"
)
_ACCENT = re.compile(r"\\(?:wide|over)?(hat|bar|line|tilde)(?![A-Za-z])\s*(\{)?\s*(\\?[A-Za-z]+)")
_NUMBER = re.compile(r"([0-9]+\.[0-9]+|\.[0-9]+|[0-9]+)([eE][-+]?[0-9]+)?")
_WORD = re.compile(r"log(?:2|10)(?=\()|chi2(?=\()|[A-Za-z]+")
_SYMBOL = re.compile(r"\\[A-Za-z]+|==>|<=|=<|>=|==|!=|<~|>~|->|=>|\*\*|\|\||\\.|.", re.DOTALL)
# Shorter words, such as "in" and "mu", would be found in products of letters.
_WORD_INSIDE = re.compile("(log|ln|exp|sqrt|min|max|cosh|sinh|tanh|epsilon|eps|delta|sigma)")
_LONGEST_PRODUCT = 3
_ENDS_A_VALUE = ("NUMBER", "NAME", "CLOSE", "BANG")


def tokens(text: str) -> list[Token]:
    """Raises InputError, with a caret, at what is no part of a formula."""
    if len(text) > MAX_LENGTH:
        raise Place(text, MAX_LENGTH, MAX_LENGTH).mistake(
            f"a formula may have up to {MAX_LENGTH:,} characters"
        )
    found: list[Token] = []
    position, spaced = 0, False
    while position < len(text):
        if not text.startswith(("<~", ">~"), position) and (gap := _SKIPPED.match(text, position)):
            # The space that ends a LaTeX command separates nothing.
            ends_command = gap[0].isspace() and re.search(r"\\[A-Za-z]+$", text[:position][-20:])
            spaced |= not (ends_command or gap[0][1:2].isalpha())
            position = gap.end()
            continue
        read = list(_read_at(text, position, found))
        position = read[-1].place.end
        read[0] = read[0]._replace(follows_space=spaced)
        found += (token for token in read if token.kind != "IGNORED")
        spaced = False
    while found and found[-1].value in (".", ",", ";"):
        found.pop()
    return _with_calls(_with_brackets(_with_primes(found)))


def _read_at(text: str, start: int, earlier: list[Token]) -> Iterator[Token]:
    def place(match: re.Match[str]) -> Place:
        return Place(text, start, match.end())

    if styled := _STYLED.match(text, start):
        words = re.findall(r"[A-Za-z]+|,", styled[1] or styled[2] or styled[3] or "")
        for word in words or ["all"]:
            yield Token(*_SYMBOLS.get(word) or _WORDS.get(word, ("NAME", word)), place(styled))
    elif accent := _ACCENT.match(text, start):
        word = accent[3].lstrip("\\")
        end = accent.end() + bool(accent[2] and text.startswith("}", accent.end()))
        name = f"{_GREEK.get(word, word)}_{accent[1].replace('line', 'bar')}"
        yield Token("NAME", name, Place(text, start, end))
    elif number := _NUMBER.match(text, start):
        yield _number(place(number), earlier)
    elif letters := _WORD.match(text, start):
        yield from _letters(place(letters), earlier)
    elif _script_of(text[start]):
        yield from _unicode_script(text, start)
    else:
        symbol = _SYMBOL.match(text, start)
        assert symbol is not None
        yield from _symbol(place(symbol))


def _number(place: Place, earlier: list[Token]) -> Token:
    r"""As in TeX, ``\frac12`` has two arguments."""
    kinds = [token.kind for token in earlier[-2:]]
    if kinds[-1:] == ["PAIR"] or kinds in (["PAIR", "NUMBER"], ["PAIR", "NAME"]):
        place = place._replace(end=place.start + 1)
    return Token("NUMBER", place.typed, place)


def _letters(place: Place, earlier: list[Token]) -> Iterator[Token]:
    word = place.typed
    if _UNSUPPORTED.fullmatch(word):
        raise place.mistake(f"{word} is not among the functions that can be read")
    if word in _WORDS:
        yield Token(*_WORDS[word], place)
        return
    pieces = [piece for piece in _WORD_INSIDE.split(word) if piece]
    if any(len(piece) > _LONGEST_PRODUCT and piece not in _WORDS for piece in pieces):
        if place.text.startswith("(", place.end):
            raise place.mistake(f"there is no function {word}; write {word}*(…) for a product")
        yield Token("NAME", word, place)
        return
    start = place.start
    for piece in pieces:
        for part in [piece] if piece in _WORDS else piece:
            kind, value = _WORDS.get(part, ("NAME", part))
            yield Token(kind, value, Place(place.text, start, start + len(part)))
            start += len(part)
    # A digit that sticks to a letter numbers it: x1.
    is_script = bool(earlier) and earlier[-1].kind in ("SCRIPT", "PAIR")
    digits = re.match(r"[0-9]+(?![0-9.])", place.text[start:])
    if kind == "NAME" and digits and not is_script:
        yield Token("SCRIPT", "_", Place(place.text, start, start))


def _script_of(character: str) -> str:
    form = unicodedata.decomposition(character)
    return "^" if form.startswith("<super>") else "_" if form.startswith("<sub>") else ""


def _unicode_script(text: str, start: int) -> Iterator[Token]:
    """x², e⁻ˣ or aₜ₋₁."""
    script, end = _script_of(text[start]), start
    while end < len(text) and _script_of(text[end]) == script:
        end += 1
    place = Place(text, start, end)
    yield Token("SCRIPT", script, place)
    yield Token("OPEN", "{", place)
    for piece in re.findall(r"[0-9]+|.", unicodedata.normalize("NFKC", place.typed)):
        kind = "NUMBER" if piece.isdigit() else "NAME"
        yield Token(*_SYMBOLS.get(piece, (kind, piece)), place)
    yield Token("CLOSE", "}", place)


def _symbol(place: Place) -> Iterator[Token]:
    typed = place.typed
    plain = unicodedata.normalize("NFKC", typed)
    if known := _SYMBOLS.get(typed) or _SYMBOLS.get(plain) or _WORDS.get(typed[1:]):
        yield Token(*known, place)
    elif typed in (".", "'", "′"):
        yield Token("MARK", typed, place)
    elif re.fullmatch("[0-9]+⁄[0-9]+", plain):
        above, below = plain.split("⁄")
        yield from (Token(*t, place) for t in (("PAIR", "/"), ("NUMBER", above), ("NUMBER", below)))
    elif len(plain) == 1 and plain.isalpha() and plain.isidentifier():
        yield Token("NAME", plain, place)
    elif typed.startswith("\\"):
        raise place.mistake(f"the command {typed} cannot be read; write it out, if it is a macro")
    else:
        raise place.mistake(f"the character {typed!r} is no part of a formula")


def _with_primes(found: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in found:
        if token.kind != "MARK":
            kept.append(token)
        elif token.value != "." and kept and kept[-1].kind == "NAME":
            name = kept.pop()
            kept.append(
                name._replace(value=f"{name.value}_prime", place=name.place.to(token.place))
            )
        else:
            raise token.place.mistake(f"{token.value!r} was not expected here")
    return kept


def _with_brackets(found: list[Token]) -> list[Token]:
    """Decide whether each bar opens, closes or separates, and see that brackets are closed."""
    kept: list[Token] = []
    opened: list[int] = []
    for token in found:
        if token.kind == "BAR":
            token = token._replace(kind=_role_of_bar(token, kept, opened))
        if token.kind == "OPEN":
            opened.append(len(kept))
            if len(opened) > MAX_NESTING:
                raise token.place.mistake(f"brackets may be nested up to {MAX_NESTING} deep")
        elif token.kind == "CLOSE":
            if not opened:
                raise token.place.mistake("this closes a bracket that was not opened")
            opened.pop()
        kept.append(token)
    if opened:
        raise kept[opened[-1]].place.mistake("this bracket is not closed")
    return kept


def _role_of_bar(bar: Token, earlier: list[Token], opened: list[int]) -> str:
    if not earlier or earlier[-1].kind not in _ENDS_A_VALUE:
        return "OPEN"
    if opened and earlier[opened[-1]].value == bar.value:
        return "CLOSE"
    if not opened:
        return "SEPARATOR" if any(token.value == "⊥" for token in earlier) else "OPEN"
    before = {token.value for token in earlier[max(0, opened[-1] - 5) : opened[-1]]}
    divides = earlier[opened[-1]].value in "([" and before & {"H", "I", "D", "KL", "kl"}
    return "SEPARATOR" if divides or bar.value == "‖" else "OPEN"


def _with_calls(found: list[Token]) -> list[Token]:
    """Mark the functions that a bracket follows, and make names of the words in subscripts."""
    kept = []
    for position, token in enumerate(found):
        before = "".join(t.value for t in found[max(0, position - 2) : position])
        following = found[position + 1] if position + 1 < len(found) else None
        if token.kind == "FUNCTION" and before.endswith(("_", "_{")):
            token = token._replace(kind="NAME")
        elif token.kind == "FUNCTION" and following and following.kind == "OPEN":
            has_degree = token.place.typed == r"\sqrt" and following.value == "["
            token = token._replace(kind="PAIR" if has_degree else "CALL")
        kept.append(token)
    return kept
