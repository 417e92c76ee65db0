"""Terms compiled to numpy, with a bound on the rounding error and a gradient.

All values of a batch lie in one table, with a row for each node and a column for each instance.
Nodes of one depth and operation are one call of numpy, so a sum over 200 points costs as few calls
as one over 2.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from verify.search.floats.graph import Graph, GraphNode
from verify.search.floats.operations import (
    NEUTRAL,
    REDUCTIONS,
    Floats,
    Pointwise,
    reduction_slopes,
    soft_extreme,
)
from verify.search.floats.rows import NodeRows, evenly_spaced
from verify.symbolic.terms import Term

_ROUNDING = 2.0**-51
_UNDERFLOW = 1e-290
_LINE = 8
_WIDE = 4


@dataclass(frozen=True)
class _Step:
    operation: str
    result: slice
    operands: list[NodeRows]
    pointwise: Pointwise | None = None


_Views: TypeAlias = tuple[_Step, Floats, list[Floats], list[tuple[int, NodeRows]]]
"""A step, its result and operands in the table, and the operands to read anew for each batch."""


@dataclass(frozen=True)
class Pass:
    """The roots' values and error bounds, and what `Program.gradient` needs."""

    values: Floats
    errors: Floats
    slopes: list[list[Any]]


class Program:
    """Computes `roots` from the variables `names`. Raises NotCompilableError if it cannot.

    Callers silence numpy: an undefined value is a NaN.
    """

    def __init__(self, roots: Sequence[Term], names: Sequence[str]) -> None:
        graph = Graph(roots, names)
        groups: dict[tuple[Any, ...], list[GraphNode]] = {}
        for node in graph.nodes:
            groups.setdefault(_group_of(node), []).append(node)
        for nodes in groups.values():
            _pad(graph, nodes)
        self.rows = 0
        self._inputs = self._place(list(graph.inputs.values()))
        self._constant_rows = self._place(list(graph.constants.values()))
        self._constants = np.array(list(graph.constants)).reshape(-1, 1)
        self._steps = [
            self._step(piece, graph)
            for nodes in sorted(groups.values(), key=lambda nodes: nodes[0].depth)
            for piece in evenly_spaced(nodes)
        ]
        self._roots = NodeRows(graph.roots)
        read = [self._roots, *(rows for step in self._steps for rows in step.operands)]
        self._needs_inputs = any(rows.has_input and not rows.is_input for rows in read)
        self._in_place = _in_place(self._steps, read)
        self._has_branches = any(step.operation in ("if", "min", "max") for step in self._steps)
        self._table = np.empty((self.rows, 0))
        self._views: list[_Views] = []
        self.steps = len(self._steps)
        self.cells = self.rows + sum(len(node.operands) for node in graph.nodes)
        self.can_soften = any(
            node.operation in ("min", "max") and len(node.operands) >= _WIDE for node in graph.nodes
        )

    def _place(self, nodes: list[GraphNode]) -> slice:
        for node in nodes:
            node.row, self.rows = self.rows, self.rows + 1
        return slice(self.rows - len(nodes), self.rows)

    def _step(self, nodes: list[GraphNode], graph: Graph) -> _Step:
        first = nodes[0]
        result = self._place(first.entries or nodes)
        if first.entries:
            return _Step(first.operation, result, [NodeRows(first.operands)])
        columns = list(zip(*(node.operands for node in nodes), strict=True))
        if first.operation in NEUTRAL:
            parts = (columns[::2], columns[1::2]) if first.operation == "dot" else (columns,)
            grids = [
                NodeRows([node for column in part for node in column], len(part)) for part in parts
            ]
            return _Step(first.operation, result, grids)
        pointwise = graph.functions[first.operation]
        return _Step(first.operation, result, [NodeRows(column) for column in columns], pointwise)

    def values(self, points: Floats) -> Floats:
        """A row for each root, from a row for each variable."""
        table = self._sized(points.shape[1])
        self._views = self._views or [_viewed(table, *planned) for planned in self._in_place]
        if self._needs_inputs:
            table[self._inputs] = points
        for step, result, operands, fresh in self._views:
            for position, rows in fresh:
                operands[position] = rows.read(points if rows.is_input else table)
            _compute(step, operands, result)
        return self._roots.copied(points if self._roots.is_input else table)

    def _sized(self, width: int) -> Floats:
        if self._table.shape[1] != width:
            # Vector instructions are quicker on memory that starts at a cache line.
            memory = np.empty(self.rows * width + _LINE)
            start = -memory.ctypes.data // memory.itemsize % _LINE
            self._table = memory[start : start + self.rows * width].reshape(self.rows, width)
            self._table[self._constant_rows] = self._constants
            self._views = []
        return self._table

    def forward(self, points: Floats, softness: float = 0) -> Pass:
        """The values with a first-order bound on their errors. `softness` smooths wide maxima.

        The slopes look into the table, so they last only until the program runs again.
        """
        table = self._sized(points.shape[1])
        table[self._inputs] = points
        errors = np.zeros_like(table)
        errors[self._inputs] = np.abs(points)
        all_slopes = []
        for step in self._steps:
            operands, result = [rows.operand(table) for rows in step.operands], table[step.result]
            if softness and step.operation in ("min", "max") and len(operands[0]) >= _WIDE:
                result[:], soft = soft_extreme(step.operation, operands[0], softness)
                slopes: list[Any] = [soft]
            else:
                _compute(step, operands, result)
                slopes = _slopes(step, operands, result)
            self._carry_errors(step, slopes, errors, result)
            all_slopes.append(slopes)
        values = self._roots.copied(table)
        bounds = _ROUNDING * (self._roots.read(errors) + np.abs(values)) + _UNDERFLOW
        return Pass(values, bounds, all_slopes)

    def _carry_errors(self, step: _Step, slopes: list[Any], errors: Floats, result: Floats) -> None:
        """Errors are held in units of one rounding."""
        own = np.abs(result, out=errors[step.result])
        for rows, slope in zip(step.operands, slopes, strict=True):
            if slope is None:
                continue
            earlier = rows.read(errors)
            if step.operation == "running":
                np.cumsum(own + earlier, axis=0, out=own)
            elif step.operation == "sorted":
                own += np.take_along_axis(earlier, slope, axis=0)
            else:
                carried = earlier if type(slope) is float else np.abs(slope) * earlier
                if step.operation in ("if", "min", "max"):
                    carried = np.where(slope == 0, 0, carried)
                own += carried if step.pointwise else carried.sum(axis=0)

    def gradient(self, done: Pass, weights: Floats) -> Floats:
        """The gradient of the roots' weighted sum, for each instance."""
        adjoints = np.zeros((self.rows, weights.shape[1]))
        self._roots.add(adjoints, weights)
        for step, slopes in zip(reversed(self._steps), reversed(done.slopes), strict=True):
            own = adjoints[step.result]
            for rows, slope in zip(step.operands, slopes, strict=True):
                if slope is None:
                    continue
                if step.operation == "running":
                    amounts = np.cumsum(own[::-1], axis=0)[::-1]
                elif step.operation == "sorted":
                    amounts = np.empty_like(own)
                    np.put_along_axis(amounts, slope, own, axis=0)
                elif step.operation == "total":
                    amounts = np.broadcast_to(own, (rows.width, *own.shape))
                else:
                    amounts = own * slope
                    if self._has_branches:
                        # What a branch that was not taken computed may be undefined.
                        amounts = np.where(own == 0, 0, amounts)
                rows.add(adjoints, amounts)
        return adjoints[self._inputs]


