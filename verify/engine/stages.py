"""The pieces of work that settle a claim. Each returns plain data, so it can run elsewhere."""

import dataclasses
from fractions import Fraction
from typing import TYPE_CHECKING

from constructions.errors import InputError
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.pickers import HintedPicker
from verify.evaluation.stored import evaluate_stored, explained
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.hidden_constant import FarReport
from verify.outcomes.witness import Witness
from verify.proofs.interface import Answer
from verify.search.enumeration import enumerate_scopes
from verify.search.hidden_constants import beat_constant
from verify.search.sampling import sample
from verify.search.tally import Recorder, Tally, tallied

if TYPE_CHECKING:
    from verify.search.rates.study import Study

STRICT_INSTANCES = 100
_LEAST_STRICT_INSTANCES = 40


def audit_floats(task: Task) -> Tally:
    """The first instances again, and some random ones, on strict numbers."""
    whole = task.options.budget(task.claim)
    budget = min(whole, STRICT_INSTANCES, max(whole // 4, _LEAST_STRICT_INSTANCES))
    tally = tallied(task, budget, lambda recorder: enumerate_scopes(recorder, strict=True))

    def explore(recorder: Recorder) -> None:
        sample(recorder, recorder.evaluator.inputs.source(task.seed(0)), strict=True)

    if not tally.is_final:
        tally.absorb(tallied(task, max(budget // 3, budget - tally.instances), explore))
    return tally


def attempt_proof(task: Task) -> Answer:
    from verify.proofs.table import prove

    return prove(task)


def confirm(task: Task, witness: Witness) -> Witness | ErrorReport:
    """The witness with its worked example, if it fails when read back on strict numbers."""
    try:
        evaluator, evaluation = evaluate_stored(task.evaluator(), witness)
    except InputError as error:
        return ErrorReport(f"a failing instance could not be read back from its JSON form: {error}")
    if evaluation.status != "failed":
        return _unconfirmed(task, evaluation)
    if (
        evaluator(evaluation.instance, HintedPicker(v for _, v in evaluation.run.picks)).status
        != "failed"
    ):
        problem = InputError(
            "an instance fails only on the subclasses of int and Fraction that detect floats; "
            "test types with isinstance"
        )
        return error_report(problem, evaluation.instance, task.claim.body)
    return explained(evaluator, evaluation)


def _unconfirmed(task: Task, evaluation: Evaluation) -> ErrorReport:
    problem = evaluation.problem if evaluation.status == "error" else None
    problem = problem or InputError(
        "an instance failed once, but not when evaluated again; "
        "a claim must depend on its inputs and picks alone"
    )
    return error_report(problem, evaluation.instance, task.claim.body)


def constructed_witness(
    task: Task, position: int, constant: Fraction
) -> tuple[Witness, str] | ErrorReport:
    """A witness for this constant from one of the claim's families, and why it has one for all."""
    try:
        family = task.claim.unbounded[position]
        evaluator, evaluation, argument = beat_constant(task.evaluator(), family, constant)
    except Exception as error:
        return error_report(error, None, task.claim.body)
    witness = confirm(task, explained(evaluator, evaluation))
    if isinstance(witness, ErrorReport):
        return witness
    return dataclasses.replace(witness, constructed=True), argument


def study_constant(task: Task, follows_trend: bool) -> "Study":
    """A direction that refutes a hidden constant, with a confirmed witness, or else its trend."""
    from verify.search.rates import study

    found = study.study_constant(task, follows_trend)
    if found.witness is None:
        return found
    witness = confirm(task, found.witness)
    if isinstance(witness, ErrorReport):
        return study.Study(FarReport())
    return dataclasses.replace(found, witness=dataclasses.replace(witness, constructed=True))
