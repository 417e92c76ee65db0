"""Tolerance functions: non-decreasing ρ from [0, 1] to the non-negative reals."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter
from typing import Any, Literal, TypeAlias, cast

from constructions.arguments import as_pairs
from constructions.display import html_table, latex_number
from constructions.errors import InputError
from constructions.exact.logic import for_all
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import RationalLike, number, rational, unit_scale

Corner: TypeAlias = tuple[Fraction, Fraction]
Pairs: TypeAlias = Iterable[tuple[RationalLike, RationalLike]] | Mapping[Any, RationalLike]

ZERO, ONE = Fraction(0), Fraction(1)
_CORNERS_SHOWN = 24


class Tolerance(ABC):
    """A non-decreasing function on [0, 1], called as ``rho(z)``.

    Generalized smoothness also asks that it tend to 0 at 0. That is reported by `tends_to_zero`
    and not enforced, as the best bound against a poor base measure lacks it.

    >>> rho = linear_tolerance("1/2")
    >>> print(rho("1/8"), rho.inverse("1/4"), rho.is_well_behaved)
    1/4 1/8 True
    """

    def __call__(self, z: RationalLike) -> Fraction:
        at = number(z, "z")
        if not 0 <= at <= 1:
            raise InputError(f"a tolerance function is defined on [0, 1], not at {at}")
        return self._value(at)

    def inverse(self, epsilon: RationalLike) -> Fraction:
        """ρ⁻¹(ε) = sup{z ≤ 1 : ρ(z) ≤ ε}, and 0 if there is no such z.

        At a jump the supremum need not be attained: ρ(ρ⁻¹(ε)) can exceed ε.
        """
        level = check_non_negative(epsilon, "ε")
        return ONE if self._value(ONE) <= level else self._crossing(level)

    @abstractmethod
    def _value(self, z: Fraction) -> Fraction: ...

    @abstractmethod
    def _crossing(self, level: Fraction) -> Fraction:
        """The inverse, for a level below ρ(1)."""

    @property
    @abstractmethod
    def tends_to_zero(self) -> bool:
        """Whether ρ(z) → 0 as z → 0."""

    @property
    @abstractmethod
    def is_well_behaved(self) -> bool:
        """Whether ρ tends to 0 at 0, and ρ(z)/z does not increase on (0, 1]."""

    @property
    @abstractmethod
    def is_concave(self) -> bool:
        """Whether ρ is concave on [0, 1]."""


@dataclass(frozen=True)
class PowerTolerance(Tolerance):
    """ρ(z) = factor · z^exponent. Build one with `power_tolerance` or `linear_tolerance`."""

    exponent: Fraction
    factor: Fraction

    def _value(self, z: Fraction) -> Fraction:
        return self.factor * _power(z, self.exponent)

    def _crossing(self, level: Fraction) -> Fraction:
        return _power(level / self.factor, 1 / self.exponent)

    @property
    def tends_to_zero(self) -> bool:
        return True

    @property
    def is_well_behaved(self) -> bool:
        return self.is_concave

    @property
    def is_concave(self) -> bool:
        return self.exponent <= 1

    def __str__(self) -> str:
        factor = "" if self.factor == 1 else f"{self.factor} · "
        return f"ρ(z) = {factor}z" + ("" if self.exponent == 1 else f"^({self.exponent})")

    def _repr_latex_(self) -> str:
        factor = "" if self.factor == 1 else latex_number(self.factor) + r" \cdot "
        exponent = "" if self.exponent == 1 else f"^{{{self.exponent}}}"
        return rf"$\rho(z) = {factor}z{exponent}$"


@dataclass(frozen=True)
class PiecewiseTolerance(Tolerance):
    """The function whose graph joins `corners`, pairs (z, ρ) that run from z = 0 to z = 1.

    Two corners with one z make a jump. There ρ takes the upper value, or the lower one if it is
    `left_continuous`. Build one with `step_tolerance` or `piecewise_linear_tolerance`.
    """

    corners: tuple[Corner, ...]
    left_continuous: bool = False

    def _value(self, z: Fraction) -> Fraction:
        locate = bisect_left if self.left_continuous else bisect_right
        after = locate(self.corners, z, key=itemgetter(0))
        if after in (0, len(self.corners)):
            return self.corners[max(after - 1, 0)][1]
        (z0, y0), (z1, y1) = self.corners[after - 1 : after + 1]
        return y0 if y0 is y1 else y0 + (y1 - y0) * (z - z0) / (z1 - z0)

    def _crossing(self, level: Fraction) -> Fraction:
        after = bisect_right(self.corners, level, key=itemgetter(1))
        if after == 0:
            return ZERO
        (z0, y0), (z1, y1) = self.corners[after - 1 : after + 1]
        return z0 + (z1 - z0) * (level - y0) / (y1 - y0)

    def _past_zero(self) -> tuple[Corner, ...]:
        """The corners without the foot of a jump at 0."""
        return self.corners[bisect_right(self.corners, 0, key=itemgetter(0)) - 1 :]

    @property
    def tends_to_zero(self) -> bool:
        return self._past_zero()[0][1] == 0

    @property
    def is_well_behaved(self) -> bool:
        # On a straight piece ρ(z)/z is monotone, so the corners decide.
        return self.tends_to_zero and for_all(
            y1 * z0 <= y0 * z1 for (z0, y0), (z1, y1) in pairwise(self.corners)
        )

    @property
    def is_concave(self) -> bool:
        corners = self._past_zero()
        return for_all(z0 < z1 for (z0, _), (z1, _) in pairwise(corners)) and for_all(
            _bend(*corners[i : i + 3]) <= 0 for i in range(len(corners) - 2)
        )

    def __str__(self) -> str:
        shown = ", ".join(f"({z}, {y})" for z, y in self.corners[:_CORNERS_SHOWN])
        hidden = len(self.corners) - _CORNERS_SHOWN
        return f"ρ through {shown}" + (f" and {hidden:,} more corners" if hidden > 0 else "")

    def _repr_html_(self) -> str:
        shown = self.corners[:_CORNERS_SHOWN]
        title = f"{len(shown)} of the {len(self.corners):,} corners of ρ"
        return html_table(["z", *(z for z, _ in shown)], [["ρ", *(y for _, y in shown)]], title)


def linear_tolerance(sigma: RationalLike) -> PowerTolerance:
    """ρ(z) = z/σ, which is σ-smoothness. It is not capped at 1.

    >>> linear_tolerance("1/4")("1/2")
    Fraction(2, 1)
    """
    return PowerTolerance(ONE, 1 / unit_scale(sigma, "σ"))


def power_tolerance(exponent: RationalLike, factor: RationalLike = 1) -> PowerTolerance:
    """ρ(z) = factor · z^exponent, with exact real values. Both numbers must be positive.

    >>> power_tolerance("1/2").inverse("1/3")
    Fraction(1, 9)
    """
    a, c = rational(exponent, "the exponent"), number(factor, "the factor")
    if not (a > 0 and c > 0):
        raise InputError(f"the exponent and the factor must be positive, not {a} and {c}")
    return PowerTolerance(a, c)


def piecewise_linear_tolerance(points: Pairs) -> PiecewiseTolerance:
    """The broken line through pairs (z, ρ(z)), and constant after the last.

    It starts at (0, 0) unless a value at 0 is given. Raises InputError unless the z increase
    within [0, 1] and the values are non-negative and do not decrease.

    >>> piecewise_linear_tolerance([("1/4", "1/2"), (1, 1)])("1/8")
    Fraction(1, 4)
    """
    corners = _read_pairs(points)
    return _closed(corners if corners[0][0] == 0 else [(ZERO, ZERO), *corners])


def step_tolerance(
    steps: Pairs, continuous_from: Literal["left", "right"] = "right"
) -> PiecewiseTolerance:
    """The step function through pairs (z, ρ(z)), and constant after the last.

    Continuous from the right, each value holds from its z on, and ρ = 0 before the first. From
    the left, each value holds after the previous z up to its own, and ρ(0) = 0 unless given.
    Raises InputError as `piecewise_linear_tolerance` does.

    >>> steps = [("1/4", "1/2"), ("1/2", 1)]
    >>> step_tolerance(steps)("1/3"), step_tolerance(steps, "left")("1/3")
    (Fraction(1, 2), Fraction(1, 1))
    """
    if continuous_from not in ("left", "right"):
        raise InputError(f'continuous_from must be "left" or "right", not {continuous_from!r}')
    return staircase(_read_pairs(steps), left_continuous=continuous_from == "left")


def staircase(steps: Iterable[Corner], left_continuous: bool = False) -> PiecewiseTolerance:
    """`step_tolerance`, for steps that are valid by construction."""
    corners = [(ZERO, ZERO)]
    for z, y in steps:
        last_z, last_y = corners[-1]
        if z == 0:
            corners = [(z, y)]
        elif y == last_y:
            corners.append((z, last_y))
        else:
            corners += [(last_z, y) if left_continuous else (z, last_y), (z, y)]
    return _closed(corners, left_continuous)


def concave_majorant(rho: Tolerance) -> Tolerance:
    """The least concave function on [0, 1] that is at least ρ.

    >>> print(concave_majorant(step_tolerance([("1/4", "1/8"), ("1/2", 1)])))
    ρ through (0, 0), (1/2, 1), (1, 1)
    """
    if isinstance(rho, PowerTolerance):
        return rho if rho.is_concave else PowerTolerance(ONE, rho.factor)
    if not isinstance(rho, PiecewiseTolerance):
        raise InputError(
            "a concave majorant needs a power, step or piecewise-linear tolerance function, "
            f"not {type(rho).__name__}"
        )
    hull: list[Corner] = []
    for corner in rho.corners:
        while len(hull) >= 2 and _bend(hull[-2], hull[-1], corner) >= 0:
            hull.pop()
        hull.append(corner)
    return PiecewiseTolerance(tuple(hull), rho.left_continuous and hull[1][0] == 0)


def _bend(first: Corner, middle: Corner, last: Corner) -> Fraction:
    """Positive where the middle corner lies below the chord of the other two."""
    (z0, y0), (z1, y1), (z2, y2) = first, middle, last
    return (z1 - z0) * (y2 - y0) - (y1 - y0) * (z2 - z0)


def _closed(corners: list[Corner], left_continuous: bool = False) -> PiecewiseTolerance:
    z, y = corners[-1]
    return PiecewiseTolerance(tuple(corners if z == 1 else [*corners, (ONE, y)]), left_continuous)


def _read_pairs(pairs: Pairs) -> list[Corner]:
    listed = as_pairs(pairs.items() if isinstance(pairs, Mapping) else pairs, "(z, ρ(z))")
    corners = [(number(z, "z"), number(y, "ρ(z)")) for z, y in listed]
    if not corners:
        raise InputError("a tolerance function needs at least one pair (z, ρ(z))")
    for z, y in corners:
        if not (0 <= z <= 1 and y >= 0):
            raise InputError(f"z must lie in [0, 1] and ρ(z) be non-negative, not ({z}, {y})")
    for (z0, y0), (z1, y1) in pairwise(corners):
        if not z0 < z1:
            raise InputError(f"the z must increase, but {z1} follows {z0}")
        if not y0 <= y1:
            raise InputError(f"ρ must not decrease, but ρ({z0}) = {y0} and ρ({z1}) = {y1}")
    return corners


def _power(value: Fraction, exponent: Fraction) -> Fraction:
    if exponent == 1:
        return value
    from constructions.exact.reals.functions import power

    return cast(Fraction, power(value, exponent))
