"""The tightest tolerance function, and the test of generalized smoothness against it.

That function is the hardest one to test: it passes, and with no room to spare at any step.
Enumeration cannot reach 200 points, so the ratio and the agreement are measured at 14.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from benchmarks.harness import Measurement, duration, timed
from benchmarks.instances import dirichlet_family
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.smoothness.tolerance.bounds import (
    Tolerance,
    smoothness_violation,
    tightest_tolerance,
)

ORDER = 70
SMALL, LARGE = 14, 200
SECONDS = 10


def instance(points: int, seed: int) -> tuple[Family, Distribution]:
    base, *members = dirichlet_family(points, 9, 1, 10_000, seed)
    return Family(members), base


def with_fronts(family: Family, base: Distribution) -> tuple[Tolerance, bool]:
    rho = tightest_tolerance(family, base)
    return rho, smoothness_violation(family, base, rho) is None


def by_enumeration(family: Family, base: Distribution) -> tuple[dict[Fraction, Fraction], bool]:
    pairs = sorted((base(A), family.envelope(A)) for A in family.space.events())
    rho, best = {}, Fraction(0)
    for z, mass in pairs:
        rho[z] = best = max(best, mass)
    return rho, all(mass <= rho[z] for z, mass in pairs)


def measure(repeats: int) -> Iterator[Measurement]:
    small = large = enumerated = 0.0
    agrees = True
    for seed in range(repeats):
        seconds, (rho, passed) = timed(partial(with_fronts, *instance(SMALL, seed)), runs=2)
        small += seconds / repeats
        seconds, (values, also) = timed(partial(by_enumeration, *instance(SMALL, seed)))
        enumerated += seconds / repeats
        agrees &= passed == also and all(rho(z) == value for z, value in values.items())
        seconds, (_, passed) = timed(partial(with_fronts, *instance(LARGE, seed)))
        large = max(large, seconds)
        agrees &= passed
    yield Measurement(
        job="Tolerance function and Def. 4's test, m = 8, denominator 10,000",
        ours=f"{duration(large)} at n = {LARGE}; {duration(small)} at n = {SMALL}",
        baseline=f"Enumeration of events: {duration(enumerated)} at n = {SMALL}",
        ratio=enumerated / small,
        target=f"n = {LARGE} in under {SECONDS} s",
        met=large < SECONDS,
        agrees=agrees,
    )
