"""The prover that hands polynomial goals to z3."""

import math
from contextlib import closing
from fractions import Fraction

from verify.evaluation.error_reports import describe
from verify.evaluation.evaluator import Evaluator
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.evaluation.task import Task
from verify.outcomes.proof import ProofReport
from verify.proofs.interface import Answer, Candidate, Declined, Proved
from verify.proofs.z3.execution import Execution
from verify.proofs.z3.facts import Workshop
from verify.proofs.z3.growth import FinishedScope, ScopeGrowth
from verify.proofs.z3.oracle import Oracle
from verify.proofs.z3.polynomials import SolverTerms
from verify.proofs.z3.z3_session import Session
from verify.symbolic.domain_audit import audit_domains
from verify.symbolic.obstacles import NothingUnknown, Obstacle, OutsideTheory, Refusal, WorkBudget
from verify.symbolic.replays import Counterexample
from verify.symbolic.scope_text import bounds_text, conditions, scope_text

DEFAULT_BUDGET = 1_500_000
THOROUGH_FACTOR = 20
DEFAULT_POINTS = 4
MAX_POINTS = 12

_LEAST_EFFORT = Fraction(1, 20)
_LEAST_BUDGET = 100
_AUDIT_BUDGET = 2_000_000


def prove(task: Task) -> Answer:
    """Run the claim's own body on symbols. docs/proofs.md describes the method and its limits."""
    try:
        if task.claim.proof_effort == 0:
            raise Obstacle("the claim asks for no attempt")
        if task.focus.interior:
            raise Obstacle("the solver does not set boundary cases apart")
        with closing(Session()) as session:
            return _Attempt(task, task.evaluator(), session).run()
    except Counterexample as seen:
        return Candidate(seen.found)
    except Obstacle as obstacle:
        return Declined(obstacle.reason, is_foreign=isinstance(obstacle, OutsideTheory))
    except Exception as error:
        # From a domain, on a model's values or in its audit. The search's pass still stands.
        return Declined(describe(error))


def _budget_of(task: Task) -> int:
    """A claim that asks for a smaller search gets a smaller proof, unless it sets an effort."""
    share = Fraction(task.claim.instances or DEFAULT_INSTANCES, DEFAULT_INSTANCES)
    usual = max(_LEAST_EFFORT, min(share, Fraction(1)))
    size = DEFAULT_BUDGET * (THOROUGH_FACTOR if task.options.thorough else 1)
    if task.options.family is not None:
        # The scope is then that one family, so a proof adds less to the search.
        size //= 4
    return max(_LEAST_BUDGET, int(size * (task.claim.proof_effort or usual)))


class _Attempt:
    def __init__(self, task: Task, evaluator: Evaluator, session: Session) -> None:
        options, self._inputs = task.options, evaluator.inputs
        self._budget = WorkBudget(_budget_of(task))
        terms = SolverTerms(self._budget)
        self._oracle = Oracle(terms, self._budget, session)
        self._execution = Execution(evaluator, self._budget, Workshop(terms, self._oracle))
        least, most = self._inputs.points
        usual = MAX_POINTS if options.thorough or options.max_points else DEFAULT_POINTS
        self._most = max(least, min(most, usual))
        self._listed: frozenset[str] = frozenset()
        self._obstacle = ""
        self._why_listed = ""

    def run(self) -> Answer:
        if max([self._inputs.points[0], *map(len, self._inputs.fixed.values())]) > MAX_POINTS:
            raise Obstacle(f"it has a space of over {MAX_POINTS} points")
        reaches = self._reaches()
        if not reaches:
            raise Obstacle(self._obstacle)
        self._budget.limit = self._budget.spent + _AUDIT_BUDGET
        audit_domains(self._inputs, reaches[-1].points, self._execution.reaches)
        scopes = (scope_text(reach.coverage) for reach in reaches)
        first = reaches[0].coverage
        report = ProofReport(
            scope="; and for ".join(scopes),
            method="z3" if self._oracle.used_z3 else "exact algebra",
            paths=sum(reach.coverage.paths for reach in reaches),
            conditions=conditions(first),
            obstacle=self._obstacle or self._why_listed,
            bounds=bounds_text(first),
        )
        return Proved(report, is_bounded=not first.is_unbounded)

    def _reaches(self) -> list[FinishedScope]:
        """The scope with the scalars unknown, and then any larger one with them on a grid."""
        oracle, budget = self._oracle, self._budget
        oracle.hard_work_limit = lambda: budget.limit // 3 if self._multiplied() else math.inf
        general = self._grow()
        oracle.hard_work_limit = lambda: math.inf
        # A grid multiplies the paths, so it pays only where products took much of the work.
        if not (self._obstacle and self._multiplied() and 4 * oracle.hard_work >= budget.spent):
            return [general] if general else []
        self._listed |= self._multiplied()
        gridded = self._grow()
        if (
            general
            and gridded
            and (gridded.points, gridded.length) <= (general.points, general.length)
        ):
            gridded = None
        return [reach for reach in (general, gridded) if reach]

    def _multiplied(self) -> set[str]:
        """The scalars whose listing would make products linear, and leave something unknown."""
        has_space = self._inputs.free or self._inputs.fixed
        return {
            name
            for name, kind in self._execution.scalars.items()
            if name in self._oracle.multiplied - self._listed and (has_space or kind == "integer")
        }

    def _grow(self) -> FinishedScope | None:
        """Grow a scope, listing the values of each scalar that the claim cannot take unknown."""
        while True:
            growth = ScopeGrowth(
                self._execution, self._inputs, self._budget, self._listed, self._most
            )
            try:
                reach = growth.run()
            except Refusal as refusal:
                self._list_for(refusal)
            except NothingUnknown:
                return None
            else:
                return self._accepted(reach, growth.obstacle)

    def _list_for(self, refusal: Refusal) -> None:
        scalars = self._execution.scalars
        blamed = refusal.inputs - self._listed
        integers = {name for name in blamed if scalars.get(name) == "integer"}
        if not blamed or not (integers or blamed <= scalars.keys()):
            raise refusal
        self._listed |= integers or blamed
        self._obstacle = self._why_listed = refusal.reason

    def _accepted(
        self, reach: FinishedScope | None, obstacle: Obstacle | None
    ) -> FinishedScope | None:
        self._obstacle = obstacle.reason if obstacle else ""
        if reach is None:
            return None
        coverage = reach.coverage
        if not coverage.is_informative:
            self._obstacle = (
                "in the scope that was finished, nothing non-trivial meets the premises"
            )
            return None
        if coverage.listed and coverage.is_cut and not coverage.has_unknowns:
            self._obstacle = NothingUnknown().reason
            return None
        return reach
