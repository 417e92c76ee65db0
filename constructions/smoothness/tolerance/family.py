"""The family of all distributions that a tolerance function allows."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import minimum
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.distribution import Distribution
from constructions.smoothness.tolerance.functions import (
    PiecewiseTolerance,
    PowerTolerance,
    Tolerance,
)


class ToleranceFamily(ConstrainedFamily):
    """All μ with μ(A) ≤ ρ(μ0(A)) for every event: the largest (μ0, ρ)-generalized smooth family.

    Raises InputError if ρ(1) < 1, as there is then no member; if ρ does not tend to 0; and if ρ is
    not concave, as the bounds on the parts of an event can then hold its mass below ρ(μ0(A)).

    >>> from constructions.smoothness.tolerance.bounds import power_tolerance
    >>> ToleranceFamily(["1/9", "8/9"], power_tolerance("1/2")).envelope([0])
    Fraction(1, 3)
    """

    def __init__(self, base: Distribution | Iterable[object], rho: Tolerance) -> None:
        super().__init__(base)
        if not isinstance(rho, PowerTolerance | PiecewiseTolerance):
            raise InputError(
                "ρ must come from linear_tolerance, power_tolerance or "
                f"piecewise_linear_tolerance, not be a {type(rho).__name__}"
            )
        if rho(1) < 1:
            raise InputError(f"no distribution fits, as ρ(1) = {rho(1)} is below 1")
        if not rho.tends_to_zero:
            raise InputError("a tolerance function must tend to 0 at 0, and this ρ does not")
        if not rho.is_concave:
            raise InputError(
                "ρ is not concave, so the family's envelope is not ρ(μ0(A)) and is not computed; "
                "concave_majorant(ρ) gives a family that contains this one"
            )
        self.rho = rho

    def cap(self, base_mass: Fraction) -> Fraction:
        return minimum((self.rho(base_mass), Fraction(1)))

    def cap_corners(self) -> tuple[Fraction, ...] | None:
        ends = (Fraction(0), self.rho.inverse(1), Fraction(1))
        if isinstance(self.rho, PiecewiseTolerance):
            return (*ends, *(z for z, _ in self.rho.corners))
        return ends if self.rho.exponent == 1 else None

    @property
    def constraint(self) -> dict[str, Any]:
        if isinstance(self.rho, PiecewiseTolerance):
            return {"kind": "piecewise-linear", "corners": self.rho.corners}
        return {"kind": "power", "exponent": self.rho.exponent, "factor": self.rho.factor}

    def __str__(self) -> str:
        return f"the family bounded by {self.rho} around μ0 = {self.base}"

    def __repr__(self) -> str:
        return f"ToleranceFamily({self.base!r}, {self.rho!r})"
