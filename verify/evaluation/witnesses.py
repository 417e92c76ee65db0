"""From an evaluation to a witness with its worked example."""

import math
from fractions import Fraction

from constructions.errors import SmoothcheckError
from constructions.exact.rationals import NonRational, approximate, format_rational
from verify.claims.asymptotic import Asymptotic
from verify.claims.relations import Relation, Statement
from verify.claims.values import plain, show
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.outcomes.reach import SpaceSize
from verify.outcomes.rows import Shown
from verify.outcomes.witness import (
    Boundary,
    Choice,
    ShownRelation,
    Witness,
    WorkedExample,
    boundary_text,
)

_LONGEST_PLAIN_FRACTION = 7


def stored(evaluator: Evaluator, evaluation: Evaluation) -> Witness:
    """Just what replay needs."""
    instance, constant = evaluation.instance, evaluator.focus.constant
    declared = evaluation.run.boundary
    case = Boundary("declared", declared) if declared else evaluator.inputs.boundary_case(instance)
    return Witness(
        claim=evaluator.claim.id,
        inputs=instance.to_json(),
        spaces=tuple(SpaceSize(len(space), name) for name, space in instance.spaces.items()),
        picks=tuple(Choice(name, plain(value)) for name, value in evaluation.run.picks),
        constant=None if constant is None else format_rational(constant),
        boundary=boundary_text(case) if case else None,
        boundary_case=case,
    )


def worked_example(evaluation: Evaluation) -> WorkedExample:
    run = evaluation.run
    failed = {id(statement) for statement in evaluation.failures}
    relations = (
        _shown_relation(statement, holds=id(statement) not in failed)
        for statement in evaluation.statements
        if id(statement) in failed or _is_decided(statement)
    )
    return WorkedExample(
        inputs=shown_inputs(evaluation.instance),
        picks=tuple(shown(name, value) for name, value in run.picks),
        notes=tuple(dict.fromkeys(shown(name, value) for name, value in run.notes)),
        premises=tuple(dict.fromkeys(run.premises)),
        relations=tuple(dict.fromkeys(relations)),
    )


def _is_decided(statement: Statement) -> bool:
    try:
        statement.condition()
    except SmoothcheckError:
        return False
    return True


def shown_inputs(instance: Instance) -> tuple[Shown, ...]:
    return tuple(Shown(name, instance.domains[name].show(v)) for name, v in instance.values.items())


def shown(name: str, value: object) -> Shown:
    text = show(value)
    is_real = isinstance(value, NonRational)
    hard_to_read = is_real or (isinstance(value, Fraction) and len(text) > _LONGEST_PLAIN_FRACTION)
    rounded = approximate(value) if hard_to_read else math.inf
    decimal = f"{rounded:.6g}" if math.isfinite(rounded) and rounded else ""
    return Shown(name, text, decimal, getattr(value, "latex", str)() if is_real else "")


def _shown_relation(statement: Statement, holds: bool) -> ShownRelation:
    if isinstance(statement, Asymptotic):
        if callable(statement.bound):
            return ShownRelation(statement.name, holds)
        bound = shown("", statement.bound)
        added = f" + {show(statement.plus)}" if statement.plus != 0 else ""
        hint = f"C·({bound.decimal}){added}" if bound.decimal else ""
        right = Shown("", f"C·({bound.text}){added}", hint)
        return ShownRelation(statement.name, holds, shown("", statement.value), "≤", right)
    if isinstance(statement, Relation):
        left, right = _told_apart(statement.left, statement.right)
        return ShownRelation(statement.name, holds, left, statement.symbol, right)
    return ShownRelation(statement.name, holds)


def _told_apart(left: object, right: object) -> tuple[Shown, Shown]:
    """Both sides, with more decimals where six would make unequal sides look equal."""
    sides = shown("", left), shown("", right)
    if not sides[0].decimal or sides[0].decimal != sides[1].decimal:
        return sides
    first, second = (
        Shown("", side.text, f"{approximate(value):.14g}", side.latex)
        for side, value in zip(sides, (left, right), strict=True)
    )
    return first, second
