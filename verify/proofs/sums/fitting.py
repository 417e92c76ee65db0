"""Finding simple rational multipliers that make an inequality hold on samples."""

import math
from fractions import Fraction

import numpy as np

from verify.proofs.sums.samples import Floats

_LARGEST = 64
_SLACK = 1e-9
_MOST_ROWS = 1200
_WIDEST_DENOMINATOR = 24


def simplest_between(low: float, high: float) -> Fraction | None:
    for denominator in range(1, _WIDEST_DENOMINATOR + 1):
        first, last = math.ceil(low * denominator), math.floor(high * denominator)
        if first <= last:
            return Fraction(min(max(0, first), last), denominator)
    return None


def fit(base: Floats, columns: Floats, scale: Floats) -> list[Fraction] | None:
    """Simple x with base + columns·x ≥ 0 in each row. The last are the first to be made 0."""
    import highspy

    base, columns = base / scale, columns / scale[:, None]
    if (base >= -_SLACK).all():
        return [Fraction(0)] * columns.shape[1]
    if not columns.shape[1]:
        return None
    rows = np.argsort(base, kind="stable")
    rows = np.concatenate(
        [rows[: _MOST_ROWS // 3], rows[_MOST_ROWS // 3 :: 1 + len(rows) // _MOST_ROWS]]
    )
    height, width = len(rows), columns.shape[1]
    programme = highspy.Highs()
    programme.setOptionValue("output_flag", False)
    programme.setOptionValue("presolve", "off")
    # Its threads are left alone: a process has one pool, and asking for another size is an error.
    programme.addVars(width, np.full(width, -_LARGEST), np.full(width, _LARGEST))
    starts = np.arange(height, dtype=np.int32) * width
    places = np.tile(np.arange(width, dtype=np.int32), height)
    lows, highs = -base[rows] - _SLACK, np.full(height, np.inf)
    programme.addRows(height, lows, highs, height * width, starts, places, columns[rows].ravel())

    def extreme(column: int, direction: int) -> float | None:
        programme.changeColCost(column, direction)
        programme.run()
        is_solved = programme.getModelStatus() == highspy.HighsModelStatus.kOptimal
        value: float = programme.getSolution().col_value[column]
        programme.changeColCost(column, 0)
        return value if is_solved else None

    chosen: list[Fraction] = []
    for column in reversed(range(width)):
        if (low := extreme(column, 1)) is None or (high := extreme(column, -1)) is None:
            return None
        if (value := simplest_between(low - 1e-5, high + 1e-5)) is None:
            return None
        programme.changeColBounds(column, float(value), float(value))
        chosen.insert(0, value)
    return chosen if (base + columns @ np.array(chosen, float) >= -10 * _SLACK).all() else None
