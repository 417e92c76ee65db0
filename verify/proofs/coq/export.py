"""From a claim's witness or certificate to a Coq file, or the reason why there is none."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from constructions.errors import SmoothcheckError
from constructions.exact.reals.functions import Real
from verify.claims.asymptotic import Asymptotic
from verify.claims.relations import Relation, Statement
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.stored import evaluate_stored
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.files import (
    NOTHING_TO_STATE,
    confirmation_file,
    proof_file,
    refutation_file,
)
from verify.proofs.coq.reals import number_text
from verify.proofs.coq.statements import HIDDEN, identifier
from verify.symbolic.constants import term_of_real
from verify.symbolic.obligations import Condition, Obligation, Variable
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.terms import FALSE, Term, number, variable, variables_in
from verify.symbolic.tracing import Followed, follow

_AS_COMPUTED = "The sides are as exact arithmetic left them, and Coq checks how they compare."


def of_certificate(task: Task, certificate: dict[str, Any] | None, repair: int = 0) -> str:
    """`repair` is the number of the repair whose certificate it is, if it is not the claim's."""
    name = identifier(task.claim.id)
    about = f"A proof of the claim {name}{f', as changed by its repair {repair}' * bool(repair)}."
    if not (task.claim.inputs or repair) and (closed := _without_inputs(task)):
        return confirmation_file(closed, f"{about} {_AS_COMPUTED}")
    if certificate is None:
        raise NotExportable("a proof by z3 has no certificate")
    kinds = {case["proof"]["method"] for case in certificate["cases"]} - {"scalars"}
    need(not kinds, f"the export does not know proofs about {' and '.join(sorted(kinds))}")
    if len(certificate["cases"]) > 1:
        about += " Its statement has a part for each path through the claim's body."
    return proof_file(certificate["cases"], about)


def of_witness(task: Task, witness: Witness) -> str:
    try:
        evaluator, evaluation = evaluate_stored(task.evaluator(), witness)
    except SmoothcheckError as error:
        raise NotExportable(f"the witness cannot be replayed: {error}") from None
    about = [f"A refutation of the claim {identifier(task.claim.id)}."]
    if witness.refutes == "construction":
        about.append("It refutes only the construction; the paper's statement may still hold.")
    if evaluator.focus.constant is not None:
        constant = number_text(evaluator.focus.constant)
        about.append(f"Here the claim is read with {constant} for its hidden constant.")

    closed = _between_constants(evaluation.failures[:1])
    try:
        traced = _traced(Task(task.claim, task.options, evaluator.focus), evaluation)
        obligation = _failing(traced.obligation, evaluation)
        terms = [part.term for part in (*obligation.premises, *obligation.goals)]
        # Two sides say more than a goal that was computed to be False.
        is_computed = any(goal.term is FALSE for goal in obligation.goals)
        need(variables_in(terms) and not (closed and is_computed), NOTHING_TO_STATE)
    except NotExportable:
        if closed is None:
            raise
        about.append(f"All inputs are fixed at the witness's values. {_AS_COMPUTED}")
        return refutation_file(closed, {}, " ".join(about))

    if witness.spaces:
        sizes = " and ".join(str(int(space.points)) for space in witness.spaces)
        about.append(f"The statement is the claim at the witness's sizes: {sizes} points.")
    if held := ", ".join(identifier(name) for name in sorted(traced.held)):
        about.append(f"These inputs are fixed at the witness's values: {held}.")
    about.append(
        "Any length, event, listed value or free choice is the witness's, and any branch that it "
        "takes is a premise. So the claim implies the statement that is refuted here."
    )
    return refutation_file(obligation, traced.values, " ".join(about))


def _traced(task: Task, evaluation: Evaluation) -> Followed:
    try:
        traced = follow(task, evaluation.instance, picks=[v for _, v in evaluation.run.picks])
    except (Obstacle, SmoothcheckError) as error:
        raise NotExportable(f"the claim cannot be traced: {error}") from None
    is_rational = all(isinstance(value, Fraction | int) for value in traced.values.values())
    need(is_rational, "an input is not rational")
    return traced


def _failing(obligation: Obligation, evaluation: Evaluation) -> Obligation:
    """Where only a "≲" fails, and so for every constant, it becomes the goal."""
    failures = evaluation.failures
    if not all(isinstance(failure, Asymptotic) for failure in failures):
        return obligation
    hidden = (s for s in evaluation.statements if isinstance(s, Asymptotic))
    for statement, estimate in zip(hidden, obligation.estimates, strict=False):
        if any(statement is failure for failure in failures):
            scaled = Term("+", Term("*", variable(HIDDEN), estimate.bound), estimate.plus)
            goals = (Condition(Term("<=", estimate.value, scaled)),)
            variables = (Variable(HIDDEN), *obligation.variables)
            return replace(obligation, variables=variables, goals=goals)
    return obligation


def _without_inputs(task: Task) -> Obligation | None:
    evaluator = task.evaluator()
    evaluation = evaluator.strictly(evaluator.inputs.from_json({}, {}))
    return None if evaluation.run.picks else _between_constants(evaluation.statements)


def _between_constants(statements: Sequence[Statement]) -> Obligation | None:
    """None unless all are relations of numbers, and some side is irrational: 5 ≤ 3 needs no Coq."""
    goals, is_worth_checking = [], False
    for statement in statements:
        if not isinstance(statement, Relation):
            return None
        sides = [_constant(statement.left), _constant(statement.right)]
        if None in sides:
            return None
        if statement.symbol in "≥>":
            sides.reverse()
        symbol = statement.symbol
        operation = "=" if symbol == "=" else "<" if symbol in "<>" else "<="
        goals.append(Condition(Term(operation, *sides)))  # type: ignore[arg-type]
        is_worth_checking |= isinstance(statement.left, Real) or isinstance(statement.right, Real)
    return Obligation((), goals=tuple(goals)) if is_worth_checking else None


def _constant(value: object) -> Term | None:
    if isinstance(value, Real):
        return term_of_real(value)
    return number(value) if isinstance(value, Fraction | int) else None
