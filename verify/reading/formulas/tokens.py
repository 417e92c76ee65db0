"""Plain text, Unicode and LaTeX, brought to one stream of tokens."""

import re
import unicodedata
from collections.abc import Iterator

from verify.reading.formulas import words
from verify.reading.formulas.arrangement import Token, arranged
from verify.reading.formulas.expressions import Place
from verify.reading.formulas.spellings import GREEK, SYMBOLS, WORDS

MAX_LENGTH = 5000

_GAP = re.compile(r"\\\\(\[[^\]]*\])?|\\q?quad(?![A-Za-z])")
_SKIPPED = re.compile(
    r"""\s+|[$&~\u00ad\u200b-\u200d\u2060-\u2062\ufeff]|\\[,;:!\ ()\[\]]
    |%[^\n]*\n|(?<![A-Za-z])(np|numpy|math)\.(?=[a-z])
    |\\begin\{(align(ed)?at|(IEEEeqn)?array)\*?\}\s*\{[^{}]*\}
    |\\begin\{(equation|(fl)?align(ed)?|gather(ed)?|multline|split|eqnarray|(display)?math)\*?\}
    |\\(end|label|tag|hspace)\*?\{[^{}]*\}
    |\\(m?left|m?right|middle|[bB]igg?[lrm]?|displaystyle|textstyle|(no)?limits|nonumber|notag
        |boxed|qedhere)(?![A-Za-z])(\.(?!\d))?""",
    re.VERBOSE,
)
_LABEL = re.compile(r"(?<=[\w)\]}|!$.,])\s+\([1-9]\d*(\.\d+)?[a-z]?\)\s*$")
_AWAITS_ITS_ARGUMENT = re.compile(
    r"(?i)(log|ln|lg|exp|sqrt|abs|cosh|sinh|tanh|erfc?|floor|ceil|Phi|Gamma|[ΦΓ]|\b[hO]|left|big+l?"
    r"|cdot|times|\\[lg]eq?|\\[lg]t)\}?(\s*[_^]\s*(\w+|\{[^{}]*\})|[\d₀-₉²³]+)*$"
)
_TEXT_WITH_MATHEMATICS = re.compile(r"(\\(?:text|mbox)\{)[^{}$]*(?:\$[^$]*\$[^{}$]*)+(\})")
_FULL_STOP = re.compile(r"\.(?=\$*\s+[A-Z][a-z])")
_TRANSPOSE = re.compile(r"\^\s*(\{)?\s*(?:\\top|\\intercal|⊤|\\mathsf\s*\{?T\}?)(?(1)\s*\})")
_BOLD = re.compile(r"\\(?:boldsymbol|bm|vec|pmb)(?![A-Za-z])\s*(\{)?\s*(\\?[A-Za-z]+)(?(1)\s*\})")
_SIZED_BAR = re.compile(r"\\(left|right|middle|[bB]igg?[lrm])\s*(\||\\\||\\[vV]ert(?![A-Za-z]))")
_ANNOTATED = re.compile(
    r"""\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}
    \s*(\{)?\s*(?P<relation>\\[A-Za-z]+|[=<>≤≥])(?(1)\s*\})""",
    re.VERBOSE,
)
_INDICATOR = re.compile(r"\\math(?:bf|bbm?|ds)\s*(?:\{1\}|1)|\\mathbb\s*\{I\}")
_EXPECTATION = re.compile(r"\\math(?:bb|bf|sf)\s*(?:\{[EP]\}|[EP])|[𝔼ℙ]")
_STAR = re.compile(r"[_^]\s*(\{)?(?:\*|\\star|\\ast)(?(1)\})")
_SIGN_SCRIPT = re.compile(
    r"""[_^](?:\{\s*(?:(?P<strict>\+\+)|\+|(?P<relation>\\geq?|≥|>=?)\s*(?P<end>[0-9]{1,9}))\s*\}
    |\+(?![\w(]))|[₊⁺](?![⁰-⁹¹²³₀-₉])""",
    re.VERBOSE,
)
_STYLED = re.compile(
    r"\\(?:math(?:rm|sf|it|bf|cal|bb|scr)|text(?:rm|sf|it|normal)?|mbox|operatorname\*?)"
    r"\s*(?:\{([A-Za-z\s,]*)\}|([A-Za-z]))|\{\\(?:rm|sf)\s+([A-Za-z]+)\}"
)
_ACCENT = re.compile(r"\\(?:wide|over)?(hat|bar|line|tilde)(?![A-Za-z])\s*(\{)?\s*(\\?[A-Za-z]+)")
_NUMBER = re.compile(
    r"[1-9][0-9]{0,2}((\{,\}|\\,)[0-9]{3}|,0[0-9]{2})+(?![0-9])"
    r"|([0-9]+\.[0-9]+|\.[0-9]+|[0-9]+)([eE][-+]?[0-9]+)?"
)
_WORD = re.compile(r"log(?:2|10)(?=\(| [A-Za-z(])|chi2(?=\()|[A-Za-z]+")
_SYMBOL = re.compile(
    r"\\mid\\mid|\\[A-Za-z]+|\.\.\.|==>|[:<>=!]=|=<|<~|>~|->|=>|\*\*|\|\||\\.|.", re.DOTALL
)
# Shorter words, such as "in" and "mu", would be found in products of letters.
_WORD_INSIDE = re.compile("(log|ln|exp|sqrt|min|max|cosh|sinh|tanh|epsilon|eps|delta|sigma)")
_LONGEST_PRODUCT = 3


