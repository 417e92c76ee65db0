"""What a token is, where that depends on the tokens around it."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from verify.reading.formulas.expressions import Place

MAX_NESTING = 30

_ENDS_A_VALUE = ("NUMBER", "NAME", "CLOSE", "BANG")
_CONTINUES_A_VALUE = ("SIGN", "OPERATOR", "EXTREME", "RELATION", "SEPARATOR", "CLOSE", "MARK")
_ROW_FROM_A_SIGN = re.compile(r"\\\\\s*-[^&]*&")
_EQUATION_NUMBER = re.compile(r"\(\s*[0-9]+(\.[0-9]+)?[a-z]?\s*\)")


class Token(NamedTuple):
    kind: str
    value: str
    place: Place
    follows_space: bool = False


def arranged(found: list[Token]) -> list[Token]:
    found = list(_with_gaps_read(found))
    while found and found[-1].value in (".", ",", ";"):
        found.pop()
    return _with_calls(_with_wedges(_with_brackets(_with_open_ends(_with_marks(found)))))


def _with_gaps_read(found: list[Token]) -> Iterator[Token]:
    r"""``\quad`` and a new row may part two relations, or set off an equation's number."""
    last, position = None, 0
    while position < len(found):
        token = found[position]
        position += 1
        if token.kind != "GAP":
            yield (last := token)
            continue
        after = list(takewhile(lambda t: t.kind != "GAP", found[position:]))
        if not after or last is None or last.kind not in (*_ENDS_A_VALUE, "BAR", "MARK"):
            continue
        if _EQUATION_NUMBER.fullmatch(after[0].place.to(after[-1].place).typed):
            position += len(after)
        elif _starts_a_clause(token, after):
            is_new_row = token.place.typed.startswith("\\\\")
            yield (last := Token("SEPARATOR", "," if is_new_row else ";", token.place))


def _starts_a_clause(gap: Token, after: list[Token]) -> bool:
    if _ROW_FROM_A_SIGN.match(gap.place.text, gap.place.start):
        return True
    return after[0].kind not in _CONTINUES_A_VALUE and any(t.kind == "RELATION" for t in after)


def _with_marks(found: list[Token]) -> list[Token]:
    """A prime or a star is a piece of the name before it."""
    kept: list[Token] = []
    for token in found:
        if token.kind != "MARK":
            kept.append(token)
        elif token.value != "." and kept and kept[-1].kind == "NAME":
            name = kept.pop()
            place = name.place.to(token.place)
            kept.append(name._replace(value=f"{name.value}_{token.value}", place=place))
        else:
            raise token.place.mistake(f"{token.place.typed!r} was not expected here")
    return kept


def _with_open_ends(found: list[Token]) -> list[Token]:
    """]0, 1[ becomes (0, 1)."""
    kept, depth, is_interval = [], 0, False
    for before, token in zip([None, *found], found, strict=False):
        if before is not None and before.value == "∈":
            is_interval, depth = token.value in ("(", "[", "]"), 0
            token = token._replace(kind="OPEN", value="(") if token.value == "]" else token
        elif is_interval and depth == 1 and token.value == "[" and before is not None:
            is_end = before.kind in _ENDS_A_VALUE
            token = token._replace(kind="CLOSE", value=")") if is_end else token
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        is_interval &= depth > 0
        kept.append(token)
    return kept


def _with_wedges(found: list[Token]) -> list[Token]:
    """∧ is "and" between two relations, and otherwise a minimum."""

    def reaches_a_relation(neighbours: list[Token]) -> bool:
        depth = 0
        for token in neighbours:
            if depth == 0 and token.kind in ("RELATION", "SEPARATOR"):
                return token.kind == "RELATION"
            depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        return False

    kept, depth = [], 0
    for position, token in enumerate(found):
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if token.kind == "EXTREME":
            halves = found[:position][::-1], found[position:]
            is_between = depth == 0 and all(map(reaches_a_relation, halves))
            if is_between and token.value == "max":
                raise token.place.mistake('for a maximum add brackets; "or" cannot be read')
            kind, value = ("SEPARATOR", ",") if is_between else ("SIGN", token.value)
            token = token._replace(kind=kind, value=value)
        kept.append(token)
    return kept


def _with_brackets(found: list[Token]) -> list[Token]:
    """Decide whether each bar opens, closes or separates, and see that brackets are closed."""
    kept: list[Token] = []
    opened: list[int] = []
    pending = found[::-1]
    while pending:
        token = pending.pop()
        if token.place.typed == "||" and _is_two_bars(kept, opened, pending):
            pending += _halves(token)[::-1]
            continue
        if token.kind == "INFIX":
            # {n \choose k} becomes \binom{n}{k}.
            if not opened or kept[opened[-1]].value != "{":
                raise token.place.mistake("this needs braces around both of its sides")
            start = opened[-1]
            kept.insert(start, kept[start]._replace(kind="PAIR", value=token.value))
            pending += [Token("OPEN", "{", token.place), Token("CLOSE", "}", token.place)]
            continue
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


def _is_two_bars(earlier: list[Token], opened: list[int], pending: list[Token]) -> bool:
    """As in ||x| − |y||, where it is no norm."""
    if opened and earlier[opened[-1]].value == "|":
        return True
    next_bar = next((token for token in reversed(pending) if token.kind == "BAR"), None)
    opens = not earlier or earlier[-1].kind not in _ENDS_A_VALUE
    return opens and next_bar is not None and next_bar.value == "|"


def _halves(bars: Token) -> list[Token]:
    text, start, end = bars.place
    places = Place(text, start, start + 1), Place(text, start + 1, end)
    return [bars._replace(value="|", place=place) for place in places]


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
        elif token.value in ("max", "min") and following and following.value == "_":
            token = token._replace(kind="BIG")
        elif token.kind == "FUNCTION" and following and following.kind == "OPEN":
            has_degree = token.place.typed == r"\sqrt" and following.value == "["
            token = token._replace(kind="PAIR" if has_degree else "CALL")
        kept.append(token)
    return kept
