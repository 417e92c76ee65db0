"""Divergences between two distributions on one space. Logarithms are natural."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from constructions.arguments import expect_function
from constructions.errors import InputError
from constructions.exact.logic import maximum
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import NonRational, brief, number, scale_to_integers
from constructions.exact.reals.functions import (
    INFINITY,
    ExactReal,
    is_infinite,
    log,
    log_sum,
    power,
    sqrt,
)
from constructions.exact.strict import ratio
from constructions.measures.convex import ConvexFunction
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.general import answered_generally, has_unknowns
from constructions.measures.space import same_space


def _both_rational(p: Distribution, q: Distribution) -> bool:
    same_space(as_distribution(p), as_distribution(q))
    return p.is_rational and q.is_rational


def _masses(p: Distribution, q: Distribution) -> Iterator[tuple[Fraction, Fraction]]:
    _both_rational(p, q)
    return zip(p.masses, q.masses, strict=True)


@answered_generally
def total_variation(p: Distribution, q: Distribution) -> Fraction:
    """max_A p(A) − q(A) = ½ Σ |p − q|, which lies in [0, 1].

    >>> total_variation(Distribution(["1/2", "1/2"]), Distribution(["1/4", "3/4"]))
    Fraction(1, 4)
    """
    if _both_rational(p, q):
        return hockey_stick(p, q, 1)
    return sum((abs(a - b) for a, b in _masses(p, q)), ratio(0, 1)) / 2


@answered_generally
def hockey_stick(p: Distribution, q: Distribution, gamma: object) -> Fraction:
    """max_A p(A) − γ·q(A) = Σ max(p − γ·q, 0), for γ ≥ 0. With γ = e^ε it is the δ of privacy.

    >>> hockey_stick(Distribution(["1/4", "3/4"]), Distribution(["3/4", "1/4"]), 2)
    Fraction(1, 4)
    """
    gamma = check_non_negative(gamma, "γ")
    if _both_rational(p, q) and not isinstance(gamma, NonRational):
        (ps, m), (qs, n) = p.scaled(), q.scaled()
        up, down = n * gamma.denominator, m * gamma.numerator
        excess = sum([max(a * up - b * down, 0) for a, b in zip(ps, qs, strict=True)])
        return ratio(excess, m * up)
    zero = ratio(0, 1)
    return sum((maximum([a - gamma * b, zero]) for a, b in _masses(p, q)), zero)


@answered_generally
def kl(p: Distribution, q: Distribution) -> ExactReal:
    """KL(p ‖ q) = Σ p·log(p/q), in nats. 0·log(0/q) = 0, and it is ∞ if q = 0 < p anywhere.

    >>> kl(Distribution(["1/2", "1/2"]), Distribution(["1/4", "3/4"]))
    log(2)/2 + log(2/3)/2
    """
    if not _both_rational(p, q):
        if has_unknowns((*p, *q)):
            # As 0·∞ = 0, this needs no case for a zero mass.
            return sum((a * log(a) - a * log(b) for a, b in _masses(p, q)), ratio(0, 1))
        return f_divergence(p, q, lambda t: t * log(t), INFINITY)
    (ps, m), (qs, n) = p.scaled(), q.scaled()
    terms = []
    for a, b in zip(ps, qs, strict=True):
        if a and not b:
            return INFINITY
        if a:
            common = math.gcd(a * n, b * m)
            terms.append((a, a * n // common, b * m // common))
    return log_sum(terms, m)


@answered_generally
def chi_squared(p: Distribution, q: Distribution) -> ExactReal:
    """χ²(p ‖ q) = Σ (p − q)²/q. 0²/0 = 0, and it is ∞ if q = 0 < p anywhere.

    >>> chi_squared(Distribution(["1/2", "1/2"]), Distribution(["1/4", "3/4"]))
    Fraction(1, 3)
    """
    if not _both_rational(p, q):
        return f_divergence(p, q, lambda t: (t - 1) * (t - 1), INFINITY)
    (ps, m), (qs, n) = p.scaled(), q.scaled()
    pairs = [(a, b) for a, b in zip(ps, qs, strict=True) if a]
    common = math.lcm(*(b for _, b in pairs))
    if not common:
        return INFINITY
    return ratio(n * sum(a * a * (common // b) for a, b in pairs) - common * m * m, common * m * m)


@answered_generally
def squared_hellinger(p: Distribution, q: Distribution) -> ExactReal:
    """H²(p, q) = 1 − Σ √(p·q) = ½ Σ (√p − √q)², which lies in [0, 1]. Some authors double it.

    >>> squared_hellinger(Distribution([1, 0]), Distribution(["1/4", "3/4"]))
    Fraction(1, 2)
    """
    return 1 - sum((sqrt(a * b) for a, b in _masses(p, q)), ratio(0, 1))


@answered_generally
def renyi(p: Distribution, q: Distribution, order: object) -> ExactReal:
    """D_α(p ‖ q) = log(Σ p^α·q^(1−α)) / (α − 1), in nats, for an order α in [0, ∞].

    The orders 0, 1 and `INFINITY` are the limits: −log q(p > 0), KL and log max p/q. For α ≥ 1 it
    is ∞ if q = 0 < p anywhere; for α < 1, if the supports are disjoint.

    >>> renyi(Distribution(["1/2", "1/2"]), Distribution(["3/4", "1/4"]), 2)
    log(4/3)
    """
    alpha = check_non_negative(order, "the order")
    if alpha == 1:
        return kl(p, q)
    pairs = [(a, b) for a, b in _masses(p, q) if a > 0]
    if alpha > 1 and any(b == 0 for _, b in pairs):
        return INFINITY
    if is_infinite(alpha):
        return log(max(a / b for a, b in pairs))
    return log(sum(b * power(a / b, alpha) for a, b in pairs if b > 0)) / (alpha - 1)


@answered_generally
def f_divergence(
    p: Distribution, q: Distribution, f: Callable[[Any], Any], slope_at_infinity: object = None
) -> ExactReal:
    """D_f(p ‖ q) = Σ q·f(p/q), for f convex on [0, ∞) with f(1) = 0.

    A point with q = 0 adds p·lim f(t)/t. A `ConvexFunction` knows that limit; with any other
    callable, give it as `slope_at_infinity`. Raises InputError if f(1) ≠ 0, or if the limit is
    needed and missing. The convexity of a plain callable is not checked.

    >>> p, q = Distribution(["1/2", "1/2"]), Distribution([1, 0])
    >>> f_divergence(p, q, lambda t: abs(t - 1) / 2, slope_at_infinity="1/2")
    Fraction(1, 2)
    """
    expect_function(f, "a convex function f")
    if (at_one := number(f(ratio(1, 1)), "f(1)")) != 0:
        raise InputError(
            f"an f-divergence needs f(1) = 0, but f(1) = {brief(at_one)}; "
            "in a claim, draw f from convex_functions(zero_at=1)"
        )
    if type(f) is ConvexFunction and _both_rational(p, q):
        coefficients = [part for line in f.lines for part in line]
        if all(type(part) is Fraction for part in coefficients):
            return _rational_f_divergence(p, q, coefficients)
    total = ratio(0, 1)
    for a, b in _masses(p, q):
        if isinstance(f, ConvexFunction):
            total += f.perspective(a, b)
        elif b > 0:
            total += b * number(f(a / b), "each value of f")
        elif a > 0:
            if slope_at_infinity is None:
                raise InputError("q = 0 < p at some point, so give slope_at_infinity = lim f(t)/t")
            total += a * number(slope_at_infinity, "slope_at_infinity")
    return total


def _rational_f_divergence(
    p: Distribution, q: Distribution, coefficients: list[Fraction]
) -> Fraction:
    """In integers, for the maximum of the lines whose slopes and intercepts alternate here."""
    (ps, m), (qs, n) = p.scaled(), q.scaled()
    integers, scale = scale_to_integers(coefficients)
    lines = [(a * n, b * m) for a, b in zip(integers[::2], integers[1::2], strict=True)]
    terms = (max([a * t + b * s for a, b in lines]) for t, s in zip(ps, qs, strict=True))
    return ratio(sum(terms), m * n * scale)
