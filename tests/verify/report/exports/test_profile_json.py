from hypothesis import given
from hypothesis import strategies as st

from constructions.smoothness.tolerance.bounds import step_tolerance, tightest_tolerance
from tests.strategies import laws_on, small_families
from verify.report.exports.profile_json import thinned_steps


@given(small_families(max_points=6, max_weight=30), st.integers(1, 5), st.data())
def test_thinned_steps_still_bound_the_tolerance_function(family, limit, data):
    rho = tightest_tolerance(family, data.draw(laws_on(family.space, 30)))
    below, above = (thinned_steps(rho, upwards, limit) for upwards in (False, True))
    assert len(below) == len(above) <= limit + 1
    assert all(
        step_tolerance(below)(z) <= rho(z) <= step_tolerance(above)(z) for z, _ in rho.corners
    )
