"""From a first witness to the whole picture: which steps fail, and whether only on the boundary."""

import dataclasses
import inspect
from dataclasses import dataclass, field

from constructions.exact.rationals import format_rational
from verify.engine import searches, stages
from verify.engine.shards import LONG_SEARCH, smallest_failure
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.processes.executors import Executor
from verify.search.tally import Tally

_MAX_FAILING_STEPS = 6
_LARGE = 16
_LEAST_INTERIOR_INSTANCES = 5


@dataclass
class Refutation:
    """It is valid at every moment, so a refinement that is cut short loses nothing."""

    witness: Witness
    standing: Tally
    """The search that the steps without a witness came through."""
    interior_witness: Witness | None = None
    boundary_only: bool = False
    step_witnesses: dict[str, Witness] = field(default_factory=dict)
    unbounded: str = ""
    error: ErrorReport | None = None
    """A crash that a further search ran into."""

    def refine(self, task: Task, executor: Executor) -> None:
        has_constant = bool(self.standing.needed)
        was_found_late = self.standing.is_past_glance
        self.witness = executor.call(searches.shrink, task, self.witness)
        self._judge_other_steps(task, executor)
        if self.witness.boundary and not _is_large(self.witness):
            self._look_away_from_boundary(task, executor, is_short=was_found_late)
        if has_constant and task.options.constant is not None:
            self.witness = _with_constant(task, executor, self.witness)
            if self.interior_witness is not None:
                self.interior_witness = _with_constant(task, executor, self.interior_witness)

    def add_constructed(self, witness: Witness, argument: str) -> None:
        self.unbounded = self.unbounded or argument
        self._blame_steps(witness)
        if self.witness.boundary and not witness.boundary:
            self.interior_witness = self.interior_witness or witness

    def _blame_steps(self, witness: Witness) -> None:
        for failure in witness.worked.failures:
            self.step_witnesses.setdefault(failure.name or "", witness)

    def _search(
        self, task: Task, executor: Executor, is_short: bool = False
    ) -> tuple[Tally, Witness | None]:
        """A further search, kept short where evaluations are dear: the verdict is already known."""
        budget = executor.call(searches.affordable_instances, task)
        if is_short:
            # Ordinary draws did not soon find the first witness, so the later stages matter more.
            budget = min(budget, LONG_SEARCH)
        tally, witness = smallest_failure(task, executor, budget)
        self.error = self.error or tally.error
        return tally, witness

    def _judge_other_steps(self, task: Task, executor: Executor) -> None:
        """One failing step must not hide another, nor be blamed for it."""
        seen = self.standing.steps.keys()
        may_yield_more = any(seen) and inspect.isgeneratorfunction(task.claim.body)
        witness: Witness | None = self.witness
        while witness is not None:
            self._blame_steps(witness)
            if self.witness.refutes == "construction":
                self.witness = witness
            failing = frozenset(self.step_witnesses)
            if len(failing) > _MAX_FAILING_STEPS or not (may_yield_more or seen - failing):
                return
            self.standing, witness = self._search(task.focused(ignored_steps=failing), executor)

    def _look_away_from_boundary(self, task: Task, executor: Executor, is_short: bool) -> None:
        tally, self.interior_witness = self._search(task.focused(interior=True), executor, is_short)
        if not tally.is_settled and not tally.undecided and not task.claim.unbounded:
            least = 1 if tally.exhaustive else _LEAST_INTERIOR_INSTANCES
            self.boundary_only = tally.applicable - tally.trivial >= least


def _is_large(witness: Witness) -> bool:
    """Among many entries some are nearly always extreme, and a second such witness is dear."""
    lengths = (len(value) for value in witness.inputs.values() if isinstance(value, list))
    return max((*lengths, *(space.points for space in witness.spaces)), default=0) > _LARGE


def _with_constant(task: Task, executor: Executor, witness: Witness) -> Witness:
    """A witness that fails for every constant, shown failing for the one asked."""
    assert task.options.constant is not None
    asked = dataclasses.replace(witness, constant=format_rational(task.options.constant))
    confirmed = executor.call(stages.confirm, task, asked)
    if isinstance(confirmed, Witness):
        return dataclasses.replace(asked, worked=confirmed.worked)
    return witness
