"""Settling many claims, on one worker or several, with the same results."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.engine.settlement import Settlement
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.outcomes.outcome import Outcome
from verify.processes.children import Deadline, children
from verify.processes.executors import Executor, parallel


@dataclass(frozen=True)
class Resources:
    """How the work is run. None of this changes a verdict, unless a limit is reached.

    With no `workers`, joblib's active configuration decides. The limits are in seconds: for a
    whole claim, and for one evaluation.
    """

    workers: int | None = None
    time_limit: float | None = None
    stall_limit: float | None = None

    def __post_init__(self) -> None:
        for name in ("workers", "time_limit", "stall_limit"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"the {name.replace('_', ' ')} must be positive, not {value}")

    @property
    def is_guarded(self) -> bool:
        """Whether stages run in child processes of our own."""
        return bool(self.time_limit or self.stall_limit) or (self.workers or 1) > 1

    def worker_count(self) -> int:
        if self.workers is not None:
            return self.workers
        joblib = sys.modules.get("joblib")
        return int(joblib.effective_n_jobs(None)) if joblib else 1

    def executor(self, workers: int = 1) -> Executor:
        deadline = Deadline(self.stall_limit, self.time_limit) if self.is_guarded else None
        return Executor(deadline, workers)


def settle_all(
    claims: Sequence[Claim],
    options: Options,
    resources: Resources,
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[Outcome]:
    """Each claim's outcome, as it is reached. `advance` is told of instances as they are done."""
    workers = resources.worker_count()
    tasks = [Task(claim, options) for claim in claims]
    with children():
        if workers == 1 or len(tasks) < 2 * workers:
            for task in tasks:
                yield Settlement(task, resources.executor(workers), advance).settle()
            return
        shared_memory = resources.is_guarded and resources.workers is not None
        report = (advance,) if shared_memory else ()
        run = parallel(workers, resources.is_guarded, return_as="generator_unordered")
        yield from run((_settle_alone, (task, resources, *report), {}) for task in tasks)


def _settle_alone(
    task: Task, resources: Resources, advance: Callable[[int], None] = lambda _: None
) -> Outcome:
    return Settlement(task, resources.executor(), advance).settle()
