import pytest

from tests.verify.paper.searches import (
    SEEDS,
    assert_holds_and_can_fail,
    assert_within,
    by_id,
    smallest_witness,
)
from verify.paper.lemma_17 import RESULT

CLAIMS = by_id(RESULT)
MISCOUNTED = ["average-degree", "independent-set"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", MISCOUNTED)
def test_three_points_show_the_missing_factor(name, seed):
    assert_within(smallest_witness(CLAIMS[name], seed), "nu", 3, 3, 0, 4)


def test_the_first_block_is_too_small():
    assert smallest_witness(CLAIMS["block-size"], 0).inputs == {"n": 1}


@pytest.mark.parametrize("name", [n for n in CLAIMS if n not in [*MISCOUNTED, "block-size"]])
def test_passes(name):
    assert_holds_and_can_fail(CLAIMS[name], exercised=30)
