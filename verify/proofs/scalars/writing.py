"""Steps, and how they and the kernel's quotients are written as terms and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.proofs.kernel.errors import need
from verify.proofs.kernel.quotients import Indeterminate, Quotient, coefficients, factors, of_atom
from verify.proofs.kernel.rules import RULES, Goal
from verify.proofs.kernel.scalars import MAX_STEPS, SIGN_MARKS
from verify.proofs.kernel.statements import Node
from verify.symbolic.terms import Term, in_order, number, variable

_MAX_NESTED = 12


@dataclass(frozen=True, eq=False)
class ProofStep:
    """A rule applied to a goal, with a proof of each goal that it gives."""

    goal: Goal
    rule: str
    arguments: tuple[Any, ...] = ()
    below: tuple[ProofStep, ...] = ()


def term_for(f: Quotient) -> Term:
    """In factors, as one would write it."""
    is_negative, term = _signed_term(f)
    return Term("-", number(0), term) if is_negative else term


def _signed_term(f: Quotient, times: Sequence[tuple[Term, int]] = ()) -> tuple[bool, Term]:
    """Whether a minus sign goes first, and what follows it, with the powers `times` at its end."""
    (above, top), (below, bottom) = _factored(f.numerator), _factored(f.denominator)
    scale = above / below
    for place, (factor, power) in enumerate(top):
        if scale < 0 and power % 2 and not times and min(factor.top.coeffs()) < 0:
            scale, top[place] = -scale, (-factor, power)
    term = _product(abs(scale.numerator), [*((_expanded(g), k) for g, k in top), *times])
    if bottom or scale.denominator > 1:
        term = Term("/", term, _product(scale.denominator, [(_expanded(g), k) for g, k in bottom]))
    return scale < 0, term


def _factored(f: Quotient) -> tuple[Fraction, list[tuple[Quotient, int]]]:
    """With 1 − p rather than p − 1."""
    scale, powers = factors(f)
    turned = []
    for factor, power in powers:
        is_shifted = len(factor.top) == 2 and not any(factor.top.monoms()[-1])
        if is_shifted and factor.top.coeffs()[-1] < 0 and factor.atoms[0].kind != "exp":
            factor, scale = -factor, scale * (-1) ** power
        turned.append((factor, power))
    return scale, sorted(turned, key=lambda pair: (len(pair[0].top), pair[0].atoms[0].depth))


def _product(scale: int, powers: list[tuple[Term, int]]) -> Term:
    parts = [term if k == 1 else Term("power", term, number(k)) for term, k in powers]
    if scale != 1 or not parts:
        parts.insert(0, number(scale))
    return parts[0] if len(parts) == 1 else Term("*", *parts)


def _expanded(f: Quotient) -> Term:
    """A sum, in which what multiplies the same logs and exps is gathered and factored."""
    chosen = [atom for atom in f.atoms if not atom.name] or list(f.atoms)
    atoms = [_atom_term(atom) for atom in chosen]
    added: list[Term] = []
    taken: list[Term] = []
    for powers, scale in reversed(coefficients(f, chosen).items()):
        present = [(atom, k) for atom, k in zip(atoms, powers, strict=True) if k]
        is_negative, term = _signed_term(scale, present)
        (taken if is_negative else added).append(term)
    result = number(0) if not added else added[0] if len(added) == 1 else Term("+", *added)
    for term in taken if len(taken) <= _MAX_NESTED else [Term("+", *taken)]:
        result = Term("-", result, term)
    return result


def _atom_term(atom: Indeterminate) -> Term:
    inner = atom.argument
    if atom.kind == "variable":
        return variable(atom.name)
    if atom.kind == "pi":
        return Term("call", "pi")
    if atom.kind == "normal_cdf":
        return Term("call", atom.kind, term_for(inner))
    if atom.kind == "root" and inner.atom is not None and inner.atom.kind == "exp":
        return Term("exp", term_for(inner.atom.argument / atom.index))
    if atom.kind == "root":
        return Term("power", term_for(inner), number(Fraction(1, atom.index)))
    logs = [other for other in inner.atoms if other.kind == "log"]
    if atom.kind == "exp" and len(logs) == 1:
        exponent = inner / of_atom(logs[0])
        if exponent.variables and logs[0] not in exponent.atoms:
            return Term("power", term_for(logs[0].argument), term_for(exponent))
    return Term("log" if atom.kind == "log" else "exp", term_for(inner))


def node_for(term: Term) -> Node:
    nodes: dict[Term, Node] = {}
    for part in in_order([term]):
        texts = tuple(str(operand) for operand in part.operands if type(operand) is not Term)
        nodes[part] = Node(part.operation, texts, tuple(nodes[inner] for inner in part.parts))
    return nodes[term]


def term_of_node(node: Node, known: dict[Node, Term]) -> Term:
    if node not in known:
        read: Any = {"number": Fraction, "ranked": int}.get(node.operation, str)
        parts = (term_of_node(part, known) for part in node.parts)
        known[node] = Term(node.operation, *map(read, node.texts), *parts)  # type: ignore[arg-type]
    return known[node]


def proof_json(root: ProofStep) -> dict[str, Any]:
    rows: dict[Term, int] = {}
    table: list[list[Any]] = []

    def row(term: Term) -> int:
        for part in in_order([term], rows):
            rows[part] = len(table)
            operands = (rows[o] if type(o) is Term else str(o) for o in part.operands)
            table.append([part.operation, *operands])
        return rows[term]

    def written(kind: str, value: Any) -> Any:
        if kind in "qn":
            return row(term_for(value) if kind == "q" else term_of_node(value, {}))
        if kind == "s":
            return "".join(mark for mark, sign in SIGN_MARKS.items() if sign in value)
        return str(value) if kind == "e" else list(value) if kind == "l" else value

    steps: list[list[Any]] = []
    pending = [root]
    while pending:
        need(len(steps) < MAX_STEPS, "it is too long")
        step = pending.pop()
        steps.append([step.rule, *map(written, RULES[step.rule][2], step.arguments)])
        pending.extend(reversed(step.below))
    return {"method": "scalars", "terms": table, "steps": steps}
