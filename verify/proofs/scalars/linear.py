"""Writing an inequality as a sum of multiples of the assumptions, by exact linear programming."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from flint import fmpq

from verify.proofs.kernel.boxes import NONNEGATIVE, POSITIVE, constant_sign
from verify.proofs.kernel.quotients import (
    ONE,
    Indeterminate,
    Quotient,
    fraction,
    of_atom,
    product,
    unknown,
)
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import SignGoal
from verify.proofs.kernel.work import remembered, spend

Monomial = frozenset[tuple[Indeterminate, int]]
_MAX_PRODUCTS = 10


def nonnegative_facts(region: Region) -> list[Quotient]:
    """What the assumptions say is not negative."""
    both = (g for f, _ in region.assumed for g in (f, -f))
    return list(dict.fromkeys(g for g in both if region.signs(g) <= NONNEGATIVE))


def _bounds(region: Region, names: frozenset[str]) -> Iterator[Quotient]:
    for name, (low, high) in region.box:
        if name in names and isinstance(low, Fraction):
            yield unknown(name) - low
        if name in names and isinstance(high, Fraction):
            yield -unknown(name) + high


@remembered
def _terms(f: Quotient) -> dict[Monomial, fmpq]:
    spend(1 + len(f.top))
    return {
        frozenset((atom, int(k)) for atom, k in zip(f.atoms, powers, strict=True) if k): scale
        for powers, scale in f.top.terms()
    }


def combination(goal: SignGoal) -> list[Quotient] | None:
    """Parts, each evidently not negative, that sum to f. If it is strict, so is the first."""
    f, region = goal.f, goal.region
    facts = nonnegative_facts(region)
    facts += _bounds(region, f.variables.union(*(g.variables for g in facts)))
    common = ONE
    for g in (f, *facts):
        common *= (g * common).denominator
    if common.atoms and (parts := _weighted(goal, [ONE, *facts], common)):
        return parts
    if not f.bottom.is_one():
        return None
    facts = [g.numerator * constant_sign(g.denominator, region.box) for g in facts]
    if f.top.total_degree() > 1 and len(facts) <= _MAX_PRODUCTS:
        facts += [a * b for a, b in combinations_with_replacement(facts, 2)]
    return _weighted(goal, [ONE, *facts], ONE)


def _weighted(goal: SignGoal, facts: list[Quotient], common: Quotient) -> list[Quotient] | None:
    """Multiples of the facts, and of monomials of one sign. `common` clears every denominator."""
    f, region = goal.f * common, goal.region
    candidates = list(facts)
    for monomial in dict.fromkeys(m for g in (goal.f, *facts) for m in _terms(g * common)):
        pairs = sorted(monomial, key=lambda pair: pair[0].key)
        if len(pairs) > 1 or any(k > 1 or not atom.name for atom, k in pairs):
            g = product(of_atom(atom) ** k for atom, k in pairs) / common
            candidates += [h for h in (g, -g) if region.signs(h) <= NONNEGATIVE]
    # Σ w·g − w₀·f = f; and for a strict goal, the weights of the strict parts exceed 1 by w₁.
    columns = [*(_terms(g * common) for g in candidates), _terms(-f), {}, _terms(f)]
    rows = [
        [column.get(monomial, fmpq(0)) for column in columns]
        for monomial in dict.fromkeys([frozenset(), *(m for column in columns for m in column)])
    ]
    is_strict = [goal.is_strict and region.signs(g) <= POSITIVE for g in candidates]
    if goal.is_strict:
        rows.append([fmpq(int(entry)) for entry in (*is_strict, 0, -1, 1)])
    if (weights := _feasible(rows)) is None:
        return None
    scale = 1 + weights[len(candidates)]
    chosen = sorted(
        (i for i in range(len(candidates)) if weights[i]), key=lambda i: not is_strict[i]
    )
    return [candidates[i] * (weights[i] / scale) for i in chosen]


def _cleared(row: list[fmpq], pivot: list[fmpq], column: int) -> list[fmpq]:
    scale = row[column]
    return [a - scale * b for a, b in zip(row, pivot, strict=True)] if scale else row


def _feasible(rows: list[list[fmpq]]) -> list[Fraction] | None:
    """A solution of Aw = b with w ≥ 0, from rows [A | b]: phase one of the simplex method."""
    width = len(rows[0]) - 1
    rows = [row if row[-1] >= 0 else [-entry for entry in row] for row in rows]
    basis = [width + place for place in range(len(rows))]
    excess = [sum(column, fmpq(0)) for column in zip(*rows, strict=True)]
    while excess[-1]:
        # Bland's rule, which cannot cycle.
        entering = next((j for j in range(width) if excess[j] > 0), None)
        if entering is None:
            return None
        spend(2 + len(rows) * width // 40)
        usable = [i for i, row in enumerate(rows) if row[entering] > 0]
        leaving = min(usable, key=lambda i: (rows[i][-1] / rows[i][entering], basis[i]))
        pivot = [entry / rows[leaving][entering] for entry in rows[leaving]]
        rows = [_cleared(row, pivot, entering) for row in rows]
        excess = _cleared(excess, pivot, entering)
        rows[leaving], basis[leaving] = pivot, entering
    solution = dict(zip(basis, (row[-1] for row in rows), strict=True))
    return [fraction(solution.get(j, fmpq(0))) for j in range(width)]
