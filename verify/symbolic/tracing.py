"""A claim as obligations: those of every path, or that of one instance's path."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from constructions.errors import InputError
from verify.claims.domains.base import Domain
from verify.claims.domains.scope import SpaceName
from verify.claims.domains.source import Source
from verify.evaluation.error_reports import describe
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.symbolic.coverage import Coverage
from verify.symbolic.decomposing import answers_for
from verify.symbolic.domain_audit import audit_domains
from verify.symbolic.following import Followed, follow
from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.obstacles import (
    Exhausted,
    Obstacle,
    OutOfBudget,
    OutsideTheory,
    Refusal,
    WorkBudget,
)
from verify.symbolic.plain_paths import PlainPath
from verify.symbolic.points import point_on
from verify.symbolic.replays import Counterexample, PathReplay
from verify.symbolic.runs import DISAGREEMENT
from verify.symbolic.terms import constant
from verify.symbolic.tracer import Trace, Tracer
from verify.symbolic.unknowns import Unknowns
from verify.symbolic.valuations import UNDEFINED

__all__ = ["Followed", "Traced", "follow", "obligations"]

DEFAULT_BUDGET = 2_000_000

_MOST_LISTED = 64
_BOUNDED = "it has a space, a length or a count that can be of any size"


@dataclass(frozen=True)
class Traced:
    """If all the obligations hold, so does the claim, on every instance in the scope.

    `found` is a failure or a crash that the exact evaluator saw on the way.
    """

    obligations: tuple[Obligation, ...]
    scope: Coverage
    found: Witness | ErrorReport | None = None


def obligations(
    task: Task,
    sizes: Mapping[SpaceName, int] | int | None = None,
    length: int = 2,
    *,
    budget: int = DEFAULT_BUDGET,
    only_whole: bool = False,
    estimates: bool = False,
) -> Traced:
    """The obligations of every path, for these sizes of the free spaces and counts up to `length`.

    A path that breaks off has the goal "false", and one that misses a premise has no goal.
    Raises Obstacle if the claim cannot be traced or, with `only_whole`, is not wholly covered.
    """
    if task.focus.interior:
        raise Obstacle("a trace does not set boundary cases apart")
    try:
        tracer = Tracer(task.evaluator(), WorkBudget(budget), estimates)
        inputs = tracer.evaluator.inputs
        if only_whole and (inputs.free or inputs.pinned):
            raise OutsideTheory(_BOUNDED)
        if not isinstance(sizes, Mapping):
            sizes = dict.fromkeys(inputs.free, sizes or max(2, inputs.points[0]))
        traced = _Exploration(tracer, sizes, length, only_whole).run()
        audit_domains(inputs, max(sizes.values(), default=1), _is_reached)
    except OutOfBudget:
        raise Exhausted("it has too many cases, or too much work, to be traced") from None
    except Exception as error:
        # The tracer catches what the body raises, so this came from a domain.
        raise Obstacle(describe(error)) from error
    return traced


def _is_reached(name: str, domain: Domain[Any], value: Any, source: Source) -> bool:
    return answers_for(domain, value, source.spaces) is not None


class _Exploration:
    def __init__(
        self, tracer: Tracer, sizes: Mapping[SpaceName, int], length: int, only_whole: bool
    ) -> None:
        self._tracer, self._length, self._only_whole = tracer, length, only_whole
        self._spaces = tracer.evaluator.inputs.scope(sizes).spaces
        self._found: Witness | ErrorReport | None = None

    def run(self) -> Traced:
        """Where the body needs the value of an integer that has few, each is taken in turn."""
        listed: set[str] = set()
        while True:
            try:
                return self._every_path(listed)
            except Refusal as refusal:
                scalars = self._tracer.scalars
                blamed = (refusal.inputs & scalars.keys()) - listed
                counts = {name: _number_of_values(scalars[name]) for name in blamed}
                if not (few := {name for name, n in counts.items() if 0 < n <= _MOST_LISTED}):
                    raise
                listed |= few

    def _every_path(self, listed: Set[str]) -> Traced:
        tracer, coverage = self._tracer, Coverage.of(self._tracer.evaluator.inputs)
        coverage.include(self._spaces, self._length)
        made, refusal, has_goal = [], None, False
        for path in tracer.paths(PlainPath):
            unknowns = _WhollyListed(path, self._spaces, self._length, listed, coverage)
            trace = tracer.run(unknowns)
            if self._only_whole and not coverage.is_whole:
                raise OutsideTheory(_BOUNDED)
            made.append(obligation := trace.obligation())
            self._replay(trace, obligation)
            refusal = refusal or trace.refusal
            has_goal |= bool(trace.goals or trace.estimates) and not trace.refusal
            coverage.premises |= dict.fromkeys(trace.run.premises)
        if not (has_goal or self._found):
            raise refusal or Obstacle("nothing meets its premises, or it asserts nothing")
        kept = _without_repeats(made)
        coverage.paths = len(kept)
        return Traced(kept, coverage, self._found)

    def _replay(self, trace: Trace, obligation: Obligation) -> None:
        """If some numbers are seen to take the path, they must do what the symbols did."""
        if trace.is_dead:
            return
        if (point := point_on(obligation, self._tracer.budget)) is None:
            if trace.refusal and not obligation.premises:
                raise trace.refusal
            return
        try:
            if trace.refusal:
                if trace.has_inputs and trace.raised:
                    with suppress(Obstacle, InputError):
                        PathReplay(self._tracer.evaluator, trace, point)
                raise trace.refusal
            replay = PathReplay(self._tracer.evaluator, trace, point)
        except Counterexample as seen:
            self._found = self._found or seen.found
            return
        trace.unknowns.coverage.is_informative |= replay.evaluation.status == "held"
        if replay.evaluation.status == "undecided":
            return
        try:
            replay.check()
        except UNDEFINED:
            raise Obstacle(f"{DISAGREEMENT}{replay.place}") from None


class _WhollyListed(Unknowns):
    def _most_listed(self) -> int:
        return _MOST_LISTED


def _number_of_values(unknown: Variable) -> int:
    """0 unless it is an integer with fixed ends."""
    if unknown.kind != "integer" or unknown.low is None or unknown.high is None:
        return 0
    low, high = constant(unknown.low), constant(unknown.high)
    return 0 if low is None or high is None else int(high - low) + 1


def _without_repeats(made: list[Obligation]) -> tuple[Obligation, ...]:
    """Leave out a path with no goal if its side conditions are all owed by another."""
    kept = dict.fromkeys(o for o in made if o.goals or o.estimates)
    others = [o for o in made if o not in kept]
    owed = {debt for o in kept for debt in _debts(o)} if others else set()
    for obligation in others:
        if debts := set(_debts(obligation)) - owed:
            kept[obligation] = None
            owed |= debts
    return tuple(kept)


def _debts(obligation: Obligation) -> Iterator[object]:
    premises = tuple(premise.term for premise in obligation.premises)
    for side in obligation.defined:
        yield obligation.variables, premises[: side.premises], side.term
