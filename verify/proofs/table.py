"""The provers, in the order in which they are asked."""

import dataclasses

from verify.evaluation.task import Task
from verify.proofs.interface import Answer, Declined, Proved, Prover
from verify.proofs.z3.prover import prove as prove_by_z3

PROVERS: dict[str, Prover] = {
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
