"""One whole search: examples, small scopes, shards, the climb and the stage in floats."""

from collections.abc import Callable

from verify.engine import searches, stages
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.processes.executors import Executor
from verify.search.tally import Tally

ENUMERATION_SHARE = 8
CLIMB_SHARE = 4
SHARD_SIZE = 500
LONG_SEARCH = 1000
"""The least budget that has a glance, the stage in floats and the climb."""
GLANCE = 300
"""The instances of the smallest scopes and the first draws, which refute most false claims."""


def explore(
    task: Task,
    executor: Executor,
    tally: Tally,
    advance: Callable[[int], None] = lambda _: None,
    budget: int | None = None,
    glance_suffices: Callable[[], bool] = lambda: False,
) -> Tally:
    """Search piece by piece, adding to `tally` until the claim is settled or the budget is spent.

    A long search begins with a glance, after which the caller may end it. The climb takes its
    instances from the same budget, and the last shards get what it leaves.
    """
    budget = budget or task.options.budget(task.claim)

    def is_settled_by(found: Tally) -> bool:
        tally.absorb(found)
        advance(found.instances)
        return tally.is_final

    def listed(instances: int) -> Tally:
        return executor.call(searches.enumerate_small, task, instances // ENUMERATION_SHARE)

    def shards(first: int, instances: int) -> bool:
        starts = enumerate(range(0, instances, SHARD_SIZE), first)
        calls = (
            (task, n, min(SHARD_SIZE, instances - start), tally.distinct is not None)
            for n, start in starts
        )
        return any(map(is_settled_by, executor.map(searches.search_shard, calls)))

    has_examples = task.claim.examples and task.options.family is None
    examples = executor.call(searches.examples, task) if has_examples else Tally()
    if is_settled_by(examples) or is_settled_by(listed(budget if budget < LONG_SEARCH else GLANCE)):
        return tally
    if budget < LONG_SEARCH:
        shards(0, budget - tally.instances)
        return tally
    drawn = executor.call(searches.search_shard, task, 0, GLANCE - tally.instances, True)
    # A crash among the draws must not hide a counterexample in a small scope.
    if tally.failure if is_settled_by(drawn) else glance_suffices():
        return tally
    # The longer listing holds the first, and where it decides the claim the draws add nothing.
    small, counted = listed(budget), tally.instances
    tally.replace_by(examples, small, *([] if small.is_final else [drawn]))
    advance(max(0, tally.instances - counted))
    if tally.is_final:
        return tally
    tally.is_past_glance = True
    reserved = budget // CLIMB_SHARE
    early = max(0, budget - tally.instances - reserved)
    if is_settled_by(executor.call(searches.in_floats, task)) or shards(1, early):
        return tally
    if not is_settled_by(executor.call(searches.climb, task, reserved, tally.distinct is not None)):
        shards(1 + len(range(0, early, SHARD_SIZE)), budget - tally.instances)
    return tally


def first_failure(
    task: Task, executor: Executor, budget: int | None = None
) -> tuple[Tally, Witness | None]:
    """A whole search under the task's focus, and its confirmed witness if it has one."""
    tally = explore(task, executor, Tally(), budget=budget)
    confirmed = tally.failure and executor.call(stages.confirm, task, tally.failure)
    if isinstance(confirmed, ErrorReport):
        tally.error = confirmed
    return tally, confirmed if isinstance(confirmed, Witness) else None


def smallest_failure(
    task: Task, executor: Executor, budget: int | None = None
) -> tuple[Tally, Witness | None]:
    tally, witness = first_failure(task, executor, budget)
    return tally, witness and executor.call(searches.shrink, task, witness)
