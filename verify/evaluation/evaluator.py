"""The one exact evaluator. Every verdict on an instance comes from here."""

import copy
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from constructions.errors import InputError, TooLargeError, UndecidedError
from constructions.exact.logic import Formula
from constructions.exact.rationals import rational
from constructions.exact.strict import strict, strict_arithmetic
from verify.claims.asymptotic import Asymptotic
from verify.claims.claim import Claim
from verify.claims.relations import Assertion, Chain, Relation, Statement
from verify.claims.run import CURRENT_RUN, Picker, PremiseNotMet, Run
from verify.evaluation import activity
from verify.evaluation.floats import checks
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.options import UNDEFINED, Focus
from verify.evaluation.pickers import HintedPicker, any_admissible
from verify.evaluation.reach import Found
from verify.evaluation.safeguards import safeguard, shared_state
from verify.evaluation.state.arguments import Loan, are_unchanging
from verify.outcomes.caution import HIDDEN_STEP, Caution

Status: TypeAlias = Literal["unmet", "trivial", "held", "failed", "undecided", "error"]


@dataclass(slots=True)
class Evaluation:
    instance: Instance
    run: Run
    status: Status = "held"
    statements: Sequence[Statement] = ()
    failures: Sequence[Statement] = ()
    problem: BaseException | None = None
    cautions: tuple[Caution, ...] = ()

    @property
    def is_applicable(self) -> bool:
        return self.status in ("trivial", "held", "failed")


def run_body(claim: Claim, values: Mapping[str, Any], run: Run) -> list[Statement]:
    """All that the claim asserts of these values. A generator runs to its end first."""
    arguments = {**claim.settings, **values} if claim.settings else values
    if are_unchanging(arguments):
        return _run(claim, arguments, run)
    loan = Loan(arguments)
    try:
        return _run(claim, loan.values, run)
    finally:
        if changed := loan.changed():
            _detach(run)
            for saved in changed:
                saved.restore()


def _run(claim: Claim, arguments: Mapping[str, Any], run: Run) -> list[Statement]:
    assert claim.body is not None
    token = CURRENT_RUN.set(run)
    try:
        returned = claim.body(**arguments)
        if type(returned) is Relation:
            run.asserted.append(returned)
        elif type(returned) is bool:
            run.asserted.append(Assertion(None, returned))
        else:
            run.asserted.extend(_statements(returned))
    except Exception:
        if run.aborted is None:
            raise
    finally:
        CURRENT_RUN.reset(token)
    if run.aborted is not None:
        raise run.aborted
    return run.asserted


def _run_with_numpy(claim: Claim, values: Mapping[str, Any], run: Run) -> list[Statement]:
    import numpy

    with numpy.errstate(over="call", call=checks.overflowed):
        return run_body(claim, values, run)


def _detach(run: Run) -> None:
    """Let the run's record keep objects as the body left them, since they are to be put back."""
    with suppress(TypeError, copy.Error):
        for statement in run.asserted:
            if isinstance(statement, Relation) and not statement.is_numeric:
                statement.left, statement.right = copy.deepcopy((statement.left, statement.right))
        run.notes = copy.deepcopy(run.notes)


def _statements(returned: object) -> Iterator[Statement]:
    if isinstance(returned, Statement):
        yield returned
    elif isinstance(returned, bool | Formula) or _is_numpy_bool(returned):
        yield Assertion(None, returned)
    elif isinstance(returned, Chain | Iterator | list | tuple):
        parts: Iterable[object] = (
            _to_the_end(returned) if isinstance(returned, Generator) else returned
        )
        for part in parts:
            yield from _statements(part)
    elif returned is None:
        raise InputError("the claim gave None; return a relation or a bool, or yield several")
    else:
        if isinstance(returned, float):
            rational(returned, "the claim's result")
        raise InputError(
            f"the claim gave a value of type {type(returned).__name__}; "
            "return a relation such as le(a, b), or a bool"
        )


def _to_the_end(generator: Generator[object, Any, object]) -> Iterator[object]:
    """What a generator yields, and then what it returns."""
    if (last := (yield from generator)) is not None:
        yield last


def _is_numpy_bool(value: object) -> bool:
    return getattr(value, "shape", None) == () and getattr(value, "dtype", None) == "bool"


def require_added(focus: Focus, values: Mapping[str, Any], run: Run) -> None:
    for premise in focus.added_premises:
        run.require(str(premise), premise.condition(values))


