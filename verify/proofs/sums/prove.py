"""Proving a statement with sums in it, with a certificate for the kernel."""

from typing import Any

import numpy as np

from verify.proofs.interface import Declined, Derivation
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.sums.expressions import Expression, conjuncts
from verify.proofs.kernel.sums.statements import read_terms, sequents_of, write_rows
from verify.proofs.scalars.prove import DEFAULT_WORK
from verify.proofs.sums.drafts import DeadEnd, Draft, Effort, OutOfWork
from verify.proofs.sums.tactics import prove
from verify.proofs.sums.wording import Notation
from verify.symbolic.obligations import Condition, Obligation
from verify.symbolic.terms import FALSE, Term, in_order

_FIRST_SHARE = 5


def derive(
    obligation: Obligation, work: int = DEFAULT_WORK, *, is_screened: bool = True
) -> Derivation | Declined:
    """Without `is_screened`, goals that samples show to be false are pursued all the same."""
    if not obligation.hints and not _has_sums(obligation):
        return Declined("it has no sum", is_foreign=True)
    try:
        sequents = sequents_of(obligation.to_json())
    except Rejected as error:
        return Declined(str(error), is_foreign=True)
    effort = Effort(work, _notation(obligation), prove, _hinted(obligation, "let"), is_screened)
    hints = conjuncts(_hinted(obligation, "lemma"))
    drafts = [Draft(effort, sequent, hints) for sequent in sequents]
    for draft in reversed(drafts):
        goal = draft.described()
        try:
            with np.errstate(all="ignore"):
                _prove_with_growing_patience(draft, work)
        except (DeadEnd, OutOfWork, Rejected) as error:
            is_step = effort.open_goal and not effort.open_goal.startswith(goal)
            step = f"; the first attempt stopped at {effort.open_goal}" if is_step else ""
            return _declined(obligation, effort, error, goal + step)
    lines = drafts[-1].lines if drafts and obligation.goals else []
    return Derivation(_proof_json(drafts), (*effort.notation.legend(lines), *lines))


def _prove_with_growing_patience(draft: Draft, work: int) -> None:
    """Every way is first tried briefly, so that one hard scalar goal cannot starve the rest."""
    effort = draft.effort
    effort.most_for_a_leaf = work // _FIRST_SHARE
    if draft.succeeds(prove):
        return
    if not effort.unfinished:
        raise DeadEnd
    while effort.unfinished:
        del effort.answers[effort.unfinished.pop()]
    effort.most_for_a_leaf = effort.work
    effort.failed_hints.clear()
    prove(draft)


def _has_sums(obligation: Obligation) -> bool:
    parts = (*obligation.premises, *obligation.goals, *obligation.defined)
    terms = in_order(part.term for part in parts)  # type: ignore[attr-defined]
    return any(term.operation in ("sum", "all", "at") for term in terms)


def _read(obligation: Obligation, term: Term) -> Expression | None:
    statement = Obligation(obligation.variables, goals=(Condition(term),)).to_json()
    try:
        expression: Expression = read_terms(statement)[statement["goals"][0]]
    except Rejected:
        return None
    return expression


def _hinted(obligation: Obligation, kind: str) -> list[Expression]:
    read = (_read(obligation, hint.terms[0]) for hint in obligation.hints if hint.kind == kind)
    return [expression for expression in read if expression is not None]


def _notation(obligation: Obligation) -> Notation:
    names, events = {}, set()
    for hint in obligation.hints:
        if hint.kind == "name" and (total := _read(obligation, hint.terms[0])):
            names[total] = hint.terms[1].operands[0]
        elif hint.kind == "event":
            events.add(hint.terms[0].operands[0])
    return Notation(
        {total: name for total, name in names.items() if total.operation == "sum"}, events
    )


def _declined(obligation: Obligation, effort: Effort, error: Exception, goal: str) -> Declined:
    reasons = {
        DeadEnd: "no pointwise inequality or induction was found that gives it",
        OutOfWork: "no proof was found within the budget",
    }
    if obligation.goals and obligation.goals[0].term is FALSE and obligation.goals[0].name:
        # The trace broke off on this path, and nothing shows that no instance takes it.
        return Declined(obligation.goals[0].name)
    unread = (hint.terms[0].operands[0] for hint in obligation.hints if hint.kind == "unread")
    remarks = [
        reasons.get(type(error), str(error)),
        *(f"the hint {hint} was not proved" for hint in effort.failed_hints),
        *(f"a hint was left out, as {reason}" for reason in unread),
    ]
    legend = [
        line.replace("Write", "with", 1)[:-1] for line in effort.notation.legend([goal, *remarks])
    ]
    return Declined("; ".join(remarks), ", ".join([goal, *legend]))


def _proof_json(drafts: list[Draft]) -> dict[str, Any]:
    def terms_in(steps: list[dict[str, Any]]) -> list[Expression]:
        inner = (
            term for step in steps for part in step.get("proofs", ()) for term in terms_in(part)
        )
        return [*(term for step in steps for term in step["terms"]), *inner]

    def written(step: dict[str, Any]) -> dict[str, Any]:
        parts = (
            {"proofs": [list(map(written, p)) for p in step["proofs"]]} if "proofs" in step else {}
        )
        return step | parts | {"terms": [row[term] for term in step["terms"]]}

    table, row = write_rows(term for draft in drafts for term in terms_in(draft.steps))
    proofs = [list(map(written, draft.steps)) for draft in drafts]
    return {"method": "sums", "terms": table, "proofs": proofs}
