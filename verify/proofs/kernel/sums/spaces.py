"""Rules that sum what holds at each point of a space, or at each index of a range.

A space is finite and not empty. `fresh` is a new variable, for any one point or index.
"""

from verify.proofs.kernel.sums.expressions import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    bind,
    instance,
    is_defined,
    is_finite,
    make,
    space_of,
)
from verify.proofs.kernel.sums.sequents import Sequent, require


def is_whole_mass(sequent: Sequent, total: Expression) -> bool:
    """Whether this is the sum of all the masses of a law, which is 1."""
    if total.operation != "sum" or not space_of(total):
        return False
    bound, summand = total.operands
    if summand.operation != "at" or summand.operands[1] is not bound:
        return False
    law = sequent.unknowns.get(summand.operands[0])
    return law is not None and (law.kind, law.over) == ("mass", space_of(total))


def some_point(sequent: Sequent, total: Expression, *, fresh: Expression) -> list[Sequent]:
    """Name a point of the sum's space. If the sum is that of a law, it has positive mass."""
    require(total.operation == "sum" and bool(space_of(total)), "expected a sum over a space")
    named = sequent.at_any(total, fresh)
    if is_whole_mass(sequent, total):
        named = named.given(make("<", ZERO, instance(total, fresh)))
    return [named]


def finite(sequent: Sequent, total: Expression, *, fresh: Expression) -> list[Sequent]:
    """A sum of finite terms is finite."""
    require(total.operation == "sum", "expected a sum")
    each = sequent.at_any(total, fresh).showing(is_finite(instance(total, fresh)))
    return [each, sequent.with_finite(total)]


def infinite(
    sequent: Sequent, total: Expression, point: Expression, value: Expression, *, fresh: Expression
) -> list[Sequent]:
    """A sum is ±∞ if its term at `point` is, and every term can be added to that."""
    require(total.operation == "sum" and value in (INFINITY, MINUS_INFINITY), "expected ±∞")
    addable = is_defined(make("+", instance(total, fresh), value))
    reached = (*sequent.membership(total, point), make("=", instance(total, point), value))
    return [
        sequent.at_any(total, fresh).showing(addable),
        sequent.showing(*reached),
        sequent.replacing(total, value),
    ]


def add_up(sequent: Sequent, *weighted: Expression, fresh: Expression) -> list[Sequent]:
    """If ψ = Σ_j c_j·φ_j ≥ 0 everywhere, then its sum Σ_j c_j·S_j is at least 0, and at least ψ.

    The arguments are c_1, S_1, c_2, S_2, …, where S_j is a finite sum with the summand φ_j.
    """
    multipliers, totals = weighted[::2], weighted[1::2]
    require(len(multipliers) == len(totals), "each sum needs a multiplier")
    each = _at_any_of_all(sequent, totals, fresh)
    term = _combination(multipliers, [instance(total, fresh) for total in totals])
    whole = _combination(multipliers, [_value(sequent, total) for total in totals])
    space, ends = space_of(totals[0]), totals[0].operands[2:]
    below = bind("all", fresh, space, make("<=", term, whole), *ends)
    return [
        sequent.showing(*map(is_finite, multipliers)),
        each.showing(make("<=", ZERO, term)),
        sequent.given(make("<=", ZERO, whole), below),
    ]


def cauchy_schwarz(
    sequent: Sequent, first: Expression, second: Expression, cross: Expression, *, fresh: Expression
) -> list[Sequent]:
    """If a ≥ 0, b ≥ 0 and c² ≤ a·b everywhere, then the same holds of their sums."""
    totals = first, second, cross
    each = _at_any_of_all(sequent, totals, fresh)
    return [
        each.showing(*_is_semidefinite(*(instance(total, fresh) for total in totals))),
        sequent.given(*_is_semidefinite(*(_value(sequent, total) for total in totals))),
    ]


def _is_semidefinite(a: Expression, b: Expression, c: Expression) -> list[Expression]:
    return [make("<=", ZERO, a), make("<=", ZERO, b), make("<=", make("*", c, c), make("*", a, b))]


def _at_any_of_all(sequent: Sequent, totals: tuple[Expression, ...], fresh: Expression) -> Sequent:
    for total in totals:
        require(total.operation == "sum" and sequent.is_total(total), "a sum may not be finite")
    ranges = {(space_of(total), total.operands[2:]) for total in totals}
    require(len(ranges) == 1, "the sums must run over the same points or indices")
    return sequent.at_any(totals[0], fresh)


def _value(sequent: Sequent, total: Expression) -> Expression:
    return ONE if is_whole_mass(sequent, total) else total


def _combination(multipliers: tuple[Expression, ...], terms: list[Expression]) -> Expression:
    products = [t if c is ONE else make("*", c, t) for c, t in zip(multipliers, terms, strict=True)]
    return products[0] if len(products) == 1 else make("+", *products)
