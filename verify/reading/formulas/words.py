"""The English around a formula, as in "for all integers n ≥ 1 we have …"."""

import re
from collections.abc import Iterator

from constructions.errors import InputError
from verify.reading.formulas.arrangement import Token
from verify.reading.formulas.expressions import Place
from verify.reading.formulas.spellings import SYMBOLS, WORDS

_PHRASE = re.compile(
    r"""(?:(?P<conclusion>(?:we|one)\s+(?:have|has|get)|it\s+(?:holds|follows))
    |(?P<quality>(?:(?:is|are|be)\s+(?:an?\s+)?)?(?=(?:positive|non-?negative|integer|natural|real))
        (?P<sign>positive|non-?negative)?\s*(?P<numbers>integer|natural|real)?s?(?:\s+numbers?)?)
    |(?P<condition>[Ff]or|[Ii]f|[Ww]hen(?:ever)?|where|with|[Gg]iven|provided|such|s\.t\.|[Ll]et
        |[Ss]uppose|[Aa]ssume|[Ff]ix)
    |(?P<implication>[Tt]hen)|(?P<conjunction>and)
    |all|every|each|any|that|holds|[Hh]ence|[Tt]hus|[Tt]herefore)(?![A-Za-z])""",
    re.VERBOSE,
)
_SEPARATORS = {"conclusion": ":", "condition": "for", "implication": "⟹", "conjunction": ","}
_NUMBERS = {"integer": "Z", "natural": "N"}
_UNSUPPORTED = re.compile(
    r"(arc)?(sin|cos|tan|cot)h?|sec|csc|lim|sup|int|det|mod|gcd|Pr|Var|Cov|sgn|sign|arg(min|max)?"
)
# These change what is asked, and must not pass for products of variables.
_PROSE = re.compile(
    r"or|iff|not|is|are|be|of|the|some|exists?|otherwise|else|unless|large|small|enough|even|odd"
    r"|sufficiently|(number|constant)s?|negative"
)


def phrase_at(text: str, start: int) -> Token | None:
    """A "QUALITY" is the letter of a set of numbers, and then their sign."""
    if (found := _PHRASE.match(text, start)) is None:
        return None
    place = Place(text, start, found.end())
    if found["quality"]:
        sign = "" if not found["sign"] else ">0" if found["sign"] == "positive" else "≥0"
        return Token("QUALITY", _NUMBERS.get(found["numbers"], "R") + sign, place)
    separator = _SEPARATORS.get(found.lastgroup or "")
    return Token("SEPARATOR", separator, place) if separator else Token("IGNORED", "", place)


def unreadable(word: Place) -> InputError:
    return word.mistake(f'the word "{word.typed}" cannot be read; use symbols, as in x > 0')


def refuse_if_reserved(word: Place) -> None:
    if _UNSUPPORTED.fullmatch(word.typed):
        raise word.mistake(f"{word.typed} is not among the functions that can be read")
    if _PROSE.fullmatch(word.typed):
        raise unreadable(word)


def in_another_font(inside: Place) -> Iterator[Token]:
    """One word may be a name. Several are prose, so each must be known."""
    text, position, end = inside
    is_prose = len(inside.typed.split()) > 1
    while found := re.compile(r"[A-Za-z]+|,").search(text, position, end):
        word = Place(text, *found.span())
        if (token := phrase_at(text, word.start)) is None:
            refuse_if_reserved(word)
            known = SYMBOLS.get(word.typed) or WORDS.get(word.typed)
            if known is None and is_prose and len(word.typed) > 1:
                raise unreadable(word)
            token = Token(*known or ("NAME", word.typed), word)
        position = token.place.end
        yield token


def is_outside_dollars(text: str, position: int) -> bool:
    before, after = (len(re.findall(r"\$+", half)) for half in (text[:position], text[position:]))
    return before + after > 0 and before % 2 == after % 2 == 0


def with_qualities(found: list[Token]) -> Iterator[Token]:
    """Turns "n is an integer" into n ∈ ℤ, and "integers m, n ≥ 1" into m, n ∈ ℤ, m, n ≥ 1."""
    for position, token in enumerate(found):
        if token.kind != "QUALITY":
            yield token
            continue
        membership = [("RELATION", "∈"), ("NAME", token.value[0])]
        membership += [("SCRIPT", "_"), ("NAME", token.value[1:])] * bool(token.value[1:])
        if position and found[position - 1].kind != "SEPARATOR":
            yield from (Token(*piece, token.place) for piece in membership)
            continue
        names = _names_in_front(found[position + 1 :])
        if not names:
            raise token.place.mistake("a variable must come next, or stand before this")
        yield from names
        yield from (Token(*piece, names[-1].place) for piece in (*membership, ("SEPARATOR", ",")))


def _names_in_front(found: list[Token]) -> list[Token]:
    """Those of "m, n ≥ 1" or "x_1 > 0", with their commas."""
    shape = "".join(
        {"NAME": "a", "NUMBER": "1", "RELATION": "≤"}.get(t.kind, t.value[:1] or " ") for t in found
    )
    listed = re.match(r"a(_[a1])?(,a(_[a1])?)*(?=[≤,:f]|$)", shape)
    return found[: listed.end()] if listed else []