def _in_place(
    steps: list[_Step], read: list[NodeRows]
) -> list[tuple[_Step, slice, NodeRows | None]]:
    """Where each step writes if only the roots are wanted, and the operand that it overwrites.

    A result that one later step alone reads goes where that step's will, and so stays in the cache.
    """
    readers = Counter(row for rows in read for row in rows.listed)
    results = {tuple(range(step.result.start, step.result.stop)) for step in steps}
    homes: dict[int, slice] = {}
    plan = []
    for step in reversed(steps):
        home = homes.get(step.result.start, step.result)
        alone = (
            rows
            for rows in step.operands
            if step.pointwise and tuple(rows.listed) in results
            if all(readers[row] == 1 for row in rows.listed)
        )
        if (reused := next(alone, None)) is not None:
            homes[reused.listed[0]] = home
        plan.append((step, home, reused))
    return plan[::-1]


def _viewed(table: Floats, step: _Step, home: slice, reused: NodeRows | None) -> _Views:
    result = table[home]
    operands, fresh = [], []
    for position, rows in enumerate(step.operands):
        lasts = rows.is_constant or (rows.is_slice and not rows.is_input)
        operands.append(result if rows is reused else rows.operand(table) if lasts else None)
        if rows is not reused and not lasts:
            fresh.append((position, rows))
    return step, result, operands, fresh


def _group_of(node: GraphNode) -> tuple[Any, ...]:
    if node.entries:
        return (node,)
    if node.operation in NEUTRAL:
        return node.depth, node.operation, len(node.operands).bit_length()
    return node.depth, node.operation, *(operand.constant is None for operand in node.operands)


def _pad(graph: Graph, nodes: list[GraphNode]) -> None:
    width = max(len(node.operands) for node in nodes)
    for node in nodes:
        if missing := width - len(node.operands):
            node.operands += [graph.constant(NEUTRAL[node.operation])] * missing


def _compute(step: _Step, operands: list[Floats], result: Floats) -> None:
    if step.pointwise:
        step.pointwise.value(*operands, out=result)
    elif step.operation == "dot":
        np.einsum("wkb,wkb->kb", *operands, out=result)
    elif step.operation == "running":
        np.cumsum(operands[0], axis=0, out=result)
    elif step.operation == "sorted":
        result[:] = np.sort(operands[0], axis=0)
    else:
        REDUCTIONS[step.operation].reduce(operands[0], axis=0, out=result)


def _slopes(step: _Step, operands: list[Floats], result: Floats) -> list[Any]:
    """For each operand, its slope, or None if it has none. A sort gives its order."""
    if step.pointwise:
        return [
            None if slope is None or rows.is_constant else slope(result, *operands)
            for slope, rows in zip(step.pointwise.slopes, step.operands, strict=True)
        ]
    if step.operation == "dot":
        pairs = zip(step.operands, reversed(operands), strict=True)
        return [None if rows.is_constant else other for rows, other in pairs]
    if step.operands[0].is_constant:
        return [None]
    if step.operation == "sorted":
        return [np.argsort(operands[0], axis=0, kind="stable")]
    if step.operation == "running":
        return [1.0]
    return [reduction_slopes(step.operation, result, operands[0])]
