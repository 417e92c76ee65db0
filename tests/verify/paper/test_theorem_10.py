import pytest

from constructions import (
    diracs,
    fragmentation_number,
    minimax_regret,
    product_of_thresholds,
    vc_dimension,
)
from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round
from tests.verify.paper.searches import SEEDS, assert_passes, by_id
from verify.paper.theorem_10 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_only_in_one_round(seed):
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


def test_the_coupling_holds():
    assert_passes(CLAIMS["coupling"], 100)


@pytest.mark.parametrize(("d", "L"), [(1, 2), (1, 3), (2, 2)])
def test_the_ladder_has_the_regret_and_the_dimension_that_it_says(d, L):
    N, T = d * (2**L - 1), d * L
    F = product_of_thresholds(N, d)
    assert CLAIMS["ladders"](d, L).value == minimax_regret(F, diracs(N), T)
    assert (vc_dimension(F), fragmentation_number(diracs(N), 1)) == (d, N)
