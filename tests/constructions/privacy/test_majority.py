import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from constructions.exact.rationals import approximate
from constructions.exact.reals.functions import exp
from constructions.learning.classes import thresholds
from constructions.measures.distribution import dirac, uniform
from constructions.privacy.accuracy import failure_probability, labelled
from constructions.privacy.audits import audit_privacy
from constructions.privacy.majority import (
    majority_learner,
    majority_worst_failure,
)
from tests.constructions.privacy import naive
from tests.strategies import scales, spaces


def test_the_law_has_the_stated_odds():
    learner = majority_learner(2, 3)
    for dataset in naive.datasets(learner):
        zero, one = learner(dataset)
        assert one / zero == Fraction(21, 20) ** (2 * sum(y for _, y in dataset) - 3)


def test_it_is_tenth_private_at_500_examples_on_a_large_space():
    learner = majority_learner(1000, 500)
    assert audit_privacy(learner, exp(Fraction(1, 10))).beta == 0
    assert audit_privacy(learner, "11/10").beta > 0


def test_the_worst_failure_at_500_examples_matches_a_direct_sum():
    direct = sum(
        math.comb(500, k) * 0.625**k * 0.375 ** (500 - k) / (1 + 1.05 ** (2 * k - 500))
        for k in range(501)
    )
    exact = majority_worst_failure(500, "1/4")
    assert exact <= Fraction(1, 32)
    assert math.isclose(approximate(exact), direct, rel_tol=1e-9)


@given(spaces(3), st.integers(0, 12), scales, naive.ratios, st.fractions(0, 1), st.data())
def test_no_class_or_point_marginal_beats_the_worst_failure(space, m, epsilon, base, p, data):
    F, x = data.draw(naive.classes_on(space)), data.draw(st.sampled_from(space.points))
    D = labelled(dirac(x, space), lambda _: p)
    worst = majority_worst_failure(m, epsilon, base)
    assert failure_probability(majority_learner(space, m, base), F, D, epsilon) <= worst
    # The output 0 has probability at most t^(m − 2k), and this is its mean.
    t, ones = min(base, 1 + epsilon), (1 + epsilon) / 2
    assert worst <= (ones / t + (1 - ones) * t) ** m


def test_the_worst_failure_is_approached():
    D = labelled(uniform(1), lambda _: Fraction(5, 8) + Fraction(1, 10**9))
    failure = failure_probability(majority_learner(1, 20), thresholds(1), D, "1/4")
    assert 0 < majority_worst_failure(20, "1/4") - failure < Fraction(1, 10**7)


def test_it_always_fails_on_a_mixture_of_point_masses():
    D = labelled(uniform(2), {1})
    assert failure_probability(majority_learner(2, 50), thresholds(2), D, "1/4") == 1
