"""Checks a proof about sums, down to statements about scalars.

A proof is a list of steps. A step names a rule, gives its arguments as positions in a table of
terms, may name a `fresh` variable, and proves each of the rule's sequents but the last, with which
the list goes on. The step "scalar" ends the list.
"""

from collections.abc import Callable
from typing import Any

from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.scalars import check_scalar
from verify.proofs.kernel.sums import lengths, sequents, spaces
from verify.proofs.kernel.sums.expressions import MAX_SIZE, Expression, make, subterms
from verify.proofs.kernel.sums.sequents import Sequent, require
from verify.proofs.kernel.sums.statements import entry, read_row, scalar_statement, sequents_of

MAX_STEPS = 3000
MAX_NESTING = 40

RULES: dict[str, Callable[..., list[Sequent]]] = {
    "have": sequents.have,
    "cases": sequents.cases,
    "generalise": sequents.generalise,
    "specialise": sequents.specialise,
    "forget": sequents.forget,
    "rewrite": sequents.rewrite,
    "some point": spaces.some_point,
    "finite": spaces.finite,
    "infinite": spaces.infinite,
    "add up": spaces.add_up,
    "Cauchy-Schwarz": spaces.cauchy_schwarz,
    "induction": lengths.induction,
    "last term": lengths.last_term,
    "no terms": lengths.no_terms,
    "count": lengths.count,
}


def check_sums(statement: dict[str, Any], proof: dict[str, Any]) -> None:
    """Returns only if the proof is right."""
    terms: list[Expression] = []
    steps_left = MAX_STEPS

    def check(sequent: Sequent, steps: list[dict[str, Any]], nesting: int) -> None:
        nonlocal steps_left
        for step in steps:
            steps_left -= 1
            require(steps_left >= 0 and nesting <= MAX_NESTING, "the proof is too long")
            arguments = [entry(terms, position) for position in step["terms"]]
            require(not any(term.loose for term in arguments), "a bound variable is loose")
            require(_names_in(arguments) <= sequent.unknowns.keys(), "a variable is not declared")
            if step["rule"] == "scalar":
                require(step is steps[-1], "a proof goes on after its end")
                check_scalar(scalar_statement(sequent, arguments, step["names"]), step["proof"])
                return
            require(step["rule"] in RULES, "a rule is unknown")
            new = {"fresh": make("variable", step["fresh"])} if "fresh" in step else {}
            *others, following = RULES[step["rule"]](sequent, *arguments, **new)
            for other, its_steps in zip(others, step["proofs"], strict=True):
                check(other, its_steps, nesting + 1)
            sequent = following
        require(not sequent.open_goals, "a goal is left open")

    try:
        require(len(proof["terms"]) <= MAX_SIZE, "the proof has too many terms")
        require(sum(map(len, proof["terms"])) <= 10 * MAX_SIZE, "the table of terms is too large")
        for row in proof["terms"]:
            operation, operands = read_row(row, terms)
            terms.append(make(operation, *operands))
        for sequent, steps in zip(sequents_of(statement), proof["proofs"], strict=True):
            check(sequent, steps, 0)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise Rejected(f"the proof about sums is malformed ({type(error).__name__})") from None


def _names_in(terms: list[Expression]) -> set[str]:
    return {part.operands[0] for part in subterms(terms) if part.operation == "variable"}
