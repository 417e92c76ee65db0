"""Climbing far out: to many points and terms, huge integers, and tiny scalars and masses.

Each of the three has a ladder. The patterns that came nearest to failing on one rung are drawn
again on the next. All work is measured, so a ladder ends by itself where it gets too dear.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from constructions.errors import TooLargeError, UndecidedError
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import Far, Source
from verify.claims.run import Picker
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import HintedPicker, RandomPicker
from verify.outcomes.reach import Axis, Obstacle, Stop
from verify.search.hill_climber import Scored, uphill
from verify.search.sampling import nearness, typical_work
from verify.search.tally import Recorder
from verify.search.work import Meter, WorkExceeded, with_peak_memory

INTEGERS = (45, 64, 100, 160, 256, 500, 1000, 3000, *(10**k for k in range(4, 13)))
DIGITS = (4, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 61)

# The climb may do this part of the ordinary search's work, but cheap claims get a little more.
_SHARE_OF_WORK = 5
_LEAST_WORK_PER_INSTANCE = 120
_MOST_WORK_PER_INSTANCE = 1000
_WEIGHTS = {"size": 4, "integer": 2, "digits": 1}
_WEIGHT_OF_THE_REST = 3
_MOST_DRAWS_ON_A_RUNG = 12
_KEPT_PATTERNS = 2
_STEEPEST_GROWTH = 12
_MOST_BYTES = {"size": 1 << 24, "integer": 1 << 19, "digits": 1 << 24}
_SLOWEST_SECONDS = 0.3
_SECONDS_PER_STEP = 1e-5
_PATIENCE = 30
_CONFIRMING_FACTOR = 30


class _TroubleError(Exception):
    """An instance far out could not be judged."""

    def __init__(self, obstacle: Obstacle, detail: str = "") -> None:
        self.obstacle, self.detail = obstacle, detail


@dataclass(frozen=True)
class _Find:
    scored: Scored
    far: Far
    pattern: int
    """The number of the seed that it was drawn from."""
    cost: int


class Climb:
    def __init__(self, recorder: Recorder, seed: str, instances: int) -> None:
        """`instances` is the budget of the whole search, which sets the work allowed."""
        self._recorder, self._seed = recorder, seed
        self._evaluator = recorder.evaluator
        self._inputs = recorder.evaluator.inputs
        self._instances = instances
        self._patterns = count()
        self._left = 0
        self._cost = 0
        self._finds: list[_Find] = []
        self._passed: dict[Axis, list[int]] = {}

    def run(self) -> None:
        ladders = self._ladders()
        if not ladders:
            return
        typical = typical_work(self._evaluator, f"{self._seed}/typical")
        each = max(_LEAST_WORK_PER_INSTANCE, typical // _SHARE_OF_WORK)
        self._left = self._instances * min(each, _MOST_WORK_PER_INSTANCE)
        weight = _WEIGHT_OF_THE_REST + sum(_WEIGHTS[axis] for axis in ladders)
        for axis, levels in ladders.items():
            self._ascend(axis, levels, self._left * _WEIGHTS[axis] // weight, typical)
            weight -= _WEIGHTS[axis]
        if self._passed:
            self._mix(floor=self._left // 2)
            self._optimise()

    def _ladders(self) -> dict[Axis, Sequence[int]]:
        """Only those that some domain heeds, and only as far as a declared limit."""
        try:
            asked = self._inputs.surveyed(Far(integer=INTEGERS[0]))
        except Exception:
            # A domain of the user's own may not cope with patterned values.
            return {}
        below = [level for level in INTEGERS if level < asked.largest_integer]
        ladders: dict[Axis, Sequence[int]] = {
            "digits": DIGITS if asked.has_fractions else (),
            "integer": INTEGERS[: len(below) + 1] if asked.largest_integer else (),
            "size": self._inputs.sizes(),
        }
        return {axis: levels for axis, levels in ladders.items() if levels}

    def _ascend(self, axis: Axis, levels: Sequence[int], allowance: int, cost: int) -> None:
        floor = self._left - allowance
        kept: list[int] = []
        for position, level in enumerate(levels):
            if self._recorder.is_done:
                return
            # One pattern on each higher rung is paid for first, if the work grows with the size.
            higher = levels[position + 1 :]
            owed = cost * sum(higher) // level if axis == "size" else cost * len(higher)
            share = max(0, self._left - floor - owed) // (len(higher) + 1)
            try:
                finds = self._rung(axis, level, kept, share, cost, floor)
            except _TroubleError as trouble:
                self._recorder.tally.stops += (Stop(axis, level, trouble.obstacle, trouble.detail),)
                return
            self._passed.setdefault(axis, []).append(level)
            if finds:
                finds.sort(key=lambda find: find.scored.score, reverse=True)
                kept = [find.pattern for find in finds[:_KEPT_PATTERNS]]
                cost = max(finds[0].cost, sum(find.cost for find in finds) // len(finds))
                self._finds.append(finds[0])

    def _rung(
        self, axis: Axis, level: int, kept: list[int], share: int, cost: int, floor: int
    ) -> list[_Find]:
        far, start = Far(**{axis: level}), self._left
        finds: list[_Find] = []
        troubles: list[_TroubleError] = []
        for draw in range(_MOST_DRAWS_ON_A_RUNG):
            has_met = any(find.scored.evaluation.is_applicable for find in finds)
            if self._recorder.is_done or (has_met and start - self._left >= share):
                break
            # A rung may overdraw the ladder's allowance, so that its top is not lost by a hair.
            limit = min(max(share, _STEEPEST_GROWTH * cost), self._left - floor * 3 // 4)
            pattern = kept[draw] if draw < len(kept) else next(self._patterns)
            try:
                if find := self._draw(far, pattern, limit, None if has_met else _MOST_BYTES[axis]):
                    finds.append(find)
            except _TroubleError as trouble:
                troubles.append(trouble)
                if len(troubles) > 1:
                    break
        if troubles and not any(find.scored.evaluation.is_applicable for find in finds):
            raise troubles[0]
        return finds

    def _source(self, far: Far, pattern: int) -> Source:
        source = self._inputs.source(f"{self._seed}/{pattern}", self._evaluator.focus.interior)
        source.far = far
        return source

    def _draw(
        self, far: Far, pattern: int, limit: int, most_bytes: int | None = None
    ) -> _Find | None:
        source = self._source(far, pattern)

        def evaluate() -> Evaluation:
            source.begin()
            return self._evaluator(self._inputs.draw(source), RandomPicker(source))

        try:
            scored = self._judge(evaluate, far, limit, most_bytes)
        except EmptyDomainError:
            self._recorder.skip("each dependent input has a value")
            return None
        return _Find(scored, far, pattern, self._cost)

    def _judge(
        self, evaluate: Callable[[], Evaluation], far: Far, limit: int, most_bytes: int | None
    ) -> Scored:
        """Record the evaluation, unless it ran into trouble, which must not spoil a pass."""
        started, peak = time.thread_time(), 0
        if most_bytes is None:
            evaluation = self._metered(evaluate, limit)
        else:
            evaluation, peak = with_peak_memory(lambda: self._metered(evaluate, limit))
        cost, seconds = self._cost, time.thread_time() - started
        if evaluation.status == "failed":
            # Strict numbers need more stack and time, and a witness must replay on them.
            picker = HintedPicker(value for _, value in evaluation.run.picks)
            instance = evaluation.instance
            strict = self._metered(
                lambda: self._evaluator.strictly(instance, picker), _CONFIRMING_FACTOR * limit
            )
            evaluation = strict if strict.status in ("undecided", "error") else evaluation
        if evaluation.status in ("undecided", "error"):
            assert evaluation.problem is not None
            obstacle = _obstacle(evaluation.problem)
            if obstacle != "exception" or (far.size and self._inputs.has_open_size):
                raise self._trouble(evaluation.problem)
        self._recorder.record(evaluation)
        is_slow = seconds > _SLOWEST_SECONDS + cost * _SECONDS_PER_STEP
        if (is_slow or peak > (most_bytes or 0)) and not self._recorder.is_done:
            self._left -= limit
            raise _TroubleError("work")
        return Scored(nearness(evaluation, self._recorder.gaps), evaluation)

    def _metered(self, evaluate: Callable[[], Evaluation], limit: int) -> Evaluation:
        meter = Meter(limit)
        try:
            with meter:
                return evaluate()
        except WorkExceeded:
            meter.spent = max(0, limit)
            raise _TroubleError("work") from None
        except EmptyDomainError:
            raise
        except Exception as error:
            # The evaluator catches what the body raises, so this came from a domain.
            raise self._trouble(error) from None
        finally:
            self._cost = meter.spent + _LEAST_WORK_PER_INSTANCE
            self._left -= self._cost

    def _trouble(self, problem: BaseException) -> _TroubleError:
        report = error_report(problem, None, self._evaluator.claim.body)
        detail = ", at ".join(filter(None, (report.message, report.location)))
        return _TroubleError(_obstacle(problem), detail)

    def _mix(self, floor: int) -> None:
        """Far out on several ladders at once, and mostly on their cheaper rungs."""
        chooser = self._inputs.source(f"{self._seed}/mix")
        enough = (self._recorder.budget + self._recorder.tally.instances) // 2
        limit = self._left // 8
        while self._left > floor and self._recorder.tally.instances < enough:
            if self._recorder.is_done:
                return
            levels = {
                axis: passed[min(chooser.integer(0, len(passed) - 1) for _ in range(2))]
                for axis, passed in self._passed.items()
                if len(self._passed) == 1 or chooser.chance(2, 3)
            }
            try:
                if find := self._draw(Far(**levels), next(self._patterns), limit):
                    self._finds.append(find)
            except _TroubleError:
                self._left -= limit // 2

    def _optimise(self) -> None:
        """Hill climbs from the best finds that leave room for a good many steps."""
        self._finds.sort(key=lambda find: find.scored.score, reverse=True)
        for find in self._finds:
            if self._recorder.is_done:
                return
            if find.cost * _PATIENCE <= self._left:
                self._climb_from(find)

    def _climb_from(self, find: _Find) -> None:
        source = self._source(find.far, next(self._patterns))
        limit = _STEEPEST_GROWTH * find.cost

        def judge(instance: Instance, picker: Picker) -> Scored:
            # Making the neighbour was not measured.
            self._left -= find.cost // 4
            return self._judge(lambda: self._evaluator(instance, picker), find.far, limit, None)

        try:
            for foothold in uphill(self._inputs, source, find.scored, judge):
                if self._recorder.is_done or self._left < 0 or foothold.stale > _PATIENCE:
                    return
        except _TroubleError:
            self._left -= limit


def _obstacle(problem: BaseException) -> Obstacle:
    if isinstance(problem, RecursionError):
        return "stack"
    if isinstance(problem, UndecidedError):
        return "precision"
    is_too_long = isinstance(problem, ValueError) and "integer string conversion" in str(problem)
    is_too_large = isinstance(problem, TooLargeError | MemoryError | OverflowError)
    return "size" if is_too_large or is_too_long else "exception"
