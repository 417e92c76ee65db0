"""Proofs that only evaluate: a statement fails at given numbers, or has no variable and holds."""

from collections.abc import Mapping
from fractions import Fraction

from verify.proofs.coq.drafts import NotExportable, conjunction, need
from verify.proofs.coq.evaluation import TermEvaluator
from verify.proofs.coq.facts import SignFact
from verify.proofs.coq.intervals import constant_fact
from verify.proofs.coq.reals import Spelling, digits, minus, text
from verify.proofs.coq.signs import SignProver
from verify.proofs.coq.statements import HIDDEN, CoqStatement
from verify.proofs.kernel.boxes import POSITIVE
from verify.symbolic.terms import Term, constant, number, variable, variables_in

_CONSTANT = variable("hidden")


class _PointProver(SignProver):
    """Intervals come first, as they need no algebra. Only a tie does."""

    def sign(self, term: Term) -> SignFact:
        if variables_in([term]):
            return self._for_every_constant(term)
        is_rational = all(constant(part) is not None for part in term.parts)
        if term.operation in ("number", "-") and is_rational:
            return super().sign(term)
        if (fact := constant_fact(term)) is not None:
            return SignFact(term, fact.signs, self.draft.named(fact.proof))
        return super().sign(term)

    def _for_every_constant(self, term: Term) -> SignFact:
        """The sign of the hidden constant C, or of C·bound + plus − value."""
        if term is _CONSTANT:
            return SignFact(term, POSITIVE, f"(has_pos {text(term)} is_positive)")
        total, value = term.parts
        scaled, plus = total.parts
        gap = self.sign(_CONSTANT) * self.sign(scaled.parts[1]) + self.sign(minus(plus, value))
        return SignFact(term, gap.signs, f"(has_regrouped {gap.proof})")


def confirmation(statement: CoqStatement) -> str:
    """The script that proves a statement with no variables and no premises."""
    prover = _PointProver(Spelling())
    evaluator = TermEvaluator(prover, {})
    goals = [evaluator.decided(clause.term) for clause in statement.clauses]
    need(all(goal.holds for goal in goals), "a goal is not seen to hold")
    return prover.draft.ending_in(conjunction([goal.proof for goal in goals]))


def refutation(statement: CoqStatement, values: Mapping[str, Fraction | int]) -> str:
    """The script that proves the negation of the statement."""
    prover, point = _PointProver(Spelling()), {x: number(value) for x, value in values.items()}
    evaluator = TermEvaluator(prover, point | {HIDDEN: _CONSTANT})
    arguments = [
        f"{digits(int(values[v.name]))}%Z" if v.kind == "integer" else text(point[v.name])
        for v in statement.variables
        if v.name != HIDDEN
    ]
    has_constant = len(arguments) < len(statement.variables)
    goals = [clause.term for clause in statement.clauses if clause.action == "show"]
    premises = [evaluator.decided(c.term) for c in statement.clauses if c.action == "assume"]
    need(all(premise.holds for premise in premises), "the trace does not meet the premises")
    proof = f"({' '.join(['H', *(premise.proof for premise in premises)])})"
    pattern = f"[{text(_CONSTANT)} [is_positive all]]" if has_constant else "all"
    opening = f" intros {pattern}. pose proof ({' '.join(['all', *arguments])}) as H. clear all."
    opening += f" unfold Claim.statement, Claim.{statement.name} in H."
    obstacle = NotExportable("the trace does not show the failure")
    for place, goal in enumerate(goals, 1):
        try:
            holds, failure = evaluator.decided(goal)
            if not holds:
                own = proof if place == len(goals) else f"(proj1 {proof})"
                return prover.draft.ending_in(f"{own} {failure}", opening)
        except NotExportable as error:
            obstacle = error
        proof = f"(proj2 {proof})"
    raise obstacle
