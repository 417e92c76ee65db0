import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import approximate
from constructions.exact.reals.functions import exp, log
from constructions.learning.classes import thresholds
from constructions.learning.covers import minimum_uniform_cover
from constructions.measures.distribution import Distribution, uniform
from constructions.privacy.accuracy import failure_probability, labelled
from constructions.privacy.audits import audit_pure_privacy
from constructions.privacy.exponential import (
    exponential_failure_bound,
    exponential_learner,
    exponential_sample_size,
    private_base,
)
from tests.constructions.privacy import naive
from tests.strategies import scales, spaces


@given(spaces(3).flatmap(naive.classes_on), st.integers(0, 2), naive.ratios)
def test_the_law_is_proportional_to_a_power_of_the_mistakes(H, size, base):
    learner = exponential_learner(H, size, base)
    for dataset in naive.datasets(learner):
        weights = [base ** -sum((x in h) != y for x, y in dataset) for h in H]
        assert learner(dataset) == Distribution.normalized(weights, H)
    assert audit_pure_privacy(learner).ratio <= base**2


def test_the_square_of_the_base_is_approached():
    ratio = audit_pure_privacy(exponential_learner(thresholds(1), 12, 2)).ratio
    assert Fraction(399, 100) < ratio < 4


def test_over_a_cover_it_learns_a_class_on_many_points():
    F, mu = thresholds(60), uniform(60)
    learner = exponential_learner(minimum_uniform_cover(F, mu, "1/4"), 80, private_base(1))
    assert len(learner.outputs) == 2
    assert 0 < failure_probability(learner, F, labelled(mu, F[5]), "1/4") < Fraction(1, 1000)


@given(scales)
def test_the_rational_base_is_private_enough(alpha):
    assert 1 < private_base(alpha) ** 2 <= exp(alpha)


@given(st.integers(1, 50), scales, scales, scales)
def test_the_sample_size_brings_the_bound_down_to_delta(count, epsilon, alpha, delta):
    size = math.ceil(approximate(exponential_sample_size(count, epsilon, alpha, delta)))
    assert exponential_failure_bound(count, size, epsilon, alpha) <= delta
    assert exponential_failure_bound(count, size // 3, epsilon, alpha) > delta / 2


def test_the_bound_holds_where_it_is_below_one():
    F, D = thresholds(1), labelled(uniform(1), lambda x: "4/5")
    failure = failure_probability(exponential_learner(F, 80, "3/2"), F, D, "1/2")
    assert 0 < failure <= exponential_failure_bound(2, 80, "1/2", 2 * log(Fraction(3, 2))) < 1


def test_bad_parameters_are_refused():
    with pytest.raises(InputError, match="at least 1"):
        exponential_learner(thresholds(1), 1, "1/2")
    with pytest.raises(FloatError):
        exponential_learner(thresholds(1), 1, 1.05)
    with pytest.raises(InputError, match="positive"):
        private_base(0)
    with pytest.raises(InputError, match="at least one function"):
        exponential_sample_size(0, 1, 1, 1)
