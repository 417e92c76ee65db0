"""Looking for the smallest change that makes a refuted claim hold."""

import dataclasses
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from constructions.exact.rationals import approximate
from verify.engine import searches
from verify.engine.extremes import extremes
from verify.engine.settlement import Settlement
from verify.engine.shards import GLANCE
from verify.evaluation.edits import ExactFactor, StepEdit
from verify.evaluation.task import Task
from verify.outcomes.hidden_constant import ConstantReport
from verify.outcomes.outcome import Outcome
from verify.outcomes.repair import Lack, Repair, Shortfall
from verify.outcomes.witness import Witness
from verify.processes.children import ChildStopped
from verify.processes.executors import Executor
from verify.search.repairs import closed_forms
from verify.search.repairs.closed_forms import form_text
from verify.search.repairs.premises import Premises, ranked_premises
from verify.search.repairs.sides import FailingStep, failing_steps, is_far_out

_MOST_STEPS = 3
_MOST_CONSTANTS = 3
_MOST_PREMISES = 3
_MOST_TRIES = 12
_MOST_LONG_SEARCHES = 4
# Floats that claim more than this many times the exact ratio have lost their digits.
_MOST_UNCONFIRMED = 1.5
_OTHER_RELATIONS = {"<": "≥", "≤": "≥", ">": "≤", "≥": "≤", "=": "≤≥"}
_LOOSENED = {"<": "≤", ">": "≥"}


def with_repairs(outcome: Outcome, task: Task, executor: Executor) -> Outcome:
    """A claim that raises may lack a premise too. Any other that is not refuted is left alone."""
    if outcome.verdict not in ("refuted", "error") or outcome.cut_short:
        return outcome
    mender = _Mender(task, executor)
    try:
        mender.run(outcome)
    except ChildStopped:
        mender.shortfalls.append(Shortfall("cut-short"))
    repairs = sorted(mender.repairs, key=lambda repair: repair.is_guess)
    shortfalls = tuple(mender.shortfalls) if outcome.verdict == "refuted" else ()
    return dataclasses.replace(outcome, repairs=tuple(repairs), repair_shortfalls=shortfalls)


class _WorstRatio(NamedTuple):
    """`attained` was seen exactly. At the search's edge the true supremum may be larger."""

    ratio: float
    attained: float
    is_at_edge: bool
    is_growing: bool = False

    @property
    def may_rise(self) -> bool:
        return self.is_at_edge or self.is_growing


def _worst_ratio(task: Task, hidden: Task, step: str, study: ConstantReport | None) -> _WorstRatio:
    """`hidden` has "≲" in the step, and `study` is what that showed of its constant."""
    from verify.search.floats.supremum import largest_ratio
    from verify.search.repairs.limits import limit_of_ratio

    if (found := largest_ratio(task)) is not None:
        rises = found.rises_with_size or is_far_out(task, found.instance)
        worst, instance = _WorstRatio(found.ratio, found.attained, rises), found.instance
        if found.ratio > _MOST_UNCONFIRMED * found.attained:
            worst = _WorstRatio(found.attained, found.attained, True)
    elif (seen := extremes(task, step, None, True)) is not None:
        rises = any(trend.keeps_growing for trend in seen.trends)
        worst, instance = _WorstRatio(seen.ratio, seen.ratio, rises), seen.instance
    else:
        worst, instance = _WorstRatio(1.0, 1.0, False), None
    needed = (study and study.needed) or 0
    if needed > worst.ratio * (1 + closed_forms.TOLERANCE):
        worst = _WorstRatio(needed, needed, True)
    limit = limit_of_ratio(hidden, instance) if instance else None
    if limit is not None and limit > worst.attained:
        return _WorstRatio(max(limit, worst.ratio), worst.attained, False)
    return worst._replace(is_growing=study is not None and study.trend == "growing")


def _briefly(task: Task) -> Task:
    return dataclasses.replace(task, options=dataclasses.replace(task.options, instances=GLANCE))


