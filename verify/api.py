"""Checking claims from Python: in a script, a test or a notebook."""

from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, rational
from constructions.measures.family import Family
from verify.claims.claim import Claim
from verify.engine.options import Options
from verify.engine.outcome import Outcome
from verify.engine.runner import Resources, settle_all


def check(
    claim: Claim,
    *,
    seed: int = 0,
    instances: int | None = None,
    max_points: int | None = None,
    thorough: bool = False,
    solver: bool = True,
    constant: RationalLike | None = None,
    family: Family | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Outcome:
    """Settle one claim."""
    if not isinstance(claim, Claim):
        raise InputError("check takes a claim")
    asked = None if constant is None else rational(constant, "the constant")
    options = Options(seed, instances, max_points, thorough, solver, asked, family)
    [outcome] = settle_all([claim], options, Resources(workers, time_limit))
    return outcome
