"""Probability distributions on a finite space."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, cast

from constructions.arguments import as_tuple, expect
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all, negation
from constructions.exact.rationals import (
    NonRational,
    brief,
    format_number,
    number,
    parse_rational,
    scale_to_integers,
)
from constructions.exact.reals.number import Real, rational_value
from constructions.exact.strict import is_strict, ratio
from constructions.measures.product_spaces import product_space
from constructions.measures.space import (
    SHORT_MASK,
    Event,
    Point,
    Space,
    SpaceLike,
    as_space,
    mask_of,
    same_space,
    set_bits,
)


class Distribution:
    """Exact masses on the points of a space: ``p[x]`` for a point, ``p(A)`` for an event.

    `masses` lists them in point order, or maps points to them. A table of masses, such as a numpy
    array with two axes, is a joint law on the pairs (i, j). A mass is an integer, a Fraction,
    a text such as "1/3", or an exact real; outside a claim, a float stands for the decimal that
    it prints as. Raises InputError unless the masses are non-negative and sum to exactly 1.

    >>> p = Distribution({"a": "1/2", "b": "1/3", "c": "1/6"})
    >>> p["a"], p("bc")
    (Fraction(1, 2), Fraction(1, 2))
    """

    __slots__ = ("_denominator", "_weights", "space")

    space: Space
    # Rational masses are coprime integers over `_denominator`. Otherwise `_denominator` is None
    # and the weights are the masses themselves: exact reals, or the solver's symbols.
    _weights: tuple[Any, ...]
    _denominator: int | None

    def __init__(
        self,
        masses: Iterable[object] | Mapping[Any, object],
        space: SpaceLike | None = None,
    ) -> None:
        self.space, values = _masses_in_order(masses, space)
        for point, value in zip(self.space, values, strict=True):
            if value < 0:
                raise InputError(f"the mass of {point!r} is negative: {brief(value)}")
        total = sum(values, Fraction(0))
        if total != 1:
            raise InputError(
                f"the masses sum to {brief(total)}, not 1; Distribution.normalized rescales them"
            )
        self._store(values)

    def _store(self, masses: tuple[Fraction, ...]) -> None:
        if any(isinstance(mass, NonRational) for mass in masses):
            self._weights, self._denominator = masses, None
        else:
            self._weights, self._denominator = scale_to_integers(masses)

    @classmethod
    def normalized(
        cls,
        weights: Iterable[object] | Mapping[Any, object],
        space: SpaceLike | None = None,
    ) -> Distribution:
        """The distribution proportional to non-negative weights, not all zero."""
        space, values = _masses_in_order(weights, space)
        total = sum(values, Fraction(0))
        if any(value < 0 for value in values) or not total > 0:
            raise InputError("weights must be non-negative, and not all zero")
        return cls.unchecked([value / total for value in values], space)

    @classmethod
    def unchecked(cls, masses: Iterable[Fraction], space: Space) -> Distribution:
        """For masses that form a distribution by construction: nothing is compared."""
        self = object.__new__(cls)
        self.space = space
        self._store(tuple(masses))
        return self

    @classmethod
    def from_integers(cls, weights: Iterable[int], space: Space) -> Distribution:
        """The fast form of `normalized`, for non-negative Python integers. Nothing is checked."""
        self = object.__new__(cls)
        integers = tuple(weights)
        common = math.gcd(*integers)
        if common != 1:
            integers = tuple([weight // common for weight in integers])
        self.space, self._weights, self._denominator = space, integers, sum(integers)
        return self

    @property
    def is_rational(self) -> bool:
        """Whether `scaled` is available. If not, a kernel falls back on its generic definition."""
        return self._denominator is not None

    def scaled(self) -> tuple[tuple[int, ...], int]:
        """The masses as integers over their least common denominator, and that denominator."""
        if self._denominator is None:
            raise InputError("this computation needs rational masses")
        return self._weights, self._denominator

    def _mass(self, weight: Any) -> Fraction:
        return weight if self._denominator is None else ratio(weight, self._denominator)

    @property
    def masses(self) -> tuple[Fraction, ...]:
        """The masses in point order."""
        return tuple(map(self._mass, self._weights))

    @property
    def support(self) -> Event:
        """The points of positive mass."""
        if len(self._weights) > SHORT_MASK:
            return Event(self.space, mask_of(i for i, w in enumerate(self._weights) if w > 0))
        return Event(self.space, sum(1 << i for i, w in enumerate(self._weights) if w > 0))

    def items(self) -> Iterator[tuple[Point, Fraction]]:
        """Each point with its mass."""
        return zip(self.space, self.masses, strict=True)

    def __getitem__(self, point: Point) -> Fraction:
        weight = self._weights[self.space.index(point)]
        return weight if self._denominator is None else ratio(weight, self._denominator)

    def __call__(self, event: Iterable[Point]) -> Fraction:
        mask = self.space.mask(event)
        if not mask:
            return ratio(0, 1)
        total, weights = 0, self._weights
        for position in set_bits(mask):
            total += weights[position]
        return self._mass(total)

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self.masses)

    def __len__(self) -> int:
        return len(self._weights)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution) or self.space != other.space:
            return False
        if self.is_rational and other.is_rational:
            return self._weights == other._weights
        return for_all(map(operator.eq, self.masses, other.masses))

    def __ne__(self, other: object) -> bool:
        return negation(self == other)

    def __hash__(self) -> int:
        if self._denominator is not None:
            return hash(self._weights)
        # Reals may be rationals in disguise, and equal laws must hash alike.
        values = [rational_value(w) if isinstance(w, Real) else w for w in self._weights]
        if all(isinstance(value, Fraction | int) for value in values):
            return hash(scale_to_integers(cast(list[Fraction], values))[0])
        return hash(self._weights)

    def __str__(self) -> str:
        return "(" + ", ".join(map(format_number, self.masses)) + ")"

    def __repr__(self) -> str:
        return f"Distribution({[format_number(mass) for mass in self.masses]}, {self.space})"

    def _repr_html_(self) -> str:
        return html_table(["point", *self.space], [["mass", *self.masses]])


def as_distribution(p: Distribution) -> Distribution:
    """`p` itself. Raises InputError if it is not a Distribution."""
    if type(p) is not Distribution:
        expect(p, Distribution, "a Distribution, such as Distribution(['1/3', '2/3'])")
    return p


def as_distributions(laws: Iterable[Distribution]) -> tuple[Distribution, ...]:
    """The laws, in order. Raises InputError unless each is a Distribution."""
    return tuple(map(as_distribution, as_tuple(laws, "distributions")))


def _masses_in_order(
    masses: Iterable[object] | Mapping[Any, object],
    points: SpaceLike | None,
) -> tuple[Space, tuple[Fraction, ...]]:
    if isinstance(masses, Distribution) and points is None:
        points = masses.space
    if isinstance(masses, Mapping):
        space = as_space(masses.keys() if points is None else points)
        space.mask(masses.keys())
        listed = [masses.get(point, 0) for point in space]
    elif isinstance(masses, Iterable) and not isinstance(masses, str):
        listed, shape = _flattened(masses)
        if points is None:
            points = product_space(*shape) if len(shape) > 1 else len(listed)
        space = as_space(points)
        if len(shape) > 1 and tuple(map(len, getattr(space, "factors", ()))) != shape:
            raise InputError(f"a table of shape {shape} needs a product_space of those sizes")
    else:
        raise InputError(f"a distribution needs a list or a dict of masses, not {masses!r}")
    if len(listed) != len(space):
        raise InputError(f"there are {len(listed)} masses for {len(space)} points")
    return space, tuple(map(_read_mass, space, listed))


def _flattened(masses: Iterable[object]) -> tuple[list[Any], tuple[int, ...]]:
    """The entries of a list or of a table with any number of axes, and its shape."""

    def is_row(value: object) -> bool:
        return isinstance(value, list | tuple) or len(getattr(value, "shape", ())) > 0

    # The rows of a numpy matrix are matrices again; its attribute A is the plain array.
    listed: list[Any] = list(getattr(masses, "A", masses))
    shape = [len(listed)]
    while listed and is_row(listed[0]):
        if not all(is_row(row) and len(row) == len(listed[0]) for row in listed):
            raise InputError("the rows of a table of masses must have one length")
        shape.append(len(listed[0]))
        listed = [entry for row in listed for entry in row]
    return listed, tuple(shape)


def _read_mass(point: Point, value: object) -> Fraction:
    inexact = isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)
    if inexact and not is_strict():
        return parse_rational(str(value))
    return number(value, f"the mass of {point!r}")


def dirac(point: Point, space: SpaceLike) -> Distribution:
    """All the mass on one point.

    >>> print(dirac("b", "abc"))
    (0, 1, 0)
    """
    space = as_space(space)
    weights = [0] * len(space)
    weights[space.index(point)] = 1
    return Distribution.from_integers(weights, space)


def uniform(space: SpaceLike) -> Distribution:
    """Equal mass on every point.

    >>> print(uniform(3))
    (1/3, 1/3, 1/3)
    """
    space = as_space(space)
    return Distribution.from_integers([1] * len(space), space)


def mixture(
    components: Iterable[Distribution], weights: Iterable[object] | None = None
) -> Distribution:
    """Σ w_i p_i, for weights that sum to 1; by default, the plain average.

    >>> print(mixture([dirac(0, 2), uniform(2)], ["1/3", "2/3"]))
    (2/3, 1/3)
    """
    parts = as_distributions(components)
    if not parts:
        raise InputError("a mixture needs at least one component")
    space = same_space(*parts)
    law = (
        uniform(len(parts))
        if weights is None
        else Distribution(as_tuple(weights, "weights"), len(parts))
    )
    if law.is_rational and all(part.is_rational for part in parts):
        scaled = [part.scaled() for part in parts]
        common = math.lcm(*(denominator for _, denominator in scaled))
        factors = [w * (common // d) for w, (_, d) in zip(law.scaled()[0], scaled, strict=True)]
        columns = zip(*(integers for integers, _ in scaled), strict=True)
        return Distribution.from_integers(
            (sum(map(operator.mul, factors, column)) for column in columns), space
        )
    return Distribution.unchecked(
        (sum(w * part[x] for w, part in zip(law, parts, strict=True)) for x in space),  # type: ignore[misc]
        space,
    )
