"""Replaying a proof of a scalar statement: each step works on the first goal that is still open."""

from dataclasses import replace
from typing import Any

from verify.proofs.kernel.boxes import INFINITY
from verify.proofs.kernel.errors import Rejected, need
from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.rules import RULES, Goal, first_goal, prepared
from verify.proofs.kernel.scripts import script_of
from verify.proofs.kernel.statements import (
    Node,
    read_fields,
    read_list,
    read_number,
    read_statement,
    read_table,
    read_term,
    read_text,
)
from verify.proofs.kernel.work import is_metered, metered, spend

MAX_STEPS = 20_000
SIGN_MARKS = {"-": -1, "0": 0, "+": 1}


def check_scalar(statement: Any, proof: Any) -> None:
    """Raises Rejected unless the proof establishes the statement, both being JSON.

    Calls made under one check share its bound on work.
    """
    if not is_metered():
        with metered():
            return check_scalar(statement, proof)
    read_fields(proof, {"method", "terms", "steps"}, "a scalar proof")
    need(proof["method"] == "scalars", "a scalar statement needs a scalar proof")
    steps, table = read_list(proof["steps"], "the steps", MAX_STEPS), read_table(proof["terms"])
    goals: list[Goal] = [first_goal(script_of(read_statement(statement)))]
    spend(len(table) + len(statement["terms"]))
    for count, step in enumerate(steps, 1):
        need(goals, "the proof goes on after its last goal")
        try:
            goals += reversed(_apply(prepared(goals.pop()), step, table))
        except Rejected as error:
            raise Rejected(f"step {count} fails: {error}") from None
    return need(not goals, "the proof leaves a goal open")


def _apply(goal: Goal, step: Any, table: list[Node]) -> list[Goal]:
    spend(5 + len(goal.region.box) + len(goal.region.assumed) + len(goal.region.nonzero))
    is_known = read_list(step, "a step", 8) and read_text(step[0], "a rule") in RULES
    need(is_known, "the rule is unknown")
    rule, kind_of_goal, kinds = RULES[step[0]]
    need(isinstance(goal, kind_of_goal), f"{step[0]} does not apply to this kind of goal")
    need(len(step) == 1 + len(kinds), f"{step[0]} takes {len(kinds)} arguments")
    pairs = zip(kinds, step[1:], strict=True)
    return rule(goal, *(read_argument(kind, data, goal, table) for kind, data in pairs))


def read_argument(kind: str, data: Any, goal: Goal, table: list[Node]) -> Any:
    if kind == "q":
        # Without the assumptions, the term is shown to be defined on the whole box.
        return TermReader(replace(goal.region, assumed=())).finite(read_term(data, table, False))
    if kind == "n":
        return read_term(data, table, False)
    if kind in "bk":
        need(type(data) is (bool if kind == "b" else int), "an argument is of the wrong type")
        return data
    if kind == "l":
        return tuple(read_argument("k", k, goal, table) for k in read_list(data, "places", 500))
    text = read_text(data, "an argument")
    if kind == "e":
        return {"-inf": -INFINITY, "inf": INFINITY}.get(text) or read_number(text)
    if kind == "s":
        need(set(text) <= SIGN_MARKS.keys(), "signs are written with -, 0 and +")
        return frozenset(SIGN_MARKS[mark] for mark in text)
    return text