def focused(statements: list[Statement], focus: Focus) -> list[Statement]:
    """The statements that count under this focus, in the form in which they are judged."""
    if focus.ignored_steps:
        statements = [s for s in statements if (s.name or "") not in focus.ignored_steps]
    if (edit := focus.step_edit) is not None:
        statements = [edit.applied(s) for s in statements]
    if (constant := focus.constant) is not None:
        statements = [s.at(constant) if isinstance(s, Asymptotic) else s for s in statements]
    if (factor := focus.factor) is not None:
        statements = [s.tightened(factor) if isinstance(s, Relation) else s for s in statements]
    return statements


class Evaluator:
    """Judges instances of one claim under one focus."""

    def __init__(self, inputs: Inputs, focus: Focus) -> None:
        self.inputs = inputs
        self.claim = inputs.claim
        self.focus = focus
        guards = safeguard(self.claim)
        self._problem = guards.problem
        self._run_body = _run_with_numpy if guards.reach.uses_numpy else run_body
        self._state = shared_state(self.claim, guards.reach)

    def __call__(self, instance: Instance, picker: Picker = any_admissible) -> Evaluation:
        return self._evaluate(instance, instance.values, picker)

    def strictly(
        self, instance: Instance, picker: Picker = any_admissible, observer: Any = None
    ) -> Evaluation:
        """The same, on numbers that raise on contact with a float."""
        with strict_arithmetic(observer):
            return self._evaluate(instance, strict(instance.values), picker, confirms=True)

    def _evaluate(
        self, instance: Instance, values: dict[str, Any], picker: Picker, confirms: bool = False
    ) -> Evaluation:
        result, state = self._once(instance, values, picker), self._state
        if not (state.watched or result.run.cached):
            return result
        for name, saved in result.run.cached:
            state.keep(Found(saved.holder, name), saved)
        try:
            if state.needs_a_test(confirms and result.status in ("failed", "error")):
                with state.as_at_first():
                    picks = HintedPicker(value for _, value in result.run.picks)
                    afresh = self._once(instance, values, picks)
                if _gist(afresh) != _gist(result):
                    raise state.dependence()
        except InputError as error:
            result.status, result.problem = "error", error
        return result

    def _once(self, instance: Instance, values: dict[str, Any], picker: Picker) -> Evaluation:
        run = Run(picker, self.focus.dropped_premises)
        result = Evaluation(instance, run)
        if self._problem is not None:
            return Evaluation(instance, run, "error", problem=self._problem)
        activity.begin(instance)
        try:
            if self.focus.interior and self.inputs.boundary_case(instance):
                raise PremiseNotMet("away from the boundary", False)
            if self.focus.added_premises:
                require_added(self.focus, values, run)
            result.statements = focused(self._run_body(self.claim, values, run), self.focus)
            if self.focus.interior and run.boundary:
                raise PremiseNotMet("away from the boundary", False)
            _judge(result)
        except PremiseNotMet as unmet:
            result.status, result.problem = "unmet", unmet.with_traceback(None)
            if run.asserted and unmet is run.aborted:
                result.cautions = _hidden_failures(run.asserted, unmet.name)
        except (UndecidedError, TooLargeError) as error:
            result.status, result.problem = "undecided", error
        except (Exception, SystemExit) as error:
            result.status, result.problem = "error", error
            if self.focus.dropped_premises:
                result.status, result.problem = "unmet", PremiseNotMet(UNDEFINED, False)
        return result


def _gist(evaluation: Evaluation) -> object:
    try:
        return evaluation.status, [(s.name, s.sides()) for s in evaluation.statements]
    except UndecidedError:
        return evaluation.status


def _hidden_failures(earlier: list[Statement], premise: str) -> tuple[Caution, ...]:
    """A premise applies to the whole claim, and so sets aside steps that came before it."""
    for position, statement in enumerate(earlier, 1):
        with suppress(Exception):
            # On unknowns it is a formula, which must not be asked for its truth.
            if statement.condition() is False:
                step = f'"{statement.name}"' if statement.name else f"number {position}"
                return (Caution(HIDDEN_STEP, f'{step} fails before the premise "{premise}"'),)
    return ()


def _judge(result: Evaluation) -> None:
    undecided = None
    trivial = True
    failures = []
    for statement in result.statements:
        try:
            if not statement.condition():
                failures.append(statement)
            elif trivial:
                trivial = statement.is_trivial()
        except UndecidedError as error:
            undecided = error
    if failures:
        result.status, result.failures = "failed", failures
    elif undecided:
        raise undecided
    elif trivial:
        result.status = "trivial"