def tokens(text: str, label: str = "") -> list[Token]:
    """Raises InputError, with a caret, at what is no part of a formula. It ends in `label`."""
    if len(text) > MAX_LENGTH:
        raise Place(text, MAX_LENGTH, MAX_LENGTH).mistake(
            f"a formula may have up to {MAX_LENGTH:,} characters"
        )
    found: list[Token] = []
    position, spaced, end = 0, False, len(text) - len(label)
    mixed = _TEXT_WITH_MATHEMATICS.finditer(text)
    wrappers = dict(span for wrapper in mixed for span in (wrapper.span(1), wrapper.span(2)))
    while position < end:
        if position in wrappers:
            position, spaced = wrappers[position], True
            continue
        if not _SIZED_BAR.match(text, position) and (gap := _SKIPPED.match(text, position)):
            # The space that ends a LaTeX command separates nothing.
            ends_command = gap[0].isspace() and re.search(r"\\[A-Za-z]+$", text[:position][-20:])
            spaced |= not (ends_command or gap[0][1:2].isalpha() or _is_invisible(gap[0]))
            position = gap.end()
            continue
        read = list(_read_at(text, position, found))
        position = read[-1].place.end
        read[0] = read[0]._replace(follows_space=spaced)
        found += (token for token in read if token.kind != "IGNORED")
        spaced = read[-1].kind == "GAP"
    return arranged(list(words.with_qualities(found)))


def label_of(text: str) -> str:
    """Pasted from a PDF, a formula may be followed by its number."""
    label = _LABEL.search(text, max(0, len(text) - 80))
    return (
        label[0] if label and not _AWAITS_ITS_ARGUMENT.search(text[: label.start()][-40:]) else ""
    )


def _is_invisible(gap: str) -> bool:
    return unicodedata.category(gap[0]) == "Cf"


def _read_at(text: str, start: int, earlier: list[Token]) -> Iterator[Token]:
    def place(match: re.Match[str]) -> Place:
        return Place(text, start, match.end())

    if gap := _GAP.match(text, start):
        yield Token("GAP", "", place(gap))
    elif bar := _SIZED_BAR.match(text, start):
        yield Token(_side_of(bar[1]), SYMBOLS[bar[2]][1], place(bar))
    elif annotated := _ANNOTATED.match(text, start):
        yield from _symbol(annotated["relation"], place(annotated))
    elif indicator := _INDICATOR.match(text, start):
        yield Token("NAME", "𝟙", place(indicator))
    elif operator := _EXPECTATION.match(text, start):
        raise place(operator).mistake("write an expectation or a probability as a sum, Σ p_i x_i")
    elif star := _STAR.match(text, start):
        yield Token("MARK", "star", place(star))
    elif sign := _SIGN_SCRIPT.match(text, start):
        yield Token("SCRIPT", "_", place(sign))
        bound = sign["end"] and "≥>"[sign["relation"] == ">"] + sign["end"]
        yield Token("NAME", ">0" if sign["strict"] else bound or "+", place(sign))
    elif transpose := _TRANSPOSE.match(text, start):
        yield Token("OPERATOR", "⊤", place(transpose))
    elif stop := _FULL_STOP.match(text, start):
        yield Token("SEPARATOR", ",", place(stop))
    elif bold := _BOLD.match(text, start):
        yield from _symbol(bold[2], place(bold))
    elif styled := _STYLED.match(text, start):
        inside = words.in_another_font(Place(text, *styled.span(styled.lastindex or 0)))
        yield from (token._replace(place=place(styled)) for token in inside)
        yield Token("IGNORED", "", place(styled))
    elif not text.endswith(("_", "_{"), 0, start) and (phrase := words.phrase_at(text, start)):
        yield phrase
    elif accent := _ACCENT.match(text, start):
        yield from _accented(accent)
    elif number := _NUMBER.match(text, start):
        yield _number(place(number), earlier)
    elif letters := _WORD.match(text, start):
        yield from _letters(place(letters), earlier)
    elif _script_of(text[start]):
        yield from _unicode_script(text, start)
    else:
        symbol = _SYMBOL.match(text, start)
        assert symbol is not None
        yield from _symbol(symbol[0], place(symbol))


