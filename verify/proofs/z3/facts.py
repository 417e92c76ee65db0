"""What a path has assumed, in z3's normal form, and which cases of a fork that leaves possible."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from verify.proofs.z3.oracle import Oracle, Satisfiable
from verify.proofs.z3.polynomials import SolverTerm, SolverTerms
from verify.symbolic.interpreter.frames import located, unwatched
from verify.symbolic.obstacles import DeadPath, Refusal, WorkBudget
from verify.symbolic.paths import Start, SymbolicPath
from verify.symbolic.terms import Term


@dataclass
class Translations:
    """The normal forms that depend on no fork, for one list of variables."""

    forms: dict[Term, SolverTerm] = field(default_factory=dict)
    ranges: list[Term] = field(default_factory=list)
    """What the last declaration assumes."""
    longer: dict[Any, "Translations"] = field(default_factory=dict)
    """The same for the lists that go on with one more declaration."""


@dataclass(frozen=True)
class Workshop:
    """What all the paths of one attempt share."""

    terms: SolverTerms
    oracle: Oracle
    translations: Translations = field(default_factory=Translations)


class SolverFacts(SymbolicPath):
    """Its forks are on propositions in normal form. Its note is a model that takes the path."""

    def __init__(self, workshop: Workshop, budget: WorkBudget, start: Start) -> None:
        super().__init__(budget, start)
        self.terms, self._oracle = workshop.terms, workshop.oracle
        self._facts: list[SolverTerm] = []
        self._known = {self.terms.true}

    def refuse_for(self, what: str, culprit: SolverTerm) -> NoReturn:
        self.halt(Refusal(located(what), culprit.inputs))

    def add_fact(self, fact: SolverTerm) -> None:
        if fact is self.terms.false:
            self.halt(DeadPath())
        if fact not in self._known:
            self._facts.append(fact)
            self._learn(fact)

    def _learn(self, fact: SolverTerm) -> None:
        self._known.add(fact)
        if fact.kind == "and":
            self._known.update(fact.parts)

    def splits(self, condition: SolverTerm) -> bool:
        """A branch on a condition in normal form."""
        if condition in self._known:
            return True
        opposite = self.terms.negate(condition)
        return opposite not in self._known and self._split((condition, opposite)) == 0

    def _split(self, cases: Sequence[SolverTerm]) -> int:
        decision = self._decide(tuple(cases))
        (self._learn if decision.is_forced else self.add_fact)(cases[decision.taken])
        return decision.taken

    def _possible(self, cases: tuple[SolverTerm, ...]) -> list[tuple[int, Any]]:
        return [
            (position, found.model)
            for position, case in enumerate(cases)
            if (found := Satisfiable(self._note) if case in self._known else self.solve(case))
        ]

    def solve(self, *conditions: SolverTerm) -> Satisfiable | None:
        """Values that take this path and meet the conditions, or None if there are none."""
        return unwatched(self._solve, conditions)

    def _solve(self, conditions: Sequence[SolverTerm]) -> Satisfiable | None:
        if any(map(self._is_plainly_false, conditions)):
            return None
        return self._oracle.solve([*self._facts, *conditions], self._note)

    def _is_plainly_false(self, condition: SolverTerm) -> bool:
        """Checks such as "ε > 0" recur on every path, and the ranges alone settle them."""
        if condition is self.terms.false or self.terms.negate(condition) in self._known:
            return True
        if len(condition.variables) > 2 or not condition.is_linear:
            return False
        near = [f for f in self._facts if f.is_linear and f.variables <= condition.variables]
        return self._oracle.solve([*near, condition], self._note) is None
