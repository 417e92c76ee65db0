"""The searches that may rule a count out, against the dynamic programme over all subsets."""

from fractions import Fraction
from functools import cache, reduce
from operator import or_
from random import Random

import pytest

from benchmarks.instances import cubed_grid
from constructions import fragmentation
from constructions.smoothness.packing.allotment import Allotment
from constructions.smoothness.packing.bounds import PackingBounds
from constructions.smoothness.packing.pool import CoverPool
from constructions.smoothness.packing.pricing import BranchAndPrice
from constructions.smoothness.packing.problem import UNIT, Budget, Covering
from constructions.smoothness.packing.proofs import Quotas, Weights
from constructions.smoothness.packing.splitting import Splitter
from constructions.smoothness.packing.subsets import most_covers

AMPLE = 10**9
SEEDS = range(60)


@cache
def solved(seed):
    """A small problem, with ties and zeros or with fine masses, and its optimum."""
    random = Random(seed)
    size, top = random.randint(7, 12), random.choice((6, 40, 3000, 10**20))
    rows = [[random.randint(0, top) for _ in range(size)] for _ in range(random.randint(1, 3))]
    problem = Covering(rows, [max(max(row) + 1, sum(row) // random.randint(2, 4)) for row in rows])
    return problem, len(most_covers(problem, size))


def assert_packing(problem, covers, count):
    assert len(covers) == count
    assert sum(covers) == reduce(or_, covers)
    assert all(problem.row_of(cover) >= 0 for cover in covers)


def test_an_allotment_finds_the_optimum_and_rules_out_one_more():
    for seed in SEEDS:
        problem, best = solved(seed)
        allotment = Allotment(problem)
        assert_packing(problem, allotment.find(best, 10**5, Budget(AMPLE)), best)
        assert allotment.find(best + 1, 10**5, Budget(AMPLE)) is None
        assert allotment.was_exhaustive or max(problem.demands) > 10**9


def test_an_allotment_that_is_cut_short_rules_nothing_out():
    problem, best = solved(0)
    allotment = Allotment(problem)
    assert allotment.find(best, 0, Budget(AMPLE)) is None
    assert not allotment.was_exhaustive


def test_masses_too_fine_for_the_splitter_rule_nothing_out():
    demand = 10**20 + 1
    third = demand // 3
    problem = Covering([[third, demand - third] * 2], [demand])
    assert Splitter(problem.rows[0], demand).split(0b1111, 2, Budget(AMPLE)) is None
    allotment = Allotment(problem)
    assert allotment.find(2, 100, Budget(AMPLE)) is None
    assert not allotment.was_exhaustive


@pytest.mark.parametrize("from_the_lp", [False, True])
def test_a_pool_finds_the_optimum_and_rules_out_one_more(from_the_lp):
    for seed in SEEDS:
        problem, best = solved(seed)
        rows = len(problem.rows)
        weights = Weights(tuple(problem.shares), (UNIT,) * rows)
        if from_the_lp:
            root = BranchAndPrice(PackingBounds(problem), Budget(AMPLE)).root
            root.reach(best, Quotas.unlimited(rows, best), prove=False, surplus=5)
            weights = root.integer_weights(root.least)
        found, more = (
            CoverPool(problem, weights, count, Quotas.unlimited(rows, count), Budget(AMPLE)).find()
            for count in (best, best + 1)
        )
        assert_packing(problem, found, best)
        assert more is None


def test_a_pool_keeps_to_its_quotas():
    problem = Covering([[1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1]], [2, 2])
    weights = Weights((1,) * 6, (2, 2))

    def find(low, high):
        return CoverPool(problem, weights, 3, Quotas(low, high), Budget(AMPLE)).find()

    assert_packing(problem, find((2, 0), (3, 1)), 3)
    assert find((0, 0), (1, 3)) is None
    assert find((3, 0), (3, 3)) is None


def test_a_count_that_only_fractions_of_points_reach_is_ruled_out():
    # The configuration LP has 28.1 here. HiGHS agrees that no whole points give each row its mass.
    cell = list(cubed_grid(1))[4]
    result = fragmentation(cell.family, cell.epsilon)
    assert (len(cell.family.space), cell.epsilon) == (120, Fraction(1, 10))
    assert (result.lower, result.upper) == (27, 27)
