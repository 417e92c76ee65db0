"""Inputs for the bounds on private sample sizes, and the lower bound that can refute them.

"Some private learner needs only m examples" is refuted only by a bound on every learner.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    Family,
    HypothesisClass,
    Tolerance,
    best_sigma,
    labelled,
    least_well_behaved_tolerance,
    linear_tolerance,
    private_sample_lower_bound,
    risk,
    tightest_tolerance,
    uniform,
)
from verify import Domain, families, note, rationals, require, sampled_from, smooth

ToleranceOf: TypeAlias = Callable[[Family, Distribution], Tolerance]


def best_linear_tolerance(U: Family, mu0: Distribution) -> Tolerance:
    return linear_tolerance(best_sigma(U, mu0))


OPEN_UNIT = rationals(0, 1, open_low=True, open_high=True)
SCALES = rationals(0, 1, open_low=True)
BASES = sampled_from([Fraction(2), Fraction(3, 2), Fraction(21, 20), Fraction(5), Fraction(40)])
TOLERANCES: Domain[ToleranceOf] = sampled_from(
    {
        "z/σ, for the best σ": best_linear_tolerance,
        "the least well-behaved one": least_well_behaved_tolerance,
        "the tightest one": tightest_tolerance,
    }
)

INVERSE_READING = "The paper does not define ρ⁻¹. It is read as ρ⁻¹(ε) = sup{z ≤ 1 : ρ(z) ≤ ε}."
LOWER_BOUND_READING = (
    "m is a lower bound for every (α, 0)-private learner, from group privacy: see "
    "theorem-12.group-privacy. δ is e^(−L), so that it can be very small."
)


def families_over(mu0: Distribution) -> Domain[Family]:
    """Families with densities of at most 100, so that each of the TOLERANCES exists."""
    return families(max_members=3, of=smooth(mu0, Fraction(1, 100)))


def farthest_apart(F: HypothesisClass, U: Family) -> tuple[Distribution, Event, Event]:
    """The member of U, and the two functions, that disagree the most."""
    choices = ((mu, f, g) for mu in U for f, g in combinations(F, 2))
    return max(choices, key=lambda choice: choice[0](choice[1] ^ choice[2]))


def no_output_serves(
    F: HypothesisClass, first: Distribution, second: Distribution, epsilon: Fraction
) -> bool:
    """Whether no function, in F or not, has excess risk at most ε under both laws."""
    allowed = [(D, min(risk(f, D) for f in F) + epsilon) for D in (first, second)]
    return not any(all(risk(h, D) <= most for D, most in allowed) for h in F.space.events())


def every_learner_needs(
    F: HypothesisClass, U: Family, epsilon: Fraction, alpha: Fraction, delta: Any
) -> Any:
    """A lower bound on m, from the two labellings that are farthest apart."""
    mu, f, g = farthest_apart(F, U)
    first, second = labelled(mu, f), labelled(mu, g)
    require("no output serves both labellings", no_output_serves(F, first, second, epsilon))
    note("D_X", mu)
    note("the two labellings are", (f, g))
    bound = private_sample_lower_bound(F, first, second, epsilon, alpha, delta)
    return note("every private, accurate learner needs m ≥", bound.samples)


def noisily_labelled(mu: Distribution, f: Event, noise: Fraction) -> Distribution:
    """Points from μ with the labels of f, each flipped with probability `noise`."""
    return labelled(mu, lambda x: 1 - noise if x in f else noise)


def two_constants(points: int) -> dict[str, Any]:
    """The inputs F = {0, 1} and U = {μ0}, with μ0 uniform and ρ(z) = z."""
    mu0 = uniform(points)
    F = HypothesisClass([mu0.space.event(), mu0.space.whole])
    return {"F": F, "U": Family([mu0]), "mu0": mu0, "rho": best_linear_tolerance}


def high_confidence(L: int) -> dict[str, Any]:
    """ε = 1/4, α = 1/L and δ = e^(−L). Every learner of two constants needs m ≥ L(L − 1)."""
    return {"epsilon": Fraction(1, 4), "alpha": Fraction(1, L), "L": L}


def symbolic_log(value: Any) -> Any:
    """sympy's logarithm, for the formulas of constructed families."""
    import sympy

    return sympy.log(value)
