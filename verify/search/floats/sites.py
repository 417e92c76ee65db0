"""Tracing a claim at one size after another, and going back to exact instances."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from constructions.measures.space import Event
from verify.claims.domains.scalars import Integers
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.task import Task
from verify.search.floats.landscape import Landscape, Ledger
from verify.search.floats.operations import NotCompilableError
from verify.search.work import Meter, WorkExceeded
from verify.symbolic.following import Followed, follow
from verify.symbolic.obstacles import Exhausted, Obstacle
from verify.symbolic.terms import variables_in

SMALL_SIZES = (2, 3, 4, 6)
_HELD_SIZES = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_TRACE_BUDGET = 600_000
_TRACE_STEPS = 900_000
_EXACT_STEPS = 4_000_000
_REDRAWING_STEPS = 40_000
_MOST_REDRAWS = 30
_STRICT_FACTOR = 30
_TRACE_WORK = 3000
_WORK_PER_STEP = 0.7
_WORK_PER_CELL = 8
_TESTS_OF_A_COUNT = 5
_MOST_BRANCHES = 20
_MOST_CELLS = 30_000


class TooLargeToTrace(Exception):
    pass


@dataclass(frozen=True)
class Site:
    """One path through the claim, at one size."""

    size: int
    start: Instance
    followed: Followed
    landscape: Landscape


class Sites:
    def __init__(self, task: Task, part: str) -> None:
        self.task, self.ledger = task, Ledger()
        self.evaluator = task.evaluator()
        self._source = self.evaluator.inputs.source(task.seed(part), interior=True)
        self.counts: dict[str, Integers] = {}
        """The integer inputs that the body takes only as known numbers. They grow with the size."""

    def sizes(self) -> list[int]:
        """What there is to climb through. Tracing may show that there is more."""
        inputs = self.evaluator.inputs
        larger = inputs.sizes()
        reach = max(
            (_HELD_SIZES[-1] if d.limit is None else d.limit for d in self.counts.values()),
            default=0,
        )
        if reach > max(larger, default=SMALL_SIZES[-1]):
            top = min(reach, _HELD_SIZES[-1])
            larger = sorted({*larger, *(size for size in _HELD_SIZES if size < top), top})
        return [*SMALL_SIZES, *larger]

    def at_size(self, size: int, reach: int) -> Site | None:
        """The path of a random instance of this size. Raises TooLargeToTrace."""
        known = len(self.counts)
        start = self._start(size)
        site = self.trace(start, size, reach) if start else None
        if site is None and start is not None and (other := self._within_premises(start, size)):
            site = self.trace(other, size, reach)
        return self.at_size(size, reach) if len(self.counts) > known else site

    def _within_premises(self, first: Instance, size: int) -> Instance | None:
        """A premise that is a plain bool ends the trace where it is not met, so draw again."""
        meter = Meter(_REDRAWING_STEPS)
        try:
            with meter:
                if self.evaluator(first).status != "unmet":
                    return None
                for _ in range(_MOST_REDRAWS):
                    if (start := self._drawn(size)) and self.evaluator(start).is_applicable:
                        return start
        except WorkExceeded:
            pass
        finally:
            self.ledger.spent += min(meter.spent, _REDRAWING_STEPS)
        return None

    def _start(self, size: int) -> Instance | None:
        try:
            with Meter(_TRACE_STEPS):
                return self._drawn(size)
        except WorkExceeded:
            raise TooLargeToTrace from None

    def _drawn(self, size: int) -> Instance | None:
        inputs = self.evaluator.inputs
        try:
            instance = inputs.at_size(size, self._source)
            counts = {name: _near(size, domain) for name, domain in self.counts.items()}
            return inputs.changed(instance, counts) if counts else instance
        except Exception:
            return None

    def trace(self, instance: Instance, size: int, reach: int) -> Site | None:
        """None if this instance's path cannot be searched. Free integers go up to `reach`."""
        events = [name for name, value in instance.values.items() if isinstance(value, Event)]
        held, meter = [*self.counts, *events], Meter(_TRACE_STEPS)
        try:
            with meter:
                followed = follow(self.task, instance, held=held, budget=_TRACE_BUDGET)
        except (WorkExceeded, Exhausted, RecursionError):
            self.ledger.spent += _TRACE_BUDGET / 2
            raise TooLargeToTrace from None
        except (Obstacle, Exception):
            # What the body raises is for the exact search to report.
            return None
        finally:
            self.ledger.spent += _TRACE_WORK + min(meter.spent, _TRACE_STEPS) * _WORK_PER_STEP
        self._note_counts(followed)
        site = self.compiled(followed, instance, size, reach)
        if site is not None:
            self.ledger.spent += _WORK_PER_CELL * site.landscape.program.cells
            if site.landscape.program.cells > _MOST_CELLS:
                raise TooLargeToTrace
        return site

    def _note_counts(self, followed: Followed) -> None:
        """An integer that a loop or a recursion tests again and again is a count too."""
        branches = [p.term for p in followed.obligation.premises if not p.name][:_MOST_BRANCHES]
        tested = Counter(tuple(variables_in([branch])) for branch in branches)
        for name, domain in self.task.claim.inputs.items():
            is_count = name in followed.held or tested[name,] >= _TESTS_OF_A_COUNT
            if is_count and isinstance(domain, Integers):
                self.counts[name] = domain

    def compiled(self, followed: Followed, start: Instance, size: int, reach: int) -> Site | None:
        limits = {}
        for name, domain in start.domains.items():
            if isinstance(domain, Integers):
                farthest = max(domain.low or 0, 0) + reach
                limits[name] = farthest if domain.limit is None else min(domain.limit, farthest)
        if not followed.obligation.variables or not followed.obligation.goals:
            return None
        try:
            landscape = Landscape(followed.obligation, limits, self.ledger)
        except NotCompilableError:
            return None
        return Site(size, start, followed, landscape) if landscape.goals else None

    def evaluate(self, site: Site, values: Mapping[str, Fraction | int]) -> Evaluation | None:
        """What the exact evaluator makes of these values, if they fit and it is not too slow."""
        meter = Meter(_EXACT_STEPS)
        try:
            with meter:
                instance = site.followed.instance_at(values)
                evaluation = None if instance is None else self.evaluator(instance)
                if evaluation is not None and evaluation.status == "failed":
                    # A witness must replay on strict numbers, which need more stack and time.
                    meter.limit += _STRICT_FACTOR * meter.spent
                    return self.evaluator.strictly(evaluation.instance)
                return evaluation
        except (WorkExceeded, Exception):
            # A domain of the user's own may not cope with values so far out.
            return None
        finally:
            self.ledger.spent += min(meter.spent, _EXACT_STEPS // 8)


def _near(size: int, domain: Integers) -> int:
    low = domain.low or 0
    value = size if low <= SMALL_SIZES[0] else low + size - SMALL_SIZES[0]
    return value if domain.limit is None else min(value, domain.limit)
