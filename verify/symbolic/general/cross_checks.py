"""Holding a general trace against the exact evaluator, on a few small instances."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from constructions.errors import UndecidedError
from constructions.exact.rationals import approximate
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import SeededSource
from verify.claims.relations import Relation, Statement
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.evaluation.witnesses import stored
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.symbolic.coverage import Coverage
from verify.symbolic.decomposing import answers_for
from verify.symbolic.general.builtin_forms import Extreme
from verify.symbolic.general.inputs import GeneralInputs
from verify.symbolic.general.loops import Recurrence
from verify.symbolic.obligations import Obligation
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.runs import DISAGREEMENT
from verify.symbolic.terms import ONE, ZERO, Term, number, variable
from verify.symbolic.valuations import UNDEFINED, Valuation

_DRAWS = 40
_WANTED = 4
_MOST_TRIED = 12
_MOST_TERMS = 20_000
_NOTHING = Term("/", ONE, ZERO)


@dataclass
class GeneralTrace:
    """One path, with what is needed to put numbers into it."""

    inputs: GeneralInputs
    obligation: Obligation = field(default_factory=lambda: Obligation(()))
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each input of unknown size, how to read each of its variables off a value."""
    refusal: Obstacle | None = None
    is_itemised: bool = True
    """Whether each goal is one statement of the body, and not one for every point or index."""


class _TooLong(BaseException):
    pass


class _Spelling:
    """The values of terms at one instance. Each sum is written out."""

    def __init__(self, trace: GeneralTrace, instance: Instance, values: dict[str, Any]) -> None:
        self._extents, self._values, self._left = trace.inputs.path.extents, values, _MOST_TERMS
        self._valuation, self._spelt = Valuation(values), dict[Any, Term]()
        self._sizes = {
            space.extent.space: len(instance.spaces[name])
            for name, space in trace.inputs.general_spaces.items()
        }
        for name, entries in list(values.items()):
            if isinstance(entries, tuple | list):
                values |= {f"{name}[{k}]": entry for k, entry in enumerate(entries)}
        self._definitions = list(trace.inputs.path.definitions)

    def __call__(self, term: Term, places: tuple[tuple[Term, int], ...] = ()) -> Any:
        return self._valuation(self._spell(term, places))

    def _positions(self, space: str, ends: tuple[Term, ...], places: Any) -> range:
        if space:
            return range(self._sizes[space])
        return range(int(self(ends[0], places)), int(self(ends[1], places)) + 1)

    def _each(self, binder: Term, places: Any) -> list[Term]:
        position, body, *ends = binder.operands
        positions = self._positions(self._extents[position].space, tuple(ends), places)
        return [self._spell(body, (*places, (position, k))) for k in positions]

    def _spell(self, term: Term, places: Any) -> Term:
        if (term, places) not in self._spelt:
            self._left -= 1
            if self._left < 0:
                raise _TooLong
            self._spelt[term, places] = self._written_out(term, places)
        return self._spelt[term, places]

    def _written_out(self, term: Term, places: Any) -> Term:
        operation, operands = term.operation, term.operands
        if operation in ("sum", "all"):
            return Term("+" if operation == "sum" else "and", *self._each(term, places))
        if operation in ("at", "variable"):
            self._define(operands[0])
        if operation == "at":
            name = f"{operands[0]}[{self(operands[1], places)}]"
            return variable(name) if name in self._values else _NOTHING
        if term in dict(places):
            return number(dict(places)[term])
        return Term(
            operation, *(self._spell(o, places) if type(o) is Term else o for o in operands)
        )

    def _define(self, name: str) -> None:
        for definition in list(self._definitions):
            if type(definition) is Extreme and definition.name == name:
                self._definitions.remove(definition)
                terms = self._each(definition.total, ())
                self._values[name] = definition.choose(map(self._valuation, terms))
            elif type(definition) is Recurrence and name in definition.rules:
                self._definitions.remove(definition)
                self._run(definition)

    def _run(self, recurrence: Recurrence) -> None:
        rounds = self._positions("", recurrence.extent.ends, ())
        for name, (start, _) in recurrence.rules.items():
            self._values[f"{name}[{rounds.start}]"] = self(start)
        for k in rounds:
            for name, (_, step) in recurrence.rules.items():
                self._values[f"{name}[{k + 1}]"] = self(step, ((recurrence.position, k),))


