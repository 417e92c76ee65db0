"""The tolerance functions of a family against a base measure."""

from fractions import Fraction

from constructions.errors import InputError, TooLargeError
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, as_family
from constructions.smoothness.event_fronts import checked_space, envelope_steps, has_kernel
from constructions.smoothness.tolerance.functions import (
    PiecewiseTolerance,
    Tolerance,
    concave_majorant,
    linear_tolerance,
    piecewise_linear_tolerance,
    power_tolerance,
    staircase,
    step_tolerance,
)
from constructions.smoothness.tolerance.violations import (
    Violation,
    small_sets_stay_small,
    smoothness_violation,
)

__all__ = [
    "Tolerance",
    "Violation",
    "best_sigma",
    "concave_majorant",
    "least_well_behaved_tolerance",
    "linear_tolerance",
    "piecewise_linear_tolerance",
    "power_tolerance",
    "small_sets_stay_small",
    "smoothest_base",
    "smoothness_violation",
    "step_tolerance",
    "tightest_tolerance",
    "tolerance_bounds",
]


def tightest_tolerance(family: DistributionClass, base: Distribution) -> PiecewiseTolerance:
    """ρ(z) = max{μ_U(A) : μ0(A) ≤ z}: a step function, continuous from the right.

    ρ(0) is positive if a member has mass where μ0 has none. Raises TooLargeError if there are too
    many steps, which takes over 18 points and large denominators; `tolerance_bounds` then serves.

    >>> from constructions import Family
    >>> rho = tightest_tolerance(Family([["3/4", "1/4"]]), Distribution(["1/2", "1/2"]))
    >>> rho("1/3"), rho("1/2")
    (Fraction(0, 1), Fraction(3, 4))
    """
    return staircase(envelope_steps(family, base))


def tolerance_bounds(
    family: DistributionClass, base: Distribution
) -> tuple[PiecewiseTolerance, PiecewiseTolerance]:
    """Step functions certified to lie below and above `tightest_tolerance`, for any denominators.

    They are one and the same function wherever that can be computed.

    >>> from constructions import Family
    >>> below, above = tolerance_bounds(Family([["3/4", "1/4"]]), Distribution(["1/2", "1/2"]))
    >>> below is above, above("1/2")
    (True, Fraction(3, 4))
    """
    try:
        exact = tightest_tolerance(family, base)
    except TooLargeError:
        if not has_kernel(family, base):
            raise
        below, above = (envelope_steps(family, base, optimistic) for optimistic in (False, True))
        return staircase(below), staircase(above)
    return exact, exact


def least_well_behaved_tolerance(
    family: DistributionClass, base: Distribution
) -> PiecewiseTolerance:
    """ρ(z) = max_A μ_U(A) · min(1, z/μ0(A)), the least well-behaved tolerance function of U.

    Raises InputError if there is none, as a member has mass where μ0 has none, and TooLargeError
    as `tightest_tolerance` does.

    >>> from constructions import Family
    >>> print(least_well_behaved_tolerance(Family([["3/4", "1/4"]]), Distribution(["1/2", "1/2"])))
    ρ through (0, 0), (1/2, 3/4), (3/4, 3/4), (1, 1)
    """
    for point in checked_space(family, base):
        if base[point] == 0 and family.envelope([point]) > 0:
            raise InputError(
                f"no tolerance function exists: a member has mass on {point!r}, and μ0 has none"
            )
    corners: list[tuple[Fraction, Fraction]] = []
    for z, mass in reversed(envelope_steps(family, base)):
        if corners:
            next_z, next_mass = corners[-1]
            meeting = mass * next_z / next_mass
            if meeting <= z:
                continue
            corners.append((meeting, mass))
        corners.append((z, mass))
    return piecewise_linear_tolerance(reversed(corners))


def best_sigma(family: DistributionClass, base: Distribution) -> Fraction:
    """The largest σ with μ ≤ μ0/σ for every member; 0 if one has mass where μ0 has none.

    >>> from constructions import Family
    >>> best_sigma(Family([["3/4", "1/4"]]), Distribution(["1/2", "1/2"]))
    Fraction(2, 3)
    """
    checked_space(family, base)
    pairs = zip(base, family.point_envelopes(), strict=True)
    return min(mass / peak for mass, peak in pairs if peak > 0)


def smoothest_base(family: DistributionClass) -> Distribution:
    """The base measure with the best σ: μ0(x) ∝ μ_U({x}), which gives σ = 1/Σ_x μ_U({x}).

    >>> from constructions import Family
    >>> print(smoothest_base(Family([[1, 0], ["1/2", "1/2"]])))
    (2/3, 1/3)
    """
    return Distribution.normalized(as_family(family).point_envelopes(), family.space)
