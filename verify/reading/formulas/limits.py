"""What a sum, a product or a maximum runs over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from verify.reading.formulas.expressions import BIG, Part, Place, number, shifted, variable
from verify.reading.formulas.functions import ANY_POSITION
from verify.reading.formulas.indices import entries, free_names
from verify.reading.formulas.sets import ends_of

_USUAL_INDICES = "tijks"
_USUAL_LENGTHS = "nNTmKd"
_MODEL = "only a finite sum can be read, such as sum_{t=1}^T or sum_{i ∈ [n]}"


class Span(NamedTuple):
    """With no `counter`, it is to be found in the terms."""

    counter: Part | None
    low: Part
    high: Part


def unstated_span(place: Place, index: Part | None = None, over: str | None = None) -> Span:
    return Span(index, number(1, place), Part("unstated", place, (), over))


def spans_of(below: Sequence[Part], above: Part | None, place: Place) -> list[Span]:
    """From the clauses under the sign and the value over it. The outermost is first."""
    first, last = below[0], below[-1]
    if any(part.kind == "dots" for part in below):
        if first.value != ("=",) or above is not None or last.kind == "dots":
            raise place.mistake(_MODEL)
        low, high = ends_of([first.parts[1], *below[1:]], place)
        return [Span(first.parts[0], low, high or last)]
    if len(below) > 1 and all(part.is_variable for part in below[:-1]):
        *_, shared = spans = spans_of([last], above, place)
        return [*(shared._replace(counter=index) for index in below[:-1]), *spans]
    if len(below) > 1:
        raise place.mistake(_MODEL)
    if first.kind != "chain":
        span = unstated_span(place, first)
        return [span._replace(high=above or span.high)]
    if above is not None and first.value == ("=",):
        return [Span(first.parts[0], first.parts[1], above)]
    if above is not None or not set(first.value) <= {"≤", "<"}:
        raise place.mistake(_MODEL)
    return _ordered(first)


def _ordered(chain: Part) -> list[Span]:
    """s ≤ t, 0 ≤ k < n, or 1 ≤ i < j ≤ n."""
    sides, relations = list(chain.parts), list(chain.value)
    if len(sides) == 2:
        sides, relations = [number(1, chain.place), *sides], ["≤", *relations]
    low = shifted(sides[0], 1) if relations[0] == "<" else sides[0]
    spans = [
        Span(index, low, shifted(end, -1) if relation == "<" else end)
        for (index, end), relation in zip(pairwise(sides[1:]), relations[1:], strict=True)
    ]
    return spans[::-1]


def index_in(terms: Part) -> Part:
    """The index of Σ a_t or Σ 1/√t, which do not name it."""
    free = free_names(terms)
    subscripts = {name for entry in entries(terms) for name in entry.parts[0].names()}
    found = [n for n in free if n in subscripts] or [n for n in free if n in _USUAL_INDICES]
    if len(found) != 1:
        raise terms.place.mistake("give the limits: sum_{t=1}^T 1/t, or sum(1/t, t, 1, T)")
    return variable(found[0], terms.place)


def side_by_side(big: Part) -> Part:
    """In Π a_i Π b_i the second is not inside the first, since it takes the same index."""
    terms, *ends = big.parts
    if terms.kind not in ("*", "/"):
        return big
    *own, last = terms.parts
    takes_the_index = any(part.kind in BIG and part.value == big.value for part in last.walk())
    if not takes_the_index or big.value in free_names(last):
        return big
    inside = own[0] if len(own) == 1 else replace(terms, parts=tuple(own))
    return Part(terms.kind, big.place, (replace(big, parts=(inside, *ends)), last))


def with_limits(clauses: Sequence[Part]) -> list[Part]:
    """A sum with no end runs as far as the others, or else to the T or n of the formula."""
    clauses = [_with_pairs(clause, frozenset()) for clause in clauses]
    bigs = [part for clause in clauses for part in clause.walk() if part.kind in BIG]
    open_ended = [big for big in bigs if big.parts[2].kind == "unstated"]
    if not open_ended:
        return clauses
    spaces = {big.parts[2].value for big in open_ended} - {None}
    if len(spaces) > 1:
        raise open_ended[-1].place.mistake("all sums must run over one set")
    length = _length(clauses, bigs, open_ended[0].value)

    def completed(part: Part) -> Part:
        is_size = part.kind == "call" and part.value == "abs" and part.parts[0].value in spaces
        if part.kind == "unstated" or is_size:
            return variable(length, part.place)
        return part.with_parts(completed)

    return [completed(clause) for clause in clauses]


def _length(clauses: Sequence[Part], bigs: Sequence[Part], index: str) -> str:
    indices = {big.value for big in bigs} | {ANY_POSITION}
    ends = [big.parts[2] for big in bigs]
    ends += [c.parts[1] for c in clauses if c.value == ("≤",) and c.parts[0].value == ANY_POSITION]
    ends += [size for c in clauses for side in c.parts if side.kind == "set" for size in side.parts]
    stated = [end.value for end in ends if end.is_variable]
    spaces = {end.value for end in ends if end.kind == "unstated"}
    free = {name for clause in clauses for name in free_names(clause)} - spaces
    # The T of a norm's formula is seldom its dimension.
    usual = "nd" if index == ANY_POSITION else (index.upper(), "n", "N")
    unused = [name for name in _USUAL_LENGTHS if name not in free]
    candidates = (*stated, *(name for name in usual if name in free), *unused, "length")
    return next(name for name in candidates if name not in indices)


def _with_pairs(part: Part, bound: frozenset[str]) -> Part:
    """Σ_{i<j} a_i a_j runs over both, unless a sum around it has the j."""
    if part.kind not in BIG:
        return part.with_parts(lambda inner: _with_pairs(inner, bound))
    terms, low, high = part.parts
    inner = replace(part, parts=(_with_pairs(terms, bound | {part.value}), low, high))
    positions = {entry.parts[0].value for entry in entries(terms)}
    if part.value == "i" and "j" in (high.names() & positions) - bound:
        span = unstated_span(part.place)
        return Part(part.kind, part.place, (inner, span.low, span.high), "j")
    return inner


def refuse_stray_indices(goal: Part) -> None:
    """In Σ_i a_i + b_i the sum ends at the plus, which is seldom what was meant."""
    indices = {part.value for part in goal.walk() if part.kind in BIG}

    def visit(part: Part, bound: frozenset[str]) -> None:
        if part.is_variable and part.value in indices - bound:
            raise part.place.mistake(
                f"{part.value} is the index of a sum, and stands outside it here; "
                "put brackets around the terms, or use another letter"
            )
        for position, inner in enumerate(part.parts):
            visit(inner, bound | {part.value} if part.kind in BIG and position == 0 else bound)

    visit(goal, frozenset())
