"""Proving a statement about real numbers, with a certificate for the kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verify.proofs.interface import Declined, Derivation
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.rules import first_goal
from verify.proofs.kernel.scalars import check_scalar
from verify.proofs.kernel.scripts import script_of
from verify.proofs.kernel.statements import read_statement
from verify.proofs.kernel.work import TooMuchWork, metered
from verify.proofs.scalars.cases import CaseSearch, Stuck
from verify.proofs.scalars.substitutions import hinted_part
from verify.proofs.scalars.wording import open_goal_text, proof_lines
from verify.proofs.scalars.writing import node_for, proof_json
from verify.symbolic.obligations import Hint, Obligation

# About two seconds.
DEFAULT_WORK = 200_000


def derive(obligation: Obligation, work: int = DEFAULT_WORK) -> Derivation | Declined:
    return attempt(obligation.to_json(), work, obligation.hints)[0]


def attempt(
    statement: dict[str, Any],
    work: int = DEFAULT_WORK,
    hints: Sequence[Hint] = (),
    *,
    is_pruned: bool = True,
) -> tuple[Derivation | Declined, int]:
    """The answer for a statement in the kernel's form, and the work that it took.

    Without `is_pruned`, goals that samples show to be false are pursued all the same.
    """
    lemmas = [node_for(hint.terms[0]) for hint in hints if hint.kind == "lemma"]
    search = CaseSearch(lemmas, is_pruned=is_pruned)
    root, reason = None, ""
    with metered(work) as meter, np.errstate(all="ignore"):
        try:
            script = script_of(read_statement(statement))
            changes = [hint.terms for hint in hints if hint.kind == "substitution"]
            search.parts = [part for pair in changes for part in hinted_part(pair, script.unknowns)]
            root = search.settle(first_goal(script))
        except TooMuchWork:
            reason = search.obstacle or "no proof was found within the budget"
        except RecursionError:
            reason = "there are too many cases"
        except (Stuck, Rejected) as error:
            reason = str(error)
    used = work - max(meter.left, 0)
    try:
        with metered(), np.errstate(all="ignore"):
            if root is None:
                return Declined(reason, open_goal_text(search)), used
            proof, lines = proof_json(root), proof_lines(root)
        with metered():
            check_scalar(statement, proof)
    except Rejected as error:
        return Declined(reason or f"the kernel refused the proof that was found: {error}"), used
    return Derivation(proof, lines), used
