"""Climbing far out: to many points and terms, huge integers, and tiny scalars and masses.

Each of the three has a ladder. The patterns that came nearest to failing on one rung are drawn
again on the next. All work is measured, so a ladder ends by itself where it gets too dear.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import Far, Source
from verify.claims.run import Picker
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import RandomPicker
from verify.outcomes.reach import Axis, Stop
from verify.search.far_judge import FarJudge, TroubleError
from verify.search.hill_climber import Scored, uphill
from verify.search.sampling import typical_work
from verify.search.tally import Recorder

INTEGERS = (45, 64, 100, 160, 256, 400, 3200, *(10**k for k in range(4, 13)))
DIGITS = (4, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 60)

# The climb may do this part of the ordinary search's work, but cheap claims get a little more.
_SHARE_OF_WORK = 10
_LEAST_WORK_PER_INSTANCE = 50
_MOST_WORK_PER_INSTANCE = 250
_WEIGHTS = {"size": 4, "integer": 2, "digits": 1}
_WEIGHT_OF_THE_REST = 3
_MOST_DRAWS_ON_A_RUNG = 12
_KEPT_PATTERNS = 2
_KEPT_FINDS = 120
_PATTERNS_TO_CHOOSE_FROM = 6
_STEEPEST_GROWTH = 12
_WATCHED_DRAWS = 4
_LARGEST_WATCHED_SIZE = 48
_MOST_BYTES_FOR_INTEGERS = 1 << 18
_MOST_BYTES_FOR_SIZES = 1 << 20
_PATIENCE = 30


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
        self._draws_on_a_rung = 0
        self._judge = FarJudge(recorder)
        self._finds: list[_Find] = []
        self._passed: dict[Axis, list[int]] = {}

    def run(self) -> None:
        ladders = self._ladders()
        if not ladders:
            return
        rungs = sum(map(len, ladders.values()))
        self._draws_on_a_rung = min(_MOST_DRAWS_ON_A_RUNG, self._recorder.budget * 2 // 3 // rungs)
        typical = typical_work(self._evaluator, f"{self._seed}/typical")
        each = max(_LEAST_WORK_PER_INSTANCE, typical // _SHARE_OF_WORK)
        self._judge.left = self._instances * min(each, _MOST_WORK_PER_INSTANCE)
        weight = _WEIGHT_OF_THE_REST + sum(_WEIGHTS[axis] for axis in ladders)
        for axis, levels in ladders.items():
            self._ascend(axis, levels, self._judge.left * _WEIGHTS[axis] // weight, typical)
            weight -= _WEIGHTS[axis]
        self._passed = {axis: levels for axis, levels in self._passed.items() if levels}
        if self._passed:
            self._mix(floor=self._judge.left // 2)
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
        floor = self._judge.left - allowance
        kept: list[int] = []
        for position, level in enumerate(levels):
            if self._recorder.is_done:
                return
            # One pattern on each higher rung is paid for first, if the work grows with the size.
            higher = levels[position + 1 :]
            owed = cost * sum(higher) // level if axis == "size" else cost * len(higher)
            share = max(0, self._judge.left - floor - owed) // (len(higher) + 1)
            try:
                finds = self._rung(axis, level, kept, share, cost, floor)
            except TroubleError as trouble:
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
        far, start = Far(**{axis: level}), self._judge.left
        finds: list[_Find] = []
        troubles: list[TroubleError] = []
        met = 0
        for draw in range(self._draws_on_a_rung):
            is_spent = start - self._judge.left >= share and (met or draw >= _WATCHED_DRAWS)
            if is_spent or self._recorder.is_done:
                break
            # A rung may overdraw the ladder's allowance, so that its top is not lost by a hair.
            wanted = max(share, _STEEPEST_GROWTH * cost, (start - floor) // 4)
            wanted = 3 * cost if troubles else wanted
            limit = min(wanted, self._judge.left - floor * 3 // 4)
            pattern = kept[draw] if draw < len(kept) else self._fresh_pattern(far)
            try:
                if find := self._draw(far, pattern, limit, _most_bytes(far, met)):
                    finds.append(find)
                    met += find.scored.evaluation.is_applicable
            except TroubleError as trouble:
                if trouble.is_unmeasured:
                    self._retreat(axis)
                    raise
                troubles.append(trouble)
                if len(troubles) > 1:
                    break
        # The stack gives out at a depth that varies, so nothing on such a rung is built upon.
        if troubles and (not met or troubles[0].obstacle == "stack"):
            raise troubles[0]
        return finds

    def _retreat(self, axis: Axis) -> None:
        """The rungs just below cost more than was counted too, so they are not visited again."""
        dear = self._passed.get(axis, [])[-2:]
        self._finds = [find for find in self._finds if getattr(find.far, axis) not in dear]
        self._passed[axis] = self._passed.get(axis, [])[:-2]

    def _fresh_pattern(self, far: Far) -> int:
        """One that makes use of the rung, if there is one. Many stay within the usual ranges."""
        for _ in range(0 if far.size else _PATTERNS_TO_CHOOSE_FROM):
            # On the lowest rung a draw is cheap, and it takes the same turns as on any other.
            lowest = Far(integer=INTEGERS[0]) if far.integer else Far(digits=DIGITS[0])
            source = self._source(lowest, pattern := next(self._patterns))
            source.begin()
            with suppress(Exception):
                self._inputs.draw(source)
            if source.has_extreme:
                return pattern
        return next(self._patterns)

    def _source(self, far: Far, pattern: int) -> Source:
        source = self._inputs.source(f"{self._seed}/{pattern}", self._evaluator.focus.interior)
        source.far = far
        return source

    def _draw(
        self, far: Far, pattern: int, limit: int, most_bytes: int | None = None
    ) -> _Find | None:
        def evaluate() -> Evaluation:
            source = self._source(far, pattern)
            source.begin()
            return self._evaluator(self._inputs.draw(source), RandomPicker(source))

        try:
            scored = self._judge(evaluate, far, limit, most_bytes)
        except EmptyDomainError:
            self._recorder.skip("each dependent input has a value")
            return None
        return _Find(scored, far, pattern, self._judge.cost)

    def _mix(self, floor: int) -> None:
        """Far out on several ladders at once, and mostly on their cheaper rungs."""
        chooser = self._inputs.source(f"{self._seed}/mix")
        enough = (self._recorder.budget + self._recorder.tally.instances) // 2
        limit = self._judge.left // 8
        while self._judge.left > floor and self._recorder.tally.instances < enough:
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
                    if len(self._finds) > 2 * _KEPT_FINDS:
                        self._finds = self._best_finds()[:_KEPT_FINDS]
            except TroubleError as trouble:
                self._judge.left -= self._judge.left if trouble.is_unmeasured else limit // 2

    def _best_finds(self) -> list[_Find]:
        return sorted(self._finds, key=lambda find: find.scored.score, reverse=True)

    def _optimise(self) -> None:
        """Hill climbs from the best finds that leave room for a good many steps."""
        for find in self._best_finds():
            if self._recorder.is_done:
                return
            if find.cost * _PATIENCE <= self._judge.left:
                self._climb_from(find)

    def _climb_from(self, find: _Find) -> None:
        source = self._source(find.far, next(self._patterns))
        limit = _STEEPEST_GROWTH * find.cost

        def judge(instance: Instance, picker: Picker) -> Scored:
            # Making the neighbour was not measured.
            self._judge.left -= find.cost // 4
            return self._judge(lambda: self._evaluator(instance, picker), find.far, limit)

        try:
            for foothold in uphill(self._inputs, source, find.scored, judge):
                if self._recorder.is_done or self._judge.left < 0 or foothold.stale > _PATIENCE:
                    return
        except TroubleError as trouble:
            self._judge.left -= self._judge.left if trouble.is_unmeasured else limit


def _most_bytes(far: Far, met: int) -> int | None:
    """Watching memory is slow, so it is done only where 2^n or 2**T would first show."""
    if far.integer and met < _WATCHED_DRAWS:
        return _MOST_BYTES_FOR_INTEGERS
    return _MOST_BYTES_FOR_SIZES if 0 < far.size <= _LARGEST_WATCHED_SIZE and not met else None
