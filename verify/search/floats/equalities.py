"""Moving a rational point onto the premises that are equalities, exactly.

Most coordinates keep their values. The others are solved for to many digits, and then recognised
as fractions. That succeeds where they are rational functions of the rest, as for a fixed mean or
an independence. A sphere has no such coordinate, but the line from one of its rational points
meets it in another.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import TypeAlias

import numpy as np

from verify.search.floats.landscape import Landscape
from verify.search.floats.operations import Floats
from verify.search.floats.sides import Sides
from verify.symbolic.terms import Term, number, variables_in
from verify.symbolic.valuations import UNDEFINED, Valuation

Position: TypeAlias = list[Fraction]
Direction: TypeAlias = dict[int, Fraction]

_MOST_UNKNOWNS = 80
_NUDGE = Fraction(1, 2**60)
_GRID = 2**400
_NEWTON_STEPS = 14
_DEPENDENT = 1e-5
_DENOMINATORS = (10**8, 10**20, 10**50)
_SIMPLE_VALUES = tuple(map(Fraction, ("-1", "1", "2", "1/2", "3", "1/3", "5", "10")))
_RESIDUAL_WORK = 8


def onto_equalities(landscape: Landscape, position: Position) -> Position | None:
    """A nearby position at which the equalities hold, if one is found."""
    groups: list[tuple[set[int], list[Term]]] = []
    for sides in landscape.premises:
        if sides.is_equality:
            rows, residuals = _rows_in(landscape, sides), [_residual(sides)]
            for group in [group for group in groups if group[0] & rows]:
                groups.remove(group)
                rows, residuals = rows | group[0], group[1] + residuals
            groups.append((rows, residuals))
    for rows, residuals in groups:
        solved = None
        if len(rows) <= _MOST_UNKNOWNS:
            with suppress(*UNDEFINED, np.linalg.LinAlgError):
                solved = _System(landscape, sorted(rows), residuals).solve(position)
        if solved is None:
            return None
        position = solved
    return position


def _rows_in(landscape: Landscape, sides: Sides) -> set[int]:
    """The real variables that the equality depends on. A mass depends on its whole law."""
    chart, names = landscape.chart, variables_in([sides.small, sides.large])
    rows: set[int] = set()
    for block in chart.blocks:
        own = range(block.rows.start, block.rows.stop)
        used = [row for row in own if chart.names[row] in names]
        if used and not block.is_integer:
            rows.update(own if block.extent == "law" else used)
    return rows


def _residual(sides: Sides) -> Term:
    """With roots squared away, so that ‖x‖ = 1 is rational."""
    half, pair = number(Fraction(1, 2)), (sides.small, sides.large)
    roots = [side.operation == "power" and side.operands[1] is half for side in pair]
    if not any(roots):
        return Term("-", *pair)
    squares = (
        side.operands[0] if is_root else Term("*", side, side)
        for side, is_root in zip(pair, roots, strict=True)
    )
    return Term("-", *squares)


class _System:
    def __init__(self, landscape: Landscape, rows: list[int], residuals: list[Term]) -> None:
        self._landscape, self._rows, self._residuals = landscape, rows, residuals

    def solve(self, position: Position) -> Position | None:
        if not any(self._at(position)):
            return position
        axes = [{row: Fraction(1)} for row in self._rows]
        chosen = [axes[column] for column in _independent_columns(self._slopes(position, axes))]
        solved = self._along(position, chosen)
        if solved is None and len(self._residuals) == 1:
            for anchor in self._simple_solutions(position):
                chord = {row: position[row] - anchor[row] for row in self._rows}
                return self._along(position, [chord])
        return solved

    def _at(self, position: Position) -> list[Fraction]:
        self._landscape.ledger.spent += _RESIDUAL_WORK * self._landscape.program.rows
        valuation = Valuation(self._landscape.chart.exact_values(position))
        values = [valuation(residual) for residual in self._residuals]
        if not all(isinstance(value, Fraction) for value in values):
            raise ArithmeticError("the equality is not between rationals")
        return values

    def _slopes(self, position: Position, directions: Sequence[Direction]) -> Floats:
        here = self._at(position)
        moved = (self._at(_moved(position, [direction], [_NUDGE])) for direction in directions)
        columns = [[float((b - a) / _NUDGE) for a, b in zip(here, m, strict=True)] for m in moved]
        return np.array(columns).reshape(len(directions), len(here)).T

    def _along(self, start: Position, directions: Sequence[Direction]) -> Position | None:
        amounts = [Fraction(0)] * len(directions)
        for count in range(_NEWTON_STEPS):
            position = _moved(start, directions, amounts)
            residuals = self._at(position)
            size = max(map(abs, residuals))
            if size * _GRID < 2**20:
                break
            if count < _NEWTON_STEPS // 2 and (count == 0 or size > _NUDGE):
                inverse = np.linalg.pinv(self._slopes(position, directions))
            steps = inverse @ np.array([float(residual / size) for residual in residuals])
            amounts = [
                Fraction(round((amount - Fraction(step) * size) * _GRID), _GRID)
                for amount, step in zip(amounts, steps.tolist(), strict=True)
            ]
        for denominator in _DENOMINATORS:
            simple = [amount.limit_denominator(denominator) for amount in amounts]
            if not any(self._at(position := _moved(start, directions, simple))):
                return position
        return None

    def _simple_solutions(self, position: Position) -> Iterator[Position]:
        """Points such as (−1, 0, 0). They need not lie in the ranges."""
        blocks = [block for block in self._landscape.chart.blocks for _ in range(block.size)]
        for count, value in product(range(1, min(len(self._rows), 4) + 1), _SIMPLE_VALUES):
            anchor = list(position)
            for order, row in enumerate(self._rows):
                anchor[row] = (value * (order < count) - blocks[row].origin) / blocks[row].span
            if anchor != position and not any(self._at(anchor)):
                yield anchor


def _moved(
    start: Position, directions: Sequence[Direction], amounts: Sequence[Fraction]
) -> Position:
    position = list(start)
    for direction, amount in zip(directions, amounts, strict=True):
        for row, share in direction.items():
            position[row] += amount * share
    return position


def _independent_columns(matrix: Floats) -> list[int]:
    """As many as the rank, the longest first."""
    chosen: list[int] = []
    longest = np.linalg.norm(matrix, axis=0).max(initial=0)
    while (lengths := np.linalg.norm(matrix, axis=0)).max(initial=0) > _DEPENDENT * longest:
        chosen.append(int(lengths.argmax()))
        unit = matrix[:, chosen[-1]] / lengths.max()
        matrix = matrix - np.outer(unit, unit @ matrix)
    return chosen
