"""Counting what a stretch of the search saw. Tallies add up, in a fixed order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from constructions.errors import FloatError, UndecidedError
from verify.claims.asymptotic import Asymptotic
from verify.claims.relations import tightness
from verify.claims.run import PremiseNotMet
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.pickers import HintedPicker
from verify.evaluation.witnesses import stored
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness

# A claim can make up names and values without end; memory must not follow.
_MAX_NAMES = 200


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
    max_points: int = 0
    needed: dict[tuple[str, tuple[Any, ...]], float] = field(default_factory=dict)
    """The largest hidden constant needed, by input and its value; ("", ()) for all instances."""
    informative_bounds: int = 0
    enumerated: tuple[str, ...] = ()
    exhaustive: bool = False
    failure: Witness | None = None
    error: ErrorReport | None = None

    @property
    def is_settled(self) -> bool:
        return self.failure is not None or self.error is not None

    @property
    def best_tightness(self) -> float | None:
        return max(self.tightness.values(), default=None)

    def absorb(self, later: Tally) -> None:
        for name in ("instances", "applicable", "trivial", "undecided", "informative_bounds"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        for name in ("first_undecided", "failure", "error", "enumerated", "exhaustive"):
            setattr(self, name, getattr(self, name) or getattr(later, name))
        if (later.best_tightness or 0) > (self.best_tightness or 0):
            self.closest = later.closest
        self.max_points = max(self.max_points, later.max_points)
        self.met |= later.met
        for counts, more in ((self.unmet, later.unmet), (self.steps, later.steps)):
            for name, count in more.items():
                if _has_room(counts, name):
                    counts[name] += count
        for name, ratio in later.tightness.items():
            _raise_to(self.tightness, name, ratio)
        for key, constant in later.needed.items():
            _raise_to(self.needed, key, constant)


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

    @property
    def is_done(self) -> bool:
        return self.tally.instances >= self.budget or self.tally.is_settled

    def skip(self, reason: str) -> None:
        self.tally.instances += 1
        self.tally.unmet[reason] += 1

    def record(self, evaluation: Evaluation) -> Evaluation:
        tally, status = self.tally, evaluation.status
        tally.instances += 1
        self.gaps = []
        for name in evaluation.run.premises:
            if name not in tally.met and _has_room(tally.met, name):
                tally.met[name] = None
        if isinstance(evaluation.problem, PremiseNotMet):
            if _has_room(tally.unmet, evaluation.problem.name):
                tally.unmet[evaluation.problem.name] += 1
        elif status == "error":
            tally.error = self._report(evaluation)
        elif status == "undecided":
            self._record_undecided(evaluation)
        else:
            try:
                self._record_applicable(evaluation)
            except UndecidedError as error:
                evaluation.problem = error
                self._record_undecided(evaluation)
        return evaluation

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
                self._record_constant(statement, evaluation)
            elif sides := statement.sides():
                self.gaps.append((name, *sides))
                ratio = None if trivial else tightness(sides)
                if ratio is not None and ratio > tally.tightness.get(name, 0):
                    _raise_to(tally.tightness, name, ratio)
                    if ratio > self._best:
                        self._best, self._closest = ratio, evaluation
        tally.applicable += 1
        tally.trivial += trivial
        for space in evaluation.instance.spaces.values():
            tally.max_points = max(tally.max_points, len(space))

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
        return self.tally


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
