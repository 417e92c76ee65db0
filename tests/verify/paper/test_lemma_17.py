from fractions import Fraction

import pytest

from constructions import Space
from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    assert_within,
    by_id,
    failure_without,
    smallest_witness,
)
from verify import Scope, check
from verify.paper.lemma_17 import RESULT
from verify.paper.support.private_conflicts import EarlierNeighbours

CLAIMS = by_id(RESULT)
MISCOUNTED = ["average-degree", "independent-set"]
BLOCKS = ["block-indices", "block-size"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", MISCOUNTED)
def test_three_points_show_the_missing_factor(name, seed):
    assert_within(smallest_witness(CLAIMS[name], seed), "nu", 3, 3, 0, 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_second_block_is_the_first_that_can_fall_short(seed):
    assert smallest_witness(CLAIMS["block-indices"], seed).inputs == {"n": 2, "fan": 3}


def test_the_block_arithmetic_is_our_reading():
    assert smallest_witness(CLAIMS["block-size"], 0).inputs == {"n": 1}
    assert CLAIMS["block-size"].ours


def test_the_corrected_turan_bound_fills_a_block_by_rounding_up():
    assert CLAIMS["block-rounding"](2).left == Fraction(32, 9)
    assert check(CLAIMS["block-rounding"]).verdict == "proved"


def test_the_first_part_is_disputed_where_the_supremum_is_not_attained():
    outcome = check(CLAIMS["statement"])
    assert outcome.verdict == "disputed"
    assert failure_without(CLAIMS["statement"], "the members have full support")


def test_every_graph_is_listed_once():
    graphs = EarlierNeighbours().enumerate(Scope({None: Space(4)}))
    edges = [frozenset((i, j) for j in range(4) for i in graph(j)) for graph in graphs]
    assert len(edges) == len(set(edges)) == 2**6
    assert all(i < j for graph in edges for i, j in graph)


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in CLAIMS if n not in [*MISCOUNTED, *BLOCKS]])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=14)
