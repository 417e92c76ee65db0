"""The pieces of one exact search. Each returns plain data, so it can run elsewhere."""

import dataclasses

from verify.engine import stages
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.evaluation.stored import evaluate_stored, explained
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness, minimality_text
from verify.search.climbing import Climb
from verify.search.enumeration import MAX_ENUMERATED, enumerate_scopes
from verify.search.examples import try_examples
from verify.search.sampling import search, typical_work
from verify.search.shrinking import SHRINKING_WORK, Shrinker
from verify.search.tally import Recorder, Tally, tallied

_MAX_SHRINK_BUDGET = 4000
_FURTHER_SEARCH_WORK = 6_000_000
_LEAST_FURTHER_INSTANCES = 100


def examples(task: Task) -> Tally:
    return tallied(task, task.options.budget(task.claim), try_examples)


def enumerate_small(task: Task, budget: int) -> Tally:
    return tallied(task, min(budget, MAX_ENUMERATED), enumerate_scopes)


def search_shard(task: Task, shard: int, budget: int, counts_distinct: bool) -> Tally:
    def explore(recorder: Recorder) -> None:
        recorder.tally.distinct = set() if counts_distinct else None
        source = recorder.evaluator.inputs.source(task.seed(shard), task.focus.interior)
        search(recorder, source, first_episode=shard)

    return tallied(task, budget, explore)


def climb(task: Task, budget: int, counts_distinct: bool) -> Tally:
    def explore(recorder: Recorder) -> None:
        recorder.tally.distinct = set() if counts_distinct else None
        recorder.is_far = True
        Climb(recorder, task.seed("climb"), task.options.budget(task.claim)).run()

    return tallied(task, budget, explore)


def in_floats(task: Task) -> Tally:
    from verify.search.floats.stage import search_in_floats

    return search_in_floats(task)


def _times_the_default(task: Task) -> int:
    """A user who asks for more instances is given more work too."""
    return max(
        10 if task.options.thorough else 1, task.options.budget(task.claim) // DEFAULT_INSTANCES
    )


def affordable_instances(task: Task) -> int:
    """The budget of a further search on a claim that is already refuted."""
    budget = task.options.budget(task.claim)
    try:
        each = typical_work(task.evaluator(), task.seed("affordable"))
    except Exception:
        # The search itself will report it.
        return budget
    affordable = _FURTHER_SEARCH_WORK * _times_the_default(task) // max(1, each)
    return min(budget, max(affordable, _LEAST_FURTHER_INSTANCES))


def shrink(task: Task, witness: Witness) -> Witness:
    """A small confirmed witness, from a confirmed one."""
    evaluator, evaluation = evaluate_stored(task.evaluator(), witness)
    budget = min(task.options.budget(task.claim), _MAX_SHRINK_BUDGET)
    work = SHRINKING_WORK * _times_the_default(task)
    shrinker = Shrinker(evaluator, evaluation, budget, task.seed("shrink"), work)
    minimal = shrinker.shrink()
    smallest = stages.confirm(task, explained(evaluator, shrinker.best))
    if isinstance(smallest, ErrorReport):
        return witness
    return dataclasses.replace(smallest, minimal=minimal, minimality=minimality_text(minimal))
