"""The two sides of a failing step: their signs, their leading constants, and their worst ratio."""

import ast
import inspect
import math
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from constructions.exact.rationals import approximate
from verify.claims.claim import Claim
from verify.claims.relations import Relation
from verify.evaluation.stored import evaluate_stored
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.symbolic.following import follow
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.terms import ZERO, Term

_FAR = 1e8
_NUMERAL = r"[0-9]+(\.[0-9]+|/[1-9][0-9]*)?"


@dataclass(frozen=True)
class FailingStep:
    """`ratio` is left/right at the witness. A constant is 1 unless it is typed in the claim."""

    name: str
    symbol: str
    ratio: float
    is_tie: bool
    is_negative: bool
    left_constant: Fraction = Fraction(1)
    right_constant: Fraction = Fraction(1)

    @property
    def needs_more(self) -> bool:
        """Whether the right side must be multiplied by more than 1, and not by less."""
        return (self.symbol in "≤<") != self.is_negative


def failing_steps(task: Task, witness: Witness) -> list[FailingStep]:
    """Those that compare two numbers."""
    evaluation = evaluate_stored(task.evaluator(), witness)[1]
    goals: dict[str, Term] = {}
    with suppress(Obstacle):
        traced = follow(task, evaluation.instance, picks=[v for _, v in evaluation.run.picks])
        goals = {goal.name: goal.term for goal in traced.obligation.goals}
    typed, steps = _typed_numbers(task.claim), {}
    for failure in evaluation.failures:
        if isinstance(failure, Relation) and failure.is_numeric:
            name, left, right = failure.name or "", failure.left, failure.right
            sides = goals[name].parts if name in goals and len(goals[name].parts) == 2 else []
            sides = sides[::-1] if failure.symbol in "≥>" else sides
            constants = [c if (c := _leading_constant(side)) in typed else 1 for side in sides]
            steps[name] = FailingStep(
                name,
                failure.symbol,
                approximate(left) / approximate(right) if approximate(right) else math.inf,
                bool(left == right),
                bool(left <= 0 and right <= 0 and left + right < 0),
                *map(Fraction, constants),
            )
    return list(steps.values())


def _leading_constant(term: Term) -> Fraction:
    if term.operation == "number":
        return Fraction(abs(term.operands[0]) or 1)
    if term.operation == "*":
        return math.prod(map(_leading_constant, term.parts), start=Fraction(1))
    if term.operation == "/":
        return _leading_constant(term.parts[0]) / _leading_constant(term.parts[1])
    if term.operation == "-" and term.parts[0] is ZERO:
        return _leading_constant(term.parts[1])
    return Fraction(1)


def _typed_numbers(claim: Claim) -> set[Fraction]:
    """So that the ½ inside a total variation is not taken for the user's own constant."""
    numbers = {Fraction(v) for v in claim.settings.values() if isinstance(v, int | Fraction)}
    with suppress(OSError, TypeError, SyntaxError):
        assert claim.body is not None
        function = ast.parse(textwrap.dedent(inspect.getsource(claim.body))).body[0]
        for node in (n for line in getattr(function, "body", ()) for n in ast.walk(line)):
            if isinstance(node, ast.Constant) and re.fullmatch(_NUMERAL, str(node.value)):
                numbers.add(Fraction(str(node.value)))
    return {abs(a / b) for a in numbers | {Fraction(1)} for b in numbers | {Fraction(1)} if b}


def is_far_out(task: Task, witness: Witness) -> bool:
    """Whether some number in the instance is huge or tiny, as at the edge of the search's reach."""
    pending = list(evaluate_stored(task.evaluator(), witness)[1].instance.values.values())
    for value in pending:
        if isinstance(value, int | Fraction):
            if value and not 1 / _FAR < abs(approximate(value)) < _FAR:
                return True
        elif not isinstance(value, str):
            with suppress(TypeError):
                pending.extend(value)
    return False
