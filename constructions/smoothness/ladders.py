"""Ladders: functions n ↦ U_n that give a family on n points, for n ≥ 1.

Every family on a finite space is generalized smooth. What tells families apart is whether N(ε)
stays bounded as n grows.

>>> from constructions.smoothness.packing.fragmentation import fragmentation_number
>>> [fragmentation_number(LADDERS[name](16), "1/4") for name in ("diracs", "smooth")]
[16, 8]
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import TypeAlias

from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.measures.distribution import Distribution, uniform
from constructions.measures.family import DistributionClass, Family
from constructions.measures.named import diracs, listed_space, single, spike
from constructions.smoothness.tolerance.family import ToleranceFamily
from constructions.smoothness.tolerance.functions import power_tolerance

Ladder: TypeAlias = Callable[[int], DistributionClass]


def _diracs(n: int) -> Family:
    """Every Dirac mass. N(ε) = n at every scale."""
    return diracs(n)


def _single(n: int) -> Family:
    """The uniform distribution alone. N(ε) ≤ 1/ε."""
    return single(uniform(n))


def _smooth(n: int) -> SmoothFamily:
    """The 1/2-smooth family around the uniform distribution. N(ε) ≤ 2/ε."""
    return SmoothFamily(uniform(n), Fraction(1, 2))


def _spike(n: int) -> Family:
    """Mass 1/4 on each point in turn, the rest on the first. N(ε) = n for ε ≤ 1/4."""
    return spike(n, Fraction(1, 4)) if n != 1 else diracs(1)


def _total_variation(n: int) -> TotalVariationBall:
    """The ball of radius 1/10 around the uniform distribution. N(ε) = n for ε ≤ 1/10."""
    return TotalVariationBall(uniform(n), Fraction(1, 10))


def _square_root(n: int) -> ToleranceFamily:
    """ρ(z) = √z around the uniform distribution. N(ε) ≤ 1/ε², though the best σ tends to 0."""
    return ToleranceFamily(uniform(n), power_tolerance(Fraction(1, 2)))


def _fading_spike(n: int) -> Family:
    """Mass 1/k on the k-th point, the rest on the first. N(ε) ≤ 1/ε, and the best σ tends to 0."""
    space = listed_space(n)

    def member(position: int) -> Distribution:
        weights = [position] + [0] * (n - 1)
        weights[position] += 1
        return Distribution.from_integers(weights, space)

    return Family(map(member, range(n)))


LADDERS: Mapping[str, Ladder] = MappingProxyType(
    {
        "diracs": _diracs,
        "single": _single,
        "smooth": _smooth,
        "spike": _spike,
        "fading-spike": _fading_spike,
        "total-variation": _total_variation,
        "square-root": _square_root,
    }
)
