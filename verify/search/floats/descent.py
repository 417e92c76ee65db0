"""Following the gradient of the slack from many starts, with the premises as penalties."""

from contextlib import suppress

import numpy as np

from verify.search.floats.landscape import Landscape, SideValues
from verify.search.floats.operations import Floats
from verify.search.floats.quasi_newton import minimize

_EVALUATIONS = 20
_SOFTNESS = (0.05, 0.02, 0.01, 0.005, 0.003, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
# Soft penalties let a start cross to another basin, and stiff ones keep it out of far corners.
_FIRST_STIFFNESS = (10.0, 3000.0, 200.0)
_GREATEST_STIFFNESS = 1e5
_CLEARANCE, _LEAST_CLEARANCE = 1e-3, 1e-9
_DEEP_ENOUGH = -0.01
_LOWEST_SLACK = -0.5
_ITERATION_WORK = 150
_CELLS_PER_UNIT = 12


class _DeepEnough(Exception):
    pass


class Descent:
    """Each column pursues one goal, by the ratio of its sides or by their difference.

    Premises are met by the method of multipliers, a little on their safe side.
    """

    def __init__(
        self, landscape: Landscape, positions: Floats, by_ratio: np.ndarray, to_the_end: bool
    ) -> None:
        """Unless it goes `to_the_end`, a round stops where an instance fails by a wide margin."""
        self.landscape = landscape
        self.positions = positions
        self.rounds = 0
        self.moves_integers = True
        reading = landscape.screen(positions)
        self._goals = reading.slack.argmin(axis=0)
        self._by_ratio = by_ratio
        self._firmness = np.resize(_FIRST_STIFFNESS, len(by_ratio))
        self._multipliers = np.zeros_like(reading.excess)
        self._stops_early = not to_the_end
        self._floor = -np.inf if to_the_end and not landscape.premises else _LOWEST_SLACK
        self._observe(reading)

    def _observe(self, reading: SideValues) -> None:
        self.reading = reading
        self.margins = self.landscape.margins(reading)
        small, large = (self._pursued(side) for side in (reading.small, reading.large))
        self._scales = np.abs(small) + np.abs(large) + 1e-280
        self._uses_ratio = self._by_ratio & (np.sign(small) * np.sign(large) > 0)

    def _pursued(self, rows: Floats) -> Floats:
        return rows[self._goals, np.arange(len(self._goals))]

    def keep(self, columns: np.ndarray) -> None:
        self.positions, self._multipliers = (
            table[:, columns] for table in (self.positions, self._multipliers)
        )
        self._goals, self._by_ratio = self._goals[columns], self._by_ratio[columns]
        self._firmness = self._firmness[columns]
        self._observe(self.landscape.screen(self.positions))

    def advance(self, logarithmic: bool) -> None:
        """One round, in one of the two charts."""
        landscape, chart = self.landscape, self.landscape.chart
        self._logarithmic = logarithmic
        self._stiffness = np.minimum(self._firmness * 4.0**self.rounds, _GREATEST_STIFFNESS)
        inside = landscape.has_ratio & ~landscape.equalities
        # A start that already fails can afford to stay well inside.
        spare = (-self.reading.slack.min(axis=0) / 100).clip(0, _CLEARANCE * self._stops_early)
        clearance = np.maximum(spare, max(_CLEARANCE / 4.0**self.rounds, _LEAST_CLEARANCE))
        self._clearance = inside[:, None] * clearance
        softens = landscape.program.can_soften and self.rounds < len(_SOFTNESS)
        self._softness = _SOFTNESS[self.rounds] if softens else 0
        start = chart.coordinates(self.positions, logarithmic)
        with suppress(_DeepEnough):
            end = minimize(self._objective, start, _EVALUATIONS, 6 if logarithmic else 0.5)
            self.positions = chart.positions(end, logarithmic)[0]
        if len(self._multipliers):
            relaxed = landscape.read(chart.points(self.positions))[0]
            self._multipliers = np.nan_to_num(self._pressure(relaxed))
        self.rounds += 1
        self._observe(landscape.screen(self.positions))

    @property
    def is_fully_tightened(self) -> bool:
        """Whether maxima are no longer softened, and premises no longer kept at a distance."""
        is_plain = not self.landscape.premises and not self.landscape.program.can_soften
        return is_plain or self.rounds > len(_SOFTNESS) + 1

    def fix_integers(self) -> None:
        self.positions = self.landscape.chart.whole(self.positions)
        self.moves_integers = False

    def _pressure(self, reading: SideValues) -> Floats:
        pressure = self._multipliers + self._stiffness * (reading.excess + self._clearance)
        return np.where(self.landscape.equalities[:, None], pressure, np.maximum(pressure, 0))

    def _objective(self, coordinates: Floats) -> tuple[Floats, Floats]:
        landscape, chart = self.landscape, self.landscape.chart
        landscape.ledger.spent += _ITERATION_WORK + coordinates.size / _CELLS_PER_UNIT
        positions, slopes = chart.positions(coordinates, self._logarithmic)
        points = chart.points(positions)
        reading, done = landscape.read(points, self._softness)
        if self._stops_early and not (self.moves_integers and chart.integers.any()):
            is_deep = reading.slack.min() < _DEEP_ENOUGH and not self._softness
            if is_deep and landscape.margins(reading).min() < _DEEP_ENOUGH:
                self.positions = positions
                raise _DeepEnough
        value, weights = self._slack(reading)
        pressure = self._pressure(reading)
        value += (pressure * pressure).sum(axis=0) / (2 * self._stiffness)
        gradient = landscape.gradient(reading, done, weights, pressure)
        gradient = chart.pulled_back(gradient, positions, points) * slopes
        if not self.moves_integers:
            gradient[chart.integers] = 0
        gradient[~np.isfinite(gradient)] = 0
        return np.where(np.isfinite(value), value, np.inf), gradient

    def _slack(self, reading: SideValues) -> tuple[Floats, tuple[Floats, Floats]]:
        """Half the log of the ratio, or the scaled difference, and its slopes in the two sides."""
        small, large, gap = map(self._pursued, (reading.small, reading.large, reading.gap))
        mean = 2 * np.sqrt(np.abs(small)) * np.sqrt(np.abs(large))
        scale = np.where(self._uses_ratio, mean, self._scales)
        quotient = gap / scale
        # A deep failure must not pay for leaving the premises.
        slope = (quotient > self._floor) / np.hypot(1, quotient)
        weights = np.zeros((2, *reading.gap.shape))
        for row, (side, sign) in enumerate(((small, -1), (large, 1))):
            through_scale = np.where(self._uses_ratio, quotient / (2 * side), 0)
            weights[row, self._goals, np.arange(len(gap))] = slope * (sign / scale - through_scale)
        return np.arcsinh(np.maximum(quotient, self._floor)), (weights[0], weights[1])
