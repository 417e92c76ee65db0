"""The two ways through forks that need no solver: every case, and the case of one instance."""

from collections.abc import Iterable, Sequence
from typing import Any

from verify.symbolic.interpreter.frames import unwatched
from verify.symbolic.obligations import Variable
from verify.symbolic.obstacles import WorkBudget
from verify.symbolic.paths import Start, SymbolicPath
from verify.symbolic.plain_facts import PlainFacts
from verify.symbolic.terms import TRUE, Term, negated
from verify.symbolic.valuations import UNDEFINED, Valuation

_FACT_COST = 50


class PlainPath(SymbolicPath):
    """Takes every case that is not plainly impossible, so it may be a path that nothing takes."""

    def __init__(self, budget: WorkBudget, start: Start) -> None:
        super().__init__(budget, start)
        self._facts = PlainFacts()
        self._undeclared: list[tuple[Variable, ...]] = []
        self._learnt = 0

    def declare(self, *variables: Variable) -> None:
        super().declare(*variables)
        self._undeclared.append(variables)

    def _possible(self, cases: tuple[Term, ...]) -> list[tuple[int, Any]]:
        return [(position, None) for position in unwatched(self._not_ruled_out, cases)]

    def _not_ruled_out(self, cases: Sequence[Term]) -> list[int]:
        if all(case is TRUE for case in cases):
            return list(range(len(cases)))
        news = self.premises[self._learnt :]
        self.budget.spend(_FACT_COST * (len(self._undeclared) + len(news) + len(cases)))
        for variables in self._undeclared:
            self._facts.declare(*variables)
        for premise in news:
            self._facts.learn(premise.term)
        self._undeclared, self._learnt = [], len(self.premises)
        return [position for position, case in enumerate(cases) if not self._facts.rules_out(case)]


class GuidedPath(PlainPath):
    """Goes the way that the variables' `values` do, and on past a premise that they miss."""

    # Reading on past the decisive term may add side conditions, which a proof should not owe.
    joined_builtins = (*PlainPath.joined_builtins, "all", "any")

    def __init__(self, budget: WorkBudget, start: Start) -> None:
        super().__init__(budget, start)
        self.values: dict[str, Any] = {}
        self._valuation = Valuation(self.values)

    def _value(self, term: Term) -> Any:
        try:
            return unwatched(self._valuation, term)
        except UNDEFINED:
            return self.refuse("it branches on a value that is undefined at this instance")

    def fork(self, cases: Sequence[Term]) -> int:
        position = next(i for i, case in enumerate(cases) if self._value(case))
        self._note_that(cases[position])
        return position

    def meets(self, premise: Term, name: str) -> bool:
        self._note_that(premise, name)
        return True

    def _note_that(self, fact: Term, name: str = "") -> None:
        if self._possible((negated(fact),)):
            self.assume(fact, name)

    def likely_values(self, integer: Term) -> Iterable[int]:
        return [int(self._value(integer))] if super().likely_values(integer) else []
