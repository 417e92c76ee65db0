"""Following the constant that instances need far out, along one input after another."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from constructions.exact.rationals import approximate, format_rational
from verify.claims.asymptotic import Asymptotic
from verify.claims.claim import Dependent
from verify.claims.domains.scalars import Integers, Rationals
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.pickers import RandomPicker
from verify.evaluation.task import Task
from verify.outcomes.hidden_constant import Course, Trend
from verify.search.work import Meter, WorkExceeded, with_peak_memory

_MOST_BYTES = 1 << 22
_FEWEST_STATIONS = 5
_FEWEST_DOUBLINGS = 2.5
_MANY_DOUBLINGS = 30
_LARGE = 4
_DEAR = 10_000
_FLAT = 0.01
_DRAWS_AT_A_SIZE = 3

_DOUBLINGS = [*(k / 2 for k in range(12)), *range(6, 20), *(20 * 1.25**k for k in range(18))]
STRIDES = sorted({round(2**d) if d < 6 else 2 ** round(d) for d in _DOUBLINGS})
"""From 1 to about 10²⁶⁷. They grow gently at first, so that rising work is noticed in time."""


@dataclass(frozen=True)
class Station:
    """One step along a route: its distance on a log scale, its label, and instances there."""

    doublings: float
    label: str
    instances: Sequence[Callable[[], Instance | None]]


@dataclass(frozen=True)
class Route:
    along: str
    towards: str
    stations: Sequence[Station]
    is_confined: bool = False
    """Whether another input sets its end."""


class Scout:
    """Evaluates instances within an allowance of work. Trouble far out only ends a route."""

    def __init__(self, task: Task, allowance: int) -> None:
        self.evaluator = task.evaluator()
        self.source = self.evaluator.inputs.source(task.seed("trend"), interior=True)
        self.left = allowance
        self.left_the_premises = False
        """Whether the last walk ended outside the premises."""

    def evaluate(
        self, make: Callable[[], Instance | None], floor: int, is_large: bool = False
    ) -> Evaluation | None:
        """None if the premises are not met. Raises WorkExceeded once only `floor` is left."""

        def run() -> Evaluation | None:
            instance = make()
            evaluation = instance and self.evaluator(instance, RandomPicker(self.source))
            if evaluation and evaluation.status in ("error", "undecided"):
                raise WorkExceeded
            if evaluation and evaluation.is_applicable:
                needed(evaluation)
                return evaluation
            return None

        meter = Meter(self.left - floor)

        def metered() -> Evaluation | None:
            with meter:
                return run()

        try:
            evaluation, peak = with_peak_memory(metered) if is_large else (metered(), 0)
        except Exception:
            raise WorkExceeded from None
        finally:
            self.left -= min(meter.spent, max(meter.limit, 0))
        if peak > _MOST_BYTES:
            raise WorkExceeded
        return evaluation

    def walk(self, route: Route, allowance: int) -> Iterator[tuple[Station, list[Evaluation]]]:
        floor, self.left_the_premises = self.left - allowance, False
        earlier = latest = 0
        for station in route.stations:
            # Watching memory is dear, and needless where the work grows and will end the walk.
            is_limited = latest > max(_DEAR, earlier * 5 // 4)
            is_large = route.towards == "∞" and station.doublings >= _LARGE and not is_limited
            before = self.left
            try:
                found = [e for m in station.instances if (e := self.evaluate(m, floor, is_large))]
            except WorkExceeded:
                return
            earlier, latest = latest, before - self.left
            self.left_the_premises = not found
            if found:
                yield station, found


def needed(evaluation: Evaluation) -> float:
    return max((s.needed() for s in evaluation.statements if isinstance(s, Asymptotic)), default=0)


def brief(value: Fraction | int) -> str:
    text = format_rational(value)
    return text if len(text) <= 9 else f"{approximate(value):.3g}"


def routes(task: Task, inputs: Inputs, base: Instance) -> Iterator[Route]:
    """Each scalar towards each end, the integers together, and the sizes. Limits are kept."""

    def station(stride: int, label: str, **changes: object) -> Station:
        return Station(math.log2(stride), label, [partial(inputs.changed, base, changes)])

    integers = {n: d for n, d in base.domains.items() if isinstance(d, Integers)}
    for name, whole in integers.items():
        first = max(whole.low or 0, 1)
        last = STRIDES[-1] if whole.limit is None else whole.limit
        values = sorted({v for v in (first, *STRIDES, last) if first <= v <= last})
        is_confined = whole.high is not None and isinstance(task.claim.inputs[name], Dependent)
        yield Route(name, "∞", [station(v, brief(v), **{name: v}) for v in values], is_confined)
    if len(free := [name for name, whole in integers.items() if whole.limit is None]) > 1:
        stations = [station(v, brief(v), **dict.fromkeys(free, v)) for v in STRIDES]
        yield Route(" = ".join(free), "∞", stations)
    for name, domain in base.domains.items():
        if not isinstance(domain, Rationals) or domain.low == domain.high is not None:
            continue
        low, high = domain.low, domain.high
        width = Fraction(1) if low is None or high is None else (high - low) / 2
        for end, other, sign in ((low, high, 1), (high, low, -1)):
            stations = []
            for stride in STRIDES:
                if end is None:
                    value = (other or Fraction(0)) - sign * stride
                    label = brief(value)
                else:
                    value, label = end + sign * width / stride, brief(width / stride)
                    label = f"{end} {'+−'[sign < 0]} {label}" if end or sign < 0 else label
                stations.append(station(stride, label, **{name: value}))
            yield Route(name, ("−∞", "∞")[sign < 0] if end is None else str(end), stations)
    if larger := inputs.sizes():

        def at_size(size: int, pattern: int) -> Instance:
            return inputs.at_size(size, inputs.source(task.seed(f"trend/{pattern}"), True))

        stations = [
            Station(math.log2(n), str(n), [partial(at_size, n, k) for k in range(_DRAWS_AT_A_SIZE)])
            for n in (2, 3, 4, 6, *larger)
            if n >= inputs.points[0]
        ]
        yield Route("points" if inputs.free else "length", "∞", stations)


def course(scout: Scout, route: Route, allowance: int) -> Course | None:
    """None where the input has too little room for a trend."""
    if len(route.stations) < _FEWEST_STATIONS:
        return None
    seen: list[tuple[Station, float]] = []
    for station, evaluations in scout.walk(route, allowance):
        if not math.isfinite(most := max(map(needed, evaluations))):
            break
        seen.append((station, most))
    trend = trend_of([(station.doublings, most) for station, most in seen])
    if trend != "level" and (scout.left_the_premises or route.is_confined):
        # d/T grows until d ≤ T stops it, and is bounded all the same.
        return None
    return Course(route.along, route.towards, trend, tuple((s.label, c) for s, c in seen))


def trend_of(points: Sequence[tuple[float, float]]) -> Trend:
    """From the largest constant in each of the last three quarters of a log scale."""
    if len(points) < _FEWEST_STATIONS:
        return "unclear"
    start, span = points[0][0], points[-1][0] - points[0][0]
    quarters = [
        [(x, c) for x, c in points if k < 4 * (x - start) / span <= k + 1 + 1e-9] for k in (1, 2, 3)
    ]
    if span < _FEWEST_DOUBLINGS or not all(quarters):
        return "unclear"
    (x1, first), (x2, second), (x3, third) = (
        (quarter[-1][0], max(c for _, c in quarter)) for quarter in quarters
    )
    if third <= max(first, second) * (1 + _FLAT) or max(c for _, c in points[-2:]) < third * 3 / 4:
        return "level"
    if second <= first or not first:
        return "unclear"
    # Against log T, a logarithm keeps its slope, and log log T loses it only slowly.
    persistence = (third - second) / (x3 - x2) / ((second - first) / (x2 - x1))
    if persistence >= (0.6 if span >= _MANY_DOUBLINGS else 0.9):
        return "growing"
    return "level" if persistence < 0.55 and third - second < third / 10 else "unclear"
