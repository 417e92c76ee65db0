import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import light_point_truncation
from tests.strategies import laws_on, scales, small_families
from tests.verify.paper.searches import assert_passes, failure_without, smallest_witness
from verify.paper import lemma_15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "tight"),
    [
        (lemma_15.statement, ["P(x̃_t = x_∅ | past)", "smooth given both pasts, on X"]),
        (lemma_15.divisible, ["μ_t(A_t) ≤ η"]),
        (lemma_15.large_set, ["μ_t(B) ≥ 2σ μ0(B)", "2σ μ0(B) > σε"]),
    ],
    ids=repr,
)
def test_passes(claim, tight):
    assert_passes(claim, tight=tight)


@pytest.mark.parametrize(
    "claim", [lemma_15.statement, lemma_15.dummy, lemma_15.divisible], ids=repr
)
def test_the_premise_is_needed(claim):
    assert failure_without(claim, lemma_15.SMALL_SETS)


def test_a_member_can_have_mass_where_the_base_has_none():
    inputs = smallest_witness(lemma_15.density_exists, seed=0).inputs
    assert sorted(inputs["mu0"]) == ["0", "1"]


@given(small_families(max_members=1), scales, scales, st.data())
def test_the_proved_steps_replace_the_points_that_the_coupling_does(U, epsilon, eta, data):
    given = U[0], data.draw(laws_on(U.space)), epsilon, eta
    assert lemma_15._replaced(*given) == light_point_truncation(*given).removed
