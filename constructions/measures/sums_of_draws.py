"""The law of a sum of independent draws."""

import math
import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import NonRational, number, scale_to_integers
from constructions.exact.reals.expressions import flint
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.operations import count_of, weights_of
from constructions.measures.space import Space

MAX_SUMS = 1 << 18
MAX_BITS = 1 << 31
MAX_TALLIES = 200_000
MAX_IRRATIONAL_TALLIES = 20_000


def sum_of_draws(p: Distribution, n: int) -> Distribution:
    """The law of X₁ + … + Xₙ, for independent draws from a law whose points are numbers.

    Its points are the sums of n points of p's space, in increasing order. Raises TooLargeError,
    at once, if there are too many or their masses are too long.

    >>> signs = sum_of_draws(Distribution({-1: "1/2", 1: "1/2"}), 3)
    >>> signs.space.points, signs[1]
    ((-3, -1, 1, 3), Fraction(3, 8))
    """
    points = as_distribution(p).space.points
    if any(isinstance(point, str | tuple) for point in points):
        raise InputError(
            f"sum_of_draws needs a law whose points are numbers, not one on {p.space}; "
            "push_forward(p, f) is the law of f(X)"
        )
    values, n = [number(point, "each point") for point in points], count_of(n)
    [weights], build = weights_of(p)
    is_rational = p.is_rational and not any(isinstance(x, NonRational) for x in values)
    tallies = math.comb(min(n, MAX_TALLIES) + len(values) - 1, len(values) - 1)
    bits = n * (p.scaled()[1] - 1).bit_length() if p.is_rational else n
    if is_rational:
        integers, unit = scale_to_integers(values)
        low = min(integers)
        gap = math.gcd(*(x - low for x in integers)) or 1
        steps = [(x - low) // gap for x in integers]
        sums = n * max(steps) + 1
        # A power of a polynomial takes far less for each sum than listing takes for each tally.
        if n and sums <= min(MAX_SUMS, 32 * tallies) and sums * bits <= MAX_BITS:
            on_lattice = _on_lattice(steps, weights, n)
            points = tuple(_point(Fraction(n * low + k * gap, unit)) for k in on_lattice)
            return build(on_lattice.values(), Space(points))
    if (
        tallies > (MAX_TALLIES if is_rational else MAX_IRRATIONAL_TALLIES)
        or tallies * bits > MAX_BITS
    ):
        raise TooLargeError(
            "the law of this sum has too many values, or masses that are too long; "
            "lower n, or take a law with small denominators on a few evenly spaced points"
        )
    totals: dict[Any, Any] = {}
    for total, weight in _tallies(values, weights, n):
        totals[total] = totals[total] + weight if total in totals else weight
    ordered = sorted(totals)
    return build([totals[total] for total in ordered], Space(map(_point, ordered)))


def _point(value: Any) -> Any:
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value


def _on_lattice(steps: Sequence[int], weights: Sequence[int], n: int) -> dict[int, int]:
    """The weight of each sum of n steps, as the coefficients of a power of a polynomial."""
    coefficients = [0] * (max(steps) + 1)
    for step, weight in zip(steps, weights, strict=True):
        coefficients[step] = weight
    raised = flint().fmpz_poly(coefficients) ** n
    reached = 1
    for _ in range(n if max(steps) else 0):
        reached = reduce(operator.or_, (reached << step for step in steps))
    return {k: int(raised[k]) for k, bit in enumerate(reversed(f"{reached:b}")) if bit == "1"}


def _tallies(values: Sequence[Any], weights: Sequence[Any], n: int) -> Iterator[tuple[Any, Any]]:
    """The sum and the weight of each way to share n draws among the values."""
    pending: list[tuple[int, int, Any, Any]] = [(0, n, Fraction(0), 1)]
    while pending:
        at, left, total, weight = pending.pop()
        if not left or at == len(values) - 1:
            yield total + left * values[at], weight * weights[at] ** left
            continue
        ways = 1
        for k in range(left + 1):
            pending.append(
                (at + 1, left - k, total + k * values[at], weight * ways * weights[at] ** k)
            )
            ways = ways * (left - k) // (k + 1)
