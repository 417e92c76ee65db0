"""Counting what a stretch of the search saw. Tallies add up, in a fixed order."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from constructions.errors import FloatError, UndecidedError
from verify.claims.asymptotic import Asymptotic
from verify.claims.relations import Relation, tightness
from verify.claims.run import PremiseNotMet
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import HintedPicker
from verify.evaluation.task import Task
from verify.evaluation.witnesses import stored
from verify.outcomes.caution import Caution
from verify.outcomes.error import ErrorReport
from verify.outcomes.reach import Listing, Stop, listing_text
from verify.outcomes.witness import Witness
from verify.search.ranges import Ranges, identity

# A claim can make up names and values without end; memory must not follow.
_MAX_NAMES = 200
_MOST_CAUTIONS = 20
_MOST_DISTINCT = 1000
_MOST_DISTINCT_IN_A_STRETCH = 400
_BATCH = 256


@dataclass
class Tally:
    instances: int = 0
    applicable: int = 0
    trivial: int = 0
    undecided: int = 0
    first_undecided: ErrorReport | None = None
    met: dict[str, None] = field(default_factory=dict)
    unmet: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)
    tightness: dict[str, float] = field(default_factory=dict)
    closest: Witness | None = None
    needed: dict[tuple[str, tuple[Any, ...]], float] = field(default_factory=dict)
    """The largest hidden constant needed, by input and its value; ("", ()) for all instances."""
    informative_bounds: int = 0
    listings: tuple[Listing, ...] = ()
    reached: Ranges = field(default_factory=Ranges)
    tried: Ranges = field(default_factory=Ranges)
    """Kept only until an instance meets the premises."""
    distinct: set[str] | None = field(default_factory=set)
    """The instances themselves, or None once they are many."""
    left_sides: dict[str, float | None] = field(default_factory=dict)
    """For each inequality, the one value that its left side took, or None if it moved."""
    stops: tuple[Stop, ...] = ()
    cautions: dict[Caution, None] = field(default_factory=dict)
    exhaustive: bool = False
    is_past_glance: bool = False
    failure: Witness | None = None
    error: ErrorReport | None = None

    @property
    def is_settled(self) -> bool:
        return self.failure is not None or self.error is not None

    @property
    def is_final(self) -> bool:
        """Whether more searching would add nothing."""
        return self.is_settled or self.exhaustive

    @property
    def max_points(self) -> int:
        return self.reached.most_points

    @property
    def enumerated(self) -> tuple[str, ...]:
        return tuple(map(listing_text, self.listings))

    @property
    def best_tightness(self) -> float | None:
        return max(self.tightness.values(), default=None)

    def absorb(self, later: Tally) -> None:
        for name in ("instances", "applicable", "trivial", "undecided", "informative_bounds"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        for name in ("first_undecided", "failure", "error", "listings", "exhaustive"):
            setattr(self, name, getattr(self, name) or getattr(later, name))
        if (later.best_tightness or 0) > (self.best_tightness or 0):
            self.closest = later.closest or self.closest
        self.met |= later.met
        self.stops += later.stops
        self.reached.absorb(later.reached)
        self.tried.absorb(later.tried)
        self.warn(later.cautions)
        if self.distinct is not None and later.distinct is not None:
            self.distinct |= later.distinct
        if later.distinct is None or len(self.distinct or ()) > _MOST_DISTINCT:
            self.distinct = None
        for name, side in later.left_sides.items():
            if _has_room(self.left_sides, name) and self.left_sides.setdefault(name, side) != side:
                self.left_sides[name] = None
        for counts, more in ((self.unmet, later.unmet), (self.steps, later.steps)):
            for name, count in more.items():
                if _has_room(counts, name):
                    counts[name] += count
        for name, ratio in later.tightness.items():
            _raise_to(self.tightness, name, ratio)
        for key, constant in later.needed.items():
            _raise_to(self.needed, key, constant)

    def replace_by(self, *parts: Tally) -> None:
        vars(self).update(vars(Tally()))
        for part in parts:
            self.absorb(part)

    def warn(self, cautions: Iterable[Caution]) -> None:
        for caution in cautions:
            if len(self.cautions) < _MOST_CAUTIONS:
                self.cautions[caution] = None


def _has_room(table: dict[Any, Any], key: object) -> bool:
    return key in table or len(table) < _MAX_NAMES


def _raise_to(table: dict[Any, float], key: object, value: float) -> None:
    if value > table.get(key, -1) and _has_room(table, key):
        table[key] = value


class Recorder:
    """Adds evaluations to a tally, until its budget is spent or one of them settles the claim."""

    def __init__(self, evaluator: Evaluator, budget: int, past_failures: bool = False) -> None:
        self.evaluator = evaluator
        self.budget = budget
        self.tally = Tally()
        self.gaps: list[tuple[str, float, float]] = []
        """The named sides of the last evaluation: the one that should be smaller comes first."""
        self._past_failures = past_failures
        self._closest: Evaluation | None = None
        self._best = 0.0
        self.is_far = False
        """Instances far out are too large to start a probe from, or to tabulate constants by."""
        self._applicable: list[Instance] = []
        self._unmet: list[Instance] = []
        self._distinct: dict[Hashable, Instance] = {}

    @property
    def is_done(self) -> bool:
        tally = self.tally
        return tally.instances >= self.budget or (tally.failure or tally.error) is not None

    def skip(self, reason: str) -> None:
        self.tally.instances += 1
        self.tally.unmet[reason] += 1

    def record(self, evaluation: Evaluation) -> Evaluation:
        tally, status = self.tally, evaluation.status
        tally.instances += 1
        self.gaps = []
        if tally.distinct is not None:
            self._count_distinct(evaluation)
        if evaluation.cautions:
            tally.warn(evaluation.cautions)
        for name in evaluation.run.premises:
            if name not in tally.met and _has_room(tally.met, name):
                tally.met[name] = None
        if isinstance(evaluation.problem, PremiseNotMet):
            if _has_room(tally.unmet, evaluation.problem.name):
                tally.unmet[evaluation.problem.name] += 1
            if not tally.applicable:
                self._add_to_batch(self._unmet, evaluation.instance)
        elif status == "error":
            tally.error = self._report(evaluation)
        elif status == "undecided":
            self._record_undecided(evaluation)
        else:
            try:
                self._record_applicable(evaluation)
            except UndecidedError as error:
                evaluation.problem = error
                if not self.is_far:
                    self._record_undecided(evaluation)
        return evaluation

    def _count_distinct(self, evaluation: Evaluation) -> None:
        self._distinct[identity(evaluation.instance)] = evaluation.instance
        if evaluation.run.picks or len(self._distinct) > _MOST_DISTINCT_IN_A_STRETCH:
            self.tally.distinct = None
            self._distinct.clear()

    def _add_to_batch(self, batch: list[Instance], instance: Instance) -> None:
        batch.append(instance)
        if len(batch) >= _BATCH:
            self._measure_batches()

    def _measure_batches(self) -> None:
        self.tally.reached.include(self._applicable)
        self.tally.tried.include(self._unmet)
        self._applicable.clear()
        self._unmet.clear()

    def _record_undecided(self, evaluation: Evaluation) -> None:
        self.tally.undecided += 1
        self.tally.first_undecided = self.tally.first_undecided or self._report(evaluation)

    def _record_applicable(self, evaluation: Evaluation) -> None:
        tally, trivial = self.tally, evaluation.status == "trivial"
        if evaluation.status == "failed" and not self._past_failures:
            tally.failure = stored(self.evaluator, evaluation)
        for statement in evaluation.statements:
            name = statement.name or ""
            if _has_room(tally.steps, name):
                tally.steps[name] += 1
            if isinstance(statement, Asymptotic):
                if not self.is_far:
                    self._record_constant(statement, evaluation)
            elif sides := statement.sides():
                self.gaps.append((name, *sides))
                if not trivial and tally.left_sides.get(name, 0) is not None:
                    self._watch_left_side(name, statement, sides)
                ratio = None if trivial else tightness(sides)
                if ratio is not None and ratio > tally.tightness.get(name, 0):
                    _raise_to(tally.tightness, name, ratio)
                    if ratio > self._best and not self.is_far:
                        self._best, self._closest = ratio, evaluation
        tally.applicable += 1
        tally.trivial += trivial
        self._add_to_batch(self._applicable, evaluation.instance)

    def _watch_left_side(self, name: str, statement: object, sides: tuple[float, float]) -> None:
        seen = self.tally.left_sides
        if isinstance(statement, Relation) and _has_room(seen, name):
            # The left side of an identity may well be a difference that is always zero.
            left = None if statement.symbol == "=" else sides[not statement.is_upper_bound]
            if seen.setdefault(name, left) != left or left in (math.inf, -math.inf):
                seen[name] = None

    def _record_constant(self, statement: Asymptotic, evaluation: Evaluation) -> None:
        needed = statement.needed()
        self.gaps.append((statement.name or "", needed, needed + 1))
        self.tally.informative_bounds += statement.is_informative()
        for key in _growth_keys(self.evaluator, evaluation):
            _raise_to(self.tally.needed, key, needed)

    def _report(self, evaluation: Evaluation) -> ErrorReport:
        problem = evaluation.problem
        if isinstance(problem, FloatError) and problem is not evaluation.run.aborted:
            # Strict numbers stop where the float is made, not where it is used.
            picker = HintedPicker(value for _, value in evaluation.run.picks)
            problem = self.evaluator.strictly(evaluation.instance, picker).problem or problem
        assert problem is not None
        return error_report(problem, evaluation.instance, self.evaluator.claim.body)

    def finish(self) -> Tally:
        if self._closest is not None:
            self.tally.closest = stored(self.evaluator, self._closest)
        self._measure_batches()
        if self.tally.distinct is not None:
            self.tally.distinct = {
                json.dumps([instance.to_json(), instance.points])
                for instance in self._distinct.values()
            }
        return self.tally


def tallied(task: Task, budget: int, explore: Callable[[Recorder], None]) -> Tally:
    """What `explore` records within the budget."""
    try:
        recorder = Recorder(task.evaluator(), budget)
        explore(recorder)
        return recorder.finish()
    except (Exception, SystemExit) as error:
        # The evaluator catches what the body raises, so this came from a domain.
        return Tally(error=error_report(error, None, task.claim.body))


def _growth_keys(
    evaluator: Evaluator, evaluation: Evaluation
) -> Iterator[tuple[str, tuple[Any, ...]]]:
    instance = evaluation.instance
    known: dict[str, Any] = dict(evaluation.run.notes)
    if evaluator.inputs.free:
        known["points"] = instance.points
    known |= instance.values
    along = evaluator.claim.growth
    if along is None:
        along = [n for n in ("points", *instance.values) if type(known.get(n)) is int]
    yield "", ()
    for entry in along:
        names = (entry,) if isinstance(entry, str) else entry
        if all(name in known for name in names):
            yield ", ".join(names), tuple(_label(instance, name, known[name]) for name in names)


def _label(instance: Any, name: str, value: Any) -> int | str:
    if isinstance(value, int):
        return int(value)
    return str(instance.domains[name].show(value) if name in instance.domains else value)
