"""The evidence for N(ε) as JSON, in the format that verify/check_certificate.py describes."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.rationals import NonRational, format_rational
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.family import DistributionClass
from constructions.measures.space import Event
from constructions.smoothness.event_fronts import generators
from constructions.smoothness.packing.proofs import Proof, Weights
from constructions.smoothness.packing.solve import Solution, with_best_proof


def fragmentation_certificate(
    family: DistributionClass, epsilon: Fraction, sets: Sequence[Event], solution: Solution
) -> dict[str, Any]:
    """The certificate of a solved problem."""
    laws = generators(family)
    if isinstance(family, ConstrainedFamily):
        described = {**family.constraint, "base": family.base.masses}
    else:
        described = {"kind": "listed", "members": [law.masses for law in laws]}
    size, alone = len(family.space), solution.alone
    core = solution.core and with_best_proof(solution.core)
    least = min(core.weights.least) if core else 1
    weights = _spread(size, solution.points, core.weights.weights if core else (), 0)
    for point in alone:
        weights[point] = least
    proved = len(alone) + (core.proved if core else 0)
    certificate = {
        "format": 1,
        "points": [str(point) for point in family.space],
        "family": {key: _exact_text(value) for key, value in described.items()},
        "epsilon": _exact_text(epsilon),
        "lower": len(sets),
        "upper": proved,
        "sets": [list(event.positions()) for event in sets],
        "weights": weights,
        "least_weight": least,
    }
    if core and core.cases:
        certificate["cases"] = _proof(core.cases, solution, size, len(laws))
    if solution.upper < proved:
        certificate["unproved"] = {
            "upper": solution.upper,
            "note": f"An exhaustive search showed N ≤ {solution.upper}, but left no short proof. "
            f"This certificate proves only N ≤ {proved}.",
        }
    return certificate


def _proof(proof: Proof, solution: Solution, size: int, members: int) -> dict[str, Any]:
    if isinstance(proof, Weights):
        # A member outside the core has no set at all, so any least weight holds for it.
        return {
            "weights": _spread(size, solution.points, proof.weights, 0),
            "least_weights": _spread(members, solution.rows, proof.least, sum(proof.weights) + 1),
        }
    return {
        "member": solution.rows[proof.row],
        "at_most": proof.at_most,
        "if_so": _proof(proof.if_so, solution, size, members),
        "if_not": _proof(proof.if_not, solution, size, members),
    }


def _spread(length: int, places: Sequence[int], values: Sequence[int], other: int) -> list[int]:
    known = dict(zip(places, values, strict=True))
    return [known.get(place, other) for place in range(length)]


def _exact_text(value: Any) -> Any:
    if isinstance(value, NonRational):
        raise InputError(f"a certificate holds only rational numbers, and {value} is not one")
    if isinstance(value, list | tuple):
        return list(map(_exact_text, value))
    return value if isinstance(value, str) else format_rational(value)
