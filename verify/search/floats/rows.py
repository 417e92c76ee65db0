"""Reading and adding to some rows of a program's table, without a copy where that can be done."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from verify.search.floats.graph import GraphNode
from verify.search.floats.operations import Floats

_MOST_PIECES = 2
_WORTH_SPLITTING = 8
# Below this many cells, making a view costs more than copying.
_WORTH_A_VIEW = 4000


class NodeRows:
    """With a `width`, the nodes are a grid of that many lines, and are read as one."""

    def __init__(self, nodes: Sequence[GraphNode], width: int | None = None) -> None:
        rows = [node.row for node in nodes]
        inputs = [node.operation == "variable" for node in nodes]
        self.is_input, self.has_input = bool(rows) and all(inputs), any(inputs)
        self.is_constant = all(node.constant is not None for node in nodes)
        self.width = width or 1
        self._shape = (len(rows),) if width is None else (width, len(rows) // width)
        self._count = len(rows)
        self._column = None
        if self.is_constant and width is None:
            constants = [[node.constant] for node in nodes]
            self._column = np.array(constants if len(set(rows)) != 1 else constants[0][0])
        self.listed = rows
        self._index: Any = np.array(rows, dtype=np.intp)
        self._repeats: tuple[Any, ...] | None = None
        self._strides: tuple[int, ...] | None = None
        stride = rows[1] - rows[0] if len(rows) > 1 else 1
        if rows and stride > 0 and rows == list(range(rows[0], rows[-1] + 1, stride)):
            self._index = slice(rows[0], rows[-1] + 1, stride)
        elif rows:
            self._strides = _strides(self._index.reshape(self._shape))
            if len(set(rows)) < len(rows):
                order = np.argsort(self._index, kind="stable")
                self._repeats = (order, *np.unique(self._index[order], return_index=True))
        self.is_slice = isinstance(self._index, slice)

    def read(self, table: Floats) -> Floats:
        if self.is_slice and len(self._shape) == 1:
            return table[self._index]
        columns = table.shape[1]
        if self._strides is None or self._count * columns < _WORTH_A_VIEW:
            return table[self._index].reshape(*self._shape, columns)
        strides = (*(stride * table.strides[0] for stride in self._strides), table.strides[1])
        return as_strided(table[self._index[0] :], (*self._shape, columns), strides)

    def copied(self, table: Floats) -> Floats:
        return table[self._index].copy() if self.is_slice else table[self._index]

    def operand(self, table: Floats) -> Floats:
        return self.read(table) if self._column is None else self._column

    def add(self, table: Floats, amounts: Floats) -> None:
        amounts = amounts.reshape(-1, table.shape[1])
        if self.is_slice:
            view = table[self._index]
            view += amounts
        elif self._repeats is None:
            table[self._index] += amounts
        else:
            order, rows, starts = self._repeats
            table[rows] += np.add.reduceat(amounts[order], starts)


def _strides(grid: Any) -> tuple[int, ...] | None:
    """The step along each axis, if the grid is evenly spaced."""
    steps = [np.diff(grid, axis=axis).ravel() for axis in range(grid.ndim)]
    if any(len(step) and (step != step[0]).any() for step in steps):
        return None
    return tuple(int(step[0]) if len(step) else 0 for step in steps)


def evenly_spaced(nodes: list[GraphNode]) -> list[list[GraphNode]]:
    """The nodes in pieces whose operands are evenly spaced, if very few pieces do that."""
    if len(nodes) < _WORTH_SPLITTING:
        return [nodes]
    by_rows = sorted(nodes, key=lambda node: [operand.row for operand in node.operands])
    return _pieces(nodes) or _pieces(by_rows) or [nodes]


def _pieces(nodes: list[GraphNode]) -> list[list[GraphNode]] | None:
    pieces, spacing = [[nodes[0]]], None
    for earlier, later in pairwise(nodes):
        step = [b.row - a.row for a, b in zip(earlier.operands, later.operands, strict=True)]
        if spacing in (None, step):
            pieces[-1].append(later)
            spacing = step
        elif len(pieces) == _MOST_PIECES:
            return None
        else:
            pieces.append([later])
            spacing = None
    return pieces
