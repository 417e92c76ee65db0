"""Refuting a closed form with a hidden constant, by a direction in which no constant serves.

Along the direction the ranges, premises and branches must hold, and the bound must fail, for all
large L. Exact expansions show that for every constant at once. The exact evaluator must then bear
it out on a witness.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.claims.asymptotic import Asymptotic, ForLarge
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.evaluation.task import Task
from verify.outcomes.hidden_constant import Direction
from verify.search.rates.curves import PARAMETER, Curves, directions, range_conditions
from verify.search.rates.limits import Limits
from verify.search.rates.series import Series, Unsettled
from verify.search.work import Meter, WorkExceeded
from verify.symbolic.following import Followed, follow
from verify.symbolic.obligations import Estimate
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.printing import text
from verify.symbolic.terms import Term, in_order, variable, variables_in
from verify.symbolic.valuations import UNDEFINED, Valuation

_MOST_PATHS = 6
_MOST_VARIABLES = 10
_MOST_TERMS = 400
_EXPANSIONS = 20_000
_STEPS = 400_000
_MOST_BITS = 1 << 15
_LARGEST_EXPONENT = 10**5
_SMALLER_CONSTANTS = (1000, 100, 10, 3, 1)
_HIDDEN = "\0C"
# Every constant lies between these two in the end, and a bound is monotone in its constant.
_SLOWEST = Series.iterated_log(4)
_EXTREME_CONSTANTS = (_SLOWEST, Series.constant(1) / _SLOWEST)


@dataclass(frozen=True)
class Escape:
    """An instance that fails for its evaluator's constant, and where every other one is beaten."""

    evaluator: Evaluator
    failure: Evaluation
    direction: Direction


def find_escape(
    task: Task, starts: Sequence[Instance], constant: Fraction, is_dear: bool
) -> Escape | None:
    """The witness is for `constant`, or for a smaller one if that would have too many digits.

    A body that `is_dear` to run is seldom a closed form, and gets less work.
    """
    thrift = 3 if is_dear else 1
    pending, left = list(starts), _EXPANSIONS // thrift
    seen: set[object] = set()
    for start in pending:
        if len(seen) >= _MOST_PATHS // thrift or (path := _Path.of(task, start)) is None:
            break
        if path.key in seen:
            continue
        seen.add(path.key)
        for estimate, curves in path.candidates():
            verdict = path.judge(estimate, curves)
            if verdict and (escape := path.escape(estimate, curves, constant)):
                return escape
            if verdict is None and len(pending) < 3 * _MOST_PATHS // thrift**2:
                pending += filter(None, [path.instance(curves, 2**40)])
            if path.work > left * 2 // 3:
                break
        left -= path.work
    return None


def _fails(estimate: Estimate) -> Term:
    bound = estimate.bound if estimate.constant else Term("*", variable(_HIDDEN), estimate.bound)
    return Term("<", Term("+", bound, estimate.plus), estimate.value)


