import math

import pytest
from hypothesis import given

from constructions.smoothness.tolerance.bounds import least_well_behaved_tolerance, smoothest_base
from tests.strategies import scales, small_families
from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round, constants_along
from tests.verify.paper.searches import SEEDS, assert_passes, by_id
from verify.paper.support.regret_bounds import deciding_scales
from verify.paper.theorem_6 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_only_in_one_round(seed):
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


@pytest.mark.parametrize("name", ["statement.repaired", "erm-transfer", "decomposition"])
def test_the_rest_holds(name):
    assert_passes(CLAIMS[name], 150)


def test_along_ladders_the_bound_is_trivial_and_its_constant_falls():
    outcome = assert_passes(CLAIMS["ladders"], 36)
    assert outcome.constant.always_trivial
    needed = constants_along(outcome, "T")
    assert needed["4"] > needed["16"] > needed["64"] > 0
    assert all(math.log(T) ** 5 > T for T in (4, 300_000))


@given(small_families(), scales)
def test_no_scale_gives_a_better_bound_than_the_deciding_ones(family, epsilon):
    base = smoothest_base(family)
    rho = least_well_behaved_tolerance(family, base)(epsilon)
    assert any(s <= rho / epsilon and r <= rho for s, r in deciding_scales(family, base))
