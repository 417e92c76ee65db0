"""From a failure in floats to simple rational values that may fail too."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify.search.floats.charts import TINY, Chart
from verify.search.floats.equalities import onto_equalities
from verify.search.floats.landscape import TOLERANCE, Landscape
from verify.search.floats.operations import Floats

_DIGITS = (1, 2, 3, 4, 6, 9, 14)
_SNAPS = (0.03, 1e-6)
_FLOORS = (1e-2, 1e-4, 1e-8, 1e-16, 1e-32)
_MOST_PROPOSALS = 6


def exact_position(position: Floats, digits: int = 15) -> list[Fraction]:
    return [Fraction(f"{share:.{digits - 1}e}") for share in position]


def proposals(landscape: Landscape, position: Floats) -> Iterator[dict[str, Fraction | int]]:
    """Values for the variables near this position, the simplest first."""
    chart = landscape.chart
    shapes = np.stack(list(_simplified(chart, position)), axis=1)
    rounded = np.concatenate([_rounded(chart, shapes, digits) for digits in _DIGITS], axis=1)
    reading = landscape.screen(np.where(rounded == 0, TINY, rounded))
    fails = reading.slack.min(axis=0) < 0
    fails &= landscape.shortfall(reading, ~landscape.equalities) <= TOLERANCE
    columns = list({rounded[:, c].tobytes(): c for c in np.flatnonzero(fails)}.values())
    # Zeros and ties may break a strict premise, so the last proposals are the least changed.
    plain = [c for c in np.flatnonzero(fails) if c % shapes.shape[1] == shapes.shape[1] - 1]
    chosen = [*columns[: _MOST_PROPOSALS - 3], *plain[:1], *plain[-3:-2], *plain[-1:]]
    for column in dict.fromkeys(chosen):
        if (exact := onto_equalities(landscape, exact_position(rounded[:, column]))) is not None:
            yield chart.exact_values(exact)


def _simplified(chart: Chart, position: Floats) -> Iterator[Floats]:
    """With equal entries, with small ones at an end or away from it, and last as it is."""
    position = position.copy()
    level = position.copy()
    is_bounded = np.zeros(len(position), dtype=bool)
    for block in chart.blocks:
        if block.extent == "law":
            position[block.rows] /= position[block.rows].max()
        is_bounded[block.rows] = block.extent == "bounded"
        level[block.rows] = np.median(position[block.rows])
    yield level
    for snap in _SNAPS:
        snapped = np.where(is_bounded & (position > 1 - snap), 1, position)
        yield np.where((np.abs(position) < snap) & ~chart.integers, 0, snapped)
    for floor in _FLOORS:
        yield np.where((position >= 0) & (position < floor) & ~chart.integers, floor, position)
    yield position


def _rounded(chart: Chart, positions: Floats, digits: int) -> Floats:
    """To significant digits, counted from the nearer end of a range."""
    from_top = (positions > 0.99) & (positions <= 1)
    distance = np.where(from_top, 1 - positions, positions)
    unit = 10.0 ** (np.floor(np.log10(np.maximum(np.abs(distance), TINY))) - digits + 1)
    distance = np.round(distance / unit) * unit
    rounded = np.where(from_top, 1 - distance, distance)
    return np.where(chart.integers[:, None], chart.whole(positions), rounded)
