"""New distributions from old ones. All of it runs on the solver's symbols too."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, TypeAlias

from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_probability
from constructions.exact.rationals import NonRational, brief, rational
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.general import answered_generally
from constructions.measures.product_spaces import MAX_PRODUCT_POINTS, check_product_size
from constructions.measures.product_spaces import ProductSpace as ProductSpace
from constructions.measures.product_spaces import product_space as product_space
from constructions.measures.space import Point, Space, SpaceLike, as_space

# A function on a space: a callable, a mapping from the points, or its values in point order.
Function: TypeAlias = Callable[[Point], Any] | Mapping[Point, Any] | Sequence[Any]
# One position in the tuples of a product space, or several.
Coordinates: TypeAlias = int | Iterable[int]

MAX_BINOMIAL_BITS = 1 << 31
_USUAL_POINTS = frozenset({int, bool, str, tuple, frozenset, Fraction})


def weights_of(*laws: Distribution) -> tuple[list[Sequence[Any]], Callable[..., Distribution]]:
    """Integers proportional to each law, or else the masses; and what turns them back to a law."""
    rows: list[Sequence[Any]] = []
    for law in laws:
        if not as_distribution(law).is_rational:
            return [as_distribution(law).masses for law in laws], Distribution.unchecked
        rows.append(law.scaled()[0])
    return rows, Distribution.from_integers


def values_on(space: Space, f: Function) -> list[Any]:
    """The values of a function, in point order."""
    if callable(f):
        return [f(point) for point in space]
    if isinstance(f, Mapping):
        if missing := [point for point in space if point not in f]:
            raise InputError(f"the function has no value at the point {missing[0]!r}")
        return [f[point] for point in space]
    if not isinstance(f, Iterable) or len(values := list(f)) != len(space):
        raise InputError(f"expected a function, a dict or a list of {len(space)} values, not {f!r}")
    return values


def product(*laws: Distribution) -> Distribution:
    """The joint law of independent draws, one from each law. Its points are tuples.

    >>> product(bernoulli("1/3"), bernoulli("1/2"))[1, 0]
    Fraction(1, 6)
    """
    rows, build = weights_of(*laws)
    space = product_space(*[law.space for law in laws])
    weights: Sequence[Any] = rows[0] if rows else [1]
    for row in rows[1:]:
        weights = [a * b for a in weights for b in row]
    return build(weights, space)


def iid(p: Distribution, n: int) -> Distribution:
    """The joint law of n independent draws from p. Its points are n-tuples.

    >>> iid(bernoulli("1/3"), 2)[1, 1]
    Fraction(1, 9)
    """
    n = count_of(n)
    check_product_size(repeat(len(as_distribution(p)), min(n, MAX_PRODUCT_POINTS + 2)))
    return product(*[p] * n)


def count_of(n: object) -> int:
    """A number of draws. Raises InputError unless it is a non-negative integer."""
    value = n if type(n) is int else rational(n, "n")
    if value.denominator != 1 or value < 0:
        raise InputError(f"n must be a non-negative integer, not {brief(value)}")
    return int(value)


def push_forward(p: Distribution, f: Function, space: SpaceLike | None = None) -> Distribution:
    """The law of f(X), for X drawn from p.

    By default it lies on the values that f takes on all of p's space, in order of first
    appearance, so that two laws pushed through one f share a space.

    >>> print(push_forward(iid(bernoulli("1/2"), 2), sum))
    (1/4, 1/2, 1/4)
    """
    [weights], build = weights_of(p)
    images = values_on(p.space, f)
    if not _USUAL_POINTS.issuperset(map(type, images)):
        _check_points(images)
    target = Space(dict.fromkeys(images)) if space is None else as_space(space)
    totals: list[Any] = [0 if p.is_rational else Fraction(0)] * len(target)
    for source, position in enumerate(target._indices(images)):
        totals[position] += weights[source]
    return build(totals, target)


def _check_points(images: list[Any]) -> None:
    one_of_each_type = dict(zip(map(type, images), images, strict=True))
    for image in one_of_each_type.values():
        if not isinstance(image, Hashable):
            raise InputError(f"{image!r} cannot be a point; use a tuple or a frozenset")
        if isinstance(image, float):
            rational(image, "a value of the function")


def positions_of(joint: Distribution, coordinates: Coordinates) -> tuple[int, ...]:
    """Coordinates as a tuple, checked against the points of a joint law."""
    space = as_distribution(joint).space
    points = space.points[:1] if isinstance(space, ProductSpace) else space.points
    if not all(isinstance(point, tuple) for point in points):
        raise InputError(f"a joint law has tuples for points, but this one lies on {space}")
    length = min(map(len, points))
    listed = tuple(coordinates) if isinstance(coordinates, Iterable) else (coordinates,)
    for position in listed:
        if not hasattr(position, "__index__") or not 0 <= position < length:
            raise InputError(f"the coordinates are numbered 0 to {length - 1}, not {position!r}")
    return tuple(map(int, listed))


@answered_generally
def marginal(joint: Distribution, coordinates: Coordinates) -> Distribution:
    """The law of one coordinate, counted from 0; or of a tuple of them, on tuples.

    >>> p = bernoulli("1/3")
    >>> marginal(product(p, bernoulli("1/2")), 0) == p
    True
    """
    positions = positions_of(joint, coordinates)
    space = joint.space
    factors = [space.factors[i] for i in positions] if isinstance(space, ProductSpace) else None
    if not isinstance(coordinates, Iterable):
        return push_forward(joint, lambda x: x[positions[0]], factors[0] if factors else None)
    target = None if factors is None else product_space(*factors)
    return push_forward(joint, lambda x: tuple([x[i] for i in positions]), target)


def conditional(p: Distribution, given: Iterable[Point] | Callable[[Point], bool]) -> Distribution:
    """p( · | A), on the same space, for an event or a predicate. Raises InputError if p(A) = 0.

    >>> print(conditional(binomial(2, "1/2"), lambda k: k > 0))
    (0, 2/3, 1/3)
    """
    [weights], build = weights_of(p)
    event = p.space.event(filter(given, p.space) if callable(given) else given)
    mass = p(event)
    if mass == 0:
        raise InputError(f"the event {event} has probability 0, so nothing is conditional on it")
    if not p.is_rational:
        weights = [weight / mass for weight in weights]
    zero = 0 if p.is_rational else Fraction(0)
    return build(
        [w if x in event else zero for x, w in zip(p.space, weights, strict=True)], p.space
    )


def bernoulli(p: object) -> Distribution:
    """Mass p on the point 1, and 1 − p on the point 0.

    >>> print(bernoulli("1/3"))
    (2/3, 1/3)
    """
    return binomial(1, p)


def binomial(n: int, p: object) -> Distribution:
    """The number of successes in n trials of probability p, on the points 0…n.

    >>> binomial(2, "2/3")[2]
    Fraction(4, 9)
    """
    n, success = count_of(n), check_probability(p, "p")
    is_rational = not isinstance(success, NonRational)
    if n * n * (success.denominator.bit_length() if is_rational else 64) > MAX_BINOMIAL_BITS:
        raise TooLargeError(
            f"the masses of this binomial law need more than {MAX_BINOMIAL_BITS:,} bits; "
            "lower n or the denominator of p"
        )
    if not is_rational and n == 1:
        return Distribution.unchecked((1 - success, success), Space(2))
    if not is_rational:
        return Distribution.unchecked(
            (math.comb(n, k) * success**k * (1 - success) ** (n - k) for k in range(n + 1)),
            Space(n + 1),
        )
    hit, miss = success.numerator, success.denominator - success.numerator
    weights = [miss**n] if miss else [0] * n + [1]
    for k in range(n if miss else 0):
        weights.append(weights[-1] * ((n - k) * hit) // ((k + 1) * miss))
    return Distribution.from_integers(weights, Space(n + 1))
