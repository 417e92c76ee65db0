from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from constructions import AdaptiveProcess
from constructions.smoothness.tolerance.bounds import least_well_behaved_tolerance
from tests.strategies import laws_on, scales, small_families
from tests.verify.paper.searches import SEEDS, assert_passes, failure_without
from verify import check
from verify.paper import lemma_5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "tight"),
    [
        (lemma_5.statement, ["P(x̃_t = x_∅ | past)", "smooth given its own past, on X"]),
        (lemma_5.concave_envelope, ["ρ̃(z)/z does not increase"]),
    ],
    ids=repr,
)
def test_passes(claim, tight):
    assert_passes(claim, tight=tight)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_strict_inequality_fails_only_on_the_empty_set(seed):
    outcome = check(lemma_5.strict, seed=seed, solver=False)
    [failure] = outcome.witness.worked.failures
    assert (failure.left.text, failure.symbol, failure.right.text) == ("0", "<", "0")
    assert outcome.witness.inputs["mu"] == ["1"]
    assert outcome.boundary_only


@pytest.mark.parametrize("claim", [lemma_5.statement, lemma_5.density, lemma_5.dummy], ids=repr)
def test_the_premise_is_needed(claim):
    assert failure_without(claim, lemma_5.SMOOTH)


@given(small_families(4, max_members=1), scales, st.data())
def test_the_premise_admits_exactly_the_values_of_well_behaved_functions(U, epsilon, data):
    mu0 = data.draw(laws_on(U.space))
    assume(U[0].support <= mu0.support)
    least, x = least_well_behaved_tolerance(U, mu0)(epsilon), AdaptiveProcess.independent(U)
    assert all(lemma_5.statement(mu0, U, epsilon, least, x))
    with pytest.raises(ValueError, match="premise"):
        list(lemma_5.statement(mu0, U, epsilon, least * Fraction(999, 1000), x))
