"""Where a claim was defined, and writing that on its witnesses and its certificate."""

import sys
from dataclasses import asdict, replace
from pathlib import Path

from verify.claims.claim import Claim
from verify.evaluation.trust import is_built_in
from verify.outcomes.origin import Origin
from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import Witness


def defining_file(claim: Claim) -> Path | None:
    """The user's file that made the claim, if it was made in one."""
    module = None if is_built_in(claim.module or "") else sys.modules.get(claim.module or "")
    file = getattr(module, "__file__", None)
    return Path(file) if file and file.endswith(".py") else None


def origin_of(claim: Claim) -> Origin:
    file = defining_file(claim)
    return Origin(is_built_in(claim.module or ""), file.name if file else "")


def recorded_origin(outcome: Outcome) -> Origin | None:
    if outcome.witness is not None:
        return outcome.witness.origin
    certificate = outcome.proof.certificate if outcome.proof else None
    return Origin(**certificate["origin"]) if certificate and "origin" in certificate else None


def with_origin(outcome: Outcome, claim: Claim) -> Outcome:
    """Call it in the process that defined the claim: in another, ``__main__`` is another file."""
    origin = origin_of(claim)

    def stamped(witness: Witness | None) -> Witness | None:
        return witness and replace(witness, origin=origin)

    proof = outcome.proof
    if proof is not None and proof.certificate is not None:
        named = {"claim": claim.id, "origin": asdict(origin)}
        proof = replace(proof, certificate=proof.certificate | named)
    return replace(
        outcome,
        witness=stamped(outcome.witness),
        interior_witness=stamped(outcome.interior_witness),
        steps=tuple(replace(step, witness=stamped(step.witness)) for step in outcome.steps),
        proof=proof,
    )
