"""Meeting a premise such as "distance ≤ δ" exactly, by moving the input δ onto its bound.

A bound is usually at its weakest where its premises are tight, and a random δ almost never is.
"""

from collections import Counter
from fractions import Fraction
from typing import Any

from constructions.exact.rationals import rational
from verify.claims.relations import Relation
from verify.claims.run import PremiseNotMet
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance

MOST_TIGHTENINGS = 3
_FUTILE_TRIES = 3
_JUST_INSIDE = Fraction(1, 10**5)


class PremiseTightener:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._futile: Counter[str] = Counter()
        self._last_move = "", Fraction(0), 0

    def tightened(self, evaluation: Evaluation) -> Instance | None:
        """The instance with the input that missed its premise moved to the other side's value."""
        unmet, instance = evaluation.problem, evaluation.instance
        if not isinstance(unmet, PremiseNotMet) or self._futile[unmet.name] >= _FUTILE_TRIES:
            return None
        scalars = {name: v for name, v in instance.values.items() if type(v) is Fraction}
        left, right = self._sides(evaluation, unmet) if scalars else (None, None)
        if isinstance(left, Fraction | int) and isinstance(right, Fraction | int):
            for name, value in scalars.items():
                if value in (left, right):
                    bound = rational(right if value == left else left)
                    if (target := self._target(unmet.name, value, bound)) is not None:
                        self._futile[unmet.name] = 0
                        return self._evaluator.inputs.changed(instance, {name: target})
        self._futile[unmet.name] += 1
        return None

    def _target(self, premise: str, value: Fraction, bound: Fraction) -> Fraction | None:
        """The bound itself, or a little past it where it has just proved to be excluded."""
        if value != bound:
            self._last_move = premise, bound, 1 if bound > value else -1
            return bound
        moved_for, moved_to, direction = self._last_move
        if (moved_for, moved_to) != (premise, bound):
            return None
        return bound + direction * (abs(bound) or 1) * _JUST_INSIDE

    def _sides(self, evaluation: Evaluation, unmet: PremiseNotMet) -> tuple[Any, Any]:
        if isinstance(unmet.condition, Relation):
            return unmet.condition.left, unmet.condition.right
        # A plain bool has lost its sides, but they were the last two numbers compared.
        last: list[Any] = [None, None]

        def observe(*sides: Any) -> None:
            last[:] = sides

        self._evaluator.strictly(evaluation.instance, observer=observe)
        return last[0], last[1]
