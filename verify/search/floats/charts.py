"""Coordinates in which the variables move freely, and never leave their ranges.

Each variable has a *position*: a weight for a mass, a share of a bounded range, a distance from
the one end of a half-line, or the value itself on the whole line. The logarithmic chart reaches
tiny and huge positions in a few steps, and the plain one reaches the ends of a range.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal, TypeAlias

import numpy as np

from constructions.exact.rationals import approximate
from verify.search.floats.operations import Floats
from verify.symbolic.obligations import Variable
from verify.symbolic.terms import Term

Extent: TypeAlias = Literal["law", "bounded", "half-line", "line"]

TINY = 1e-60
FARTHEST_INTEGER = 10**12
ALMOST_ONE = 1 - 1e-15
_REACH = -np.log(TINY)


@dataclass(frozen=True)
class Block:
    """Neighbouring variables of one input and one range: value = origin + span·position."""

    rows: slice
    extent: Extent
    origin: Fraction = Fraction(0)
    span: Fraction = Fraction(1)
    is_integer: bool = False

    @property
    def size(self) -> int:
        return int(self.rows.stop - self.rows.start)


def _known(end: Term | None) -> Fraction | None:
    return end.operands[0] if end is not None and end.operation == "number" else None


def _block(variable: Variable, rows: slice, limit: int | None) -> Block:
    if variable.kind == "mass":
        return Block(rows, "law")
    low, high = _known(variable.low), _known(variable.high)
    if variable.kind == "integer":
        low = min(high or 0, 0) - Fraction(abs(limit or 0) + 1000) if low is None else low
        ends = (high, limit, max(low, Fraction(0)) + FARTHEST_INTEGER)
        high = Fraction(min(end for end in ends if end is not None))
        return Block(rows, "bounded", low, max(high - low, Fraction(0)), is_integer=True)
    if low is not None and high is not None:
        return Block(rows, "bounded", low, high - low)
    if low is not None:
        return Block(rows, "half-line", low)
    return Block(rows, "line") if high is None else Block(rows, "half-line", high, Fraction(-1))


def input_of(variable: Variable) -> str:
    return variable.name.partition("[")[0]


class Chart:
    """An end that depends on other variables is left to the caller, as a premise."""

    def __init__(self, variables: Sequence[Variable], limits: Mapping[str, int]) -> None:
        """`limits` says where the search stops, for the integer inputs that declare it."""
        self.names = [variable.name for variable in variables]
        self.blocks: list[Block] = []
        start = 0
        for _, group in groupby(
            variables, lambda v: (input_of(v), v.kind, v.law, _known(v.low), _known(v.high))
        ):
            first, *others = group
            rows = slice(start, start := start + 1 + len(others))
            self.blocks.append(_block(first, rows, limits.get(input_of(first))))
        each = [block for block in self.blocks for _ in range(block.size)]
        self._origins = np.array([[approximate(block.origin)] for block in each])
        self._spans = np.array([[approximate(block.span)] for block in each])
        self.integers = np.array([block.is_integer for block in each])
        self._laws = [block.rows for block in self.blocks if block.extent == "law"]
        self._runs = []
        for extent, group_ in groupby(self.blocks, lambda block: block.extent):
            run = list(group_)
            self._runs.append((extent, slice(run[0].rows.start, run[-1].rows.stop)))

    def points(self, positions: Floats) -> Floats:
        points = self._origins + self._spans * positions
        for rows in self._laws:
            points[rows] /= points[rows].sum(axis=0)
        return points

    def positions_of(self, points: Floats) -> Floats:
        return np.asarray((points - self._origins) / np.where(self._spans, self._spans, 1))

    def exact_values(self, positions: Sequence[Fraction]) -> dict[str, Fraction | int]:
        values: list[Fraction | int] = []
        for block in self.blocks:
            own = positions[block.rows]
            span = 1 / (sum(own) or Fraction(1)) if block.extent == "law" else block.span
            exact = (block.origin + span * position for position in own)
            values += map(round, exact) if block.is_integer else exact
        return dict(zip(self.names, values, strict=True))

    def whole(self, positions: Floats) -> Floats:
        """The positions with each integer variable at an integer."""
        if not self.integers.any():
            return positions
        spans = np.maximum(self._spans, 1)
        return np.where(self.integers[:, None], np.round(positions * spans) / spans, positions)

    def whole_points(self, positions: Floats) -> Floats:
        points = self.points(positions)
        points[self.integers] = np.round(points[self.integers])
        return points

    def pulled_back(self, gradient: Floats, positions: Floats, points: Floats) -> Floats:
        """A gradient in the values, as one in the positions."""
        gradient = gradient * self._spans
        for rows in self._laws:
            mean = np.einsum("ib,ib->b", gradient[rows], points[rows])
            gradient[rows] = (gradient[rows] - mean) / positions[rows].sum(axis=0)
        return gradient

    def coordinates(self, positions: Floats, logarithmic: bool) -> Floats:
        result = np.empty_like(positions)
        for extent, rows in self._runs:
            u = positions[rows]
            if extent == "line":
                result[rows] = np.arcsinh(u)
            elif extent == "bounded":
                u = u.clip(TINY, ALMOST_ONE)
                result[rows] = np.log(u / (1 - u)) if logarithmic else np.arcsin(np.sqrt(u))
            else:
                u = np.maximum(u, TINY)
                result[rows] = np.log(u) if logarithmic else np.arcsinh(np.sqrt(u))
        return result

    def positions(self, coordinates: Floats, logarithmic: bool) -> tuple[Floats, Floats]:
        """The positions at these coordinates, and their derivatives."""
        result, slopes = np.empty_like(coordinates), np.empty_like(coordinates)
        for extent, rows in self._runs:
            z = coordinates[rows].clip(-_REACH, _REACH)
            if extent == "line":
                result[rows], slopes[rows] = np.sinh(z), np.cosh(z)
            elif extent == "bounded" and logarithmic:
                u = result[rows] = np.minimum(1 / (1 + np.exp(-z)), ALMOST_ONE)
                slopes[rows] = u * (1 - u)
            elif extent == "bounded":
                result[rows], slopes[rows] = (np.sin(z) ** 2).clip(TINY, ALMOST_ONE), np.sin(2 * z)
            elif logarithmic:
                result[rows] = slopes[rows] = np.exp(z)
            else:
                result[rows], slopes[rows] = (np.sinh(z) ** 2).clip(TINY, 1 / TINY), np.sinh(2 * z)
        return result, slopes
