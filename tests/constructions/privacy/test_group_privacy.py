from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from constructions.errors import InputError, TooLargeError
from constructions.exact.reals.functions import INFINITY, exp, log
from constructions.learning.classes import thresholds
from constructions.measures.distribution import uniform
from constructions.measures.divergences import total_variation
from constructions.privacy.accuracy import example_space, failure_probability, labelled
from constructions.privacy.audits import audit_pure_privacy
from constructions.privacy.exponential import exponential_learner
from constructions.privacy.group_privacy import (
    are_conflicting,
    private_sample_lower_bound,
)
from tests.constructions.privacy import naive
from tests.strategies import laws_on, scales, spaces

CONSTANTS = thresholds(1)
ONES, ZEROS = (labelled(uniform(1), f) for f in CONSTANTS)


@given(naive.mechanisms(), st.data())
def test_group_privacy_holds_for_any_private_mechanism(mechanism, data):
    ratio = audit_pure_privacy(mechanism).ratio
    assume(ratio is not INFINITY)
    first, second = (data.draw(laws_on(mechanism.records)) for _ in range(2))
    bound = (1 + total_variation(first, second) * (ratio - 1)) ** mechanism.size
    masses = zip(mechanism.on_sample(first), mechanism.on_sample(second), strict=True)
    assert all(p <= bound * q for p, q in masses)


@given(spaces(3), scales, st.data())
def test_conflict_follows_the_definition(space, scale, data):
    F, epsilon = data.draw(naive.classes_on(space)), scale / 4
    laws = [data.draw(laws_on(example_space(space), 2)) for _ in range(2)]
    served = any(
        all(naive.loss(h, D) <= min(naive.loss(f, D) for f in F) + epsilon for D in laws)
        for h in space.events()
    )
    assert are_conflicting(F, *laws, epsilon) == (not served)


@pytest.mark.parametrize("noise", [0, Fraction(1, 4)])
@pytest.mark.parametrize("size", [1, 5, 20])
def test_a_real_learner_obeys_the_bound_and_comes_within_a_factor_of_it(noise, size):
    laws = [labelled(uniform(1), lambda _, p=p: p) for p in (noise, 1 - noise)]
    learner = exponential_learner(CONSTANTS, size, "3/2")
    delta = max(failure_probability(learner, CONSTANTS, D, "1/4") for D in laws)
    bound = private_sample_lower_bound(CONSTANTS, *laws, "1/4", log(Fraction(9, 4)), delta)
    assert bound.distance == 1 - 2 * noise
    assert Fraction(size, 4) < bound.samples < size


def test_a_delta_too_small_to_write_out_is_exact():
    bound = private_sample_lower_bound(CONSTANTS, ZEROS, ONES, "1/4", 1, exp(-(10**30)))
    assert Fraction(999, 1000) * 10**30 < bound.samples < Fraction(1001, 1000) * 10**30


def test_a_coin_flip_needs_no_examples():
    bound = private_sample_lower_bound(CONSTANTS, ZEROS, ONES, "1/4", 1, "1/2")
    assert bound.samples == 0
    assert "m ≥ 0" in bound._repr_html_()


def test_bad_input_names_its_cause():
    with pytest.raises(InputError, match="bound nothing"):
        private_sample_lower_bound(CONSTANTS, ZEROS, ONES, 1, 1, "1/4")
    D = labelled(uniform(13), set())
    with pytest.raises(TooLargeError, match="limit is 12"):
        are_conflicting(thresholds(13), D, D, 0)
