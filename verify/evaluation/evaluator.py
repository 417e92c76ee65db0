"""The one exact evaluator. Every verdict on an instance comes from here."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from constructions.errors import InputError, TooLargeError, UndecidedError
from constructions.exact.logic import Formula
from constructions.exact.rationals import rational
from constructions.exact.strict import strict, strict_arithmetic
from constructions.picks import first_admissible
from verify.claims.asymptotic import Asymptotic
from verify.claims.claim import Claim
from verify.claims.relations import Assertion, Chain, Relation, Statement
from verify.claims.run import CURRENT_RUN, Picker, PremiseNotMet, Run
from verify.evaluation import activity
from verify.evaluation.floats.recompiling import instrument
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.options import UNDEFINED, Focus

Status: TypeAlias = Literal["unmet", "trivial", "held", "failed", "undecided", "error"]


@dataclass(slots=True)
class Evaluation:
    instance: Instance
    run: Run
    status: Status = "held"
    statements: list[Statement] = field(default_factory=list)
    failures: list[Statement] = field(default_factory=list)
    problem: BaseException | None = None

    @property
    def is_applicable(self) -> bool:
        return self.status in ("trivial", "held", "failed")


def run_body(claim: Claim, values: Mapping[str, Any], run: Run) -> list[Statement]:
    """All that the claim asserts of these values. A generator runs to its end first."""
    assert claim.body is not None
    token = CURRENT_RUN.set(run)
    try:
        returned = claim.body(**claim.settings, **values)
        statements = [returned] if isinstance(returned, Statement) else list(_statements(returned))
    except Exception:
        if run.aborted is None:
            raise
    finally:
        CURRENT_RUN.reset(token)
    if run.aborted is not None:
        raise run.aborted
    return statements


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


def focused(statements: list[Statement], focus: Focus) -> list[Statement]:
    """The statements that count under this focus, in the form in which they are judged."""
    if focus.ignored_steps:
        statements = [s for s in statements if (s.name or "") not in focus.ignored_steps]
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
        instrument(self.claim)

    def __call__(self, instance: Instance, picker: Picker = first_admissible) -> Evaluation:
        return self._evaluate(instance, instance.values, picker)

    def strictly(
        self, instance: Instance, picker: Picker = first_admissible, observer: Any = None
    ) -> Evaluation:
        """The same, on numbers that raise on contact with a float."""
        with strict_arithmetic(observer):
            return self._evaluate(instance, strict(instance.values), picker)

    def _evaluate(self, instance: Instance, values: dict[str, Any], picker: Picker) -> Evaluation:
        run = Run(picker, self.focus.dropped_premises)
        result = Evaluation(instance, run)
        activity.begin(instance)
        try:
            if self.focus.interior and self.inputs.boundary(instance):
                raise PremiseNotMet("away from the boundary", False)
            result.statements = focused(run_body(self.claim, values, run), self.focus)
            if self.focus.interior and run.boundary:
                raise PremiseNotMet("away from the boundary", False)
            _judge(result)
        except PremiseNotMet as unmet:
            result.status, result.problem = "unmet", unmet.with_traceback(None)
        except (UndecidedError, TooLargeError) as error:
            result.status, result.problem = "undecided", error
        except (Exception, SystemExit) as error:
            result.status, result.problem = "error", error
            if self.focus.dropped_premises:
                result.status, result.problem = "unmet", PremiseNotMet(UNDEFINED, False)
        return result


def _judge(result: Evaluation) -> None:
    undecided = None
    trivial = True
    for statement in result.statements:
        try:
            if not statement.condition():
                result.failures.append(statement)
            elif trivial:
                trivial = statement.is_trivial()
        except UndecidedError as error:
            undecided = error
    if result.failures:
        result.status = "failed"
    elif undecided:
        raise undecided
    elif trivial:
        result.status = "trivial"