def _side_of(size: str) -> str:
    if size == "left" or size.endswith("l"):
        return "OPEN"
    return "CLOSE" if size == "right" or size.endswith("r") else "SEPARATOR"


def _accented(accent: re.Match[str]) -> Iterator[Token]:
    text, word = accent.string, accent[3].lstrip("\\")
    name = f"{GREEK.get(word, word)}_{accent[1].replace('line', 'bar')}"
    rest = re.match(r"(?:_(\w))?\s*\}" if accent[2] else "", text[accent.end() :])
    if rest is None:
        raise Place(text, *accent.span()).mistake("an accent may cover one letter only")
    place = Place(text, accent.start(), accent.end() + rest.end())
    yield Token("NAME", name, place)
    if rest.lastindex:
        yield Token("SCRIPT", "_", place)
        yield Token("NUMBER" if rest[1].isdecimal() else "NAME", rest[1], place)


def _number(place: Place, earlier: list[Token]) -> Token:
    r"""As in TeX, ``\frac12`` has two arguments."""
    kinds = [token.kind for token in earlier[-2:]]
    if kinds[-1:] == ["PAIR"] or kinds in (["PAIR", "NUMBER"], ["PAIR", "NAME"]):
        place = place._replace(end=place.start + 1)
    return Token("NUMBER", re.sub(r"[{,}\\]", "", place.typed), place)


def _letters(place: Place, earlier: list[Token]) -> Iterator[Token]:
    word = place.typed
    words.refuse_if_reserved(place)
    if word in WORDS:
        yield Token(*WORDS[word], place)
        return
    if words.is_outside_dollars(place.text, place.start) and len(word) > 1:
        raise words.unreadable(place)
    pieces = [piece for piece in _WORD_INSIDE.split(word) if piece]
    if any(len(piece) > _LONGEST_PRODUCT and piece not in WORDS for piece in pieces):
        if place.text.startswith("(", place.end):
            raise place.mistake(f"there is no function {word}; write {word}*(…) for a product")
        following = re.compile(r"\s+(?=[A-Za-z])").match(place.text, place.end)
        if following and not words.phrase_at(place.text, following.end()):
            raise words.unreadable(place)
        yield Token("NAME", word, place)
        return
    start = place.start
    for piece in pieces:
        for part in [piece] if piece in WORDS else piece:
            kind, value = WORDS.get(part, ("NAME", part))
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
        kind, value = SYMBOLS.get(piece, ("NUMBER" if piece.isdigit() else "NAME", piece))
        yield Token(kind, value, place)
    yield Token("CLOSE", "}", place)


def _symbol(typed: str, place: Place) -> Iterator[Token]:
    plain = unicodedata.normalize("NFKC", typed)
    if known := SYMBOLS.get(typed) or SYMBOLS.get(plain) or WORDS.get(typed[1:]):
        yield Token(*known, place)
    elif re.fullmatch("[0-9]+⁄[0-9]+", plain):
        yield Token("PAIR", "/", place)
        yield from (Token("NUMBER", digits, place) for digits in plain.split("⁄"))
    elif len(plain) == 1 and plain.isalpha() and plain.isidentifier():
        yield Token("NAME", plain, place)
    elif typed == r"\begin":
        raise place.mistake("this environment cannot be read; ask about one formula at a time")
    elif typed.startswith("\\"):
        raise place.mistake(f"the command {typed} cannot be read; write it out, if it is a macro")
    else:
        raise place.mistake(f"the character {typed!r} is no part of a formula")
