"""A proof that a statement fails at given numbers."""

from collections.abc import Mapping
from fractions import Fraction

from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.evaluation import TermEvaluator
from verify.proofs.coq.facts import SignFact
from verify.proofs.coq.intervals import constant_fact
from verify.proofs.coq.reals import Spelling, digits, text
from verify.proofs.coq.signs import SignProver
from verify.proofs.coq.statements import CoqStatement
from verify.symbolic.terms import Term, constant, number


class _PointProver(SignProver):
    """Intervals come first, as they need no algebra. Only a tie does."""

    def sign(self, term: Term) -> SignFact:
        is_rational = all(constant(part) is not None for part in term.parts)
        if term.operation in ("number", "-") and is_rational:
            return super().sign(term)
        if (fact := constant_fact(term)) is not None:
            return SignFact(term, fact.signs, self.draft.named(fact.proof))
        return super().sign(term)


def refutation(statement: CoqStatement, values: Mapping[str, Fraction | int]) -> str:
    """The script that proves the negation of the statement."""
    prover, point = _PointProver(Spelling()), {x: number(value) for x, value in values.items()}
    evaluator = TermEvaluator(prover, point)
    arguments = [
        f"{digits(int(values[v.name]))}%Z" if v.kind == "integer" else text(point[v.name])
        for v in statement.variables
    ]
    goals = [clause.term for clause in statement.clauses if clause.action == "show"]
    premises = [evaluator.decided(c.term) for c in statement.clauses if c.action == "assume"]
    need(all(premise.holds for premise in premises), "the trace does not meet the premises")
    proof = f"({' '.join(['H', *(premise.proof for premise in premises)])})"
    opening = f" intro all. pose proof ({' '.join(['all', *arguments])}) as H. clear all."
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
