"""Trying a stored witness or certificate on the claim as it now stands."""

import dataclasses

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.run import PremiseNotMet
from verify.engine.settlement import describe
from verify.evaluation.error_reports import error_report
from verify.evaluation.options import Options
from verify.evaluation.safeguards import safeguard
from verify.evaluation.stored import evaluate_stored, explained
from verify.evaluation.task import Task
from verify.outcomes.caution import UNGUARDED
from verify.outcomes.certificate import ProofCertificate
from verify.outcomes.outcome import Outcome, Verdict
from verify.outcomes.witness import Witness
from verify.processes.children import ChildStopped
from verify.processes.executors import Executor


def replay_stored(claim: Claim, stored: Witness | ProofCertificate, executor: Executor) -> Outcome:
    """Raises InputError if a witness does not fit the claim, or a certificate does not prove it."""
    about, is_proof = describe(claim), isinstance(stored, ProofCertificate)
    if claim.body is None:
        if is_proof:
            raise InputError(f"the certificate does not prove {claim.id}, which has no body")
        return Outcome(claim.id, "unchecked", about, claim.unchecked)
    guards = safeguard(claim)
    if guards.problem:
        return Outcome(
            claim.id, "error", about, error=error_report(guards.problem, None, claim.body)
        )
    if is_proof and any(caution.kind == UNGUARDED for caution in guards.cautions):
        raise InputError(f"{claim.id} cannot be proved: its source is not at hand to be guarded")
    try:
        outcome = executor.call(_confirm if is_proof else _evaluate, Task(claim, Options()), stored)
    except ChildStopped as stopped:
        verdict: Verdict = "undecided" if stopped.timed_out else "error"
        outcome = Outcome(claim.id, verdict, error=stopped.report, cut_short=stopped.timed_out)
    return dataclasses.replace(outcome, about=about, cautions=guards.cautions)


def _confirm(task: Task, certificate: ProofCertificate) -> Outcome:
    from verify.proofs.table import confirm

    proved = confirm(task, certificate)
    verdict: Verdict = "proved-bounded" if proved.is_bounded else "proved"
    return Outcome(task.claim.id, verdict, proof=proved.report)


def _evaluate(task: Task, witness: Witness) -> Outcome:
    name = task.claim.id
    try:
        evaluator, evaluation = evaluate_stored(task.evaluator(), witness)
    except InputError as error:
        raise InputError(f"the witness does not fit {name}: {error}") from None
    problem = evaluation.problem
    if isinstance(problem, PremiseNotMet):
        reason = f'The witness no longer fails: it does not meet the premise "{problem.name}".'
        return Outcome(name, "vacuous", reason=reason, instances=1)
    if problem is not None:
        report = error_report(problem, evaluation.instance, task.claim.body)
        return Outcome(name, "error" if evaluation.status == "error" else "undecided", error=report)
    if evaluation.status == "failed":
        found = explained(evaluator, evaluation)
        return Outcome(name, "refuted", instances=1, applicable=1, witness=found)
    reason = "The witness no longer fails. That is one instance; `check` searches for others."
    trivial = int(evaluation.status == "trivial")
    return Outcome(
        name, "no-longer-fails", reason=reason, instances=1, applicable=1, trivial=trivial
    )
