"""What `analyze`, `game` and `ladder` print with --json. A number that is no count is a string."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.result_tables import Skipped
from verify.report.exports.tables import exact_text

if TYPE_CHECKING:
    from constructions.learning.ladder_profiles import LadderProfile, Rung
    from constructions.learning.regret_comparison import RegretComparison
    from constructions.smoothness.packing.fragmentation import Fragmentation
    from constructions.smoothness.profiles import BaseProfile, FamilyProfile
    from constructions.smoothness.tolerance.functions import PiecewiseTolerance

MAX_STEPS = 1_000


def profile_json(profile: "FamilyProfile") -> dict[str, Any]:
    return {
        **family_json(profile.family),
        "fragmentation": list(map(_fragmentation, profile.fragmentation)),
        "at_breakpoints": profile.at_breakpoints is True,
        "bases": list(map(_base, profile.bases)),
        "skipped": _reasons(breakpoints=profile.at_breakpoints),
    }


def comparison_json(comparison: "RegretComparison") -> dict[str, Any]:
    parts = {
        "minimax_regret": comparison.minimax,
        "erm_regret": comparison.erm,
        "hedge_regret": comparison.hedge,
        "hedge_base": comparison.hedge_base,
    }
    counts = {
        "vc_dimension": comparison.vc_dimension,
        "littlestone_dimension": comparison.littlestone_dimension,
    }
    return {
        "horizon": comparison.horizon,
        **{key: _number(value) for key, value in parts.items()},
        "functions": len(comparison.functions),
        **{key: None if isinstance(count, Skipped) else count for key, count in counts.items()},
        "skipped": _reasons(**parts, **counts),
    }


def ladder_json(profile: "LadderProfile") -> dict[str, Any]:
    return {"horizon": profile.horizon, "rungs": list(map(_rung, profile.rungs))}


def family_json(family: DistributionClass) -> dict[str, Any]:
    """The family as it was read."""
    document: dict[str, Any] = {"points": list(map(_point, family.space))}
    if isinstance(family, Family):
        document |= {"names": family.names, "family": list(map(_masses, family))}
    elif isinstance(family, ConstrainedFamily):
        constraint = {key: _nested(value) for key, value in family.constraint.items()}
        document["constraint"] = {**constraint, "base": _masses(family.base)}
    return document


def _nested(value: object) -> object:
    return list(map(_nested, value)) if isinstance(value, tuple) else exact_text(value)


def _point(point: object) -> object:
    return point if isinstance(point, str | int) else str(point)


def _number(value: object) -> str | None:
    return None if value is None or isinstance(value, Skipped) else exact_text(value)


def _masses(measure: Distribution | Skipped) -> list[str] | None:
    return None if isinstance(measure, Skipped) else list(map(exact_text, measure))


def _reasons(**parts: object) -> dict[str, str]:
    return {key: part.reason for key, part in parts.items() if isinstance(part, Skipped)}


def _fragmentation(result: "Fragmentation") -> dict[str, Any]:
    return {
        "epsilon": exact_text(result.epsilon),
        "lower": result.lower,
        "upper": result.upper,
        "sets": [list(map(_point, event)) for event in result.sets],
    }


def _rung(rung: "Rung") -> dict[str, Any]:
    return {
        "n": rung.n,
        "points": rung.points,
        "fragmentation": list(map(_fragmentation, rung.fragmentation)),
        "sigma": _number(rung.sigma),
        "minimax_regret": _number(rung.regret),
        "skipped": _reasons(minimax_regret=rung.regret),
    }


def _base(base: "BaseProfile") -> dict[str, Any]:
    guarantee = base.guarantee and [list(map(exact_text, pair)) for pair in base.guarantee.corners]
    return {
        "name": base.name,
        "measure": _masses(base.measure),
        "sigma": _number(base.sigma),
        "tolerance": None if isinstance(base.tolerance, Skipped) else _tolerance(*base.tolerance),
        "guarantee": guarantee,
        "skipped": _reasons(measure=base.measure, sigma=base.sigma, tolerance=base.tolerance),
    }


def _tolerance(below: "PiecewiseTolerance", above: "PiecewiseTolerance") -> dict[str, Any]:
    lower, upper = (
        [list(map(exact_text, step)) for step in thinned_steps(rho, upwards)]
        for rho, upwards in ((below, False), (above, True))
    )
    return {"exact": lower == upper, "lower": lower, "upper": upper}


def thinned_steps(
    rho: "PiecewiseTolerance", upwards: bool, limit: int = MAX_STEPS
) -> Sequence[tuple[Fraction, Fraction]]:
    """The pairs (z, ρ(z)) at 0 and where a step function rises, each of which holds from z on.

    If there are too many, runs of them merge, into a function above ρ or into one below it.
    """
    corners = rho.corners
    steps = [corners[0], *corners[2::2]] if len(corners) > 1 else list(corners)
    if len(steps) > 1 and steps[-1][1] == steps[-2][1]:
        steps.pop()
    run = -(-len(steps) // limit)
    runs = (steps[start : start + run] for start in range(1, len(steps), run))
    return [steps[0], *((part[0][0], part[-1 if upwards else 0][1]) for part in runs)]
