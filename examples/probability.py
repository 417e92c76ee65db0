"""Binomial tails and a sum from online learning. Run: smoothcheck check examples/probability.py

`greenberg_mohri` and `self_normalized_sum_inclusive` are true. The others are false.
"""

from fractions import Fraction

from constructions import binomial, log, probability
from verify import claim, gt, integers, le, rationals, require, sequences


@claim(n=integers(1), p=rationals(0, 1))
def binomial_rarely_exceeds_its_mean(n, p):
    """If np > 1, then P(Binomial(n, p) > np) ≤ 1/4."""
    require("np > 1", gt(n * p, 1))
    return le(probability(binomial(n, p), lambda k: k > n * p), Fraction(1, 4))


@claim(n=integers(2), p=rationals(0, 1))
def greenberg_mohri(n, p, any_p=False):
    """If n ≥ 2 and p > 1/n, then P(Binomial(n, p) ≥ np) > 1/4."""
    if not any_p:
        require("p > 1/n", gt(p, Fraction(1, n)))
    return gt(probability(binomial(n, p), lambda k: k >= n * p), Fraction(1, 4))


greenberg_mohri_for_any_p = greenberg_mohri.variant(
    id="greenberg_mohri_for_any_p",
    any_p=True,
    statement="If n ≥ 2, then P(Binomial(n, p) ≥ np) > 1/4.",
)


@claim(a=sequences(rationals(0, 1)))
def self_normalized_sum(a, inclusive=False):
    """For a_t in [0, 1]: Σ_t a_t / (1 + Σ_{s<t} a_s) ≤ log(1 + Σ_t a_t)."""
    total = sum(a[t] / (1 + sum(a[: t + inclusive])) for t in range(len(a)))
    return le(total, log(1 + sum(a)))


self_normalized_sum_inclusive = self_normalized_sum.variant(
    id="self_normalized_sum_inclusive",
    inclusive=True,
    statement="For a_t in [0, 1]: Σ_t a_t / (1 + Σ_{s≤t} a_s) ≤ log(1 + Σ_t a_t).",
)
