from fractions import Fraction

import pytest

from tests.verify.paper.hidden_constants import assert_fails_for_constant
from tests.verify.paper.searches import assert_passes, by_id, refutation
from verify import check
from verify.paper.theorem_12 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", range(5))
def test_search_finds_a_negative_bound_on_one_point(seed):
    witness = refutation(CLAIMS["statement"], seed=seed).witness
    assert witness.inputs["F"] == [[], [0]]
    assert not witness.constructed


def test_the_printed_bound_fails_for_a_huge_constant():
    assert_fails_for_constant(CLAIMS["statement"], 10**30)


@pytest.mark.parametrize("constant", [10**6, 10**30])
def test_correcting_the_sign_is_not_enough_for_any_constant(constant):
    outcome = assert_fails_for_constant(CLAIMS["sign-only"], constant)
    inputs = outcome.witness.inputs
    assert Fraction(inputs["alpha"]) * Fraction(inputs["L"]) == 1
    assert outcome.witness.constructed
    assert outcome.constant.unbounded
    assert outcome.about.ours


@pytest.mark.parametrize("name", ["statement.repaired", "sign-only.repaired"])
def test_the_repair_holds_with_a_moderate_constant(name):
    assert_passes(CLAIMS[name])
    assert 1 < check(CLAIMS[name], solver=False).constant.needed < 200


@pytest.mark.parametrize(
    ("name", "tight"),
    [
        ("privacy", ["P(A(S) ∈ E) / P(A(S′) ∈ E) ≤ e^α"]),
        ("two-epsilon", ["the cover loses at most ε"]),
        ("group-privacy", ["the odds of success", "the bound on m"]),
    ],
)
def test_the_steps_hold(name, tight):
    assert_passes(CLAIMS[name], exercised=50, tight=tight)
