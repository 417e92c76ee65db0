"""The stage for hidden constants: look for a direction that refutes, or else for a trend."""

from contextlib import suppress
from dataclasses import dataclass

from verify.claims.domains.base import EmptyDomainError
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.options import DEFAULT_CONSTANT, DEFAULT_INSTANCES
from verify.evaluation.stored import explained
from verify.evaluation.task import Task
from verify.outcomes.hidden_constant import Course, FarReport, Threshold
from verify.outcomes.witness import Witness
from verify.search.rates.thresholds import for_large_in, threshold
from verify.search.rates.trends import Scout, course, needed, routes
from verify.search.rates.unbounded import find_escape
from verify.search.work import WorkExceeded

_STEPS = 1_200_000
_DRAWS = 60
_DEAR = 1500
_BASES = 2


@dataclass(frozen=True)
class Study:
    """There is a witness if and only if the report has a direction."""

    report: FarReport
    witness: Witness | None = None


def study_constant(task: Task, follows_trend: bool = True) -> Study:
    share = task.options.budget(task.claim) / (task.claim.instances or DEFAULT_INSTANCES)
    scout = Scout(task, int(_STEPS * min(max(share, 1 / 4), 10)))
    allowance = scout.left
    drawn = _drawn(scout)
    is_dear = allowance - scout.left > _DEAR * max(1, len(drawn))
    starts = [
        e.instance for e in sorted(drawn, key=lambda e: (e.instance.points, e.instance.size()))
    ]
    starts = starts[:1] + [start for start in starts[1:] if _is_small(start)][-2:]
    if escape := find_escape(task, starts, task.options.constant or DEFAULT_CONSTANT, is_dear):
        witness = explained(escape.evaluator, escape.failure)
        return Study(FarReport(direction=escape.direction), witness)
    if not follows_trend:
        return Study(FarReport())
    bases = sorted(drawn, key=needed, reverse=True)[:_BASES]
    thresholds = _thresholds(task, scout, [e for e in drawn if for_large_in(e)][: 2 * _BASES])
    is_only_for_large = all(
        len(for_large_in(e)) == len(e.statements) and not needed(e) for e in drawn
    )
    courses = () if thresholds and is_only_for_large else _courses(task, scout, bases)
    return Study(FarReport(courses, thresholds))


def _is_small(instance: Instance) -> bool:
    return instance.points <= 2


def _drawn(scout: Scout) -> list[Evaluation]:
    """Ordinary instances that meet the premises. Every third has two points or terms."""
    inputs, source, floor = scout.evaluator.inputs, scout.source, scout.left * 3 // 4
    small = inputs.source("small", interior=True)

    def draw(count: int) -> Instance | None:
        source.begin()
        with suppress(EmptyDomainError):
            return inputs.draw(source) if count % 3 else inputs.at_size(2, small)
        return None

    drawn: list[Evaluation] = []
    for count in range(20 * _DRAWS):
        if len(drawn) == _DRAWS or scout.left <= floor:
            break
        with suppress(WorkExceeded):
            evaluation = scout.evaluate(lambda count=count: draw(count), floor)  # type: ignore[misc]
            if evaluation and evaluation.status != "failed":
                drawn.append(evaluation)
    return drawn


def _courses(task: Task, scout: Scout, bases: list[Evaluation]) -> tuple[Course, ...]:
    """For each route, the worst that it did from any base."""
    inputs = scout.evaluator.inputs
    planned = [
        route
        for position, base in enumerate(bases)
        for route in routes(task, inputs, base.instance)
        if not position or (route.along in base.instance.values and len(base.instance.values) > 1)
    ]
    worst: dict[tuple[str, str], Course] = {}
    for position, route in enumerate(planned):
        found = course(scout, route, scout.left * 2 // (len(planned) - position + 1))
        if found is None:
            continue
        known = worst.setdefault((route.along, route.towards), found)
        if found.trend == "growing" != known.trend or known.trend == "unclear" != found.trend:
            worst[route.along, route.towards] = found
    return tuple(worst.values())


def _thresholds(task: Task, scout: Scout, bases: list[Evaluation]) -> tuple[Threshold, ...]:
    """For each input that makes things large, the latest start, and one where none was seen."""
    inputs = scout.evaluator.inputs
    bases = bases[:1] if len(task.claim.inputs) == 1 else bases
    planned = [route for base in bases for route in routes(task, inputs, base.instance)]
    found: list[tuple[float, Threshold]] = []
    for position, route in enumerate(planned):
        allowance = scout.left * 3 // (2 * (len(planned) - position) + 2)
        found += filter(None, [threshold(scout, route, allowance)])
    found.sort(key=lambda pair: pair[0])
    return tuple({(t.along, t.since is None): t for _, t in found}.values())
