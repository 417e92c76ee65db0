"""Tail bounds and special functions. Run: smoothcheck check examples/tails.py

Each true bound is followed by a variant that is false.
"""

from fractions import Fraction

from constructions import (
    PI,
    chi_squared_cdf,
    exp,
    expectation,
    gamma,
    log,
    normal_cdf,
    probability,
    push_forward,
    sqrt,
    sum_of_draws,
    variance,
)
from verify import chain, claim, distributions, functions, integers, le, rationals


@claim(n=integers(1))
def stirling(n, shift=1):
    """1/(12n + 1) ≤ log n! − log(√(2πn)·(n/e)ⁿ) ≤ 1/(12n)."""
    error = log(gamma(n + 1)) - log(2 * PI * n) / 2 - n * (log(n) - 1)
    return chain(Fraction(1, 12 * n + shift)).le(error, "lower").le(Fraction(1, 12 * n), "upper")


stirling_too_sharp = stirling.variant(
    id="stirling_too_sharp",
    shift=Fraction(1, 3),
    statement="The same with 1/(12n + 1/3) on the left.",
)


@claim(
    p=distributions(),
    f=functions(integers(-3, 3)),
    n=integers(1, search_to=40),
    t=rationals(0, 12, open_low=True),
    max_points=3,
)
def bernstein(p, f, n, t, third=Fraction(1, 3)):
    """If |X − EX| ≤ b, then P(S_n − E S_n ≥ t) ≤ exp(−t² / (2n·Var X + 2bt/3))."""
    X = push_forward(p, f)
    mean = expectation(X)
    b = max(abs(x - mean) for x in X.space) or 1
    tail = probability(sum_of_draws(X, n), lambda s: s >= n * mean + t)
    return le(tail, exp(-(t**2) / (2 * n * variance(X) + 2 * third * b * t)))


bernstein_with_a_twelfth = bernstein.variant(
    id="bernstein_with_a_twelfth",
    third=Fraction(1, 12),
    statement="The same with bt/12 in place of bt/3.",
)


@claim(k=integers(1, search_to=1000), t=rationals(0, 200, open_low=True))
def chi_squared_tail(k, t, linear=2):
    """Laurent and Massart: P(χ²_k ≥ k + 2√(kt) + 2t) ≤ e^(−t)."""
    return le(1 - chi_squared_cdf(k + 2 * sqrt(k * t) + linear * t, k), exp(-t))


chi_squared_tail_with_t = chi_squared_tail.variant(
    id="chi_squared_tail_with_t",
    linear=1,
    statement="The same with t in place of 2t, which fails only far out in the tail.",
)


def gaussian_delta(epsilon, sigma):
    """The least δ for which noise N(0, σ²) on a query of sensitivity 1 is (ε, δ)-private."""
    near, far = 1 / (2 * sigma), epsilon * sigma
    return normal_cdf(near - far) - exp(epsilon) * normal_cdf(-near - far)


@claim(epsilon=rationals(0, 1, open_low=True), delta=rationals(0, 1, open_low=True, open_high=True))
def gaussian_mechanism(epsilon, delta):
    """For ε ≤ 1, noise with σ = √(2 log(1.25/δ))/ε is (ε, δ)-private."""
    sigma = sqrt(2 * log(Fraction(5, 4) / delta)) / epsilon
    return le(gaussian_delta(epsilon, sigma), delta)


gaussian_mechanism_for_any_epsilon = gaussian_mechanism.variant(
    id="gaussian_mechanism_for_any_epsilon",
    epsilon=rationals(0, 10, open_low=True),
    delta=rationals("1e-5", "1e-5"),
    statement="The same calibration at δ = 10⁻⁵, for ε up to 10.",
)
