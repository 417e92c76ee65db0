"""Reading a statement into sequents, and writing a sequent as a statement about scalars."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from verify.proofs.kernel.sums.expressions import (
    BINDERS,
    ONE,
    ZERO,
    Expression,
    bind,
    is_defined,
    make,
    replace,
    subterms,
)
from verify.proofs.kernel.sums.sequents import Sequent, Unknown, asks_only_definedness, require
from verify.proofs.kernel.sums.spaces import is_whole_mass

_RATIONAL = re.compile(r"-?[0-9]{1,2000}(/[1-9][0-9]{0,2000})?")
_NUMBERS = ("real", "integer", "mass")


def read_row(row: Sequence[Any], earlier: Sequence[Expression]) -> tuple[str, list[Any]]:
    """An operation and its operands, where an integer stands for an earlier term."""
    operation, *operands = row
    if operation == "number":
        require(_RATIONAL.fullmatch(*operands) is not None, "a number is malformed")
        return operation, [Fraction(*operands)]
    return operation, [o if type(o) is str else entry(earlier, o) for o in operands]


def entry(table: Sequence[Expression], position: object) -> Expression:
    require(type(position) is int and 0 <= position < len(table), "no term has that position")
    return table[position]  # type: ignore[call-overload, no-any-return]


def write_rows(roots: Iterable[Expression]) -> tuple[list[list[Any]], dict[Expression, int]]:
    """The table of all terms under the roots, and the position of each."""
    terms = subterms(roots)
    row = {term: position for position, term in enumerate(terms)}
    written = [[t.operation, *(row[o] if o in row else str(o) for o in t.operands)] for t in terms]
    return written, row


def read_terms(statement: dict[str, Any]) -> list[Expression]:
    """The statement's table, with its points and indices bound, and each law's mass put as 1."""
    declared = {variable["name"]: variable for variable in statement["variables"]}
    laws = Sequent({name: Unknown(v["kind"], v["over"]) for name, v in declared.items()})
    terms: list[Expression] = []
    for row in statement["terms"]:
        operation, operands = read_row(row, terms)
        if operation in BINDERS:
            runner = declared[operands[0].operands[0]]
            require(runner["kind"] in ("point", "index"), "a sum must run over points or indices")
            space = runner["over"] if runner["kind"] == "point" else ""
            term = bind(operation, operands[0], space, *operands[1:])
        else:
            term = make(operation, *operands)
        terms.append(ONE if is_whole_mass(laws, term) else term)
    return terms


def sequents_of(statement: dict[str, Any]) -> list[Sequent]:
    """All that the statement asks: one sequent for each number of premises that are in force."""
    terms = read_terms(statement)
    sequent = _declared(statement["variables"], terms)
    premises = [entry(terms, position) for position in statement["premises"]]
    goals = [entry(terms, position) for position in statement["goals"]]
    computed = [(entry(terms, position), stage) for position, stage in statement["defined"]]
    require(all(stage in range(len(premises) + 1) for _, stage in computed), "no such premise")
    stated = subterms([*premises, *goals, *(term for term, _ in computed)])
    names = {term.operands[0] for term in stated if term.operation == "variable"}
    require(names <= sequent.unknowns.keys(), "a variable is not declared")
    sequents = []
    for stage in range(len(premises) + 1):
        asserted = premises[stage : stage + 1] or goals
        implied = subterms(asserted, lambda term: term.operation in ("if", *BINDERS))
        rest = [is_defined(term) for term, at in computed if at == stage and term not in implied]
        wanted = map(is_defined, asserted) if stage < len(premises) else goals
        sequents.append(sequent.given(*premises[:stage]).showing(*wanted, *rest))
    return [sequent for sequent in sequents if sequent.open_goals]


def _declared(variables: list[dict[str, Any]], terms: list[Expression]) -> Sequent:
    unknowns: dict[str, Unknown] = {}
    laws: dict[str, list[Expression]] = {}
    for variable in variables:
        name, kind, over = variable["name"], variable["kind"], variable["over"]
        require(name not in unknowns, "a variable is declared twice")
        low, high = (
            None if variable[end] is None else entry(terms, variable[end])
            for end in ("low", "high")
        )
        for part in subterms(end for end in (low, high) if end is not None):
            is_earlier = part.operation != "variable" or part.operands[0] in unknowns
            require(is_earlier and not is_atom(part), "an end of a range is not plain")
        unknowns[name] = Unknown(kind, over, low, high, variable["open_low"], variable["open_high"])
        if kind == "mass":
            unknowns[name] = Unknown(kind, over, ZERO)
            if not over:
                laws.setdefault(variable["law"], []).append(make("variable", name))
    return Sequent(unknowns).given(*(make("=", make("+", *law), ONE) for law in laws.values()))


def is_atom(term: Expression) -> bool:
    """Whether a statement about scalars sees this term as a variable, if it can see it at all."""
    return term.operation in ("at", *BINDERS)


def atoms_in(terms: Iterable[Expression]) -> list[Expression]:
    return [term for term in subterms(terms, is_atom) if is_atom(term)]


def scalar_statement(
    sequent: Sequent, facts: Sequence[Expression], names: Sequence[str]
) -> dict[str, Any]:
    """Some facts and the open goals, with a variable of the given name for each entry and sum."""
    require(set(facts) <= set(sequent.facts), "a fact is not known")
    goals = sequent.open_goals
    atoms = atoms_in([*facts, *goals])
    unknowns = {n: u for n, u in sequent.unknowns.items() if u.kind in _NUMBERS and not u.over}
    for atom, name in zip(atoms, names, strict=True):
        require(type(name) is str and name not in {*unknowns, *sequent.unknowns}, "a name is taken")
        require(atom.operation != "all" and sequent.is_total(atom), "a sum may not be finite")
        unknowns[name] = _entry_of(sequent, atom) if atom.operation == "at" else Unknown("real")
    images = {atom: make("variable", name) for atom, name in zip(atoms, names, strict=True)}
    premises = [replace(fact, images) for fact in facts]
    shown = [replace(goal, images) for goal in goals if not asks_only_definedness(goal)]
    computed = [replace(goal.operands[0], images) for goal in goals if asks_only_definedness(goal)]
    used = _needed(unknowns, [*premises, *shown, *computed])
    ends = [end for u in used.values() for end in (u.low, u.high) if end is not None]
    table, row = write_rows([*ends, *premises, *shown, *computed])
    return {
        "terms": table,
        "variables": [_written(name, unknown, row) for name, unknown in used.items()],
        "premises": [row[premise] for premise in premises],
        "goals": [row[goal] for goal in shown],
        "defined": [[row[term], len(premises)] for term in computed],
    }


def _entry_of(sequent: Sequent, atom: Expression) -> Unknown:
    unknown = sequent.unknowns[atom.operands[0]]
    require(unknown.kind in _NUMBERS and bool(unknown.over), "only a function has entries")
    return unknown


def _needed(unknowns: dict[str, Unknown], terms: list[Expression]) -> dict[str, Unknown]:
    """The variables in the terms, and those in their ranges, which come earlier."""

    def names_in(roots: Iterable[Expression | None]) -> set[str]:
        parts = subterms(root for root in roots if root is not None)
        return {part.operands[0] for part in parts if part.operation == "variable"}

    names = names_in(terms)
    for name, unknown in reversed(unknowns.items()):
        if name in names:
            names |= names_in([unknown.low, unknown.high])
    require(names <= unknowns.keys(), "a variable is not a number")
    return {name: unknown for name, unknown in unknowns.items() if name in names}


def _written(name: str, unknown: Unknown, row: dict[Expression, int]) -> dict[str, Any]:
    return {
        "name": name,
        "kind": "integer" if unknown.kind == "integer" else "real",
        "low": None if unknown.low is None else row[unknown.low],
        "high": None if unknown.high is None else row[unknown.high],
        "open_low": unknown.open_low,
        "open_high": unknown.open_high,
        "law": "",
        "over": "",
    }
