"""A scalar statement as a script: what is assumed, defined and shown, in order."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.proofs.kernel.errors import need
from verify.proofs.kernel.evaluation import TermReader, WrongFloor
from verify.proofs.kernel.statements import MAX_VARIABLES, Declaration, Node, ParsedStatement
from verify.proofs.kernel.work import spend

_ZERO, _ONE = Node("number", ("0",)), Node("number", ("1",))


@dataclass(frozen=True)
class Script:
    """Each line is "assume", "define" or "show", with a term. Variables start as any reals.

    The `unknowns` are the variables, and one more for each of the `floors`. The points that count
    are those where each of the latter is its floor, and the `integers` are whole numbers.
    """

    lines: tuple[tuple[str, Node], ...]
    unknowns: tuple[str, ...]
    floors: dict[Node, str]
    integers: frozenset[str]

    def run(self, reader: TermReader) -> None:
        """Returns only if the statement holds, and is defined, on all of the reader's region."""
        try:
            for action, node in self.lines:
                if action == "define":
                    reader.define(node)
                elif action == "show":
                    need(reader.holds(node), "a goal is false")
                elif not reader.holds(node):
                    return
        except WrongFloor:
            return

    def is_integer(self, node: Node) -> bool:
        """Whether a term is a whole number by its form."""
        spend(1)
        if node.operation in ("+", "-", "*"):
            return all(map(self.is_integer, node.parts))
        if node.operation == "variable":
            return node.texts[0] in self.integers
        return node.operation == "number" and "/" not in node.texts[0]


def nodes_under(roots: list[Node]) -> list[Node]:
    """Each once, in an order that depends on the terms and not on the rows of their table."""
    seen: dict[Node, None] = {}
    pending = roots[::-1]
    while pending:
        if (node := pending.pop()) not in seen:
            spend(1)
            seen[node] = None
            pending.extend(node.parts[::-1])
    return list(seen)


def script_of(statement: ParsedStatement) -> Script:
    lines = [("assume", node) for node in _ranges(statement.variables)]
    sides: dict[int, list[tuple[str, Node]]] = {}
    for node, premises in statement.defined:
        sides.setdefault(premises, []).append(("define", node))
    lines += sides.get(0, [])
    for count, premise in enumerate(statement.premises, 1):
        lines += [("assume", premise), *sides.get(count, [])]
    lines += [("show", goal) for goal in statement.goals]

    nodes = nodes_under([node for _, node in lines])
    rounded = [node for node in nodes if node.operation == "floor"]
    floors = {node: f"⌊{count}⌋" for count, node in enumerate(rounded)}
    mentioned = {n.texts[0] for n in nodes if n.operation == "variable"}
    need(mentioned <= {v.name for v in statement.variables}, "a variable is not declared")
    unknowns = (*(v.name for v in statement.variables), *floors.values())
    need(len(unknowns) <= MAX_VARIABLES, "there are too many floors")
    need(len(set(unknowns)) == len(unknowns), "a variable has a reserved name")
    integers = [v.name for v in statement.variables if v.kind == "integer"]
    return Script(tuple(lines), unknowns, floors, frozenset([*integers, *floors.values()]))


def _ranges(variables: tuple[Declaration, ...]) -> Iterator[Node]:
    earlier: set[str] = set()
    for v in variables:
        is_scalar = v.kind in ("real", "integer", "mass") and not v.over
        need(is_scalar and bool(v.law) == (v.kind == "mass"), f"{v.name[:40]} is not a scalar")
        ends = nodes_under([end for end in (v.low, v.high) if end is not None])
        mentioned = {node.texts[0] for node in ends if node.operation == "variable"}
        need(mentioned <= earlier, "a range depends on a variable that is not an earlier one")
        earlier.add(v.name)
        x = Node("variable", (v.name,))
        if v.law:
            yield Node("<=", (), (_ZERO, x))
            yield Node("<=", (), (x, _ONE))
        if v.low is not None:
            yield Node("<" if v.open_low else "<=", (), (v.low, x))
        if v.high is not None:
            yield Node("<" if v.open_high else "<=", (), (x, v.high))
        law = [Node("variable", (w.name,)) for w in variables if w.law == v.law]
        if v.law and law[-1].texts == x.texts:
            yield Node("=", (), (Node("+", (), tuple(law)), _ONE))
