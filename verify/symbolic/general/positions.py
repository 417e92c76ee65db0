"""Indices as linear forms, and substitution in terms."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from verify.symbolic.terms import ONE, ZERO, Term, constant, in_order, number


class Extent(NamedTuple):
    """What a sum runs over: the points of a space, or else the integers from `first` to `last`."""

    space: str = ""
    first: Term = ZERO
    last: Term = ZERO

    @property
    def ends(self) -> tuple[Term, ...]:
        return () if self.space else (self.first, self.last)

    @property
    def length(self) -> Term:
        """It is negative for some empty ranges."""
        return shifted(Term("-", self.last, self.first), ONE)


def linear(term: Term) -> dict[Term, Fraction]:
    """The coefficient of `ONE`, and of each part that is not linear."""
    if (value := constant(term)) is not None:
        return {ONE: value} if value else {}
    multiples: list[tuple[Term, Any]]
    if term.operation == "+":
        multiples = [(part, 1) for part in term.parts]
    elif term.operation == "-":
        multiples = [(term.parts[0], 1), (term.parts[1], -1)]
    elif term.operation == "*" and len(term.parts) == 2 and any(map(constant, term.parts)):
        factor, other = term.parts if constant(term.parts[0]) else term.parts[::-1]
        multiples = [(other, constant(factor))]
    else:
        return {term: Fraction(1)}
    form: dict[Term, Fraction] = {}
    for part, multiple in multiples:
        for key, coefficient in linear(part).items():
            form[key] = form.get(key, 0) + multiple * coefficient
    return {key: coefficient for key, coefficient in form.items() if coefficient}


def shifted(position: Term, offset: Term | int = 0) -> Term:
    """The sum of two integers, tidied."""
    form = linear(Term("+", position, number(offset) if isinstance(offset, int) else offset))
    fixed = form.pop(ONE, Fraction(0))
    parts = [key if c == 1 else Term("*", number(c), key) for key, c in form.items()]
    if fixed or not parts:
        parts.append(number(fixed))
    return parts[0] if len(parts) == 1 else Term("+", *parts)


def distance(start: Term, end: Term) -> Term:
    return shifted(Term("-", end, start))


def substituted(root: Term, images: Mapping[Term, Term]) -> Term:
    """Each binder has a variable of its own, so none is captured."""
    done: dict[Any, Any] = dict(images)
    for term in in_order([root], images):
        done[term] = Term(term.operation, *(done.get(o, o) for o in term.operands))
    image: Term = done[root]
    return image


def occurs(parts: Iterable[Term], root: Term) -> bool:
    return not set(parts).isdisjoint(in_order([root]))


def always_computed(roots: Iterable[Term]) -> set[Term]:
    """The terms that are defined if the roots are."""
    found: set[Term] = set()
    pending = list(roots)
    while pending:
        if (term := pending.pop()) not in found:
            found.add(term)
            if term.operation not in ("sum", "all"):
                pending.extend(term.parts[:1] if term.operation == "if" else term.parts)
    return found


def is_partial(term: Term) -> bool:
    """Whether this operation may be undefined or infinite on finite numbers."""
    if term.operation not in ("/", "power"):
        return term.operation in ("log", "call", "infinity")
    if (fixed := constant(term.operands[1])) is None:
        return True
    return fixed == 0 if term.operation == "/" else fixed < 0 or fixed.denominator != 1
