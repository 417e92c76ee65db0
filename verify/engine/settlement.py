"""From a claim to its verdict: which stages run, in what order, and what their results mean."""

import dataclasses
import inspect
import math
import textwrap
from collections.abc import Callable

from verify.claims.claim import Claim
from verify.claims.values import show
from verify.engine import stages
from verify.engine.refutation import Refutation
from verify.engine.shards import explore
from verify.evaluation.error_reports import error_report
from verify.evaluation.options import DEFAULT_CONSTANT
from verify.evaluation.safeguards import safeguard
from verify.evaluation.task import Task
from verify.outcomes.caution import UNGUARDED, Caution
from verify.outcomes.error import ErrorReport
from verify.outcomes.hidden_constant import ConstantReport, FarReport, direction_text
from verify.outcomes.outcome import Description, Outcome, StepReport, Verdict
from verify.outcomes.proof import ProofReport
from verify.outcomes.witness import Witness
from verify.processes.children import ChildStopped
from verify.processes.executors import Executor
from verify.proofs.interface import Answer, Candidate, Declined, Proved
from verify.search.hidden_constants import constant_report
from verify.search.summary import reached, search_report, thinness
from verify.search.tally import Tally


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


class Settlement:
    """One claim on its way to a verdict. What is known survives a stage that is cut short."""

    def __init__(
        self,
        task: Task,
        executor: Executor,
        advance: Callable[[int], None] = lambda _: None,
        refuted: Callable[[Outcome], None] = lambda _: None,
        refines: bool = True,
    ) -> None:
        """`advance` is told of instances as they are done, and `refuted` of the first witness.

        Unless it `refines`, the first witness is the last.
        """
        self._task, self._executor = task, executor
        self._advance, self._refuted, self._refines = advance, refuted, refines
        self._claim = task.claim
        self.tally = Tally()
        self._refutation: Refutation | None = None
        self._stopped: ChildStopped | None = None
        self._answer: Answer | None = None
        self._cautions: tuple[Caution, ...] = ()
        self._far = FarReport()
        self._is_audited = False

    def settle(self) -> Outcome:
        if self._claim.body is not None:
            try:
                self._run_stages()
            except ChildStopped as stopped:
                self._stopped = stopped
        return self._outcome()

    def _run_stages(self) -> None:
        guards = safeguard(self._claim)
        self._cautions = guards.cautions
        if guards.problem:
            self.tally.error = error_report(guards.problem, None, self._claim.body)
            return
        self._search()
        if self.tally.failure and not self.tally.error:
            self._refute(self.tally.failure)
        if self._task.options.family is None and not self.tally.error:
            self._refute_by_families()
        if self.tally.needed and not self.tally.error and not self._claim.unbounded:
            self._study_constant()

    def _audit(self) -> None:
        if not self.tally.is_settled and not self._is_audited:
            audit = self._executor.call(stages.audit_floats, self._task)
            self._is_audited = True
            if found := audit.error or audit.failure:
                self._answer = Candidate(found)

    def _is_proved_at_a_glance(self) -> bool:
        """A proof of the whole claim spares the long search."""
        if self._wants_proof():
            self._audit()
            self._prove()
        return isinstance(self._answer, Proved) and not self._answer.is_bounded

    def _search(self) -> None:
        task, executor = self._task, self._executor
        explore(task, executor, self.tally, self._advance, None, self._is_proved_at_a_glance)
        self._audit()
        self._prove()
        if isinstance(self._answer, Candidate) and not self.tally.is_settled:
            found = self._answer.found
            if isinstance(found, ErrorReport):
                self.tally.error = found
            else:
                self.tally.failure = found

    def _wants_proof(self) -> bool:
        is_guarded = not any(caution.kind == UNGUARDED for caution in self._cautions)
        return self._task.options.solver and is_guarded and not self._claim.disputed

    def _prove(self) -> None:
        """Ask the provers, if the instances so far all held and some said something."""
        if self._answer is not None or not self._wants_proof():
            return
        if self._verdict()[0] != "tested" or self.tally.is_settled or self.tally.needed:
            return
        try:
            self._answer = self._executor.call(stages.attempt_proof, self._task)
        except ChildStopped as stopped:
            self._answer = Declined(f"cut short: {stopped.report.message}")

    def _refute(self, failure: Witness) -> None:
        confirmed = self._executor.call(stages.confirm, self._task, failure)
        if isinstance(confirmed, ErrorReport):
            self.tally.error = confirmed
        else:
            self._refutation = Refutation(confirmed, self.tally)
            self._refuted(self._outcome())
            if self._refines:
                self._refutation.refine(self._task, self._executor)

    def _refute_by_families(self) -> None:
        constant = self._task.options.constant or DEFAULT_CONSTANT
        for position in range(len(self._claim.unbounded)):
            found = self._executor.call(stages.constructed_witness, self._task, position, constant)
            if isinstance(found, ErrorReport):
                self.tally.error = found
                return
            self._refutation = self._refutation or Refutation(found[0], self.tally)
            self._refutation.add_constructed(*found)

    def _study_constant(self) -> None:
        study = self._executor.call(stages.study_constant, self._task, not self._refutation)
        self._far = study.report
        if study.witness and study.report.direction:
            self._refutation = self._refutation or Refutation(study.witness, self.tally)
            self._refutation.add_constructed(study.witness, direction_text(study.report.direction))
            self._refutation.boundary_only = False
        else:
            self._cautions += tuple(Caution(*warning) for warning in study.report.warnings())

    def _verdict(self) -> tuple[Verdict, str]:
        tally, stopped = self.tally, self._stopped
        needed, asked = tally.needed.get(("", ()), 0), self._task.options.constant
        if self._claim.body is None:
            return "unchecked", self._claim.unchecked
        if tally.error:
            return "error", ""
        if self._refutation and self._claim.disputed:
            return "error", "The computation that should support the written argument fails."
        if self._refutation:
            return (
                "refuted",
                f"Cut short later: {stopped.report.message}." if stopped else "",
            )
        if stopped:
            return ("undecided", "Cut short.") if stopped.timed_out else ("error", "")
        if tally.undecided:
            return "undecided", f"{tally.undecided} of the instances could not be settled."
        if needed == math.inf:
            return "undecided", "No constant that was tried serves every instance."
        if self._far.never_held:
            return (
                "undecided",
                "It should hold from some size on, but failed as far as was reached.",
            )
        if tally.applicable == tally.trivial:
            return "vacuous", _why_vacuous(tally)
        if self._claim.disputed:
            return "disputed", ""
        if asked is not None and max(needed, self._far.needed) > asked:
            return "tested", "The constant asked is too small here, but a larger one serves."
        if isinstance(self._answer, Proved):
            return "proved-bounded" if self._answer.is_bounded else "proved", ""
        return "tested", ""

    def _proof(self, verdict: Verdict) -> ProofReport | None:
        if isinstance(self._answer, Declined) and verdict == "tested":
            return ProofReport(obstacle=self._answer.reason, open_goal=self._answer.open_goal)
        if isinstance(self._answer, Proved) and verdict in ("proved", "proved-bounded"):
            return self._answer.report
        return None

    def _outcome(self) -> Outcome:
        tally, stopped = self.tally, self._stopped
        verdict, reason = self._verdict()
        thin = thinness(self._claim, tally) if verdict in ("tested", "proved-bounded") else ()
        outcome = Outcome(
            self._claim.id,
            verdict,
            describe(self._claim),
            reason,
            instances=tally.instances,
            applicable=tally.applicable,
            trivial=tally.trivial,
            undecided=tally.undecided,
            unmet_premises=dict(tally.unmet),
            enumerated=tally.enumerated,
            max_points=tally.max_points,
            reached=reached(tally),
            search=search_report(tally),
            cautions=(*self._cautions, *tally.cautions, *thin),
            constant=constant_report(tally, self._far),
            cut_short=stopped is not None and stopped.timed_out,
        )
        if verdict == "refuted":
            assert self._refutation is not None
            return _with_refutation(outcome, self._refutation, tally)
        return dataclasses.replace(
            outcome,
            tightness=_rounded(tally.best_tightness),
            steps=_steps(tally, tally, {}),
            proof=self._proof(verdict),
            error=tally.error or (stopped.report if stopped else tally.first_undecided),
        )


