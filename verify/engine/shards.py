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
LEAST_BUDGET_TO_CLIMB = 1000


def explore(
    task: Task,
    executor: Executor,
    tally: Tally,
    advance: Callable[[int], None] = lambda _: None,
    budget: int | None = None,
) -> Tally:
    """Search piece by piece, adding to `tally` until the claim is settled or the budget is spent.

    The climb takes its instances from the same budget, and the last shards get what it leaves.
    """
    budget = budget or task.options.budget(task.claim)

    def is_settled_by(found: Tally) -> bool:
        tally.absorb(found)
        advance(found.instances)
        return tally.is_settled

    def shards(first: int, instances: int) -> bool:
        starts = enumerate(range(0, instances, SHARD_SIZE), first)
        calls = (
            (task, n, min(SHARD_SIZE, instances - start), tally.distinct is not None)
            for n, start in starts
        )
        return any(map(is_settled_by, executor.map(searches.search_shard, calls)))

    has_examples = task.claim.examples and task.options.family is None
    if has_examples and is_settled_by(executor.call(searches.examples, task)):
        return tally
    small = executor.call(searches.enumerate_small, task, budget // ENUMERATION_SHARE)
    if is_settled_by(small) or tally.exhaustive:
        return tally
    reserved = budget // CLIMB_SHARE if budget >= LEAST_BUDGET_TO_CLIMB else 0
    early = max(0, budget - tally.instances - reserved)
    if shards(0, min(early, SHARD_SIZE) if reserved else early) or not reserved:
        return tally
    tally.is_past_first_shard = True
    if is_settled_by(executor.call(searches.in_floats, task)) or shards(1, early - SHARD_SIZE):
        return tally
    if not is_settled_by(executor.call(searches.climb, task, reserved, tally.distinct is not None)):
        shards(-(-early // SHARD_SIZE), budget - tally.instances)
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
