"""One path through a claim as a function of positions: its slack, and how far premises are off."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.search.floats.charts import Chart
from verify.search.floats.operations import Floats
from verify.search.floats.program import Program
from verify.search.floats.sides import goal_sides, premise_sides
from verify.symbolic.obligations import Obligation

TOLERANCE = 1e-12
"""A premise that is off by no more than this may still hold exactly."""

_TIE = 1e-9
_SMALLEST_SCALE = 1e-280
# Work is counted in units that take about a microsecond.
_CALL_WORK = 12
_CELLS_PER_UNIT = 500
_GRADIENT_FACTOR = 5


@dataclass
class Ledger:
    """The work done so far. It is a count, and so the same on every machine."""

    spent: float = 0


@dataclass(frozen=True)
class SideValues:
    """Both sides of each goal and premise, a row each, with a column for each instance."""

    small: Floats
    large: Floats
    gap: Floats
    """large − small, and the bound on its rounding error if that was computed."""
    excess: Floats
    """How far each premise is off, for the size of its sides: at most 0 where it holds."""
    premise_sides: tuple[Floats, Floats]

    @property
    def slack(self) -> Floats:
        """The gap for the size of the sides, from −1 to 1; ∞ where it is undefined."""
        slack = self.gap / (np.abs(self.small) + np.abs(self.large) + _SMALLEST_SCALE)
        return np.where(np.isnan(slack), np.inf, slack)


class Landscape:
    """Raises NotCompilableError if the obligation has no form in floats."""

    def __init__(self, obligation: Obligation, limits: Mapping[str, int], ledger: Ledger) -> None:
        self.ledger = ledger
        self.obligation = obligation
        self.chart = Chart(obligation.variables, limits)
        self.goals, self.premises = goal_sides(obligation), premise_sides(obligation)
        pairs = [*self.goals, *self.premises]
        roots = [*(pair.small for pair in pairs), *(pair.large for pair in pairs)]
        self.program = Program(roots, self.chart.names)
        self.equalities = np.array([p.is_equality for p in self.premises], dtype=bool)
        self.branches = np.array([p.is_branch for p in self.premises], dtype=bool)
        self.has_ratio = np.array([not p.has_zero for p in self.premises], dtype=bool)
        self._identities = np.zeros((len(self.goals), 1), dtype=bool)

    def set_aside_identities(self, reading: SideValues) -> None:
        """A goal whose sides tie on almost every draw has no slope, and would hide the others'.

        From now on it counts only where it fails.
        """
        self._identities |= (np.abs(reading.slack) < _TIE).mean(axis=1, keepdims=True) > 0.8
        reading.gap[self._identities & (reading.gap >= 0)] = np.inf

    def work(self, columns: int, with_gradient: bool = False) -> float:
        calls = self.program.steps + len(self.chart.blocks) + 8
        cells = (self.program.cells + 8 * (len(self.chart.names) + len(self.premises))) * columns
        work = calls * _CALL_WORK / 2 + cells / _CELLS_PER_UNIT
        return work * (_GRADIENT_FACTOR if with_gradient else 1)

    def screen(self, positions: Floats) -> SideValues:
        """Error bounds are computed only where they could change the sign of a gap."""
        points = self.chart.whole_points(positions)
        self.ledger.spent += self.work(points.shape[1])
        reading = self._reading(self.program.values(points))
        if len(close := np.flatnonzero((reading.slack < _TIE).any(axis=0))):
            self.ledger.spent += 2 * self.work(len(close))
            done = self.program.forward(points[:, close])
            reading.gap[:, close] = self._reading(done.values, done.errors).gap
        return reading

    def read(self, points: Floats, softness: float = 0) -> tuple[SideValues, Any]:
        """The reading with error bounds, and what `gradient` needs."""
        self.ledger.spent += self.work(points.shape[1], with_gradient=True)
        done = self.program.forward(points, softness)
        return self._reading(done.values, done.errors), done

    def gradient(
        self, reading: SideValues, done: Any, goal_weights: tuple[Floats, Floats], pressure: Floats
    ) -> Floats:
        """Of the weighted sides of the goals, plus `pressure` times each premise's excess."""
        small, large = reading.premise_sides
        share = reading.excess * self.has_ratio[:, None]
        pressure = pressure / self._scales(small, large)
        weights = [
            goal_weights[0],
            pressure * (1 - share * np.sign(small)),
            goal_weights[1],
            pressure * (-1 - share * np.sign(large)),
        ]
        return self.program.gradient(done, np.concatenate(weights))

    def shortfall(self, reading: SideValues, rows: NDArray[np.bool_] | None = None) -> Floats:
        """For each instance, how far the premises (or those in `rows`) are off in all."""
        excess: Floats = np.where(self.equalities[:, None], np.abs(reading.excess), reading.excess)
        total = np.maximum(excess if rows is None else excess[rows], 0).sum(axis=0)
        return np.where(np.isnan(total), np.inf, total)

    def margins(self, reading: SideValues) -> Floats:
        """The least slack of each instance that meets the premises, and ∞ for the others."""
        return np.where(self.shortfall(reading) <= TOLERANCE, reading.slack.min(axis=0), np.inf)

    def _scales(self, small: Floats, large: Floats) -> Floats:
        return np.where(self.has_ratio[:, None], np.abs(small) + np.abs(large) + _SMALLEST_SCALE, 1)

    def _reading(self, values: Floats, errors: Floats | None = None) -> SideValues:
        count, half = len(self.goals), len(values) // 2
        small, large = values[:count], values[half : half + count]
        gap = large - small
        if errors is not None:
            gap += errors[:count] + errors[half : half + count]
        if self._identities.any():
            gap[self._identities & (gap >= 0)] = np.inf
        below, above = values[count:half], values[half + count :]
        excess = (below - above) / self._scales(below, above)
        if not np.isfinite(excess).all():
            excess = np.where(np.isfinite(excess), excess, np.where(below <= above, -1, np.nan))
        return SideValues(small, large, gap, excess, (below, above))
