"""One whole search: small scopes, and then shards, wherever the executor runs them."""

from collections.abc import Callable

from verify.engine import stages
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.processes.executors import Executor
from verify.search.tally import Tally

ENUMERATION_SHARE = 8
SHARD_SIZE = 500


def explore(
    task: Task, executor: Executor, tally: Tally, advance: Callable[[int], None] = lambda _: None
) -> Tally:
    """Enumerate, then search shard by shard, adding to `tally` until the claim is settled."""
    budget = task.options.budget(task.claim)
    tally.absorb(executor.call(stages.enumerate_small, task, budget // ENUMERATION_SHARE))
    advance(tally.instances)
    if tally.is_settled or tally.exhaustive:
        return tally
    left = budget - tally.instances
    starts = enumerate(range(0, left, SHARD_SIZE))
    calls = ((task, shard, min(SHARD_SIZE, left - start)) for shard, start in starts)
    for found in executor.map(stages.search_shard, calls):
        tally.absorb(found)
        advance(found.instances)
        if tally.is_settled:
            break
    return tally


def first_failure(task: Task, executor: Executor) -> tuple[Tally, Witness | None]:
    """A whole search under the task's focus, and its confirmed witness if it has one."""
    tally = explore(task, executor, Tally())
    confirmed = tally.failure and executor.call(stages.confirm, task, tally.failure)
    return tally, confirmed if isinstance(confirmed, Witness) else None


def smallest_failure(task: Task, executor: Executor) -> tuple[Tally, Witness | None]:
    tally, witness = first_failure(task, executor)
    return tally, witness and executor.call(stages.shrink, task, witness)
