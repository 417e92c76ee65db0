"""One run of a claim on symbols: what it has assumed, and which way it went at each fork."""

import sys
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from constructions.exact.logic import exists, for_all
from verify.evaluation.error_reports import users_line
from verify.proofs.z3.models import Model
from verify.proofs.z3.obstacles import Budget, DeadPath, Obstacle, Refusal
from verify.proofs.z3.oracle import Oracle, Solution
from verify.proofs.z3.terms import Term, Terms

NOT_REPEATABLE = "two runs of one path differed; a claim must depend on its inputs and picks alone"

_FORK_COST = 10
_QUANTIFIERS = (for_all.__code__, exists.__code__)


class Decision(NamedTuple):
    cases: tuple[Term, ...]
    taken: int
    is_forced: bool


@dataclass(frozen=True)
class Start:
    """The decisions that lead to a path not yet run, and values that make them."""

    decisions: tuple[Decision, ...] = ()
    model: Model | None = None


@dataclass(frozen=True)
class Workshop:
    """What all the paths of one attempt share."""

    budget: Budget
    terms: Terms
    oracle: Oracle
    results: dict[Any, Any] = field(default_factory=dict)


class Path:
    """Follows the decisions of its start, then takes the first feasible case of each fork.

    Each other feasible case goes into `others`, to be run later.
    """

    def __init__(self, workshop: Workshop, start: Start) -> None:
        self.budget, self.terms, self._oracle = workshop.budget, workshop.terms, workshop.oracle
        self.results = workshop.results
        self._script, self._model = start.decisions, start.model
        self._decisions: list[Decision] = []
        self._facts: list[Term] = []
        self._known = {self.terms.true}
        self.others: list[Start] = []
        self.stop: Obstacle | DeadPath | None = None
        """What first ended the run. It stands even if the claim caught it and went on."""

    def halt(self, reason: Obstacle | DeadPath) -> NoReturn:
        self.stop = self.stop or reason
        raise self.stop

    def refuse(self, what: str, *culprits: Term) -> NoReturn:
        """Stop, because the claim did `what` to these terms."""
        frames = []
        frame = sys._getframe(1)
        while frame.f_back is not None and frame.f_code.co_name != "run_body":
            frames.append((frame, frame.f_lineno))
            frame = frame.f_back
        location, _ = users_line(reversed(frames)) if frame.f_back else ("", "")
        inputs = frozenset[str]().union(*(term.inputs for term in culprits))
        self.halt(Refusal(f"{what} ({location})" if location else what, inputs))

    def refuse_inside_quantifier(self, what: str) -> None:
        """On numbers a quantifier stops at its first decisive term. On symbols it reads on."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            if frame.f_code in _QUANTIFIERS:
                self.refuse(f"it {what} inside for_all or exists")
            frame = frame.f_back

    def assume(self, fact: Term) -> None:
        if fact is self.terms.false:
            self.halt(DeadPath())
        if fact not in self._known:
            self._facts.append(fact)
            self._learn(fact)

    def _learn(self, fact: Term) -> None:
        self._known.add(fact)
        if fact.kind == "and":
            self._known.update(fact.parts)

    def branch(self, condition: Term) -> bool:
        if condition in self._known:
            return True
        opposite = self.terms.negate(condition)
        return opposite not in self._known and self.fork((condition, opposite)) == 0

    def choose(self, count: int) -> int:
        """Each of 0, …, count − 1 in turn."""
        return 0 if count == 1 else self.fork((self.terms.true,) * count)

    def fork(self, cases: Sequence[Term]) -> int:
        """The position of a case that holds. The cases may overlap, and must cover everything."""
        self.budget.spend(_FORK_COST + len(cases))
        if len(self._decisions) < len(self._script):
            decision = self._script[len(self._decisions)]
            if decision.cases != tuple(cases):
                self.halt(Obstacle(NOT_REPEATABLE))
        else:
            decision = self._decide(tuple(cases))
        self._decisions.append(decision)
        (self._learn if decision.is_forced else self.assume)(cases[decision.taken])
        return decision.taken

    def _decide(self, cases: tuple[Term, ...]) -> Decision:
        feasible = [
            (position, found.model)
            for position, case in enumerate(cases)
            if (found := Solution(self._model) if case in self._known else self.solve(case))
        ]
        if not feasible:
            self.halt(DeadPath())
        for position, model in reversed(feasible[1:]):
            self.others.append(Start((*self._decisions, Decision(cases, position, False)), model))
        position, self._model = feasible[0]
        return Decision(cases, position, is_forced=len(feasible) == 1)

    def solve(self, *conditions: Term) -> Solution | None:
        """Values that take this path and meet the conditions, or None if there are none."""
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            if any(map(self._is_plainly_false, conditions)):
                return None
            return self._oracle.solve([*self._facts, *conditions], self._model)
        finally:
            sys.settrace(tracer)

    def _is_plainly_false(self, condition: Term) -> bool:
        """Checks such as "ε > 0" recur on every path, and the ranges alone settle them."""
        if condition is self.terms.false or self.terms.negate(condition) in self._known:
            return True
        if len(condition.variables) > 2 or not condition.is_linear:
            return False
        near = [f for f in self._facts if f.is_linear and f.variables <= condition.variables]
        return self._oracle.solve([*near, condition], self._model) is None

    def finish(self) -> None:
        """Raise whatever ended the run, or an Obstacle if it ended before its script did."""
        if self.stop is not None:
            raise self.stop
        if len(self._decisions) < len(self._script):
            raise Obstacle(NOT_REPEATABLE)


CURRENT_PATH: ContextVar[Path | None] = ContextVar("the path being run", default=None)
