"""Adding Coq files to an outcome. No verdict depends on them."""

from dataclasses import replace
from typing import Any

from verify.evaluation.task import Task
from verify.outcomes.coq import CoqExport
from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import Witness
from verify.processes.children import ChildStopped
from verify.processes.executors import Executor
from verify.proofs.coq.drafts import NotExportable
from verify.proofs.coq.export import of_certificate, of_witness

_PROVED = ("proved", "proved-bounded")


def with_coq(outcome: Outcome, task: Task, executor: Executor) -> Outcome:
    wanted: list[tuple[CoqExport, Any]] = []
    if outcome.verdict in _PROVED and outcome.proof is not None:
        wanted.append((CoqExport("proof"), outcome.proof.certificate))
    if outcome.witness is not None:
        wanted.append((CoqExport("witness"), outcome.witness))
    if outcome.interior_witness is not None:
        wanted.append((CoqExport("interior"), outcome.interior_witness))
    seen = [outcome.witness and (outcome.witness.inputs, outcome.witness.picks)]
    for number, step in enumerate(outcome.steps, 1):
        if step.witness is not None and (step.witness.inputs, step.witness.picks) not in seen:
            seen.append((step.witness.inputs, step.witness.picks))
            wanted.append((CoqExport("step", number=number), step.witness))
    for number, repair in enumerate(outcome.repairs, 1):
        if repair.proof is not None and repair.verdict in _PROVED:
            wanted.append((CoqExport("repair", number=number), repair.proof.certificate))
    exports = []
    for blank, evidence in wanted:
        try:
            exports.append(executor.call(_exported, task, blank, evidence))
        except ChildStopped:
            exports.append(replace(blank, obstacle="the export was cut short"))
    return replace(outcome, coq=tuple(exports))


def _exported(task: Task, blank: CoqExport, evidence: Witness | dict[str, Any] | None) -> CoqExport:
    try:
        if isinstance(evidence, Witness):
            return replace(blank, text=of_witness(task, evidence))
        return replace(blank, text=of_certificate(task, evidence, repair=blank.number))
    except NotExportable as error:
        return replace(blank, obstacle=str(error))
