"""The one tracer: it runs a claim's own body on symbols, down one path at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from constructions.errors import TooLargeError
from verify.claims.asymptotic import Asymptotic
from verify.claims.domains.base import EmptyDomainError
from verify.claims.relations import Statement
from verify.claims.run import PremiseNotMet
from verify.evaluation import activity
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluator, focused, require_added, run_body
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.symbolic.interpreter.stand_ins import with_symbolic_fractions
from verify.symbolic.interpreter.watcher import CodeWatcher
from verify.symbolic.obligations import Condition, Estimate, Obligation, Variable
from verify.symbolic.obstacles import (
    DeadPath,
    Exhausted,
    NothingUnknown,
    Obstacle,
    OutsideTheory,
    Refusal,
    WorkBudget,
)
from verify.symbolic.paths import NOT_REPEATABLE, Start, SymbolicPath
from verify.symbolic.python_types import FRACTION
from verify.symbolic.runs import SymbolicRun
from verify.symbolic.symbols import Symbol, proposition, term_of
from verify.symbolic.terms import FALSE, ZERO, variable
from verify.symbolic.unknowns import Unknowns

P = TypeVar("P", bound=SymbolicPath)

MAX_PATHS = 100_000
_SIGNS_OF_AN_UNKNOWN = ("Symbol", "Truth", "needs rational masses", "must be a rational number")
LONGEST_MESSAGE = 160

_PATH_COST = 500
# A claim that asks for few instances is slow to run, in ways that the budget does not see.
_SEARCH_COST = 200_000


@dataclass
class Trace:
    """What one run on symbols did."""

    unknowns: Unknowns
    run: SymbolicRun
    has_inputs: bool = False
    """Whether the run got as far as the body."""
    statements: list[Statement] = field(default_factory=list)
    goals: list[Condition] = field(default_factory=list)
    estimates: list[Estimate] = field(default_factory=list)
    is_unmet: bool = False
    refusal: Refusal | None = None
    """Why the run broke off. That does no harm only if nothing takes this path."""
    raised: BaseException | None = None
    """The exception behind the refusal, if there was one."""

    @property
    def is_dead(self) -> bool:
        return isinstance(self.unknowns.path.stop, DeadPath)

    def obligation(self) -> Obligation:
        path = self.unknowns.path
        goals = [Condition(FALSE, self.refusal.reason)] if self.refusal else self.goals
        return Obligation(
            tuple(path.variables),
            tuple(path.premises),
            tuple(goals),
            path.side_conditions(),
            tuple(path.hints),
            tuple(self.estimates),
        )


class Tracer:
    """With `estimates`, a "≲" is recorded. Otherwise it is an obstacle."""

    def __init__(self, evaluator: Evaluator, budget: WorkBudget, estimates: bool = False) -> None:
        self.evaluator, self.budget, self._takes_estimates = evaluator, budget, estimates
        self._claim = with_symbolic_fractions(evaluator.claim)
        self._cost = _PATH_COST + _SEARCH_COST // (self._claim.instances or DEFAULT_INSTANCES)
        self._paths = 0
        self.watcher = CodeWatcher(evaluator.claim)
        self.scalars: dict[str, Variable] = {}
        """The inputs that have been a single unknown."""

    def paths(self, policy: Callable[[WorkBudget, Start], P], weight: int = 1) -> Iterator[P]:
        """Each path in turn, to be run before the next is asked for."""
        pending = [Start()]
        while pending:
            self._paths += 1
            if self._paths > MAX_PATHS:
                raise Exhausted(f"there are over {MAX_PATHS:,} paths")
            self.budget.spend(self._cost * weight)
            activity.begin()
            yield (path := policy(self.budget, pending.pop()))
            pending.extend(path.others)

    def run(
        self,
        unknowns: Unknowns,
        picks: Iterable[object] = (),
        inspect: Callable[[list[Statement]], None] | None = None,
    ) -> Trace:
        """Run the unknowns' path. `inspect` sees the statements while their symbols still work.

        Raises any Obstacle that is not confined to this path.
        """
        path = unknowns.path
        trace = Trace(unknowns, SymbolicRun(path, self.evaluator.focus.dropped_premises, picks))
        try:
            with self.watcher.watching(path):
                self._run(trace)
                if inspect is not None:
                    inspect(trace.statements)
        except (DeadPath, Refusal) as stop:
            path.stop = path.stop or stop
        except (Exception, SystemExit) as error:
            if path.stop is None:
                path.stop, trace.raised = self._raised(error, unknowns), error
        finally:
            self.scalars |= unknowns.scalars
        self._check(trace)
        return trace

    def _run(self, trace: Trace) -> None:
        unknowns, path = trace.unknowns, trace.unknowns.path
        try:
            instance = self.evaluator.inputs.build(unknowns, unknowns.value_of)
        except EmptyDomainError:
            path.halt(DeadPath())
        if unknowns.coverage.is_sampled and not unknowns.coverage.has_unknowns:
            path.halt(NothingUnknown())
        trace.has_inputs = True
        try:
            require_added(self.evaluator.focus, instance.values, trace.run)
            statements = run_body(self._claim, instance.values, trace.run)
        except PremiseNotMet:
            trace.is_unmet = True
            return
        trace.statements = focused(statements, self.evaluator.focus)
        for statement in trace.statements:
            if isinstance(statement, Asymptotic):
                trace.estimates.append(self._estimate(path, statement))
            else:
                goal = proposition(statement.condition())
                trace.goals.append(Condition(goal, statement.name or ""))

    def _estimate(self, path: SymbolicPath, statement: Asymptotic) -> Estimate:
        if not self._takes_estimates:
            path.halt(OutsideTheory("it has a hidden constant"))
        bound, name = statement.bound, ""
        if callable(bound):
            name = "C"
            while path.input_of.get(name):
                name += "′"
            if name not in path.input_of:
                path.input_of[name] = ""
                path.declare(Variable(name, low=ZERO, open_low=True))
            bound = bound(Symbol(path, variable(name), FRACTION))
        parts: tuple[Any, ...] = (statement.value, bound, statement.plus)
        value, bound, plus = (term_of(path, part) for part in parts)
        return Estimate(statement.name or "", value, bound, plus, name)

    def _check(self, trace: Trace) -> None:
        path = trace.unknowns.path
        if isinstance(path.stop, Refusal):
            trace.refusal = path.stop
        elif isinstance(path.stop, Obstacle):
            raise path.stop
        if path.is_unrepeated:
            raise trace.refusal or Obstacle(NOT_REPEATABLE)
        self.budget.spend(0)
        self.watcher.check_shared_state()
        if trace.refusal is not None and not isinstance(trace.raised, ZeroDivisionError):
            return
        caught = self.watcher.exception
        if caught is not None and not (trace.is_dead and isinstance(caught, EmptyDomainError)):
            what = f"it caught {type(caught).__name__}, which numbers might not have raised"
            raise Refusal(what, trace.unknowns.scalars)

    def _raised(self, error: BaseException, unknowns: Unknowns) -> Obstacle:
        report = error_report(error, None, self._claim.body)
        reason = f"{why_it_raised(report.message)} ({report.location})"
        if isinstance(error, TooLargeError):
            return Exhausted(reason)
        return Refusal(reason, unknowns.scalars)


def why_it_raised(message: str) -> str:
    """In the user's terms: a message that names our stand-ins would mean nothing to them."""
    if any(name in message for name in _SIGNS_OF_AN_UNKNOWN):
        return "it calls a function that needs a known number, and is given an unknown"
    return f"on unknowns it raises {message.partition('; ')[0][:LONGEST_MESSAGE]}"
