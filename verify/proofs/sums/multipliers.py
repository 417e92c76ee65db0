"""Proving F(S₁, …, S_k) ≥ 0 by summing its tangent, taken at one point.

With S_j = Σ φ_j and a weight w that sums to 1, the terms Σ_j ∂_jF·φ_j + (F − S·∇F)·w sum to F. So
do they with any multiple added of w − w′, or of φ_j − S_j·w. Those multiples are fitted on samples.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from verify.proofs.kernel.sums.expressions import (
    ONE,
    ZERO,
    Expression,
    bind,
    constant,
    instance,
    make,
    replace,
    space_of,
    subterms,
)
from verify.proofs.kernel.sums.statements import atoms_in
from verify.proofs.sums import algebra
from verify.proofs.sums.algebra import minus, outer_parts, over, plus, simplified, times, value_of
from verify.proofs.sums.drafts import DeadEnd, Draft
from verify.proofs.sums.fitting import fit
from verify.proofs.sums.places import closed_sums, use_universal_facts
from verify.proofs.sums.preparing import add_up, at_any_point, laws_in, prepare, range_of, sum_like
from verify.proofs.sums.samples import unknowns_in

Combination: TypeAlias = dict[Expression, Expression]
"""A multiplier for the summand of each of some sums."""

_SAMPLES = 4000
_FIT_WORK = 150
_MOST_COLUMNS = 28
_ODDEST = 12


class Weight(NamedTuple):
    """The summand of `total`, over `value`, sums to 1."""

    total: Expression
    value: Expression

    def times(self, factor: Expression) -> Combination:
        return {self.total: over(factor, self.value)}


def sums_of(draft: Draft, terms: Sequence[Expression]) -> list[Expression]:
    """The finite sums of the terms that run over the same range as the first."""
    totals = [a for a in atoms_in(terms) if a.operation == "sum" and draft.sequent.is_total(a)]
    return [total for total in totals if range_of(total) == range_of(totals[0])]


def weights_for(draft: Draft, totals: Sequence[Expression]) -> list[Weight]:
    """The laws, the sums that a premise fixes, and last the weight that is the same everywhere."""
    weights = [Weight(law, ONE) for law in laws_in(draft, totals)]
    for fact in draft.sequent.facts:
        for total, value in (fact.parts, fact.parts[::-1]) if fact.operation == "=" else ():
            if total in sums_of(draft, [totals[0], total]) and value_of(value):
                weights.append(Weight(total, value))
    ones = sum_like(totals[0], draft.fresh(totals[0]), ONE)
    if space_of(ones):
        return [*weights, Weight(ones, ones)]
    first, last = ones.operands[2:]
    return [*weights, Weight(ones, simplified(minus(plus(last, ONE), first)))]


def know_count(draft: Draft, combination: Combination) -> None:
    for total in combination:
        if total.operands[1] is ONE and not space_of(total):
            draft.apply("count", total, by=Draft.close, is_quiet=True)
    prepare(draft, list(combination))


def combined(*combinations: Combination) -> Combination:
    totals = dict.fromkeys(total for combination in combinations for total in combination)
    sums = {t: simplified(plus(*(c[t] for c in combinations if t in c))) for t in totals}
    return {total: multiplier for total, multiplier in sums.items() if multiplier is not ZERO}


def _forms(goal: Expression, totals: list[Expression]) -> list[Expression]:
    """Functions whose sign says whether the goal holds: as it stands, or solved for a sum."""
    left, right = goal.parts
    forms = [minus(right, left)]
    if any(atoms_in([algebra.derivative(forms[0], total)]) for total in totals):
        for total in totals:
            for value in algebra.solved_for(total, left, right):
                forms += [minus(total, value), minus(value, total)]

    def difficulty(form: Expression) -> tuple[int, int]:
        slopes = [algebra.derivative(form, total) for total in totals]
        roots = [part for part in outer_parts(slopes) if part.operation == "power"]
        is_root = ((value_of(root.parts[1]) or 1) % 1 != 0 for root in roots)
        return sum(is_root), len(algebra.singular_parts(slopes))

    return sorted(dict.fromkeys(map(simplified, forms)), key=difficulty)


def _corrections(
    tangent: Combination, rest: Expression, weights: list[Weight], centred: list[Expression]
) -> Iterator[list[Combination]]:
    """Ever longer lists of combinations that sum to 0."""
    slopes = [slope for slope in tangent.values() if value_of(slope) is None]
    factors = [f for f in dict.fromkeys([ONE, rest, *slopes]) if f is ONE or value_of(f) is None]
    # A constant such as log 2 does what 1 does, so it must come first to be the one that is used.
    factors.sort(key=lambda factor: factor is ONE or bool(unknowns_in([factor])))
    main = weights[0]

    def shifts(others: list[Weight], factors: list[Expression] = factors) -> list[Combination]:
        return [w.times(f) | main.times(minus(ZERO, f)) for f in factors for w in others]

    columns = shifts(weights[1:-1])
    yield columns
    if len(weights) > 1 and weights[-1].total in tangent:
        yield (columns := columns + shifts(weights[-1:]))
    deviations = [
        combined({total: factor}, weight.times(minus(ZERO, times(factor, total))))
        for total in centred
        for factor in dict.fromkeys([ONE, *centred, *factors])
        for weight in weights[:-1] or weights
    ]
    if deviations and len(columns + deviations) <= _MOST_COLUMNS:
        yield columns + deviations
    # A premise such as E f = 0 enters a bound on E exp(λf) with the factor λ.
    parameters = [u for u in subterms(tangent) if u.operation == "variable"]
    scaled = [
        combined({total: factor}, main.times(minus(ZERO, times(factor, total))))
        for total in centred
        for factor in parameters
    ]
    if scaled and len(columns + scaled) <= _MOST_COLUMNS:
        yield columns + scaled
    parts = [algebra.monomial_term(monomial) for monomial in algebra.polynomial(rest) if monomial]
    if 1 < len(parts) < _MOST_COLUMNS // 2 and len(weights) == 3:
        yield shifts(weights[1:-1], [ONE, *parts])


def _fitted(
    draft: Draft, base: Combination, columns: list[Combination], assumed: list[Expression]
) -> Combination | None:
    totals = list(dict.fromkeys(total for c in (base, *columns) for total in c))
    inner, point = at_any_point(draft, totals)
    inner.sequent = inner.sequent.given(*assumed)
    terms = [plus(*(times(m, instance(t, point)) for t, m in c.items())) for c in (base, *columns)]
    if not all(map(inner.is_scalar, terms)):
        return None
    sample = inner.sample(terms, size=_SAMPLES)
    values, scales = np.array([sample.with_scale(term) for term in terms]).transpose(1, 2, 0)
    if not np.isfinite(values[sample.is_valid]).all():
        return None
    scale = np.nan_to_num(scales).sum(axis=1)
    rows = sample.is_valid & (scale > 0)
    draft.effort.spend(_FIT_WORK * len(columns))
    shares = fit(values[rows, 0], values[rows, 1:], scale[rows])
    # Many odd fractions are a sign of a chance fit, whose inequality would be hard to prove.
    if shares is None or math.prod(share.denominator for share in shares) > _ODDEST:
        return None
    scaled = (
        {total: times(constant(share), multiplier) for total, multiplier in column.items()}
        for share, column in zip(shares, columns, strict=True)
    )
    return combined(base, *scaled)


def _tangents(draft: Draft, goal: Expression) -> Iterator[tuple[Combination, list[Expression]]]:
    """Multipliers that seem to work, each with what must not vanish for them to be defined."""
    if not (totals := sums_of(draft, [goal])):
        return
    stated = [f for f in draft.sequent.facts if f.operation == "=" and draft.is_scalar(f)]
    inside = [t for t in closed_sums([goal]) if any(t in closed_sums(s.parts) for s in totals)]
    centred = sums_of(draft, [totals[0], *inside, *stated])
    centred = [total for total in centred if total in closed_sums([*inside, *stated])]
    weights = weights_for(draft, [*totals, *centred])
    for form in _forms(goal, totals):
        tangent = {total: algebra.derivative(form, total) for total in totals}
        rest = simplified(minus(form, plus(*(times(s, t) for t, s in tangent.items()))))
        base = combined(tangent, weights[0].times(rest))
        assumed = _away_from_zero(draft, [*base.values(), form])
        outer = draft.below(draft.sequent.given(*assumed))
        gives_goal = make("or", algebra.at_most(form, ZERO), goal)
        sample = outer.sample([gives_goal])
        if not base or (sample.truth(gives_goal, lenient=True)[sample.is_valid] == 0).any():
            continue
        for columns in _corrections(tangent, rest, weights, centred):
            if found := _fitted(draft, base, columns, assumed):
                yield found, _away_from_zero(draft, [*found.values(), form])
                break


def _away_from_zero(draft: Draft, terms: list[Expression]) -> list[Expression]:
    positive = (make("<", ZERO, part) for part in algebra.singular_parts(terms))
    return [condition for condition in positive if not draft.seems_true(condition)]


def by_multipliers(draft: Draft) -> None:
    [goal] = draft.goals
    if goal.operation not in ("<=", "<") or not draft.is_scalar(goal):
        raise DeadEnd
    for combination, conditions in _tangents(draft, goal):
        if draft.succeeds(partial(_by_summing, combination=combination, conditions=conditions)):
            return
    raise DeadEnd


def _by_summing(draft: Draft, combination: Combination, conditions: list[Expression]) -> None:
    [goal] = draft.goals
    for condition in conditions:
        if not draft.seems_true(condition):
            tactic = partial(_where_degenerate, value=condition.parts[1])
            draft.apply("cases", condition, fresh=draft.fresh(next(iter(combination))), by=tactic)
    know_count(draft, combination)
    add_up(draft, combination)
    use_universal_facts(draft)
    draft.close_quietly()
    draft.say("Summing gives {}.", goal)


def _where_degenerate(draft: Draft, value: Expression) -> None:
    """A sum of terms that are not negative is 0, so all of them are."""
    if value in draft.tried:
        raise DeadEnd
    draft.tried |= {value}
    draft.say("First suppose that {}.", algebra.at_most(value, ZERO))
    if not draft.succeeds(Draft.close):
        if totals := sums_of(draft, [value]):
            draft.succeeds(partial(_vanishing_terms, value=value, totals=totals))
        if draft.goals:
            draft.effort.prove(draft)
    draft.lines[:] = [draft.lines[0], *(f"    {line}" for line in draft.lines[1:]), "Otherwise:"]


def _vanishing_terms(draft: Draft, value: Expression, totals: list[Expression]) -> None:
    slopes = {total: algebra.derivative(value, total) for total in totals}
    if atoms_in(slopes.values()):
        raise DeadEnd
    rest = simplified(replace(value, dict.fromkeys(totals, ZERO)))
    combination = combined(slopes, weights_for(draft, totals)[0].times(rest))
    know_count(draft, combination)
    add_up(draft, combination, is_quiet=True)
    point = draft.fresh(totals[0])
    term = plus(*(times(m, instance(total, point)) for total, m in combination.items()))
    at_zero = algebra.at_most(term, ZERO)
    vanishes = bind("all", point, space_of(totals[0]), at_zero, *totals[0].operands[2:])
    draft.apply("have", vanishes, is_quiet=True)
    for pinned in algebra.solved_for(totals[0], value, ZERO) if len(totals) == 1 else ():
        draft.apply("rewrite", totals[0], simplified(pinned), by=Draft.close, is_quiet=True)
