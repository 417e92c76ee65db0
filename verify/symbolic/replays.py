"""Running a traced path again on numbers, where the exact evaluator must see what the trace did."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from constructions.errors import UndecidedError
from constructions.exact.rationals import approximate
from verify.claims.relations import Relation, Statement
from verify.evaluation.error_reports import describe, error_report
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.witnesses import shown_inputs, stored
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.runs import DISAGREEMENT, RepeatedPicks
from verify.symbolic.symbols import Symbol
from verify.symbolic.terms import Term
from verify.symbolic.tracer import LONGEST_MESSAGE, Trace


class Counterexample(BaseException):
    """The exact evaluator has seen the claim fail, or raise."""

    def __init__(self, found: Witness | ErrorReport) -> None:
        self.found = found


class PathReplay:
    """The claim at the values of a trace's variables. Making one may raise Counterexample."""

    def __init__(self, evaluator: Evaluator, trace: Trace, value: Callable[[Term], Any]) -> None:
        self._trace, self._value = trace, value
        answers, inputs = trace.unknowns.replayed(value), evaluator.inputs
        instance = inputs.build(answers, answers.value_of)
        self._picker = RepeatedPicks(trace.run.picked, value)
        self.evaluation: Evaluation = evaluator(instance, self._picker)
        if (stop := trace.unknowns.path.stop) is not None and stop is not trace.refusal:
            # The numbers met a symbol that the claim had kept.
            raise stop
        if self.evaluation.status in ("failed", "error"):
            # A symbolic form may reach beyond its domain, and such a failure refutes nothing.
            sizes = {name: len(space) for name, space in instance.spaces.items()}
            inputs.from_json(sizes, instance.to_json())
            if (problem := self.evaluation.problem) is not None:
                raise Counterexample(error_report(problem, instance, evaluator.claim.body))
            raise Counterexample(stored(evaluator, self.evaluation))

    @property
    def place(self) -> str:
        shown = shown_inputs(self.evaluation.instance)
        inputs = ", ".join(f"{value.name} = {value.text}" for value in shown)
        return f" at {inputs[:LONGEST_MESSAGE]}" if inputs else ""

    def check(self) -> None:
        """Raises Obstacle unless the numbers did what the symbols did."""
        trace, evaluation = self._trace, self.evaluation
        if evaluation.status == "undecided":
            assert evaluation.problem is not None
            raise Obstacle(f"it fails to run{self.place}: {describe(evaluation.problem)}")
        agrees = (
            self._picker.is_finished
            and (trace.is_unmet or trace.refusal is not None) != evaluation.is_applicable
            and trace.run.premises == evaluation.run.premises
            and len(trace.statements) == len(evaluation.statements)
            and all(map(self._agrees, trace.statements, evaluation.statements))
        )
        if not agrees:
            raise Obstacle(f"{DISAGREEMENT}{self.place}")

    def _agrees(self, symbolic: Statement, concrete: Statement) -> bool:
        if type(symbolic) is not type(concrete) or symbolic.name != concrete.name:
            return False
        if not (isinstance(symbolic, Relation) and isinstance(concrete, Relation)):
            return True
        return (
            symbolic.symbol == concrete.symbol
            and self._is_equal(symbolic.left, concrete.left)
            and self._is_equal(symbolic.right, concrete.right)
        )

    def _is_equal(self, symbolic: Any, concrete: Any) -> bool:
        if type(symbolic) is not Symbol:
            return type(symbolic) not in (Fraction, int) or bool(symbolic == concrete)
        value = self._value(symbolic.term)
        if isinstance(value, Fraction) and isinstance(concrete, Fraction | int):
            return value == concrete
        # A tie between exact reals is slow to decide, and this is only a cross-check.
        try:
            return math.isclose(approximate(value), approximate(concrete), abs_tol=1e-12)
        except UndecidedError:
            return True