class _Mender:
    def __init__(self, task: Task, executor: Executor) -> None:
        self._task, self._executor = task, executor
        self._step_names: frozenset[str] = frozenset()
        self._is_only_strictness = False
        self.repairs: list[Repair] = []
        self.shortfalls: list[Shortfall] = []

    def run(self, outcome: Outcome) -> None:
        self._step_names = frozenset({"", *(step.name for step in outcome.steps)})
        of_steps = (step.witness for step in outcome.steps)
        found = [w for w in (outcome.interior_witness, outcome.witness, *of_steps) if w is not None]
        witnesses = [witness for witness in found if witness.constant is None]
        steps: dict[str, list[FailingStep]] = {}
        for witness in witnesses:
            for step in self._executor.call(failing_steps, self._task, witness):
                steps.setdefault(step.name, []).append(step)
        for name, seen in list(steps.items())[:_MOST_STEPS]:
            alone = self._task.focused(ignored_steps=frozenset(steps) - {name})
            self._mend_step(alone, seen[0], any(step.is_tie for step in seen))
        if not self._is_only_strictness:
            self._add_premises(witnesses)

    def _settled(self, task: Task) -> Outcome:
        """The verdict on a changed claim. A failure is not shrunk, since nobody will read it."""
        return Settlement(task, self._executor, refines=False).settle()

    def _mend_step(self, task: Task, step: FailingStep, has_tie: bool) -> None:
        if (
            has_tie
            and step.symbol in _LOOSENED
            and self._relate(task, step, _LOOSENED[step.symbol])
        ):
            self._is_only_strictness = not task.focus.ignored_steps
            return
        self._scale(task, step)
        for symbol in _OTHER_RELATIONS[step.symbol]:
            self._relate(task, step, symbol)

    def _relate(self, task: Task, step: FailingStep, symbol: str) -> bool:
        outcome = self._settled(task.focused(step_edit=StepEdit(step.name, symbol)))
        if outcome.passed:
            statement = f"{_opening('Write', step, task)} {symbol} for {step.symbol}."
            self._keep(Repair("premise", statement, "", relation=symbol, step=step.name), outcome)
        return outcome.passed

    def _keep(self, repair: Repair, outcome: Outcome) -> None:
        found = {
            "verdict": outcome.verdict,
            "instances": outcome.applicable,
            "proof": outcome.proof,
        }
        self.repairs.append(dataclasses.replace(repair, **found))  # type: ignore[arg-type]

    def _scale(self, task: Task, step: FailingStep) -> None:
        if step.symbol == "=":
            if 0 < step.ratio < math.inf:
                self._try_factors(task, step, _matched(step, step.ratio)[:1], needs_proof=False)
            return
        others = self._step_names - {step.name}
        measured = task.focused(
            ignored_steps=others, step_edit=StepEdit(step.name, mirrored=step.is_negative)
        )
        hidden = measured.focused(step_edit=StepEdit(step.name, "≲", mirrored=step.is_negative))
        study = self._settled(_briefly(hidden))
        if study.verdict == "refuted":
            self.shortfalls.append(Shortfall("no-constant", step.name))
            return
        worst = self._executor.call(_worst_ratio, measured, hidden, step.name, study.constant)
        is_finite = 1 - closed_forms.TOLERANCE < worst.ratio < math.inf
        if not (is_finite and self._try_ratio(task, step, worst)):
            lack: Lack = "growing-constant" if worst.may_rise else "unsettled-constant"
            self.shortfalls.append(Shortfall(lack, step.name))

    def _try_ratio(self, task: Task, step: FailingStep, worst: _WorstRatio) -> bool:
        """A search cannot vouch for a constant that it met at its own edge; only a proof can."""
        factor = worst.ratio if step.needs_more else 1 / worst.ratio

        def serves(form: ExactFactor) -> bool:
            value = approximate(form.value())
            ratio = value if step.needs_more else 1 / value
            return value != 1 and ratio > worst.attained * (1 - 1e-11)

        matched = [form for form in _matched(step, factor) if serves(form)][:1]
        if self._try_factors(task, step, matched, needs_proof=worst.is_growing):
            return True
        scale = step.right_constant / step.left_constant
        beyond = [closed_forms.rounded(factor * scale, step.needs_more)]
        if worst.may_rise:
            beyond += closed_forms.round_numbers(factor * scale, step.needs_more)
        factors = list(dict.fromkeys(form.times(1 / scale) for form in beyond))
        return self._try_factors(task, step, factors, needs_proof=worst.may_rise)

    def _try_factors(
        self, task: Task, step: FailingStep, factors: list[ExactFactor], needs_proof: bool
    ) -> bool:
        for factor in factors[:_MOST_CONSTANTS]:
            edited = task.focused(step_edit=StepEdit(step.name, factor=factor))
            outcome = self._settled(_briefly(edited) if needs_proof else edited)
            if outcome.verdict == "proved" or (outcome.passed and not needs_proof):
                statement = _constant_statement(task, step, factor)
                value, text = approximate(factor.value()), form_text(factor)
                self._keep(Repair("constant", statement, "", value, text, step=step.name), outcome)
                return True
        return False

    def _add_premises(self, witnesses: list[Witness]) -> None:
        """Each failure of a candidate joins the witnesses, and so rules out others like it."""
        task, long_searches = self._task, 0
        budget = self._executor.call(searches.affordable_instances, task)
        tried: list[Premises] = []
        offered: list[Premises] = []
        for _ in range(_MOST_TRIES):
            ranked = self._executor.call(ranked_premises, task, witnesses, offered, budget)
            untried = (p for p in ranked if p not in tried and (len(p) == 1 or not offered))
            if (premises := next(untried, None)) is None:
                break
            tried.append(premises)
            outcome = self._settled(task.focused(added_premises=premises))
            long_searches += outcome.instances > GLANCE
            if outcome.passed:
                texts = tuple(map(str, premises))
                statement = f"Assume that {' and '.join(texts)}."
                self._keep(Repair("premise", statement, "", premises=texts), outcome)
                offered.append(premises)
            elif outcome.witness is not None and outcome.witness.constant is None:
                witnesses = [*witnesses, outcome.witness]
            if len(offered) == _MOST_PREMISES or long_searches == _MOST_LONG_SEARCHES:
                break
        if not offered:
            self.shortfalls.append(Shortfall("no-premise"))