def cross_check(
    evaluator: Evaluator, traces: list[GeneralTrace], coverage: Coverage
) -> Witness | ErrorReport | None:
    """Raises Obstacle if the two differ. Gives a failure or a crash that was seen on the way."""
    compared = applicable = 0
    for instance in _small_instances(evaluator):
        evaluation = evaluator(instance)
        if evaluation.status == "failed":
            return stored(evaluator, evaluation)
        if evaluation.status == "error" and evaluation.problem is not None:
            return error_report(evaluation.problem, instance, evaluator.claim.body)
        if evaluation.status == "undecided":
            continue
        try:
            agreeing = [_agrees(trace, evaluation) for trace in traces]
        except (UndecidedError, _TooLong):
            continue
        except (*UNDEFINED, LookupError):
            raise Obstacle("its sums reach past an end, or to a term that is undefined") from None
        if False in agreeing or (True in agreeing) != evaluation.is_applicable:
            raise Obstacle(DISAGREEMENT)
        coverage.is_informative |= evaluation.status == "held"
        compared, applicable = compared + 1, applicable + evaluation.is_applicable
        if applicable >= _WANTED and coverage.is_informative:
            break
    if not compared:
        raise Obstacle("no instance was small enough to check its trace against")
    return None


def _small_instances(evaluator: Evaluator) -> list[Instance]:
    """Small ones first, but spread out, as the very smallest are degenerate."""
    inputs = evaluator.inputs
    least = inputs.points[0]
    source, drawn = SeededSource("cross-check", inputs.fixed, (least, least + 2)), []
    for _ in range(_DRAWS):
        source.begin()
        with suppress(EmptyDomainError):
            drawn.append(inputs.draw(source))

    def size(instance: Instance) -> int:
        integers = (abs(value) for value in instance.values.values() if type(value) is int)
        return instance.points + instance.size().steps + sum(integers)

    return sorted(drawn, key=size)[:: _DRAWS // 2 // _MOST_TRIED + 1][:_MOST_TRIED]


def _variables(trace: GeneralTrace, instance: Instance) -> dict[str, Any] | None:
    """None if the instance makes other choices than the path did."""
    values: dict[str, Any] = {}
    for name, value in instance.values.items():
        given = trace.inputs.answers.get(name)
        if name in trace.entries:
            if given and given != [len(value)]:
                return None
            values |= {part: read(value) for part, read in trace.entries[name].items()}
            continue
        answers = answers_for(instance.domains[name], value, instance.spaces)
        if given is None or answers is None or len(answers) != len(given):
            return None
        for ours, theirs in zip(given, answers, strict=True):
            if type(ours) is Term:
                values[ours.operands[0]] = theirs
            elif ours != theirs:
                return None
    return values


def _agrees(trace: GeneralTrace, evaluation: Evaluation) -> bool | None:
    """None if the instance does not take this path to its end."""
    obligation, instance = trace.obligation, evaluation.instance
    if not obligation.goals or (values := _variables(trace, instance)) is None:
        return None
    value = _Spelling(trace, instance, values)
    if not all(value(premise.term) for premise in obligation.premises):
        return None
    if trace.refusal is not None:
        raise trace.refusal
    if not evaluation.is_applicable:
        return False
    if not trace.is_itemised:
        return all(value(goal.term) for goal in obligation.goals)
    if len(obligation.goals) != len(evaluation.statements):
        return False
    pairs = zip(obligation.goals, evaluation.statements, strict=True)
    return all(_is_same(goal.term, statement, value) for goal, statement in pairs)


def _is_same(goal: Term, statement: Statement, value: _Spelling) -> bool:
    is_comparison = goal.operation in ("<", "<=", "=")
    if not (is_comparison and isinstance(statement, Relation) and statement.is_numeric):
        return bool(value(goal))
    ours = sorted(approximate(value(side)) for side in goal.operands)
    theirs = sorted(approximate(Fraction(0) + side) for side in (statement.left, statement.right))
    return all(math.isclose(a, b, abs_tol=1e-12) for a, b in zip(ours, theirs, strict=True))
