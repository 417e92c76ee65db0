"""Sums over a space, and averages under a distribution. They run on the solver's symbols too."""

import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import compress

from constructions.arguments import expect_function
from constructions.errors import InputError
from constructions.exact.logic import if_else, truth
from constructions.exact.rationals import NonRational, number, scale_to_integers
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.general import answered_generally
from constructions.measures.operations import Function, values_on
from constructions.measures.space import Event, Point, Space


@answered_generally
def sum_over(points: Space | Event, term: Callable[[Point], object]) -> Fraction:
    """Σ term(x) over the points of a space or an event. It is a Fraction even if there are none.

    >>> p = Distribution(["1/3", "2/3"])
    >>> sum_over(p.space, lambda x: p[x] ** 2)
    Fraction(5, 9)
    """
    if not isinstance(points, Space | Event):
        raise InputError(
            f"sum_over takes a space or an event first, not a {type(points).__name__}; "
            "write sum_over(p.space, lambda x: p[x] ** 2)"
        )
    expect_function(term, "a function of a point")
    return sum((number(term(point), "each term") for point in points), ratio(0, 1))


def _numbers_on(p: Distribution, f: Function | None) -> list[Fraction]:
    space = as_distribution(p).space
    name = "with no function given, each point" if f is None else "each value of the function"
    values = space.points if f is None else values_on(space, f)
    return [value if type(value) is int else number(value, name) for value in values]  # type: ignore[misc]


def _average(p: Distribution, values: list[Fraction]) -> Fraction:
    if p.is_rational and not any(isinstance(value, NonRational) for value in values):
        (weights, total), (integers, common) = p.scaled(), scale_to_integers(values)
        return ratio(sum(map(operator.mul, weights, integers)), total * common)
    return sum(map(operator.mul, p.masses, values), ratio(0, 1))


@answered_generally
def expectation(p: Distribution, f: Function | None = None) -> Fraction:
    """E f(X) for X drawn from p, or E X. Values may be exact reals, and 0·∞ = 0.

    >>> from constructions import bernoulli, binomial
    >>> expectation(binomial(6, "1/3")), expectation(bernoulli("1/4"), [10, 2])
    (Fraction(2, 1), Fraction(8, 1))
    """
    return _average(p, _numbers_on(p, f))


@answered_generally
def probability(p: Distribution, condition: Callable[[Point], object]) -> Fraction:
    """The mass of the points that meet a condition, which may depend on symbols.

    >>> from constructions import binomial
    >>> probability(binomial(2, "2/3"), lambda k: k > Fraction(4, 3))
    Fraction(4, 9)
    """
    holds = list(map(truth, values_on(as_distribution(p).space, condition)))
    if p.is_rational and all(isinstance(value, bool) for value in holds):
        weights, total = p.scaled()
        return ratio(sum(compress(weights, holds)), total)
    # Choosing each mass, where an indicator would multiply it, keeps the solver's problem linear.
    zero = ratio(0, 1)
    return sum((if_else(value, mass, zero) for value, mass in zip(holds, p, strict=True)), zero)


@answered_generally
def covariance(p: Distribution, f: Function, g: Function) -> Fraction:
    """E[f(X)·g(X)] − E f(X)·E g(X).

    >>> covariance(Distribution(["1/2", "1/2"]), [0, 1], [1, 0])
    Fraction(-1, 4)
    """
    return _covariance(p, _numbers_on(p, f), _numbers_on(p, g))


@answered_generally
def variance(p: Distribution, f: Function | None = None) -> Fraction:
    """E f(X)² − (E f(X))², or the variance of X itself.

    >>> variance(Distribution(["2/3", "1/3"]))
    Fraction(2, 9)
    """
    values = _numbers_on(p, f)
    return _covariance(p, values, values)


def _covariance(p: Distribution, first: list[Fraction], second: list[Fraction]) -> Fraction:
    products = list(map(operator.mul, first, second))
    return _average(p, products) - _average(p, first) * _average(p, second)
