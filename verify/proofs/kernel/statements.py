"""Reading a statement's JSON. Text is parsed, never evaluated; what is not known is rejected."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.proofs.kernel.errors import need

MAX_ROWS = 50_000
MAX_DEPTH = 200
MAX_VARIABLES = 64
MAX_TEXT = 1_200

COMPARISONS = ("<=", "<", "=", "!=")
PROPOSITIONS = (*COMPARISONS, "and", "or", "all")

# The operands of each operation: t is text, n a term that is a number, and p a proposition.
_OPERANDS = {
    **dict.fromkeys(("number", "variable"), "t"),
    **dict.fromkeys(("+", "*"), "n*"),
    **dict.fromkeys(("-", "/", "power", *COMPARISONS), "nn"),
    **dict.fromkeys(("log", "exp", "abs", "floor"), "n"),
    **dict.fromkeys(("min", "max"), "n+"),
    **dict.fromkeys(("and", "or"), "p*"),
    "infinity": "",
    "ranked": "tn+",
    "if": "pnn",
    "call": "tn*",
    "at": "tn",
    "sum": "nn(nn)?",
    "all": "np(nn)?",
    "entropy": "t+",
}
_KINDS = ("real", "integer", "mass", "point", "index", "joint")
_VARIABLE_FIELDS = {
    "name": str,
    "kind": str,
    "open_low": bool,
    "open_high": bool,
    "law": str,
    "over": str,
}


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A row of a table of terms: its operands that are text, then those that are terms."""

    operation: str
    texts: tuple[str, ...] = ()
    parts: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str
    open_low: bool
    open_high: bool
    law: str
    over: str
    low: Node | None
    high: Node | None


@dataclass(frozen=True)
class ParsedStatement:
    """Each of `defined` is a term, with the number of premises under which it must be defined."""

    variables: tuple[Declaration, ...]
    premises: tuple[Node, ...]
    goals: tuple[Node, ...]
    defined: tuple[tuple[Node, int], ...]


def read_fields(data: Any, names: set[str], what: str) -> None:
    is_exact = type(data) is dict and data.keys() == names
    need(is_exact, f"{what} must have exactly the fields {', '.join(sorted(names))}")


def read_list(data: Any, what: str, longest: int = MAX_ROWS) -> list[Any]:
    need(type(data) is list, f"{what} must be a list")
    need(len(data) <= longest, f"{what} may have at most {longest} entries")
    return list(data)


def read_text(data: Any, what: str) -> str:
    need(type(data) is str and len(data) <= MAX_TEXT, f"{what} must be a short text")
    return str(data)


def read_number(data: Any) -> Fraction:
    text = read_text(data, "a number")
    need(re.fullmatch("-?[0-9]+(/[1-9][0-9]*)?", text), "a number must be written as a or a/b")
    return Fraction(text)


def read_term(position: Any, table: list[Node], is_proposition: bool | None = None) -> Node:
    need(type(position) is int and 0 <= position < len(table), "a term must be an earlier row")
    node: Node = table[position]
    is_right = is_proposition in (None, node.operation in PROPOSITIONS)
    need(is_right, "a number stands for a proposition, or a proposition for a number")
    return node


def read_table(rows: Any) -> list[Node]:
    """The terms of a table. Equal rows give one object."""
    table: list[Node] = []
    shared: dict[tuple[Any, ...], Node] = {}
    depths: dict[Node, int] = {}
    size = 0
    for row in read_list(rows, "a table of terms"):
        size += len(read_list(row, "a row"))
        need(size <= 10 * MAX_ROWS, "the table of terms is too large")
        need(row and read_text(row[0], "an operation") in _OPERANDS, "an operation is unknown")
        texts, parts, shape = [], [], []
        for operand in row[1:]:
            if type(operand) is str:
                texts.append(read_text(operand, "an operand"))
                shape.append("t")
            else:
                parts.append(read_term(operand, table))
                shape.append("p" if parts[-1].operation in PROPOSITIONS else "n")
        need(re.fullmatch(_OPERANDS[row[0]], "".join(shape)), f"{row[0]} has the wrong operands")
        if row[0] in ("number", "ranked"):
            read_number(texts[0])
        key = (row[0], tuple(texts), tuple(parts))
        node = shared.setdefault(key, Node(*key))
        depths[node] = 1 + max((depths[part] for part in parts), default=0)
        need(depths[node] <= MAX_DEPTH, "a term is nested too deeply")
        table.append(node)
    return table


def read_statement(data: Any) -> ParsedStatement:
    read_fields(data, {"terms", "variables", "premises", "goals", "defined"}, "a statement")
    table = read_table(data["terms"])
    declared = read_list(data["variables"], "the variables", MAX_VARIABLES)
    variables = tuple(_read_variable(entry, table) for entry in declared)
    need(len({v.name for v in variables}) == len(variables), "two variables share a name")
    premises, goals = (
        tuple(read_term(row, table, True) for row in read_list(data[name], f"the {name}"))
        for name in ("premises", "goals")
    )
    defined = []
    for entry in read_list(data["defined"], "the side conditions"):
        is_pair = len(read_list(entry, "a side condition")) == 2 and type(entry[1]) is int
        need(is_pair and 0 <= entry[1] <= len(premises), "a side condition is malformed")
        defined.append((read_term(entry[0], table), entry[1]))
    return ParsedStatement(variables, premises, goals, tuple(defined))


def _read_variable(data: Any, table: list[Node]) -> Declaration:
    read_fields(data, {*_VARIABLE_FIELDS, "low", "high"}, "a variable")
    for name, kind in _VARIABLE_FIELDS.items():
        need(type(data[name]) is kind, f"a variable's {name} is malformed")
    need(read_text(data["name"], "a name"), "a variable needs a name")
    need(data["kind"] in _KINDS, "a variable is of an unknown kind")
    ends = {
        end: None if data[end] is None else read_term(data[end], table, False)
        for end in ("low", "high")
    }
    return Declaration(**{**data, **ends})
