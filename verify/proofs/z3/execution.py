"""Deciding a claim's goals on every path, for one size of each space."""

from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import truth
from verify.claims.domains.base import Domain
from verify.claims.domains.scope import SpaceName
from verify.claims.domains.source import Source
from verify.claims.relations import Relation, Statement, is_infinite
from verify.evaluation.evaluator import Evaluator
from verify.proofs.z3.facts import Workshop
from verify.proofs.z3.models import Model
from verify.proofs.z3.solver_paths import SolverPath
from verify.symbolic.coverage import Coverage
from verify.symbolic.obligations import Kind
from verify.symbolic.obstacles import DeadPath, Obstacle, WorkBudget
from verify.symbolic.replays import PathReplay
from verify.symbolic.symbols import proposition
from verify.symbolic.terms import Term, joined
from verify.symbolic.tracer import Trace, Tracer
from verify.symbolic.unknowns import Unknowns

# The budget does not see work on known values, which often doubles with each further point.
_CHEAP_POINTS = 5
_ANY_LENGTH = 64


class Execution:
    def __init__(self, evaluator: Evaluator, budget: WorkBudget, workshop: Workshop) -> None:
        self._evaluator, self._tracer = evaluator, Tracer(evaluator, budget)
        self._policy = partial(SolverPath, workshop)

    @property
    def scalars(self) -> dict[str, Kind]:
        """The inputs that have been a single unknown."""
        return {name: unknown.kind for name, unknown in self._tracer.scalars.items()}

    def cover(
        self, sizes: Mapping[SpaceName, int], length: int, listed: Set[str], coverage: Coverage
    ) -> None:
        """Returns only if the claim holds on every path. Raises Counterexample or Obstacle."""
        spaces = self._evaluator.inputs.scope(sizes).spaces
        coverage.include(spaces, length)
        points = max(map(len, spaces.values()), default=0)
        informative: list[Term] = []

        def inspect(statements: list[Statement]) -> None:
            informative[:] = [proposition(_is_informative(s)) for s in statements]

        for path in self._tracer.paths(self._policy, weight=2 ** max(0, points - _CHEAP_POINTS)):
            unknowns = Unknowns(path, spaces, length, listed, coverage)
            trace = self._tracer.run(unknowns, inspect=inspect)
            if trace.refusal is not None:
                self._settle_refusal(path, trace)
            elif not trace.is_dead and self._holds(path, trace):
                coverage.paths += 1
                coverage.premises |= dict.fromkeys(trace.run.premises)
                if not coverage.is_informative:
                    some = path.normal(joined("or", informative))
                    coverage.is_informative = path.solve(some) is not None

    def _replay(self, path: SolverPath, trace: Trace, model: Model) -> PathReplay:
        return PathReplay(self._evaluator, trace, lambda term: model.value(path.normal(term)))

    def _settle_refusal(self, path: SolverPath, trace: Trace) -> None:
        """The claim may crash on numbers too, or be undefined where a dropped premise fails."""
        assert trace.refusal is not None
        if trace.has_inputs and trace.raised is not None:
            if (reached := path.solve()) is None:
                return
            if reached.model is not None:
                with suppress(Obstacle, InputError):
                    replay = self._replay(path, trace, reached.model)
                    if isinstance(trace.raised, ZeroDivisionError):
                        replay.check()
                        return
        raise trace.refusal

    def _holds(self, path: SolverPath, trace: Trace) -> bool:
        """True, or False if nothing takes the path."""
        terms, goals = path.terms, [path.normal(goal.term) for goal in trace.goals]
        if (reached := path.solve()) is None:
            return False
        # z3 does best with all the linear goals at once, and with each other goal alone.
        linear = terms.join("and", (goal for goal in goals if goal.is_linear))
        for goal in (linear, *dict.fromkeys(goal for goal in goals if not goal.is_linear)):
            if (failing := path.solve(terms.negate(goal))) is None:
                continue
            proposed = "z3 proposed a counterexample that"
            if failing.model is None:
                raise Obstacle(f"{proposed} is irrational or that could not be confirmed")
            place = self._replay(path, trace, failing.model).place
            raise Obstacle(f"{proposed} exact evaluation did not confirm{place}")
        if reached.model is None:
            raise Obstacle("no rational values were found to replay one of its paths on")
        self._replay(path, trace, reached.model).check()
        return True

    def reaches(self, name: str, domain: Domain[Any], value: object, source: Source) -> bool:
        """Whether the domain's symbolic form can equal the value, on the spaces of the source."""
        for path in self._tracer.paths(self._policy):
            unknowns = Unknowns(path, source.spaces, _ANY_LENGTH, frozenset(), Coverage())
            with suppress(DeadPath):
                with self._tracer.watcher.watching(path):
                    equal = proposition(truth(unknowns.value_of(name, domain) == value))
                if path.stop is not None:
                    raise path.stop
                if path.solve(path.normal(equal)) is not None:
                    return True
        return False


def _is_informative(statement: Statement) -> Any:
    """The opposite of `is_trivial`, without a fork."""
    if not isinstance(statement, Relation):
        return True
    if is_infinite(statement.left) or is_infinite(statement.right):
        return False
    bound, trivial = statement.right, statement.trivial
    return trivial is None or truth(
        bound < trivial if statement.is_upper_bound else bound > trivial
    )
