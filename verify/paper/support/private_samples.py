"""The two sides of "some private learner needs only m examples", and inputs for such bounds.

Only a lower bound on every learner can refute that sentence, and only a real learner's guarantee
can support it. A claim takes one or the other as its `samples`.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from constructions.exact.reals.functions import ceil
from constructions.learning.classes import HypothesisClass
from constructions.measures.distribution import Distribution, uniform
from constructions.measures.family import Family
from constructions.measures.space import Event
from constructions.privacy.accuracy import labelled
from constructions.privacy.exponential import exponential_sample_size
from constructions.privacy.group_privacy import are_conflicting, private_sample_lower_bound
from constructions.smoothness.tolerance.bounds import (
    Tolerance,
    best_sigma,
    least_well_behaved_tolerance,
    linear_tolerance,
    tightest_tolerance,
)
from verify import (
    Domain,
    Source,
    families,
    note,
    rationals,
    require,
    sampled_from,
    smooth,
)
from verify.claims.domains.scalars import Rationals

ToleranceOf: TypeAlias = Callable[[Family, Distribution], Tolerance]
Samples: TypeAlias = Callable[[HypothesisClass, Family, Fraction, Fraction, Any], Any]


def _best_linear_tolerance(U: Family, mu0: Distribution) -> Tolerance:
    return linear_tolerance(best_sigma(U, mu0))


class _PrivacyLevels(Rationals):
    """All of (0, 1), drawn over many orders of magnitude, as 1/α matters only when α is small."""

    def draw(self, source: Source) -> Fraction:
        return Fraction(1, source.integer(2, 10) * 10 ** source.integer(0, 5))


PRIVACY_LEVELS = _PrivacyLevels(Fraction(0), Fraction(1), open_low=True, open_high=True)
OPEN_UNIT = rationals(0, 1, open_low=True, open_high=True)
SCALES = rationals(0, 1, open_low=True)
BASES = sampled_from([Fraction(2), Fraction(3, 2), Fraction(21, 20), Fraction(5), Fraction(40)])
TOLERANCES: Domain[ToleranceOf] = sampled_from(
    {
        "z/σ, for the best σ": _best_linear_tolerance,
        "the least well-behaved one": least_well_behaved_tolerance,
        "the tightest one": tightest_tolerance,
    }
)

INVERSE_READING = "The paper does not define ρ⁻¹. It is read as ρ⁻¹(ε) = sup{z ≤ 1 : ρ(z) ≤ ε}."
LOWER_BOUND_READING = (
    "m is a lower bound for every (α, 0)-private learner, from group privacy; that argument is "
    "written, and theorem-12.group-privacy tests it. δ is e^(−L), so that it can be very small."
)
UPPER_BOUND_READING = (
    "m is the size from which the exponential mechanism is guaranteed to succeed, by the standard "
    "bound that theorem-21.exponential-bound tests, at δ = e^(−L). The constant reported is that "
    "guarantee's. It uses a union bound, so for large classes the term in d/ε² rests on uniform "
    "convergence for VC classes, which is not tested here."
)


def families_over(mu0: Distribution) -> Domain[Family]:
    """Families with densities of at most 100, so that each of the TOLERANCES exists."""
    return families(max_members=3, of=smooth(mu0, Fraction(1, 100)))


def every_learner_needs(
    F: HypothesisClass, U: Family, epsilon: Fraction, alpha: Fraction, delta: Any
) -> Any:
    """A lower bound, from the two functions that one member of U tells apart the most."""
    mu, f, g = max(product(U, F, F), key=lambda choice: choice[0](choice[1] ^ choice[2]))
    first, second = labelled(mu, f), labelled(mu, g)
    require("no output serves both labellings", are_conflicting(F, first, second, epsilon))
    note("D_X", mu)
    note("the two labellings are", (f, g))
    bound = private_sample_lower_bound(F, first, second, epsilon, alpha, delta)
    return note("every private, accurate learner needs m ≥", bound.samples)


def exponential_mechanism_needs(
    F: HypothesisClass, U: Family, epsilon: Fraction, alpha: Fraction, delta: Any
) -> Any:
    """An upper bound: the size that is enough for the exponential mechanism over F, for any U."""
    enough = ceil(exponential_sample_size(len(F), epsilon, alpha, delta))
    return note("the exponential mechanism succeeds with m =", enough)


def noisily_labelled(mu: Distribution, f: Event, noise: Fraction) -> Distribution:
    """Points from μ with the labels of f, each flipped with probability `noise`."""
    return labelled(mu, lambda x: 1 - noise if x in f else noise)


def two_constants(points: int) -> dict[str, Any]:
    """The inputs F = {0, 1} and U = {μ0}, with μ0 uniform and ρ(z) = z."""
    mu0 = uniform(points)
    F = HypothesisClass([mu0.space.event(), mu0.space.whole])
    return {"F": F, "U": Family([mu0]), "mu0": mu0, "rho": _best_linear_tolerance}


def symbolic_log(value: Any) -> Any:
    """sympy's logarithm, for the formulas of constructed families."""
    import sympy

    return sympy.log(value)
