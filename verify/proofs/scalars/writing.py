"""Steps, and how they and the kernel's quotients are written as terms and as JSON."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.proofs.kernel.quotients import Indeterminate, Quotient, factors, fraction
from verify.proofs.kernel.rules import RULES, Goal
from verify.proofs.kernel.scalars import SIGN_MARKS
from verify.proofs.kernel.statements import Node
from verify.symbolic.terms import Term, in_order, number, variable


@dataclass(frozen=True, eq=False)
class ProofStep:
    """A rule applied to a goal, with a proof of each goal that it gives."""

    goal: Goal
    rule: str
    arguments: tuple[Any, ...] = ()
    below: tuple[ProofStep, ...] = ()


def term_for(f: Quotient) -> Term:
    """In factors, as one would write it."""
    (above, top), (below, bottom) = _factored(f.numerator), _factored(f.denominator)
    scale = above / below
    if scale < 0:
        for place, (factor, power) in enumerate(top):
            if power % 2 and any(c < 0 for c in factor.top.coeffs()):
                scale, top[place] = -scale, (-factor, power)
                break
    numerator = _product(Fraction(abs(scale.numerator)), [(_expanded(g), k) for g, k in top])
    if bottom or scale.denominator > 1:
        denominator = _product(Fraction(scale.denominator), [(_expanded(g), k) for g, k in bottom])
        numerator = Term("/", numerator, denominator)
    return Term("-", number(0), numerator) if scale < 0 else numerator


def _factored(f: Quotient) -> tuple[Fraction, list[tuple[Quotient, int]]]:
    """With 1 − p rather than p − 1."""
    scale, powers = factors(f)
    turned = []
    for factor, power in powers:
        if (
            len(factor.top) == 2
            and factor.top.coeffs()[-1] < 0
            and not any(factor.top.monoms()[-1])
        ):
            factor, scale = -factor, scale * (-1) ** power
        turned.append((factor, power))
    return scale, sorted(turned, key=lambda pair: len(pair[0].top))


def _product(scale: Fraction, powers: list[tuple[Term, int]]) -> Term:
    parts = [term if k == 1 else Term("power", term, number(k)) for term, k in powers]
    if scale != 1 or not parts:
        parts.insert(0, number(scale))
    return parts[0] if len(parts) == 1 else Term("*", *parts)


def _expanded(f: Quotient) -> Term:
    atoms = [_atom_term(atom) for atom in f.atoms]
    added: list[Term] = []
    taken: list[Term] = []
    for powers, scale in reversed(list(f.top.terms())):
        present = [(atom, int(k)) for atom, k in zip(atoms, powers, strict=True) if k]
        (added if scale > 0 else taken).append(_product(abs(fraction(scale)), present[::-1]))
    result = number(0) if not added else added[0] if len(added) == 1 else Term("+", *added)
    if len(taken) > 12:
        taken = [Term("+", *taken)]
    for term in taken:
        result = Term("-", result, term)
    return result


def _atom_term(atom: Indeterminate) -> Term:
    if atom.kind == "variable":
        return variable(atom.name)
    if atom.kind == "pi":
        return Term("call", "pi")
    inner = term_for(atom.argument)
    if atom.kind == "root":
        return Term("power", inner, number(Fraction(1, atom.index)))
    if atom.kind == "normal_cdf":
        return Term("call", atom.kind, inner)
    return Term("log" if atom.kind == "log" else "exp", inner)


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

    steps, pending = [], [root]
    while pending:
        step = pending.pop()
        steps.append([step.rule, *map(written, RULES[step.rule][2], step.arguments)])
        pending.extend(reversed(step.below))
    return {"method": "scalars", "terms": table, "steps": steps}
