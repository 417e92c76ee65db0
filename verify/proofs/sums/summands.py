"""The sums of a goal over one range, seen at one point, and the lemmas that summing gives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verify.proofs.kernel.sums.expressions import (
    ONE,
    ZERO,
    Expression,
    instance,
)
from verify.proofs.kernel.sums.spaces import is_whole_mass
from verify.proofs.sums import algebra
from verify.proofs.sums.algebra import at_most, minus, over, plus, simplified, times
from verify.proofs.sums.drafts import Draft, Tactic
from verify.proofs.sums.multipliers import (
    Combination,
    combined,
    know_count,
    weights_for,
)
from verify.proofs.sums.preparing import add_up, at_any_point, sum_like


class Lemma(NamedTuple):
    statement: Expression
    proof: Tactic


class Summands:
    """The sums over one range, and a sample of their summands at one point."""

    def __init__(self, draft: Draft, totals: list[Expression]) -> None:
        self.draft, self.totals = draft, totals
        *self.weights, self.even = weights_for(draft, totals)
        self.inner, self.point = at_any_point(draft, totals)
        self.totals = [t for t in totals if self.inner.is_scalar(self.summand(t))]

    def summand(self, total: Expression) -> Expression:
        return instance(total, self.point)

    def total_of(self, summand: Expression) -> Expression:
        return sum_like(self.even.total, self.point, summand)

    def value(self, total: Expression) -> Expression:
        if is_whole_mass(self.draft.sequent, total):
            return ONE
        return self.even.value if total is self.even.total else total

    def units(self) -> list[Expression]:
        """The sums whose summands may be used as weights."""
        laws = [weight.total for weight in self.weights]
        return [*laws, self.even.total] if not laws or self.even.total in self.totals else laws

    def values(self, totals: Sequence[Expression]) -> tuple[np.ndarray, np.ndarray]:
        summands = list(map(self.summand, totals))
        sample = self.inner.sample(summands)
        values, scales = np.array([sample.with_scale(s) for s in summands]).transpose(1, 2, 0)
        rows = sample.is_valid & np.isfinite(values).all(axis=1)
        return values[rows], np.nan_to_num(scales[rows])

    def summed(self, combination: Combination) -> Lemma:
        """The lemma that says what a pointwise inequality sums to."""
        whole = plus(*(times(m, self.value(total)) for total, m in combination.items()))
        statement = _solved(whole, list(combination))

        def proof(draft: Draft) -> None:
            know_count(draft, combination)
            add_up(draft, combination)
            draft.close_quietly()
            draft.say("Summing gives {}.", statement)

        return Lemma(statement, proof)

    def expanded(self, term: Expression) -> Combination:
        """The term at the point, as a combination of the summands of sums that are one product."""
        known: dict[Expression, tuple[Expression, Expression]] = {}
        for total in self.totals:
            [(part, factor), *others] = algebra.separated(
                self.summand(total), self.point
            ).items() or [(ZERO, ZERO)]
            if not others and algebra.value_of(factor):
                known[part] = total, factor
        combination = {}
        for part, factor in algebra.separated(term, self.point).items():
            total, scale = known.get(part) or (self.total_of(part), ONE)
            combination[total] = over(factor, scale)
        return combined(combination)


def _solved(whole: Expression, totals: list[Expression]) -> Expression:
    """That `whole` is not negative, with the first sum alone on one side if it can be."""
    slope = algebra.derivative(whole, totals[0])
    if algebra.value_of(slope):
        rest = simplified(minus(totals[0], over(whole, slope)))
        return at_most(rest, totals[0]) if slope.operands[0] > 0 else at_most(totals[0], rest)
    return at_most(*algebra.sides(whole))
