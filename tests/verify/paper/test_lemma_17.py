from fractions import Fraction

import pytest

from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    assert_within,
    by_id,
    smallest_witness,
)
from verify.paper.lemma_17 import RESULT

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


def test_the_block_arithmetic_is_our_reading_as_the_printed_turan_bound_would_suffice():
    assert smallest_witness(CLAIMS["block-size"], 0).inputs == {"n": 1}
    assert CLAIMS["block-size"].ours
    assert all(Fraction(4**n, 1 + 2**n) > 2**n - 1 for n in range(1, 20))


@pytest.mark.parametrize("name", [n for n in CLAIMS if n not in [*MISCOUNTED, *BLOCKS]])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=30)
