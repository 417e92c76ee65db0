"""The provers, in the order in which they are asked."""

import dataclasses
from functools import partial

from constructions.errors import InputError
from verify.evaluation.task import Task
from verify.outcomes.certificate import ProofCertificate
from verify.proofs.certificates import CertifiedProver
from verify.proofs.entropies import prove as entropies
from verify.proofs.interface import Answer, Declined, Proved, Prover
from verify.proofs.scalars import prove as scalars
from verify.proofs.sums import prove as sums
from verify.proofs.z3.prover import prove as prove_by_z3
from verify.symbolic.entropies import entropy_obligations
from verify.symbolic.general.tracing import general_obligations
from verify.symbolic.tracing import obligations

_whole_obligations = partial(obligations, only_whole=True)

PROVERS: dict[str, Prover] = {
    "scalars": CertifiedProver("scalars", _whole_obligations, scalars.derive),
    "entropies": CertifiedProver("entropies", entropy_obligations, entropies.derive),
    "sums": CertifiedProver("sums", general_obligations, sums.derive),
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


def confirm(task: Task, certificate: ProofCertificate) -> Proved:
    """Raises InputError unless the certificate proves the claim as it now stands."""
    prover = PROVERS.get(certificate.prover)
    if not isinstance(prover, CertifiedProver):
        raise InputError(f"the certificate names an unknown prover, {certificate.prover[:40]!r}")
    return prover.confirm(task, certificate)
