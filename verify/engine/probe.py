"""Is each premise needed, is the constant tight, and could this check fail at all?"""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from constructions.display import html_table
from verify.claims.claim import Claim
from verify.claims.values import show
from verify.engine.extremes import Extremes, extremes
from verify.engine.settlement import Settlement
from verify.engine.shards import smallest_failure
from verify.evaluation.options import UNDEFINED, Options
from verify.evaluation.task import Task
from verify.outcomes.outcome import Outcome
from verify.outcomes.outcome import rows as outcome_rows
from verify.outcomes.rows import Row, rows_as_text
from verify.outcomes.witness import Witness, instance_rows, relation_text, witness_rows
from verify.processes.children import ChildStopped
from verify.processes.executors import Executor
from verify.search.tally import Tally

_TREND_POINTS = 8
_MOST_STEPS = 8


@dataclass(frozen=True)
class Variant:
    """The search on a changed claim. `undefined` counts the instances on which its body raised."""

    name: str
    witness: Witness | None
    instances: int
    undefined: int = 0


@dataclass(frozen=True)
class Probe:
    outcome: Outcome
    premises: tuple[Variant, ...] = ()
    """The claim without each premise in turn."""
    mutants: tuple[Variant, ...] = ()
    extremes: tuple[Extremes, ...] = ()
    cut_short: str = ""

    def __str__(self) -> str:
        return rows_as_text(f"{self.outcome.id}: {self.outcome.verdict}", rows(self))

    def __repr__(self) -> str:
        return f"<probe of {self.outcome.id}>"

    def _repr_html_(self) -> str:
        return html_table([self.outcome.id, self.outcome.verdict], rows(self))


def _searched(name: str, task: Task, executor: Executor) -> Variant:
    if task.claim.unbounded:
        # Only its families can refute a "≲".
        outcome = Settlement(task, executor).settle()
        return Variant(name, outcome.witness, outcome.instances)
    tally, witness = smallest_failure(task, executor)
    return Variant(name, witness, tally.instances, tally.unmet[UNDEFINED])


def _without_premises(task: Task, tally: Tally) -> Iterator[tuple[str, Task]]:
    for name in dict.fromkeys([*tally.met, *tally.unmet]):
        if name in tally.met or not tally.applicable:
            yield name, task.focused(dropped_premises=frozenset([name]))


def _mutants(task: Task) -> Iterator[tuple[str, Task]]:
    for changes in task.claim.mutants:
        settings = {key: changes[key] for key in changes if key in task.claim.settings}
        name = ", ".join(f"{key} = {show(value)}" for key, value in settings.items())
        mutant = Task(task.claim.variant(**changes), task.options)
        yield name or f"other values of {', '.join(changes)}", mutant


def probe_claim(claim: Claim, options: Options, executor: Executor) -> Probe:
    task = Task(claim, dataclasses.replace(options, solver=False))
    settlement = Settlement(task, executor)
    outcome, tally = settlement.settle(), settlement.tally
    found = Probe(outcome)
    try:
        if outcome.passed or outcome.verdict == "vacuous":
            premises = [_searched(*wrong, executor) for wrong in _without_premises(task, tally)]
            mutants = [_searched(*wrong, executor) for wrong in _mutants(task)]
            found = Probe(outcome, tuple(premises), tuple(mutants))
        if outcome.passed or outcome.verdict == "refuted":
            found = dataclasses.replace(found, extremes=_extremes(task, outcome, tally, executor))
    except ChildStopped as stopped:
        return dataclasses.replace(found, cut_short=stopped.report.message)
    return found


def _extremes(
    task: Task, outcome: Outcome, tally: Tally, executor: Executor
) -> tuple[Extremes, ...]:
    if outcome.witness is None:
        calls = [(task, step, tally.closest, False) for step in tally.tightness]
    elif outcome.constant is not None:
        return ()
    else:
        most = task.options.max_points or task.claim.max_points or _TREND_POINTS
        wider = Task(task.claim, dataclasses.replace(task.options, max_points=most))
        failing = {
            failure.name or "": outcome.witness for failure in outcome.witness.worked.failures
        }
        failing |= {step.name: step.witness for step in outcome.steps if step.witness}
        calls = [(wider, step, witness, True) for step, witness in failing.items()]
    return tuple(filter(None, executor.map(extremes, calls[:_MOST_STEPS])))


def _variant_rows(label: str, variant: Variant, verb: str) -> Iterator[Row]:
    if variant.witness is not None:
        yield label, f"{verb} {variant.name}, it fails:"
        yield from witness_rows(variant.witness)
        return
    undefined = f"; on {variant.undefined:,} the claim is not defined" if variant.undefined else ""
    yield label, f"{verb} {variant.name}, no witness in {variant.instances:,} instances{undefined}"


def _extreme_rows(found: Extremes, refuted: bool) -> Iterator[Row]:
    step = f' in "{found.step}"' if found.step else ""
    if refuted:
        yield "worst ratio", f"{found.ratio:.6g}{step}"
    else:
        ratio = min(found.ratio, 1)
        yield "closest", f"ratio {ratio:.6g}{step}; the best constant seen"
    yield from instance_rows(found.instance)
    for relation in found.instance.worked.relations:
        if (relation.name or "") == found.step:
            yield "sides", relation_text(relation)
    for trend in found.trends:
        cells = "; ".join(f"≤ {limit:,}: {ratio:.4g}" for limit, ratio in trend.ratios)
        yield "trend", f"by {trend.along} — {cells}"
    if refuted:
        yield "reading", reading(found)


def reading(found: Extremes) -> str:
    """What the worst ratios of a refuted inequality suggest. It is evidence, and not a proof."""
    growing = [trend.along for trend in found.trends if trend.keeps_growing]
    if growing:
        return f"The worst ratio keeps growing with the {' and '.join(growing)}: a wrong bound."
    if found.bound_vanishes:
        return "It fails where the bound is 0 or the other side is ∞, so no constant mends it."
    return f"The worst ratio levels off near {found.ratio:.3g}, which suggests a wrong constant."


def rows(probe: Probe) -> Iterator[Row]:
    yield from outcome_rows(probe.outcome)
    for premise in probe.premises:
        named = dataclasses.replace(premise, name=f'"{premise.name}"')
        yield from _variant_rows("premise", named, "without")
    for mutant in probe.mutants:
        yield from _variant_rows("mutant", mutant, "with")
    for found in probe.extremes:
        yield from _extreme_rows(found, refuted=probe.outcome.verdict == "refuted")
    if probe.cut_short:
        yield "cut short", probe.cut_short
