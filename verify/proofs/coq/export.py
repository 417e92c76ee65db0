"""From a claim's witness or certificate to a Coq file, or the reason why there is none."""

from fractions import Fraction
from typing import Any

from constructions.errors import SmoothcheckError
from verify.evaluation.stored import evaluate_stored
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.files import proof_file, refutation_file
from verify.proofs.coq.reals import number_text
from verify.proofs.coq.statements import identifier
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.terms import variables_in
from verify.symbolic.tracing import follow


def of_certificate(task: Task, certificate: dict[str, Any] | None) -> str:
    if certificate is None:
        raise NotExportable("a proof by z3 has no certificate")
    kinds = {case["proof"]["method"] for case in certificate["cases"]} - {"scalars"}
    need(not kinds, f"the export does not know proofs about {' and '.join(sorted(kinds))}")
    about = f"A proof of the claim {identifier(task.claim.id)}."
    if len(certificate["cases"]) > 1:
        about += " Its statement has a part for each path through the claim's body."
    return proof_file(certificate["cases"], about)


def of_witness(task: Task, witness: Witness) -> str:
    try:
        evaluator, evaluation = evaluate_stored(task.evaluator(), witness)
        task = Task(task.claim, task.options, evaluator.focus)
        traced = follow(task, evaluation.instance, picks=[v for _, v in evaluation.run.picks])
    except Obstacle as obstacle:
        raise NotExportable(f"the claim cannot be traced: {obstacle.reason}") from None
    except SmoothcheckError as error:
        raise NotExportable(f"the claim cannot be traced: {error}") from None
    obligation = traced.obligation
    terms = [part.term for part in (*obligation.premises, *obligation.goals)]
    has_sides = any(goal.term.parts for goal in obligation.goals)
    need(has_sides or variables_in(terms), "the trace leaves only True or False to state")
    is_rational = all(isinstance(value, Fraction | int) for value in traced.values.values())
    need(is_rational, "an input is not rational")

    about = [f"A refutation of the claim {identifier(task.claim.id)}."]
    if witness.refutes == "construction":
        about.append("It refutes only the construction; the paper's statement may still hold.")
    if witness.spaces:
        sizes = " and ".join(str(int(space.points)) for space in witness.spaces)
        about.append(f"The statement is the claim at the witness's sizes: {sizes} points.")
    if held := ", ".join(identifier(name) for name in sorted(traced.held)):
        about.append(f"These inputs are fixed at the witness's values: {held}.")
    if evaluator.focus.constant is not None:
        about.append(f"The hidden constant is taken to be {number_text(evaluator.focus.constant)}.")
    about.append(
        "Any length, event, listed value or free choice is the witness's, and any branch that it "
        "takes is a premise. So the claim implies the statement that is refuted here."
    )
    return refutation_file(obligation, traced.values, " ".join(about))