class _Path:
    def __init__(self, task: Task, followed: Followed, statements: list[Asymptotic]) -> None:
        self._task, self._followed, self._statements = task, followed, statements
        self._obligation = obligation = followed.obligation
        self._constants = {_HIDDEN, *(e.constant for e in obligation.estimates if e.constant)}
        self._variables = [v for v in obligation.variables if v.name not in self._constants]
        self.key = (obligation.premises, obligation.estimates)
        self.work = 0

    @classmethod
    def of(cls, task: Task, start: Instance) -> "_Path | None":
        try:
            with Meter(_STEPS):
                followed = follow(task, start)
                statements = task.evaluator()(start).statements
        except (Obstacle, WorkExceeded, Exception):
            return None
        path = cls(task, followed, [s for s in statements if isinstance(s, Asymptotic)])
        terms = in_order(map(_fails, followed.obligation.estimates))
        return (
            path if len(path._variables) <= _MOST_VARIABLES and len(terms) <= _MOST_TERMS else None
        )

    def candidates(self) -> Iterator[tuple[Estimate, Curves]]:
        estimates = self._obligation.estimates
        if len(estimates) != len(self._statements):
            return
        for estimate, statement in zip(estimates, self._statements, strict=True):
            movable = {v.name for v in self._variables}
            if isinstance(statement, ForLarge):
                # How large is large enough may depend on the other inputs, so they stay put.
                is_open = estimate.bound.operation == "if"
                movable &= set(variables_in(estimate.bound.operands[:1] if is_open else ()))
            for curves in directions(self._variables, self._followed.values, movable):
                yield estimate, curves

    def _limits(self, curves: Curves, constant: Series) -> Limits:
        limits = Limits(
            {PARAMETER: Series.iterated_log(0)} | dict.fromkeys(self._constants, constant)
        )
        for name, curve in curves.items():
            limits.variables[name] = limits(curve)
        return limits

    def judge(self, estimate: Estimate, curves: Curves) -> bool | None:
        """Whether every constant fails in the end. None if the curves take another branch."""
        obligation = self._obligation
        self.work += len(curves)
        for constant in _EXTREME_CONSTANTS:
            try:
                limits = self._limits(curves, constant)
            except Unsettled:
                return False
            try:
                if not all(limits.holds(c) for v in self._variables for c in range_conditions(v)):
                    return False
                for premise in obligation.premises:
                    if not limits.holds(premise.term):
                        return False if premise.name else None
                if not limits.holds(_fails(estimate)):
                    return False
                for side in obligation.defined:
                    limits(side.term)
            except Unsettled:
                return False
            finally:
                self.work += limits.work
        return True

    def _valuation(self, curves: Curves, size: int, constant: Fraction = Fraction(1)) -> Valuation:
        values: dict[str, Any] = {PARAMETER: size} | dict.fromkeys(self._constants, constant)
        valuation = Valuation(values)
        for unknown in self._variables:
            value = valuation(curves[unknown.name])
            values[unknown.name] = int(value) if unknown.kind == "integer" else value
        return valuation

    def instance(self, curves: Curves, size: int) -> Instance | None:
        """None also where the body would raise a fraction to a power too large to write down."""
        obligation = self._obligation
        roots = [*map(_fails, obligation.estimates)]
        roots += [part.term for part in (*obligation.premises, *obligation.goals)]
        try:
            valuation = self._valuation(curves, size)
            for term in in_order([*roots, *(side.term for side in obligation.defined)]):
                if (
                    term.operation == "power"
                    and abs(valuation(term.operands[1])) > _LARGEST_EXPONENT
                ):
                    return None
        except UNDEFINED:
            return None
        return self._followed.instance_at(
            {v.name: valuation.variables[v.name] for v in self._variables}
        )

    def escape(self, estimate: Estimate, curves: Curves, asked: Fraction) -> Escape | None:
        for constant in (asked, *(Fraction(c) for c in _SMALLER_CONSTANTS if c < asked)):
            evaluator = self._task.focused(constant=constant).evaluator()
            with suppress(WorkExceeded):
                size = self._first_failing(estimate, curves, constant)
                with Meter(15 * _STEPS):
                    instance = self.instance(curves, size) if size else None
                    evaluation = instance and evaluator.strictly(instance)
                if evaluation and evaluation.status == "failed":
                    direction = self._direction(estimate, curves)
                    direction = dataclasses.replace(direction, is_out_of_reach=constant < asked)
                    return Escape(evaluator, evaluation, direction)
        self.work += _EXPANSIONS // 10
        return None

    def _first_failing(self, estimate: Estimate, curves: Curves, constant: Fraction) -> int | None:
        """A small L that beats the constant, found by bisection."""
        conditions = [c for v in self._variables for c in range_conditions(v)]
        conditions += [*(premise.term for premise in self._obligation.premises), _fails(estimate)]

        def fails(size: int) -> bool:
            try:
                return all(map(self._valuation(curves, size, constant), conditions))
            except UNDEFINED:
                return False

        low, high = 1, 2
        while not fails(high):
            low, high = high, high * high
            if high.bit_length() > _MOST_BITS + 1:
                return None
        while high - low > max(1, high >> 64 << 61):
            is_wide = high > 4 * low
            middle = 1 << (low * high).bit_length() // 2 if is_wide else (low + high) // 2
            low, high = (low, middle) if fails(middle) else (middle, high)
        return high

    def _direction(self, estimate: Estimate, curves: Curves) -> Direction:
        letter = "L"
        while letter in self._task.claim.inputs:
            letter += "′"
        formulas = tuple((n, text(c).replace(PARAMETER, letter)) for n, c in curves.items())
        exponents = None
        if not estimate.constant:
            with suppress(Unsettled):
                needed = Term("/", Term("-", estimate.value, estimate.plus), estimate.bound)
                exponents = self._limits(curves, _SLOWEST)(needed).powers_of_logs()
        return Direction(letter, formulas, tuple(map(str, exponents or ())), estimate.name)
