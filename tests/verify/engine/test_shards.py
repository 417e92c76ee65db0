from fractions import Fraction

import pytest

from constructions import total_variation
from verify import check, claim, distributions, integers, le, rationals
from verify.engine import searches
from verify.engine.shards import GLANCE, explore
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.processes.executors import Executor
from verify.search.tally import Tally


class Logged(Executor):
    def __init__(self):
        super().__init__()
        self.calls = []

    def call(self, function, *arguments):
        self.calls.append((function, arguments))
        return super().call(function, *arguments)


@claim(p=distributions(), q=distributions(), max_points=4)
def distance_is_bounded(p, q):
    return le(total_variation(p, q), 1)


@claim(x=rationals(0, 1))
def false_on_fine_grids(x):
    return x.denominator < 100


def test_the_glance_is_part_of_the_budget_and_no_shard_is_drawn_twice():
    executor, advances = Logged(), []
    task = Task(distance_is_bounded, Options(instances=3000))
    tally = explore(task, executor, Tally(), advances.append)
    shards = [arguments[1] for job, arguments in executor.calls if job is searches.search_shard]
    assert tally.instances == sum(advances) == 3000
    assert shards == list(range(len(shards)))


def test_the_caller_may_end_the_search_after_the_glance():
    task = Task(distance_is_bounded, Options())
    assert explore(task, Executor(), Tally(), glance_suffices=lambda: True).instances == GLANCE


@pytest.mark.parametrize("seed", range(3))
def test_a_failure_at_a_glance_is_the_same_with_and_without_the_provers(seed):
    asked, unasked = (check(false_on_fine_grids, seed=seed, solver=s) for s in (True, False))
    assert asked.verdict == "refuted"
    assert asked.instances == unasked.instances < GLANCE
    assert asked.witness == unasked.witness


@pytest.mark.parametrize("solver", [True, False])
def test_a_crash_among_the_first_draws_does_not_hide_a_small_counterexample(solver):
    @claim(x=rationals(0, 1))
    def crashes_on_fine_grids(x):
        assert x.denominator < 100
        return x != Fraction(9, 29)

    assert check(crashes_on_fine_grids, instances=GLANCE, solver=solver).verdict == "error"
    assert check(crashes_on_fine_grids, solver=solver).witness.inputs == {"x": "9/29"}


def test_a_complete_listing_counts_each_instance_once():
    @claim(a=integers(1, 12), b=integers(1, 12))
    def square_is_not_negative(a, b):
        return le(2 * a * b, a * a + b * b)

    tally = explore(Task(square_is_not_negative, Options()), Executor(), Tally())
    assert (tally.exhaustive, tally.instances, tally.applicable) == (True, 144, 144)
