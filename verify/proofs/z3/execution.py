"""Running a claim down every path, for one size of each space."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from constructions.errors import TooLargeError
from constructions.exact.logic import truth
from verify.claims.asymptotic import Asymptotic
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.scope import SpaceName
from verify.claims.relations import Relation, Statement, is_infinite
from verify.claims.run import PremiseNotMet
from verify.evaluation import activity
from verify.evaluation.error_reports import describe, error_report
from verify.evaluation.evaluator import Evaluation, Evaluator, focused, run_body
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.evaluation.witnesses import shown_inputs, stored
from verify.outcomes.witness import Witness
from verify.proofs.z3.coverage import Coverage
from verify.proofs.z3.fraction_calls import with_symbolic_fractions
from verify.proofs.z3.guard import Guard
from verify.proofs.z3.models import Model
from verify.proofs.z3.obstacles import DeadPath, Exhausted, NothingUnknown, Obstacle, Refusal
from verify.proofs.z3.paths import Path, Start, Workshop
from verify.proofs.z3.runs import DISAGREEMENT, RepeatedPicks, SymbolicRun
from verify.proofs.z3.symbols import Symbol, proposition
from verify.proofs.z3.terms import Kind, Term
from verify.proofs.z3.unknowns import ModelValues, Unknowns

MAX_PATHS = 100_000

_PATH_COST = 500
# A claim that asks for few instances is slow to run, in ways that the budget does not see.
_SEARCH_COST = 200_000
# Nor does it see work on known values, which often doubles with each further point.
_CHEAP_POINTS = 5
_LONGEST_MESSAGE = 160


class Counterexample(BaseException):
    """The exact evaluator has seen the claim fail."""

    def __init__(self, witness: Witness) -> None:
        self.witness = witness


@dataclass
class _Trace:
    """What one run on symbols did."""

    path: Path
    unknowns: Unknowns
    length: int
    run: SymbolicRun
    statements: list[Statement] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    informative: list[Term] = field(default_factory=list)
    problem: BaseException | None = None


class Execution:
    def __init__(self, evaluator: Evaluator, workshop: Workshop) -> None:
        self._evaluator, self._workshop = evaluator, workshop
        self._inputs, self._focus = evaluator.inputs, evaluator.focus
        self._claim = with_symbolic_fractions(evaluator.claim)
        self._cost = _PATH_COST + _SEARCH_COST // (self._claim.instances or DEFAULT_INSTANCES)
        self._paths = 0
        self.guard = Guard(evaluator.claim)
        self.scalars: dict[str, Kind] = {}
        """The inputs that have been a single unknown."""

    def paths(self, weight: int = 1) -> Iterator[Path]:
        """Each path in turn, to be run before the next is asked for."""
        pending = [Start()]
        while pending:
            self._paths += 1
            if self._paths > MAX_PATHS:
                raise Exhausted(f"there are over {MAX_PATHS:,} paths")
            self._workshop.budget.spend(self._cost * weight)
            activity.begin()
            yield (path := Path(self._workshop, pending.pop()))
            pending.extend(path.others)

    def cover(
        self, sizes: Mapping[SpaceName, int], length: int, listed: Set[str], coverage: Coverage
    ) -> None:
        """Returns only if the claim holds on every path. Raises Counterexample or Obstacle."""
        spaces = self._inputs.scope(sizes).spaces
        coverage.has_space |= bool(spaces)
        points = max(map(len, spaces.values()), default=0)
        for path in self.paths(weight=2 ** max(0, points - _CHEAP_POINTS)):
            unknowns = Unknowns(path, spaces, length, listed, coverage)
            trace = _Trace(path, unknowns, length, SymbolicRun(path, self._focus.dropped_premises))
            try:
                self._run(trace, coverage)
            except DeadPath:
                continue
            self._judge(trace, coverage)

    def _run(self, trace: _Trace, coverage: Coverage) -> None:
        path = trace.path
        try:
            with self.guard.watching(path):
                try:
                    instance = self._inputs.build(trace.unknowns, trace.unknowns.value_of)
                except EmptyDomainError:
                    path.halt(DeadPath())
                if coverage.is_sampled and not coverage.has_unknowns:
                    path.halt(NothingUnknown())
                try:
                    self._assertions(trace, run_body(self._claim, instance.values, trace.run))
                except (PremiseNotMet, ZeroDivisionError) as problem:
                    trace.problem = problem
        except (Exception, SystemExit) as error:
            path.stop = path.stop or self._raised(error, trace.unknowns)
        finally:
            self.scalars |= trace.unknowns.scalars
        path.finish()
        path.budget.spend(0)
        self.guard.check_shared_state()
        if (caught := self.guard.exception) is not None:
            what = f"it caught {type(caught).__name__}, which numbers might not have raised"
            raise Refusal(what, trace.unknowns.scalars)

    def _raised(self, error: BaseException, unknowns: Unknowns) -> Obstacle:
        report = error_report(error, None, self._claim.body)
        message = report.message.partition("; ")[0][:_LONGEST_MESSAGE]
        reason = f"on symbols it raises {message} ({report.location})"
        if isinstance(error, TooLargeError):
            return Exhausted(reason)
        return Refusal(reason, unknowns.scalars)

    def _assertions(self, trace: _Trace, statements: list[Statement]) -> None:
        path = trace.path
        trace.statements = focused(statements, self._focus)
        if any(isinstance(statement, Asymptotic) for statement in trace.statements):
            path.refuse("it has a hidden constant")
        trace.conditions = [proposition(path, s.condition()) for s in trace.statements]
        trace.informative = [proposition(path, _is_informative(s)) for s in trace.statements]

    def _judge(self, trace: _Trace, coverage: Coverage) -> None:
        path, terms = trace.path, trace.path.terms
        if (reached := path.solve()) is None:
            return
        # z3 does best with all the linear goals at once, and with each other goal alone.
        linear = terms.join("and", (goal for goal in trace.conditions if goal.is_linear))
        others = dict.fromkeys(goal for goal in trace.conditions if not goal.is_linear)
        for goal in (linear, *others):
            if (failing := path.solve(terms.negate(goal))) is not None:
                self._confirm_failure(trace, failing.model)
        if reached.model is None:
            raise Obstacle("no rational values were found to replay one of its paths on")
        self._replay(trace, reached.model)
        coverage.paths += 1
        coverage.premises |= dict.fromkeys(trace.run.premises)
        if not coverage.is_informative:
            coverage.is_informative = path.solve(terms.join("or", trace.informative)) is not None

    def _evaluate(self, trace: _Trace, model: Model) -> tuple[Evaluation, bool]:
        """The claim on the model's numbers, and whether it made all of the path's picks."""
        values = ModelValues(trace.unknowns, trace.length, model)
        instance = self._inputs.build(values, lambda _, domain: domain.symbolic(values))
        picker = RepeatedPicks(trace.run.picked, model)
        evaluation = self._evaluator(instance, picker)
        if evaluation.status == "failed":
            # A symbolic form may reach beyond its domain, and such a failure refutes nothing.
            sizes = {name: len(space) for name, space in instance.spaces.items()}
            self._inputs.from_json(sizes, instance.to_json())
            raise Counterexample(stored(self._evaluator, evaluation))
        return evaluation, picker.is_finished

    def _confirm_failure(self, trace: _Trace, model: Model | None) -> None:
        if model is None:
            raise Obstacle(
                "z3 proposed a counterexample that is irrational or that could not be confirmed"
            )
        evaluation, _ = self._evaluate(trace, model)
        raise Obstacle(
            f"z3 proposed a counterexample that exact evaluation did not confirm{_at(evaluation)}"
        )

    def _replay(self, trace: _Trace, model: Model) -> None:
        evaluation, same_picks = self._evaluate(trace, model)
        if evaluation.status in ("error", "undecided"):
            assert evaluation.problem is not None
            raise Obstacle(f"it fails to run{_at(evaluation)}: {describe(evaluation.problem)}")
        agrees = (
            same_picks
            and (trace.problem is None) == evaluation.is_applicable
            and trace.run.premises == evaluation.run.premises
            and len(trace.statements) == len(evaluation.statements)
            and all(map(_Agreement(model), trace.statements, evaluation.statements))
        )
        if not agrees:
            raise Obstacle(f"{DISAGREEMENT}{_at(evaluation)}")


@dataclass(frozen=True)
class _Agreement:
    model: Model

    def __call__(self, symbolic: Statement, concrete: Statement) -> bool:
        if type(symbolic) is not type(concrete) or symbolic.name != concrete.name:
            return False
        if not (isinstance(symbolic, Relation) and isinstance(concrete, Relation)):
            return True
        return (
            symbolic.symbol == concrete.symbol
            and self._is_equal(symbolic.left, concrete.left)
            and self._is_equal(symbolic.right, concrete.right)
        )

    def _is_equal(self, symbolic: Any, concrete: Any) -> bool:
        if type(symbolic) is Symbol:
            return bool(self.model.value(symbolic.term) == concrete)
        return type(symbolic) not in (Fraction, int) or bool(symbolic == concrete)


def _is_informative(statement: Statement) -> Any:
    """The opposite of `is_trivial`, without a fork."""
    if not isinstance(statement, Relation):
        return True
    if is_infinite(statement.left) or is_infinite(statement.right):
        return False
    bound, trivial = statement.right, statement.trivial
    return trivial is None or truth(
        bound < trivial if statement.is_upper_bound else bound > trivial
    )


def _at(evaluation: Evaluation) -> str:
    inputs = ", ".join(
        f"{value.name} = {value.text}" for value in shown_inputs(evaluation.instance)
    )
    return f" at {inputs[:_LONGEST_MESSAGE]}" if inputs else ""