def _matched(step: FailingStep, factor: float) -> list[ExactFactor]:
    """Closed forms for the factor. What is simple may be the constant that it leads to."""
    scales = {step.right_constant / step.left_constant, step.right_constant, 1 / step.left_constant}
    found = [
        (intricacy, form.times(1 / scale))
        for scale in sorted(scales | {Fraction(1)})
        for intricacy, form in closed_forms.matches(factor * scale)
    ]
    return [form for _, form in sorted(found, key=lambda pair: pair[0])]


def _opening(verb: str, step: FailingStep, task: Task) -> str:
    if not step.name:
        return verb
    apart = ", leaving the other failing steps aside" * bool(task.focus.ignored_steps)
    return f'In "{step.name}"{apart}, {verb.lower()}'


def _constant_statement(task: Task, step: FailingStep, factor: ExactFactor) -> str:
    def changes() -> Iterator[tuple[str, Fraction, ExactFactor]]:
        if step.right_constant != 1:
            yield "right", step.right_constant, factor.times(step.right_constant)
        if step.left_constant != 1:
            yield "left", step.left_constant, factor.reciprocal().times(step.left_constant)

    text = f"{_opening('Multiply', step, task)} the right side by {form_text(factor)}"
    if factor.unit or (factor.rational.denominator > 10 and "/" in form_text(factor)):
        text += f" ≈ {approximate(factor.value()):.6g}"
    for side, old, new in sorted(changes(), key=lambda change: len(form_text(change[2]))):
        was = form_text(ExactFactor(old))
        return f"{text}; that is, write {form_text(new)} for {was} on the {side}."
    return f"{text}."