def _with_refutation(outcome: Outcome, refutation: Refutation, tally: Tally) -> Outcome:
    constant, witness = outcome.constant, refutation.witness
    failing = {failure.name or "": witness for failure in witness.worked.failures}
    if refutation.unbounded:
        constant = constant or ConstantReport(None)
        constant = dataclasses.replace(constant, unbounded=refutation.unbounded, trend="growing")
    return dataclasses.replace(
        outcome,
        applicable=max(outcome.applicable, 1),
        witness=witness,
        error=refutation.error,
        interior_witness=refutation.interior_witness,
        boundary_only=refutation.boundary_only,
        steps=_steps(tally, refutation.standing, failing | refutation.step_witnesses),
        constant=constant,
    )


def _steps(first: Tally, latest: Tally, witnesses: dict[str, Witness]) -> tuple[StepReport, ...]:
    return tuple(
        StepReport(
            name,
            latest.steps[name] or first.steps[name],
            None if name in witnesses else _rounded(latest.tightness.get(name)),
            witnesses.get(name),
        )
        for name in dict.fromkeys([*first.steps, *latest.steps, *witnesses])
        # The relations with no name are one step, which is listed only if it fails apart.
        if name or (name in witnesses and len(set(map(id, witnesses.values()))) > 1)
    )


def _rounded(ratio: float | None) -> float | None:
    # The relation held exactly, so any excess over 1 is rounding.
    return None if ratio is None else min(float(f"{ratio:.9g}"), 1.0)


def _why_vacuous(tally: Tally) -> str:
    if tally.applicable:
        return (
            "Every instance that met the premises was trivial: the claim asserted nothing, a side "
            "was infinite, or the bound was no better than the one declared trivial."
        )
    never = [name for name in tally.unmet if name not in tally.met] or list(tally.unmet)
    names = " and ".join(f'"{name}"' for name in never)
    return f"No instance met the premise {names}." if never else "There are no instances."
