"""From a claim to its verdict: which stages run, in what order, and what their results mean."""

import dataclasses
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from constructions.exact.rationals import format_rational
from verify.claims.claim import Claim
from verify.claims.values import show
from verify.engine import stages
from verify.engine.constants import constant_report
from verify.engine.executors import Executor
from verify.engine.isolation import ChildStopped
from verify.engine.options import DEFAULT_CONSTANT, Options
from verify.engine.outcome import (
    ConstantReport,
    Description,
    ErrorReport,
    Outcome,
    ProofReport,
    StepReport,
    Verdict,
    Witness,
)
from verify.engine.stages import SHARD_SIZE, Task
from verify.engine.tally import Tally

ENUMERATION_SHARE = 8
_MAX_FAILING_STEPS = 6
_LEAST_INTERIOR_INSTANCES = 5


def describe(claim: Claim) -> Description:
    try:
        code = textwrap.dedent(inspect.getsource(claim.body)) if claim.body else ""
    except (OSError, TypeError):
        code = ""
    return Description(
        statement=inspect.cleandoc(claim.statement),
        source=claim.source,
        reading=claim.reading,
        role=claim.role,
        ours=claim.ours,
        uses=tuple(claim.uses),
        repairs=claim.repairs,
        argument=claim.disputed,
        code=code,
        settings={name: show(value) for name, value in claim.settings.items()},
    )


def replay_witness(claim: Claim, witness: Witness, executor: Executor) -> Outcome:
    """The verdict on this one instance. Raises InputError if the witness does not fit the claim."""
    about = describe(claim)
    if claim.body is None:
        return Outcome(claim.id, "unchecked", about, claim.unchecked)
    try:
        outcome = executor.call(stages.replay, Task(claim, Options()), witness)
    except ChildStopped as stopped:
        verdict: Verdict = "undecided" if stopped.timed_out else "error"
        outcome = Outcome(claim.id, verdict, error=stopped.report, cut_short=stopped.timed_out)
    return dataclasses.replace(outcome, about=about)


