"""Whether a passing claim could have failed."""

from contextlib import suppress
from fractions import Fraction

from verify import EmptyDomainError, Relation
from verify.engine.probe import _mutants, _without_premises
from verify.engine.shards import first_failure
from verify.evaluation.options import Options
from verify.evaluation.pickers import RandomPicker
from verify.evaluation.task import Task
from verify.processes.executors import Executor


def _doubled(task: Task) -> Task:
    """With the smaller side doubled, in the inequalities whose two sides are seen to differ.

    Doubling would break any other relation, even x = x or x ≤ x, and so shows nothing there.
    """
    evaluator = task.evaluator()
    source = evaluator.inputs.source(task.seed("sides"))
    differs: dict[str, bool] = {}
    for _ in range(100):
        source.begin()
        with suppress(EmptyDomainError):
            for s in evaluator(evaluator.inputs.draw(source), RandomPicker(source)).statements:
                has_room = isinstance(s, Relation) and s.symbol != "=" and s.left != s.right
                differs[s.name or ""] = has_room or differs.get(s.name or "", False)
    idle = frozenset(name for name, has_room in differs.items() if not has_room)
    return task.focused(factor=Fraction(2), ignored_steps=idle)


def refuted_variant(claim):
    """The name of the first to be refuted: of a mutant, a side doubled, or a premise dropped."""
    task, executor = Task(claim, Options()), Executor()

    def wrong_tasks():
        yield from _mutants(task)
        yield "the smaller side doubled", _doubled(task)
        yield from _without_premises(task, first_failure(task, executor)[0])

    return next((name for name, wrong in wrong_tasks() if first_failure(wrong, executor)[1]), None)
