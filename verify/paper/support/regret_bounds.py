"""Inputs and quantities that the regret bounds of Sections 3 to 5 share."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

from constructions import (
    Distribution,
    DistributionClass,
    Event,
    HypothesisClass,
    Learner,
    TooLargeError,
    expected_regret,
    least_well_behaved_tolerance,
    oblivious_adversary,
    smoothest_base,
    uniform,
)
from verify import Domain, hypothesis_classes, note, sampled_from

BaseOf: TypeAlias = Callable[[DistributionClass], Distribution]

_LONGEST_UNROLLED = 64


def _uniform_base(family: DistributionClass) -> Distribution:
    return uniform(family.space)


CLASSES = hypothesis_classes(min_functions=2, max_functions=5)
BASES: Domain[BaseOf] = sampled_from(
    {"the one with the best σ": smoothest_base, "uniform": _uniform_base}
)

INFIMUM_READING = (
    "ρ is the least well-behaved tolerance function for μ0, which gives the smallest bound. It is "
    "made of rays from 0 and flat pieces, so the infimum is at one of its corners or in the limit "
    "ε → 0, and each of these is compared exactly."
)
LARGE_BOUND_READING = "With C = 1 the bound exceeds T at every T from 4 to 300,000."


def subclasses(F: HypothesisClass) -> list[tuple[Event, ...]]:
    """Every non-empty subset of a class, smallest first."""
    return [chosen for size in range(1, len(F) + 1) for chosen in combinations(F, size)]


def deciding_scales(U: DistributionClass, mu0: Distribution) -> Iterator[tuple[Fraction, Fraction]]:
    """(ρ(ε)/ε, ρ(ε)) as ε → 0, and at each corner of the least well-behaved ρ."""
    rho = note("ρ", least_well_behaved_tolerance(U, note("μ0", mu0)))
    corners = [(height / z, height) for z, height in rho.corners if z > 0]
    yield corners[0][0], Fraction(0)
    yield from corners


def cyclic_regret(
    learner: Learner,
    cycle: Sequence[tuple[Distribution, Event]],
    repeats: int,
    rivals: HypothesisClass,
) -> Fraction:
    """The exact regret when the rounds (distribution, labelling) of a cycle are played repeatedly.

    Past 64 rounds it is the regret against the best fixed rival, which is no larger. That needs
    every run of the cycle to restore the learner's state, and raises TooLargeError otherwise.
    """
    adversary = oblivious_adversary(cycle)
    if len(cycle) * repeats <= _LONGEST_UNROLLED:
        return expected_regret(learner, adversary, rivals, len(cycle) * repeats)
    runs = product(*([(x, int(x in labels)) for x in law.support] for law, labels in cycle))
    if any(learner.state_after(run) != learner.start() for run in runs):
        raise TooLargeError(
            f"the limit is {_LONGEST_UNROLLED} rounds, unless a cycle restores the learner's state"
        )
    once = (expected_regret(learner, adversary, HypothesisClass([f]), len(cycle)) for f in rivals)
    return repeats * max(once)
