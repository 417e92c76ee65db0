"""Terms rewritten for floats: constants folded, sums flattened, and each node given a depth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from constructions.exact.rationals import approximate
from verify.search.floats.operations import (
    NEUTRAL,
    POINTWISE,
    REDUCTIONS,
    NotCompilableError,
    Pointwise,
    named_function,
)
from verify.symbolic.terms import Term, in_order

_REDUCED = {"+": "total", "*": "product", "min": "min", "max": "max", "and": "min", "or": "max"}
_SPECIAL_POWERS = {2.0: "square", 0.5: "sqrt"}


@dataclass(eq=False, slots=True)
class GraphNode:
    """A "running" (sum) or a "sorted" has one "entry" for each operand, and no value of its own.

    A "dot" is the sum of the products of its operands, taken in pairs.
    """

    operation: str
    operands: list[GraphNode] = field(default_factory=list)
    depth: int = 0
    constant: float | None = None
    entries: list[GraphNode] = field(default_factory=list)
    owner: GraphNode | None = None
    row: int = -1


class Graph:
    """`nodes` lists what has to be computed, each after its operands."""

    def __init__(self, roots: Sequence[Term], names: Sequence[str]) -> None:
        self.inputs = {name: GraphNode("variable") for name in names}
        self.nodes: list[GraphNode] = []
        self.functions: dict[str, Pointwise] = dict(POINTWISE)
        self.constants: dict[float, GraphNode] = {}
        self._sorted: dict[tuple[GraphNode, ...], GraphNode] = {}
        self._made: dict[Term, GraphNode] = {}
        terms = in_order(roots)
        uses = Counter(roots)
        user = {}
        for term in terms:
            for part in term.parts:
                uses[part] += 1
                user[part] = term.operation
        self._inlined = {
            term
            for term in terms
            if term.operation in _REDUCED and uses[term] == 1 and user.get(term) == term.operation
        }
        with np.errstate(all="ignore"):
            for term in terms:
                if term not in self._inlined:
                    self._made[term] = self._lower(term)
        self.roots = [self._made[root] for root in roots]
        needed = set(self.roots)
        pending = list(needed)
        while pending:
            node = pending.pop()
            parts = {*node.operands, *filter(None, [node.owner])} - needed
            needed |= parts
            pending += parts
        self.nodes = [node for node in self.nodes if node in needed]

    def constant(self, value: float) -> GraphNode:
        if value not in self.constants:
            self.constants[value] = GraphNode("constant", constant=value)
        return self.constants[value]

    def _lower(self, term: Term) -> GraphNode:
        operation, first = term.operation, term.operands[0] if term.operands else None
        if operation == "number":
            return self.constant(approximate(first))
        if operation == "infinity":
            return self.constant(np.inf)
        if operation == "variable":
            return self.inputs[str(first)]
        if operation in _REDUCED:
            if not term.operands and operation in ("and", "or"):
                return self.constant(float(operation == "and"))
            return self._reduction(_REDUCED[operation], self._flattened(term))
        operands = [self._made[part] for part in term.parts]
        if operation == "ranked":
            return self._ranking(operands).entries[int(term.operands[0])]
        if operation == "call":
            name = f"{first}/{len(operands)}"
            if name not in self.functions:
                self.functions[name] = named_function(str(first), len(operands))
            return self._pointwise(name, operands)
        if operation not in POINTWISE:
            raise NotCompilableError(operation)
        if operation == "power" and (special := _SPECIAL_POWERS.get(operands[1].constant or 0)):
            return self._pointwise(special, operands[:1])
        return self._pointwise(operation, operands)

    def _flattened(self, term: Term) -> list[GraphNode]:
        operands, pending = [], term.parts[::-1]
        while pending:
            if (part := pending.pop()) in self._inlined:
                pending += part.parts[::-1]
            else:
                operands.append(self._made[part])
        return operands

    def _add(self, operation: str, operands: list[GraphNode]) -> GraphNode:
        self.nodes.append(GraphNode(operation, operands, 1 + max(node.depth for node in operands)))
        return self.nodes[-1]

    def _pointwise(self, operation: str, operands: list[GraphNode]) -> GraphNode:
        if operation == "-" and (shorter := self._shorter_difference(*operands)):
            return shorter
        if any(node.constant is None for node in operands):
            return self._add(operation, operands)
        result = np.empty(())
        self.functions[operation].value(*(np.float64(n.constant) for n in operands), out=result)
        return self.constant(float(result))

    def _shorter_difference(self, first: GraphNode, second: GraphNode) -> GraphNode | None:
        """x·log a − x·log b as x·log(a/b), which is quicker and loses fewer digits."""
        if first.operation == second.operation == "log":
            return self._add("log", [self._add("/", [*first.operands, *second.operands])])
        if first.operation == second.operation == "*" and first.operands[0] is second.operands[0]:
            difference = self._pointwise("-", [first.operands[1], second.operands[1]])
            return self._add("*", [first.operands[0], difference])
        return None

    def _reduction(self, operation: str, operands: list[GraphNode]) -> GraphNode:
        known = [node.constant for node in operands if node.constant is not None]
        folded = float(REDUCTIONS[operation].reduce(known, initial=NEUTRAL[operation]))
        operands = [node for node in operands if node.constant is None]
        if not operands or (operation == "product" and folded == 0):
            return self.constant(folded)
        if folded != NEUTRAL[operation]:
            operands.append(self.constant(folded))
        if len(operands) == 1:
            return operands[0]
        if len(operands) == 2 and operation == "total":
            return self._running_sum(*operands)
        if len(operands) == 2 and operation == "product":
            return self._add("*", operands)
        if operation == "total" and all(node.operation == "*" for node in operands):
            return self._add("dot", [factor for node in operands for factor in node.operands])
        return self._add(operation, operands)

    def _running_sum(self, earlier: GraphNode, addend: GraphNode) -> GraphNode:
        """Partial sums are one step, where one after another they would be hundreds."""
        run = earlier.owner
        if run and run.operation == "running":
            if run.entries[-1] is earlier and addend.depth < run.depth:
                run.operands.append(addend)
                return _entry(run)
        elif earlier.operation == "+" and addend.depth <= earlier.depth:
            run = self._add("running", [earlier, addend])
            _entry(run)
            return _entry(run)
        return self._add("+", [earlier, addend])

    def _ranking(self, operands: list[GraphNode]) -> GraphNode:
        if (key := tuple(operands)) not in self._sorted:
            self._sorted[key] = self._add("sorted", operands)
            for _ in operands:
                _entry(self._sorted[key])
        return self._sorted[key]


def _entry(owner: GraphNode) -> GraphNode:
    owner.entries.append(GraphNode("entry", depth=owner.depth, owner=owner))
    return owner.entries[-1]
