"""Settling many claims, on one worker or several, with the same results."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from verify.claims.claim import Claim
from verify.engine.origins import with_origin
from verify.engine.settlement import Settlement
from verify.evaluation.options import Options, Resources
from verify.evaluation.task import Task
from verify.outcomes.outcome import Outcome
from verify.processes.children import ChildStopped, children
from verify.processes.executors import Executor, job, parallel


class Watcher:
    """Hears how a run goes, perhaps from several threads. This one does nothing about it."""

    def add_instances(self, count: int) -> None:
        """That many more were evaluated."""

    def add_refutation(self, name: str) -> None:
        """The claim has a witness, which is yet to be made small."""

    def add_claim(self) -> None:
        """One more has its outcome."""


class Schedule:
    """Claims by name. `outcomes` holds all that is known, even if `settle_all` is interrupted."""

    def __init__(
        self,
        claims: Mapping[str, Claim],
        options: Options,
        resources: Resources,
        watcher: Watcher | None = None,
    ) -> None:
        self._tasks = {name: Task(claim, options) for name, claim in claims.items()}
        self._resources, self._watcher = resources, watcher or Watcher()
        self.outcomes: dict[str, Outcome] = {}

    def settle_all(self) -> dict[str, Outcome]:
        workers = self._resources.worker_count()
        with children():
            if workers == 1 or len(self._tasks) < 2 * workers:
                self._settle_in_turn(self._tasks, workers)
            else:
                self._settle_side_by_side(workers)
        return self.outcomes

    def _settle_in_turn(self, names: Iterable[str], workers: int) -> None:
        for name in names:
            outcome = _settle(self._tasks[name], self._resources, workers, *self._ears(name))
            self._finish(name, outcome)

    def _settle_side_by_side(self, workers: int) -> None:
        resources = self._resources
        # Only the commands' threads are sure to share our memory.
        heard = resources.stall_limit is not None
        unsent = []
        run = parallel(workers, resources.is_guarded, return_as="generator_unordered")
        for name, result in run(
            job(name, _settle, task, resources, 1, *(self._ears(name) if heard else ()))
            for name, task in self._tasks.items()
        ):
            if isinstance(result, ChildStopped):
                unsent.append(name)
            elif isinstance(result, Exception):
                raise result
            else:
                self._finish(name, result)
        self._settle_in_turn(unsent, workers)

    def _ears(self, name: str) -> tuple[Callable[[int], None], Callable[[Outcome], None]]:
        return self._watcher.add_instances, partial(self._note_refutation, name)

    def _note_refutation(self, name: str, outcome: Outcome) -> None:
        if outcome.verdict == "refuted":
            self._keep(name, replace(outcome, reason="Interrupted later.", cut_short=True))
            self._watcher.add_refutation(name)

    def _finish(self, name: str, outcome: Outcome) -> None:
        self._keep(name, outcome)
        self._watcher.add_claim()

    def _keep(self, name: str, outcome: Outcome) -> None:
        self.outcomes[name] = with_origin(outcome, self._tasks[name].claim)


def _settle(
    task: Task,
    resources: Resources,
    workers: int,
    advance: Callable[[int], None] = lambda _: None,
    refuted: Callable[[Outcome], None] = lambda _: None,
) -> Outcome:
    executor = Executor.within(resources, workers)
    outcome = Settlement(task, executor, advance, refuted).settle()
    if task.options.repair:
        from verify.engine.repairing import with_repairs

        outcome = with_repairs(outcome, task, executor)
    if task.options.coq:
        from verify.engine.coq_exports import with_coq

        outcome = with_coq(outcome, task, executor)
    return outcome
