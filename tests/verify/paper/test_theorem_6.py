from fractions import Fraction

import pytest
from hypothesis import given

from constructions import (
    Distribution,
    Family,
    HypothesisClass,
    expected_regret,
    oblivious_adversary,
    worst_erm_mistakes,
)
from constructions.smoothness.tolerance.bounds import least_well_behaved_tolerance, smoothest_base
from tests.strategies import scales, small_families
from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round
from tests.verify.paper.searches import SEEDS, by_id
from verify.paper.support.regret_bounds import deciding_scales
from verify.paper.theorem_6 import RESULT, spike_mistakes, spike_slope

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_only_in_one_round(seed):
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


@pytest.mark.parametrize(("n", "k"), [(1, 2), (3, 1), (2, 3), (3, 4)])
def test_the_closed_forms_are_those_of_an_erm_on_spikes(n, k):
    F = HypothesisClass([[], *([i] for i in range(1, n + 1))], n + 1)
    stay, leave = 1 - Fraction(1, k), Fraction(1, k)
    U = Family([[stay, *(leave * (x == i) for x in range(n))] for i in range(n)])

    def erm(past, x):
        due = len(past) // k + 1
        return int(x == due and (due, 0) not in past)

    adversary = oblivious_adversary([(mu, F[0]) for mu in U for _ in range(k)])
    if n * k <= 6:
        assert expected_regret(erm, adversary, F, n * k) == spike_mistakes(n, k)
    assert spike_mistakes(n, k) <= worst_erm_mistakes(F, U, n * k, F[0]) <= n
    base = Distribution([Fraction(1, 2), *[Fraction(1, 2 * n)] * n])
    (slope, _), *corners = deciding_scales(U, base)
    assert slope == spike_slope(n, k)
    assert all(rho * n * k >= n for _, rho in corners)


@given(small_families(), scales)
def test_no_scale_gives_a_better_bound_than_the_deciding_ones(family, epsilon):
    base = smoothest_base(family)
    rho = least_well_behaved_tolerance(family, base)(epsilon)
    assert any(s <= rho / epsilon and r <= rho for s, r in deciding_scales(family, base))
