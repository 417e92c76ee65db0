"""Entropy and mutual information, in nats unless a `base` is given, with 0·log 0 = 0."""

import math
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from constructions.exact.logic import for_all
from constructions.exact.rationals import number
from constructions.exact.reals.functions import ExactReal, RealLike, log, log_of_base, log_sum
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.general import answered_generally, has_unknowns
from constructions.measures.operations import (
    Coordinates,
    bernoulli,
    positions_of,
    weights_of,
)
from constructions.measures.space import Point


def _mean_log(
    p: Distribution, terms: Iterable[tuple[Any, Any, Any]], base: RealLike | None
) -> ExactReal:
    """Σ w·log(n/d) over the terms with w > 0, where w is in the units of `weights_of(p)`."""
    if p.is_rational:
        reduced = [(w, n // (g := math.gcd(n, d)), d // g) for w, n, d in terms if w]
        nats = log_sum(reduced, p.scaled()[1])
    elif has_unknowns(p):
        # As 0·∞ = 0, this needs no case for a zero mass.
        nats = sum((w * log(n) - w * log(d) for w, n, d in terms), ratio(0, 1))
    else:
        nats = sum((w * log(n / d) for w, n, d in terms if w > 0), ratio(0, 1))
    return nats if base is None else nats / log_of_base(base)


@answered_generally
def entropy(p: Distribution, *, base: RealLike | None = None) -> ExactReal:
    """H(p) = Σ p·log(1/p).

    >>> entropy(Distribution(["1/2", "1/4", "1/4"]), base=2) == ratio(3, 2)
    True
    """
    weights, total = p.scaled() if as_distribution(p).is_rational else (p.masses, ratio(1, 1))
    return _mean_log(p, zip(weights, repeat(total), weights), base)


def binary_entropy(p: object, *, base: RealLike | None = None) -> ExactReal:
    """h(p) = −p·log p − (1 − p)·log(1 − p). Raises InputError unless 0 ≤ p ≤ 1.

    >>> binary_entropy("1/2") == log(2)
    True
    """
    if has_unknowns([p]):
        # The logs are defined exactly where p is a probability.
        heads = number(p)
        nats = -heads * log(heads) - (1 - heads) * log(1 - heads)
        return nats if base is None else nats / log_of_base(base)
    return entropy(bernoulli(p), base=base)


@answered_generally
def conditional_entropy(
    joint: Distribution,
    of: Coordinates = 0,
    given: Coordinates = 1,
    *,
    base: RealLike | None = None,
) -> ExactReal:
    """H(X | Y) = H(X, Y) − H(Y), for coordinates of a joint law or tuples of them.

    >>> copy = Distribution({(0, 0): "1/2", (1, 1): "1/2"})
    >>> conditional_entropy(copy, of=0, given=1) == 0
    True
    """
    x, y = positions_of(joint, of), positions_of(joint, given)
    xy, ys = _marginal_weights(joint, x + y), _marginal_weights(joint, y)
    return _mean_log(joint, ((w, ys[key[len(x) :]], w) for key, w in xy.items()), base)


@answered_generally
def mutual_information(
    joint: Distribution,
    first: Coordinates = 0,
    second: Coordinates = 1,
    *,
    given: Coordinates = (),
    base: RealLike | None = None,
) -> ExactReal:
    """I(X; Y | Z) = H(X | Z) − H(X | Y, Z), for coordinates of a joint law or tuples of them.

    >>> xor = Distribution({(x, x ^ z, z): "1/4" for x in (0, 1) for z in (0, 1)})
    >>> mutual_information(xor, 0, 1), mutual_information(xor, 0, 1, given=2) == log(2)
    (Fraction(0, 1), True)
    """
    return _mean_log(joint, _dependence_terms(joint, first, second, given), base)


@answered_generally
def are_independent(
    joint: Distribution, first: Coordinates = 0, second: Coordinates = 1, *, given: Coordinates = ()
) -> bool:
    """Whether two groups of coordinates are independent, conditionally on a third if given.

    >>> xor = Distribution({(x, x ^ z, z): "1/4" for x in (0, 1) for z in (0, 1)})
    >>> are_independent(xor, 0, 1), are_independent(xor, 0, 1, given=2)
    (True, False)
    """
    # Both sides have the same total, so equality on the points present covers the absent ones.
    return for_all(n == d for _, n, d in _dependence_terms(joint, first, second, given))


def _dependence_terms(
    joint: Distribution, first: Coordinates, second: Coordinates, given: Coordinates
) -> Iterable[tuple[Any, Any, Any]]:
    """p(x, y, z), p(x, y, z)·p(z) and p(x, z)·p(y, z), for each combination that occurs."""
    x, y, z = (positions_of(joint, group) for group in (first, second, given))
    xyz, xz, yz, zs = (_marginal_weights(joint, group) for group in (x + y + z, x + z, y + z, z))
    i, j = len(x), len(x + y)
    return ((w, w * zs[key[j:]], xz[key[:i] + key[j:]] * yz[key[i:]]) for key, w in xyz.items())


def _marginal_weights(joint: Distribution, positions: tuple[int, ...]) -> dict[Point, Any]:
    """A marginal in the units of `weights_of`, with no space built."""
    [weights], _ = weights_of(joint)
    totals: dict[Point, Any] = {}
    for point, weight in zip(joint.space.points, weights, strict=True):
        key = tuple([point[i] for i in positions])
        totals[key] = totals[key] + weight if key in totals else weight
    return totals
