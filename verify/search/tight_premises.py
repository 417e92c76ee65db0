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


class PremiseTightener:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._futile: Counter[str] = Counter()

    def tightened(self, evaluation: Evaluation) -> Instance | None:
        """The instance with the input that missed its premise moved to the other side's value."""
        unmet, instance = evaluation.problem, evaluation.instance
        if not isinstance(unmet, PremiseNotMet) or self._futile[unmet.name] >= _FUTILE_TRIES:
            return None
        scalars = {name: v for name, v in instance.values.items() if type(v) is Fraction}
        left, right = self._sides(evaluation, unmet) if scalars else (None, None)
        if isinstance(left, Fraction | int) and isinstance(right, Fraction | int) and left != right:
            for name, value in scalars.items():
                if value in (left, right):
                    self._futile[unmet.name] = 0
                    bound = rational(right if value == left else left)
                    return self._evaluator.inputs.changed(instance, {name: bound})
        self._futile[unmet.name] += 1
        return None

    def _sides(self, evaluation: Evaluation, unmet: PremiseNotMet) -> tuple[Any, Any]:
        if isinstance(unmet.condition, Relation):
            return unmet.condition.left, unmet.condition.right
        # A plain bool has lost its sides, but they were the last two numbers compared.
        last: list[Any] = [None, None]

        def observe(*sides: Any) -> None:
            last[:] = sides

        self._evaluator.strictly(evaluation.instance, observer=observe)
        return last[0], last[1]
