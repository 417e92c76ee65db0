"""Raising a pass to a proof."""

from dataclasses import dataclass

from verify.engine.outcome import ProofReport, Verdict, Witness
from verify.engine.stages import Task


@dataclass(frozen=True)
class ProofAttempt:
    """A proof, an obstacle to one, or an instance on which the exact evaluator saw the claim fail."""

    verdict: Verdict
    report: ProofReport
    failure: Witness | None = None


def prove(task: Task) -> ProofAttempt:
    return ProofAttempt("tested", ProofReport(obstacle="the solver was not run"))
