"""Making a failing instance small, and saying how small it is known to be."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import cycle, islice, permutations, product, takewhile
from operator import itemgetter
from typing import TypeAlias

from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.scalars import PLAIN_DENOMINATOR, shorter_lengths, smaller_denominators
from verify.claims.patterns import LONG_ROW
from verify.claims.run import Picker
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance, NotListableError
from verify.evaluation.pickers import AllPicks, HintedPicker, RandomPicker
from verify.outcomes.reach import Listing
from verify.outcomes.witness import Minimality
from verify.search.enumeration import MAX_ENUMERATED, listing
from verify.search.hill_climber import Scored, uphill
from verify.search.tight_premises import MOST_TIGHTENINGS, PremiseTightener
from verify.search.work import WorkAllowance, WorkExceeded

Order: TypeAlias = tuple[int, int, int, int, int]

SHRINKING_WORK = 6_000_000

_ORDERED_RUNS = 10
_RANDOM_RUNS = 4
_BOLD_MOVES = 30
_MOST_TRADED = 16
_LEAST_TRIES = 1000
_LEAST_DRAWS = 50
_WORK_PER_CANDIDATE = 200


def _order(instance: Instance, picks: int = 0) -> Order:
    members, steps, denominator, detail = instance.size()
    if denominator > PLAIN_DENOMINATOR:
        # Only the order of magnitude counts, and then whether it is round.
        power = 10 ** math.ceil(math.log10(denominator) - 1e-9)
        denominator = power + (denominator != power)
        sizes = (instance.domains[name].size(value) for name, value in instance.values.items())
        detail = sum(size.detail.bit_length() for size in sizes)
    return instance.points, members, steps + picks, denominator, detail


def _margin(failure: Evaluation) -> float:
    gaps = (statement.sides() for statement in failure.failures)
    return max(
        (abs(small - large) for small, large in filter(None, gaps) if small != large), default=0
    )


class Shrinker:
    """Keeps the smallest failure seen: by points, members, steps, and then denominator."""

    def __init__(
        self,
        evaluator: Evaluator,
        failure: Evaluation,
        budget: int,
        seed: str,
        work: int = SHRINKING_WORK,
    ) -> None:
        # A long witness has too many simplifications to try, and its first few matter most.
        self._effort = (
            WorkAllowance(work // 3)
            if _is_large(failure.instance)
            else WorkAllowance(work, stretch=6)
        )
        self._evaluator = evaluator
        self._inputs = evaluator.inputs
        self._source = self._inputs.source(seed, evaluator.focus.interior)
        self._tightener = PremiseTightener(evaluator)
        self._budget = budget
        self._left = 0
        self.best = failure
        self._order = _order(failure.instance, len(failure.run.picks))

    def shrink(self) -> Minimality:
        """Shrink `best`, and say in what sense it is minimal."""
        is_local_minimum = False
        try:
            self._descend()
            is_local_minimum = self._left > 0
            for _ in range(3):
                before = self._order
                # Fewer points or steps may need a larger denominator, which no local move tries.
                self._resample()
                if self._order == before:
                    break
                is_local_minimum = False
                self._descend()
                is_local_minimum = self._left > 0
            before, scope = self._order, self._exhaust()
            if scope is None and self._order < before:
                # The scope of the smaller witness may be small enough to finish.
                scope = self._exhaust()
            if scope is not None:
                return Minimality("scope", scope)
        except WorkExceeded:
            pass
        return Minimality("local" if is_local_minimum else "effort")

    def _evaluate(self, instance: Instance, picker: Picker) -> Evaluation:
        return self._effort.spend(lambda: self._evaluator(instance, picker))

    def _all_runs(self, instance: Instance) -> Iterator[Evaluation]:
        picks = AllPicks()
        yield self._evaluate(instance, picks)
        while picks.advance():
            yield self._evaluate(instance, picks)

    def _keep(self, evaluation: Evaluation) -> bool:
        self._left -= 1
        if evaluation.status != "failed":
            return False
        order = _order(evaluation.instance, len(evaluation.run.picks))
        if order >= self._order:
            return False
        self.best, self._order = evaluation, order
        return True

    def _evaluate_like(self, earlier: Evaluation, instance: Instance) -> Evaluation:
        """With the earlier picks where they fit, and with a missed premise made tight."""
        hints = [value for _, value in earlier.run.picks]
        evaluation = self._evaluate(instance, HintedPicker(hints))
        for _ in range(MOST_TIGHTENINGS):
            tight = self._tightener.tightened(evaluation)
            if tight is None:
                break
            evaluation = self._evaluate(tight, HintedPicker(hints))
        return evaluation

    def _try(self, instance: Instance | None) -> bool:
        """Whether the instance gives a smaller failure. Its choices are searched afresh."""
        self._effort.charge(_WORK_PER_CANDIDATE * (20 if _is_large(self.best.instance) else 1))
        if instance is None or _order(instance) >= self._order:
            # Making a candidate can cost as much as evaluating one.
            self._left -= 1
            return False
        first = self._evaluate_like(self.best, instance)
        if self._keep(first):
            return True
        if not first.run.picks:
            return False
        if any(map(self._keep, islice(self._all_runs(instance), _ORDERED_RUNS))):
            return True
        runs = (self._evaluate(instance, RandomPicker(self._source)) for _ in range(_RANDOM_RUNS))
        return any(map(self._keep, runs))

    def _descend(self) -> None:
        """Take the kinds of move in turn, each while it helps, until none does."""
        self._left = max(self._budget, _LEAST_TRIES)
        moves: list[Callable[[Instance], Iterator[Instance | None]]] = [
            self._fewer_points,
            self._fewer_terms,
            self._roundings,
            *(
                partial(self._simpler_values, name)
                for name in self.best.instance.values
                if name not in self._inputs.pinned
            ),
            lambda instance: iter([instance]),
            self._trades,
        ]
        futile = 0
        for move in cycle(moves):
            futile += 1
            while any(
                map(self._try, takewhile(lambda _: self._left > 0, move(self.best.instance)))
            ):
                futile = 1
            if futile == len(moves) or self._left <= 0:
                return

    def _fewer_points(self, instance: Instance) -> Iterator[Instance | None]:
        inputs = self._inputs
        for name in inputs.free:
            size = len(instance.spaces.get(name, ()))
            for fewer in shorter_lengths(inputs.points[0], size) if size > LONG_ROW else ():
                for evenly in (False, True):
                    yield inputs.resized(instance, name, fewer, evenly)
            if size > inputs.points[0]:
                pairs = permutations(reversed(range(size)), 2)
                for lost, kept in islice(pairs, LONG_ROW**2 if size <= LONG_ROW else LONG_ROW):
                    yield inputs.merged(instance, name, lost, kept)

    def _fewer_terms(self, instance: Instance) -> Iterator[Instance | None]:
        """Each candidate is dear until it is short, so the bold moves come before rounding."""
        for name in instance.values:
            if _is_long(instance, name):
                yield from islice(self._simpler_values(name, instance), _BOLD_MOVES)

    def _simpler_values(self, name: str, instance: Instance) -> Iterator[Instance | None]:
        for simpler in instance.domains[name].simpler(instance.values[name]):
            yield self._inputs.changed(instance, {name: simpler})

    def _roundings(self, instance: Instance) -> Iterator[Instance | None]:
        """All inputs rounded at once, which keeps ties between them."""
        for denominator in smaller_denominators(self._order[3]):
            rounded = {
                name: instance.domains[name].rounded(value, denominator)
                for name, value in instance.values.items()
            }
            yield self._inputs.changed(instance, rounded)

    def _trades(self, instance: Instance) -> Iterator[Instance | None]:
        """The largest denominator lowered by one, at the price of a larger one for a scalar."""
        if not 1 < (most := self._order[3] - 1) <= _MOST_TRADED:
            return
        values = instance.values
        rounded = {name: instance.domains[name].rounded(values[name], most) for name in values}
        for name in (name for name in values if type(values[name]) is Fraction):
            for denominator in range(values[name].denominator + 1, most + 1):
                below = math.floor(values[name] * denominator)
                for near in (Fraction(below, denominator), Fraction(below + 1, denominator)):
                    yield self._inputs.changed(instance, rounded | {name: near})

    def _resample(self) -> None:
        """Leave a local minimum by drawing smaller instances."""
        source, inputs = self._source, self._inputs
        for _ in range(max(self._budget // 3, _LEAST_DRAWS)):
            largest = max(
                (len(self.best.instance.spaces.get(n, ())) for n in inputs.free), default=1
            )
            source.points = (
                inputs.points[0],
                max(inputs.points[0], min(largest, inputs.points[1])),
            )
            if source.chance(1, 2):
                source.begin("grid", source.integer(1, max(4, min(self._order[3], 32))))
            else:
                source.begin()
            self._effort.charge(_WORK_PER_CANDIDATE)
            with suppress(EmptyDomainError):
                instance = inputs.draw(source)
                if _order(instance) < self._order:
                    self._keep(self._evaluate(instance, RandomPicker(source)))
        self._deepen_and_round()

    def _deepen_and_round(self) -> None:
        """A failure by a wider margin survives coarser rounding."""

        def judge(instance: Instance, picker: Picker) -> Scored | None:
            evaluation = self._evaluate_like(current.evaluation, instance)
            is_failure = evaluation.status == "failed"
            return Scored((_margin(evaluation),), evaluation) if is_failure else None

        current, self._left = Scored((_margin(self.best),), self.best), self._budget // 2
        climb = uphill(self._inputs, self._source, current, judge)
        while self._left > 0 and self._order[3] > 4:
            self._left -= 1
            current, has_moved, _ = next(climb)
            if has_moved and self._source.chance(1, 2):
                any(map(self._try, self._roundings(current.evaluation.instance)))

    def _exhaust(self) -> Listing | None:
        """Try every smaller instance within the witness's own sizes, if there are few enough."""
        inputs, instance = self._inputs, self.best.instance
        members, steps, denominator, _ = instance.size()
        sizes = tuple(len(instance.spaces.get(name, ())) for name in inputs.free)
        limit = min(MAX_ENUMERATED, max(self._budget, 300))
        extents: dict[str, set[str]] = {}
        listed = (
            candidate
            for smaller in product(*(range(inputs.points[0], size + 1) for size in sizes))
            for candidate in inputs.enumerate(
                inputs.scope(
                    dict(zip(inputs.free, smaller, strict=True)),
                    denominator,
                    max(members, steps, 1),
                ),
                extents,
            )
        )
        if denominator > limit or any(size < inputs.points[0] for size in sizes):
            return None
        if _is_large(instance):
            return None
        try:
            candidates = list(islice(listed, limit + 1))
        except NotListableError:
            return None
        self._left = limit
        orders = list(map(_order, candidates))
        for order, candidate in sorted(zip(orders, candidates, strict=True), key=itemgetter(0)):
            if order >= self._order:
                break
            for evaluation in self._all_runs(candidate):
                self._keep(evaluation)
                if self._left < 0 or evaluation.status in ("undecided", "error"):
                    return None
        # A scope that stops short of the witness says nothing of what lies between them.
        if len(candidates) > limit or _order(self.best.instance) not in orders:
            return None
        return listing(inputs, sizes, extents, or_fewer=True)


def _is_long(instance: Instance, name: str) -> bool:
    number, unit = instance.domains[name].measure(instance.values[name])
    return unit == "terms" and number > LONG_ROW


def _is_large(instance: Instance) -> bool:
    has_many_points = any(len(space) > LONG_ROW for space in instance.spaces.values())
    return has_many_points or any(_is_long(instance, name) for name in instance.values)