def explore(
    task: Task, executor: Executor, tally: Tally, advance: Callable[[int], None] = lambda _: None
) -> Tally:
    """Enumerate, then search shard by shard, adding to `tally` until the claim is settled."""
    budget = task.options.budget(task.claim)
    tally.absorb(executor.call(stages.enumerate_small, task, budget // ENUMERATION_SHARE))
    advance(tally.instances)
    if tally.is_settled or tally.exhaustive:
        return tally
    left = budget - tally.instances
    starts = enumerate(range(0, left, SHARD_SIZE))
    calls = ((task, shard, min(SHARD_SIZE, left - start)) for shard, start in starts)
    for found in executor.map(stages.search_shard, calls):
        tally.absorb(found)
        advance(found.instances)
        if tally.is_settled:
            break
    return tally


def smallest_failure(task: Task, executor: Executor) -> tuple[Tally, Witness | None]:
    """A whole search under the task's focus, and its confirmed and shrunk witness if it has one."""
    tally = explore(task, executor, Tally())
    confirmed = tally.failure and executor.call(stages.confirm, task, tally.failure)
    return tally, _shrunk(task, executor, confirmed) if isinstance(confirmed, Witness) else None


def _shrunk(task: Task, executor: Executor, confirmed: Witness) -> Witness:
    smallest = executor.call(stages.shrink, task, confirmed)
    return smallest if isinstance(smallest, Witness) else confirmed


class Settlement:
    """One claim on its way to a verdict. What is known survives a stage that is cut short."""

    def __init__(
        self, task: Task, executor: Executor, advance: Callable[[int], None] = lambda _: None
    ) -> None:
        self._task, self._executor, self._advance = task, executor, advance
        self._claim = task.claim
        self.tally = Tally()
        self._found: dict[str, Any] = {}
        self._step_witnesses: dict[str, Witness] = {}
        self._step_tally = self.tally

    def settle(self) -> Outcome:
        if self._claim.body is None:
            reason = self._claim.unchecked
            return Outcome(self._claim.id, "unchecked", describe(self._claim), reason)
        try:
            self._run_stages()
        except ChildStopped as stopped:
            self._found["cut_short"] = stopped.timed_out
            if "witness" in self._found:
                self._found["reason"] = f"Shrinking was cut short: {stopped.report.message}."
            else:
                self._found["error"] = stopped.report
        return self._outcome()

    def _run_stages(self) -> None:
        task, call, tally = self._task, self._executor.call, self.tally
        explore(task, self._executor, tally, self._advance)
        if written := call(stages.scan_source, task):
            inputs = tally.error.inputs if tally.error else ()
            tally.error = dataclasses.replace(written, inputs=inputs)
            return
        if not tally.is_settled:
            audit = call(stages.audit_floats, task, task.options.budget(self._claim))
            tally.error, tally.failure = audit.error, audit.failure
        if tally.error:
            return
        if tally.failure is None and not self._claim.unbounded and self._is_passing():
            self._prove()
        if tally.failure is not None:
            self._refute(tally.failure)
        if task.options.family is None and not tally.error:
            self._refute_by_family()

    def _is_passing(self) -> bool:
        return self.tally.applicable > self.tally.trivial and not self.tally.undecided

    def _prove(self) -> None:
        if not self._task.options.solver or self._claim.disputed or self.tally.needed:
            return
        try:
            attempt = self._executor.call(stages.attempt_proof, self._task)
        except ChildStopped as stopped:
            self._found["proof"] = ProofReport(obstacle=f"cut short: {stopped.report.message}")
            return
        self.tally.failure = attempt.failure
        if attempt.failure is None:
            self._found |= {"verdict": attempt.verdict, "proof": attempt.report}

    def _refute(self, failure: Witness) -> None:
        confirmed = self._executor.call(stages.confirm, self._task, failure)
        if isinstance(confirmed, ErrorReport):
            self.tally.error = confirmed
            return
        self._found["witness"] = confirmed
        witness = self._found["witness"] = _shrunk(self._task, self._executor, confirmed)
        self._judge_other_steps(witness)
        if witness.boundary:
            self._look_away_from_boundary()
        if self.tally.needed and (asked := self._task.options.constant):
            self._use_constant(format_rational(asked))

    def _use_constant(self, constant: str) -> None:
        """A witness that fails for every constant is shown failing for the one asked."""
        for key in self._found.keys() & {"witness", "interior_witness"}:
            witness = dataclasses.replace(self._found[key], constant=constant)
            confirmed = self._executor.call(stages.confirm, self._task, witness)
            if isinstance(confirmed, Witness):
                self._found[key] = dataclasses.replace(witness, worked=confirmed.worked)

    def _blame_steps(self, witness: Witness) -> None:
        for failure in witness.worked.failures:
            self._step_witnesses.setdefault(failure.name or "", witness)

    def _judge_other_steps(self, first: Witness) -> None:
        """One failing step must not hide another, nor be blamed for it."""
        witness: Witness | None = first
        while witness is not None:
            self._blame_steps(witness)
            failing = frozenset(self._step_witnesses)
            named = any(failing) or any(self.tally.steps)
            if not named or len(failing) > _MAX_FAILING_STEPS:
                return
            if not self.tally.steps.keys() - failing and not _may_have_more_steps(self._claim):
                return
            self._step_tally, witness = smallest_failure(
                self._task.focused(ignored_steps=failing), self._executor
            )
            if witness is not None and self._found["witness"].refutes == "construction":
                self._found["witness"] = witness

    def _look_away_from_boundary(self) -> None:
        tally, witness = smallest_failure(self._task.focused(interior=True), self._executor)
        if witness is not None:
            self._found["interior_witness"] = witness
        elif not tally.is_settled and not tally.undecided and not self._claim.unbounded:
            informative = tally.applicable - tally.trivial
            self._found["boundary_only"] = informative >= _LEAST_INTERIOR_INSTANCES or (
                tally.exhaustive and informative > 0
            )

    def _refute_by_family(self) -> None:
        constant = self._task.options.constant or DEFAULT_CONSTANT
        for position in range(len(self._claim.unbounded)):
            found = self._executor.call(stages.constructed_witness, self._task, position, constant)
            if isinstance(found, ErrorReport):
                self.tally.error = found
                return
            witness, argument = found
            self._found.setdefault("unbounded", argument)
            self._blame_steps(witness)
            if self._found.setdefault("witness", witness).boundary and not witness.boundary:
                self._found.setdefault("interior_witness", witness)

    def _outcome(self) -> Outcome:
        tally, found = self.tally, dict(self._found)
        verdict, reason = self._verdict()
        found.pop("verdict", None)
        if verdict != "refuted":
            found = {key: found[key] for key in ("cut_short", "proof", "error") if key in found}
        constant = constant_report(tally)
        if unbounded := found.pop("unbounded", ""):
            constant = dataclasses.replace(constant or ConstantReport(None), unbounded=unbounded)
        undecided = tally.first_undecided if verdict == "undecided" else None
        found.setdefault("error", tally.error or undecided)
        found.setdefault("reason", reason)
        return Outcome(
            self._claim.id,
            verdict,
            describe(self._claim),
            instances=tally.instances,
            applicable=max(tally.applicable, verdict == "refuted"),
            trivial=tally.trivial,
            undecided=tally.undecided,
            unmet_premises=dict(tally.unmet),
            enumerated=tally.enumerated,
            max_points=tally.max_points,
            tightness=None if verdict == "refuted" else _at_most_one(tally.best_tightness),
            steps=self._steps(),
            constant=constant,
            **found,
        )

    def _verdict(self) -> tuple[Verdict, str]:
        tally, found = self.tally, self._found
        if "error" in found:
            return ("undecided", "Cut short.") if found["cut_short"] else ("error", "")
        if tally.error:
            return "error", ""
        if "witness" in found and self._claim.disputed:
            return "error", "The computation that should support the written argument fails."
        if "witness" in found:
            return "refuted", ""
        if tally.undecided:
            return "undecided", f"{tally.undecided} of the instances could not be settled."
        if not self._is_passing():
            return "vacuous", _why_vacuous(tally)
        if self._claim.disputed:
            return "disputed", ""
        return found.get("verdict", "tested"), self._constant_remark()

    def _constant_remark(self) -> str:
        asked, needed = self._task.options.constant, self.tally.needed.get(("", ()))
        if asked is None or needed is None or needed <= asked:
            return ""
        return f"The constant {asked} is too small for these instances; a larger one may serve."

    def _steps(self) -> tuple[StepReport, ...]:
        latest = self._step_tally
        names = dict.fromkeys([*self.tally.steps, *latest.steps, *self._step_witnesses])
        return tuple(
            StepReport(
                name,
                latest.steps[name] or self.tally.steps[name],
                None if name in self._step_witnesses else _at_most_one(latest.tightness.get(name)),
                self._step_witnesses.get(name),
            )
            for name in names
            if name
        )


def _may_have_more_steps(claim: Claim) -> bool:
    return inspect.isgeneratorfunction(claim.body)


def _at_most_one(ratio: float | None) -> float | None:
    # The relation held exactly, so any excess is rounding.
    return None if ratio is None else min(ratio, 1.0)


def _why_vacuous(tally: Tally) -> str:
    if tally.applicable:
        return (
            "Every instance that met the premises was trivial: the claim asserted nothing, a side "
            "was infinite, or the bound was no better than the one declared trivial."
        )
    never = [name for name in tally.unmet if name not in tally.met] or list(tally.unmet)
    names = " and ".join(f'"{name}"' for name in never)
    return f"No instance met the premise {names}." if never else "There are no instances."
