"""Laws with infinitely many values, by their closed forms. Nothing is truncated."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.ranges import check_non_negative, check_positive
from constructions.exact.rationals import NonRational, number, unit_scale
from constructions.exact.reals.functions import (
    INFINITY,
    ExactReal,
    ceil,
    exp,
    floor,
    is_infinite,
    power,
)
from constructions.exact.reals.special import chi_squared_cdf, gamma
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution
from constructions.measures.moments import expectation

# Up to here a Poisson tail is a sum of masses, so that its ties with such sums are decided.
_MOST_POISSON_TERMS = 64


class UnboundedLaw(ABC):
    """A law on numbers. ``law[x]`` is P(X = x), and it has a `mean` and a `variance`."""

    def at_most(self, x: object) -> ExactReal:
        """P(X ≤ x)."""
        point = number(x, "the point")
        return ratio(int(point > 0), 1) if is_infinite(point) else self._at_most(point)

    def at_least(self, x: object) -> ExactReal:
        """P(X ≥ x)."""
        point = number(x, "the point")
        return ratio(int(point < 0), 1) if is_infinite(point) else self._at_least(point)

    def __getitem__(self, x: object) -> ExactReal:
        point = number(x, "the point")
        return ratio(0, 1) if is_infinite(point) or floor(point) != point else self._mass(point)

    def __iter__(self) -> Any:
        raise InputError(
            f"{self} has infinitely many values; use law[x], law.at_most(x) and law.at_least(x)"
        )

    @abstractmethod
    def _mass(self, k: Fraction) -> ExactReal: ...

    @abstractmethod
    def _at_most(self, x: Fraction) -> ExactReal: ...

    @abstractmethod
    def _at_least(self, x: Fraction) -> ExactReal: ...

    @abstractmethod
    def _mgf(self, t: Fraction) -> ExactReal: ...


@dataclass(frozen=True)
class Geometric(UnboundedLaw):
    p: Fraction

    @property
    def mean(self) -> ExactReal:
        return 1 / self.p

    @property
    def variance(self) -> ExactReal:
        return (1 - self.p) / self.p**2

    def _mass(self, k: Fraction) -> ExactReal:
        return self.p * self._at_least(k) if k >= 1 else ratio(0, 1)

    def _at_most(self, x: Fraction) -> ExactReal:
        return 1 - power(1 - self.p, max(floor(x), 0))

    def _at_least(self, x: Fraction) -> ExactReal:
        return power(1 - self.p, max(ceil(x) - 1, 0))

    def _mgf(self, t: Fraction) -> ExactReal:
        rest = 1 - (1 - self.p) * exp(t)
        return self.p * exp(t) / rest if rest > 0 else INFINITY


@dataclass(frozen=True)
class Poisson(UnboundedLaw):
    mean: Fraction

    @property
    def variance(self) -> ExactReal:
        return self.mean

    def _mass(self, k: Fraction) -> ExactReal:
        return power(self.mean, k) / gamma(k + 1) * exp(-self.mean) if k >= 0 else ratio(0, 1)

    def _at_most(self, x: Fraction) -> ExactReal:
        return 1 - self._from(floor(x) + 1)

    def _at_least(self, x: Fraction) -> ExactReal:
        return self._from(ceil(x))

    def _from(self, k: int) -> ExactReal:
        if k <= 0:
            return ratio(1, 1)
        if isinstance(k, NonRational) or k > _MOST_POISSON_TERMS:
            return chi_squared_cdf(2 * self.mean, 2 * k)
        total = ratio(1, 1)
        for j in range(k - 1, 0, -1):
            total = 1 + total * self.mean / j
        return 1 - total * exp(-self.mean)

    def _mgf(self, t: Fraction) -> ExactReal:
        return exp(self.mean * (exp(t) - 1))


@dataclass(frozen=True)
class _Symmetric(UnboundedLaw):
    scale: Fraction
    mean: Fraction

    @abstractmethod
    def _beyond(self, distance: Fraction) -> ExactReal:
        """P(X − mean ≥ distance)."""

    def _at_most(self, x: Fraction) -> ExactReal:
        return self._beyond(self.mean - x)

    def _at_least(self, x: Fraction) -> ExactReal:
        return self._beyond(x - self.mean)


class Laplace(_Symmetric):
    @property
    def variance(self) -> ExactReal:
        return 2 * self.scale**2

    def density(self, x: object) -> ExactReal:
        return exp(-abs(number(x, "the point") - self.mean) / self.scale) / (2 * self.scale)

    def __getitem__(self, x: object) -> ExactReal:
        raise InputError("the Laplace law gives no mass to a point; use law.density(x)")

    def _mass(self, k: Fraction) -> ExactReal:
        return self[k]

    def _beyond(self, distance: Fraction) -> ExactReal:
        tail = exp(-abs(distance) / self.scale) / 2
        return tail if distance >= 0 else 1 - tail

    def _mgf(self, t: Fraction) -> ExactReal:
        rest = 1 - (self.scale * t) ** 2
        return exp(t * self.mean) / rest if rest > 0 else INFINITY


class DiscreteLaplace(_Symmetric):
    def _decay(self, steps: Any = 1) -> ExactReal:
        return exp(-steps / self.scale)

    @property
    def variance(self) -> ExactReal:
        return 2 * self._decay() / (1 - self._decay()) ** 2

    def _mass(self, k: Fraction) -> ExactReal:
        return self._decay(abs(k - self.mean)) * (1 - self._decay()) / (1 + self._decay())

    def _beyond(self, distance: Fraction) -> ExactReal:
        k = ceil(distance)
        tail = self._decay(k if k > 0 else 1 - k) / (1 + self._decay())
        return tail if k > 0 else 1 - tail

    def _mgf(self, t: Fraction) -> ExactReal:
        if not abs(t) * self.scale < 1:
            return INFINITY
        q = self._decay()
        return exp(t * self.mean) * (1 - q) ** 2 / ((1 - q * exp(t)) * (1 - q * exp(-t)))


def _finite(value: Fraction, name: str) -> Fraction:
    if is_infinite(value):
        raise InputError(f"{name} must be finite")
    return value


def geometric(p: object) -> Geometric:
    """The number of trials of probability p up to the first success: 1, 2, 3, …

    >>> geometric("1/3")[1], geometric("1/3").at_least(3)
    (Fraction(1, 3), Fraction(4, 9))
    """
    return Geometric(unit_scale(p, "p"))


def poisson(mean: object) -> Poisson:
    """The Poisson law on 0, 1, 2, …

    >>> poisson(2)[3] == 4 * exp(-2) / 3, poisson(2).at_least(1)
    (True, 1 - exp(-2))
    """
    return Poisson(_finite(check_non_negative(mean, "the mean"), "the mean"))


def laplace(scale: object, *, mean: object = 0) -> Laplace:
    """The law on the reals with ``density(x)`` = exp(−|x − mean|/scale) / (2·scale).

    >>> laplace(2).at_least(6)
    exp(-3)/2
    """
    return Laplace(*_scale_and_mean(scale, mean))


def discrete_laplace(scale: object, *, mean: object = 0) -> DiscreteLaplace:
    """The law on the integers with masses in proportion to exp(−|k − mean|/scale).

    >>> noise = discrete_laplace(1)
    >>> noise[4] / noise[5] == exp(1)
    True
    """
    law = DiscreteLaplace(*_scale_and_mean(scale, mean))
    if floor(law.mean) != law.mean:
        raise InputError(f"the mean of a discrete Laplace law is an integer, not {law.mean}")
    return law


def _scale_and_mean(scale: object, mean: object) -> tuple[Fraction, Fraction]:
    width, centre = check_positive(scale, "the scale"), number(mean, "the mean")
    return _finite(width, "the scale"), _finite(centre, "the mean")


def mgf(law: Distribution | UnboundedLaw, t: object) -> ExactReal:
    """The moment generating function E exp(t·X), which is INFINITY where that diverges.

    >>> mgf(laplace(1), "1/2"), mgf(laplace(1), 1), mgf(Distribution(["1/2", "1/2"]), 0)
    (Fraction(4, 3), ∞, Fraction(1, 1))
    """
    rate = _finite(number(t, "t"), "t")
    if isinstance(law, UnboundedLaw):
        return law._mgf(rate)
    return expectation(law, lambda x: exp(rate * number(x, "each point")))
