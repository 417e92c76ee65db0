"""How large the ratio of the two sides gets, and whether it levels off as instances grow."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

from verify.claims.domains.base import EmptyDomainError
from verify.claims.relations import tightness
from verify.claims.run import Picker
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import RandomPicker
from verify.evaluation.stored import evaluate_stored, explained
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.search.hill_climber import Scored, by_score, uphill

_DENOMINATORS = (10**2, 10**4, 10**6)
_RESTARTS = 3
# A ratio that converges gains less and less from one level to the next; one like log n does not.
_SUSTAINED_GAIN = 0.8
_NOTICEABLE_GAIN = 0.05


@dataclass(frozen=True)
class Trend:
    """The worst ratio seen within each limit on one kind of size."""

    along: str
    ratios: tuple[tuple[int, float], ...]

    @property
    def keeps_growing(self) -> bool:
        gains = [later - earlier for (_, earlier), (_, later) in pairwise(self.ratios)]
        if len(gains) < 2:
            return False
        return gains[-1] >= max(_SUSTAINED_GAIN * gains[-2], _NOTICEABLE_GAIN * self.ratios[-1][1])


@dataclass(frozen=True)
class Extremes:
    """The largest ratio of the side that should be smaller to the other, for one step."""

    step: str
    ratio: float
    instance: Witness
    trends: tuple[Trend, ...] = ()
    bound_vanishes: bool = False
    """Whether it fails where no factor could help: against a bound of 0, or by an infinite side."""


class _Climber:
    def __init__(self, task: Task, step: str) -> None:
        self.evaluator: Evaluator = task.evaluator()
        self._inputs = self.evaluator.inputs
        self._source = self._inputs.source(task.seed(f"extremes/{step}"))
        self._step = step
        self._budget = task.options.budget(task.claim) // 2
        self.bound_vanishes = False
        self.largest = {"points": 0, "steps": 0, "denominator": 0}
        self.found: list[Scored] = []

    def ratio(self, evaluation: Evaluation) -> float:
        ratios = [0.0]
        for statement in evaluation.statements if evaluation.status in ("held", "failed") else ():
            if (statement.name or "") == self._step and (sides := statement.sides()):
                ratio = tightness(sides)
                ratios.append(ratio or 0)
                self.bound_vanishes |= ratio is None and sides[0] > sides[1] >= 0
        return max(ratios)

    def _within(self, instance: Instance | None, limits: dict[str, int]) -> Instance | None:
        if instance is not None and (denominator := limits.get("denominator")):
            domains = instance.domains
            rounded = {n: domains[n].rounded(v, denominator) for n, v in instance.values.items()}
            instance = self._inputs.changed(instance, rounded)
        if instance is None:
            return None
        sizes = _sizes(instance)
        for name, size in sizes.items():
            self.largest[name] = max(self.largest[name], size)
        return instance if all(sizes[name] <= most for name, most in limits.items()) else None

    def _scored(
        self, instance: Instance | None, picker: Picker, limits: dict[str, int]
    ) -> Scored | None:
        if (instance := self._within(instance, limits)) is None:
            return None
        evaluation = self.evaluator(instance, picker)
        return Scored((self.ratio(evaluation),), evaluation)

    def _drawn(self, limits: dict[str, int]) -> Scored | None:
        self._source.begin()
        with suppress(EmptyDomainError):
            instance = self._inputs.draw(self._source)
            return self._scored(instance, RandomPicker(self._source), limits)
        return None

    def climb(self, **limits: int) -> float:
        """The largest ratio found within the limits. Earlier finds within them are a start."""
        share = self._budget // _RESTARTS
        earlier = [f for f in self.found if _fits(f[1].instance, limits)]
        for restart in range(_RESTARTS):
            draws = filter(None, (self._drawn(limits) for _ in range(share // 3)))
            starts = [*draws, *(earlier if restart == 0 else ())]
            if not starts:
                continue
            best = max(starts, key=by_score)
            judge = partial(self._scored, limits=limits)
            steps = islice(uphill(self._inputs, self._source, best, judge), share - share // 3)
            self.found.append(max([best, *(step.best for step in steps)], key=by_score))
        return self.best_within(limits)

    def best_within(self, limits: dict[str, int]) -> float:
        return max((r for (r,), e in self.found if _fits(e.instance, limits)), default=0.0)


def _sizes(instance: Instance) -> dict[str, int]:
    size = instance.size()
    return {"points": instance.points, "steps": size.steps + 1, "denominator": size.denominator}


def _fits(instance: Instance, limits: dict[str, int]) -> bool:
    sizes = _sizes(instance)
    return all(sizes[name] <= most for name, most in limits.items())


def extremes(task: Task, step: str, start: Witness | None, with_trends: bool) -> Extremes | None:
    """Push the ratio of a step's sides as high as it goes. None if it has no positive sides."""
    climber = _Climber(task, step)
    if start is not None:
        _, evaluation = evaluate_stored(climber.evaluator, start)
        climber.found.append(Scored((climber.ratio(evaluation),), evaluation))
    climber.climb()
    levels = _levels(climber.largest) if with_trends else {}
    for along, limits in levels.items():
        for limit in limits:
            climber.climb(**{along: limit})
    trends = tuple(
        Trend(along, tuple((limit, climber.best_within({along: limit})) for limit in limits))
        for along, limits in levels.items()
    )
    # Among ratios that are equal up to rounding, the plainest instance.
    top = max((ratio for (ratio,), _ in climber.found), default=0)
    if top == 0:
        return None
    near = (e for (ratio,), e in climber.found if ratio >= top * (1 - 1e-9))
    best = min(near, key=lambda e: (e.instance.points, e.instance.size()))
    return Extremes(step, top, explained(climber.evaluator, best), trends, climber.bound_vanishes)


def _levels(largest: dict[str, int]) -> dict[str, tuple[int, ...]]:
    """For each kind of size that varies, three limits with a constant factor between them."""
    levels: dict[str, tuple[int, ...]] = {
        along: (most // 4, most // 2, most)
        for along in ("points", "steps")
        if (most := largest[along]) >= 4
    }
    if largest["denominator"] > _DENOMINATORS[0]:
        levels["denominator"] = _DENOMINATORS
    return levels
