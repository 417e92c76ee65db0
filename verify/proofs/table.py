"""The provers, in the order in which they are asked."""

import dataclasses
from fractions import Fraction
from functools import partial

from constructions.errors import InputError
from verify.evaluation.task import Task
from verify.outcomes.certificate import ProofCertificate
from verify.outcomes.proof import ProofReport
from verify.proofs.certificates import CertifiedProver
from verify.proofs.entropies.prove import derive as derive_for_entropies
from verify.proofs.interface import Answer, Declined, Derivation, Proved, Prover
from verify.proofs.scalars import prove as scalars
from verify.proofs.z3.prover import prove as prove_by_z3
from verify.symbolic.entropies import entropy_obligations
from verify.symbolic.obligations import Obligation
from verify.symbolic.tracing import obligations


def _derive_for_scalars(obligation: Obligation, effort: Fraction) -> Derivation | Declined:
    return scalars.derive(obligation, int(scalars.DEFAULT_WORK * effort))


PROVERS: dict[str, Prover] = {
    "scalars": CertifiedProver(
        "scalars", partial(obligations, only_whole=True), _derive_for_scalars
    ),
    "entropies": CertifiedProver("entropies", entropy_obligations, derive_for_entropies),
    "z3": prove_by_z3,
}


def prove(task: Task) -> Answer:
    """The first proof or counterexample; otherwise the reason of the prover that got furthest."""
    if task.claim.proof_effort == 0:
        return Declined("the claim asks for no attempt")
    furthest = Declined("", is_foreign=True)
    for prover in PROVERS.values():
        answer = prover(task)
        if isinstance(answer, Proved) and answer.is_bounded and furthest.open_goal:
            beyond = {"obstacle": furthest.reason, "open_goal": furthest.open_goal}
            return Proved(dataclasses.replace(answer.report, **beyond), is_bounded=True)  # type: ignore[arg-type]
        if not isinstance(answer, Declined):
            return answer
        furthest = max(answer, furthest, key=lambda d: (bool(d.open_goal), not d.is_foreign))
    return furthest


def confirm(task: Task, certificate: ProofCertificate) -> ProofReport:
    """Raises InputError unless the certificate proves the claim as it now stands."""
    prover = PROVERS.get(certificate.prover)
    if not isinstance(prover, CertifiedProver):
        raise InputError(f"the certificate names an unknown prover, {certificate.prover[:40]!r}")
    return prover.confirm(task, certificate)
