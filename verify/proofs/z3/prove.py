"""z3's answer in the form that the engine reads."""

from dataclasses import dataclass

from verify.evaluation.task import Task
from verify.outcomes.outcome import Verdict
from verify.outcomes.proof import ProofReport
from verify.outcomes.witness import Witness
from verify.proofs.interface import Declined, Proved
from verify.proofs.z3 import prover


@dataclass(frozen=True)
class ProofAttempt:
    verdict: Verdict
    report: ProofReport
    failure: Witness | None = None


def prove(task: Task) -> ProofAttempt:
    answer = prover.prove(task)
    if isinstance(answer, Proved):
        return ProofAttempt("proved-bounded" if answer.is_bounded else "proved", answer.report)
    if isinstance(answer, Declined):
        return ProofAttempt("tested", ProofReport(obstacle=answer.reason))
    if isinstance(answer.found, Witness):
        return ProofAttempt("refuted", ProofReport(method="z3"), answer.found)
    return ProofAttempt("tested", ProofReport(obstacle=answer.found.message))
