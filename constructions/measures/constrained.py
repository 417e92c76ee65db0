"""Families given by a constraint on a base measure. Their members are never listed."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all, minimum
from constructions.exact.rationals import RationalLike, number, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import Point, Space, same_space


class ConstrainedFamily(DistributionClass):
    """All μ with μ(A) ≤ cap(μ0(A)) for every event, where cap is concave and cap(1) = 1.

    Concavity makes A ↦ cap(μ0(A)) submodular. So it is the envelope of every non-empty event,
    and filling the points greedily maximises any linear function (Edmonds' greedy algorithm).
    """

    def __init__(self, base: Distribution | Iterable[object]) -> None:
        self.base = base if isinstance(base, Distribution) else Distribution(base)
        self.space = self.base.space

    @abstractmethod
    def cap(self, base_mass: Fraction) -> Fraction:
        """The envelope of a non-empty event that has this mass under the base measure."""

    @abstractmethod
    def cap_corners(self) -> tuple[Fraction, ...] | None:
        """Base masses, 0 and 1 among them, between which `cap` is straight; None if it curves."""

    @property
    @abstractmethod
    def constraint(self) -> dict[str, Any]:
        """The kind of constraint under "kind", and its parameters by name."""

    def envelope(self, event: Iterable[Point]) -> Fraction:
        points = self.space.event(event)
        return self.cap(self.base(points)) if points else self.base(points)

    def point_envelopes(self) -> tuple[Fraction, ...]:
        return tuple(map(self.cap, self.base))

    def maximizer(self, event: Iterable[Point]) -> Distribution:
        points = self.space.event(event)
        return self._fill([*points.positions(), *(~points).positions()])

    def best_response(self, values: Iterable[Any] | Mapping[Point, Any]) -> Distribution:
        """The member with the largest mean of `values`, given by point or in point order.

        >>> print(SmoothFamily(["1/3", "1/3", "1/3"], "1/2").best_response([0, 5, 2]))
        (0, 2/3, 1/3)
        """
        listed = _values_in_order(values, self.space)
        return self._fill(sorted(range(len(listed)), key=listed.__getitem__, reverse=True))

    def _fill(self, order: list[int]) -> Distribution:
        base = self.base.masses
        masses = [Fraction(0)] * len(base)
        filled = Fraction(0)
        for position, base_mass in zip(order, accumulate(base[i] for i in order), strict=True):
            level = self.cap(base_mass)
            masses[position], filled = level - filled, level
        return Distribution.unchecked(masses, self.space)

    def __contains__(self, distribution: object) -> bool:
        if not isinstance(distribution, Distribution) or distribution.space != self.space:
            return False
        return for_all(
            mass <= self.cap(base_mass)
            for _, base_mass, mass in density_prefixes(distribution, self.base)
        )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, ConstrainedFamily)
            and self.constraint == other.constraint
            and self.base == other.base
        )

    def __hash__(self) -> int:
        return hash(self.base)

    def _repr_html_(self) -> str:
        rows = [["μ0", *self.base], ["largest mass", *self.point_envelopes()]]
        return html_table(["", *self.space], rows, str(self))


class SmoothFamily(ConstrainedFamily):
    """The σ-smooth family: all μ with μ ≤ μ0/σ at every point, for σ in (0, 1].

    >>> SmoothFamily(["1/6", "1/3", "1/2"], "1/2").envelope([1])
    Fraction(2, 3)
    """

    def __init__(self, base: Distribution | Iterable[object], sigma: RationalLike) -> None:
        super().__init__(base)
        self.sigma = unit_scale(sigma, "σ")

    def cap(self, base_mass: Fraction) -> Fraction:
        return minimum((base_mass / self.sigma, Fraction(1)))

    def cap_corners(self) -> tuple[Fraction, ...]:
        return Fraction(0), self.sigma, Fraction(1)

    @property
    def constraint(self) -> dict[str, Any]:
        return {"kind": "smooth", "sigma": self.sigma}

    def __str__(self) -> str:
        return f"the {self.sigma}-smooth family around μ0 = {self.base}"

    def __repr__(self) -> str:
        return f"SmoothFamily({self.base!r}, '{self.sigma}')"


class TotalVariationBall(ConstrainedFamily):
    """All μ with |μ(A) − μ0(A)| ≤ `radius` for every event, for a radius in [0, 1].

    A member may put mass where μ0 has none.

    >>> TotalVariationBall([0, "1/2", "1/2"], "1/10").envelope([0])
    Fraction(1, 10)
    """

    def __init__(self, base: Distribution | Iterable[object], radius: RationalLike) -> None:
        super().__init__(base)
        self.radius = number(radius, "the radius")
        if not 0 <= self.radius <= 1:
            raise InputError(f"the radius must lie in [0, 1], not {self.radius}")

    def cap(self, base_mass: Fraction) -> Fraction:
        return minimum((base_mass + self.radius, Fraction(1)))

    def cap_corners(self) -> tuple[Fraction, ...]:
        return Fraction(0), 1 - self.radius, Fraction(1)

    @property
    def constraint(self) -> dict[str, Any]:
        return {"kind": "total-variation", "radius": self.radius}

    def __str__(self) -> str:
        return f"the total-variation ball of radius {self.radius} around μ0 = {self.base}"

    def __repr__(self) -> str:
        return f"TotalVariationBall({self.base!r}, '{self.radius}')"


def density_prefixes(
    distribution: Distribution, base: Distribution
) -> list[tuple[int, Fraction, Fraction]]:
    """The events filled in order of falling density dμ/dμ0: (position added, μ0(A), μ(A)).

    They include every corner of the upper convex hull of all pairs (μ0(A), μ(A)). So a concave
    bound on μ(A) in terms of μ0(A) holds for all events as soon as it holds for these.
    """
    same_space(distribution, base)
    masses, base_masses = distribution.masses, base.masses
    singular = [i for i, base_mass in enumerate(base_masses) if base_mass == 0]
    regular = [i for i, base_mass in enumerate(base_masses) if base_mass != 0]
    order = singular + sorted(regular, key=lambda i: masses[i] / base_masses[i], reverse=True)
    return list(
        zip(
            order,
            accumulate(base_masses[i] for i in order),
            accumulate(masses[i] for i in order),
            strict=True,
        )
    )


def _values_in_order(values: Iterable[Any] | Mapping[Point, Any], space: Space) -> list[Any]:
    if isinstance(values, Mapping):
        space.mask(values.keys())
        return [values.get(point, 0) for point in space]
    listed = list(values)
    if len(listed) != len(space):
        raise InputError(f"there are {len(listed)} values for {len(space)} points")
    return listed
