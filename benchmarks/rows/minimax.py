"""The minimax regret of thresholds on 3 to 7 points, against Diracs."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from statistics import median

from benchmarks.harness import Measurement, duration, report_progress, timed
from constructions.learning.classes import HypothesisClass, thresholds
from constructions.learning.game.minimax import minimax_regret, solve_game
from constructions.measures.family import Family
from constructions.measures.named import diracs

ORDER = 60
TARGET = 100
BASELINE_SECONDS = 10
CALIBRATION_SECONDS = 0.3


def with_fractions(functions: HypothesisClass, family: Family, horizon: int) -> Fraction:
    """Memoised recursion, over the same reduced positions as the solver's."""
    columns = list(zip(*functions.table(), strict=True))
    members = [[(i, mass) for i, mass in enumerate(member) if mass] for member in family]

    def after(gaps: tuple[int, ...], left: int, column: tuple[int, ...], label: int) -> Fraction:
        losses = [gap + (guess != label) for gap, guess in zip(gaps, column, strict=True)]
        least = min(losses)
        return value(tuple(min(loss - least, left) for loss in losses), left) - least

    @cache
    def value(gaps: tuple[int, ...], left: int) -> Fraction:
        if left == 0:
            return Fraction(0)
        worth = [
            (1 + after(gaps, left - 1, column, 0) + after(gaps, left - 1, column, 1)) / 2
            for column in columns
        ]
        return max(sum((mass * worth[i] for i, mass in row), Fraction(0)) for row in members)

    return value((0,) * len(functions), horizon)


def longest_baseline_game(
    functions: HypothesisClass, family: Family
) -> tuple[int, float, Fraction]:
    """The largest horizon that the baseline solves in time, its seconds, and its value.

    Its time is nearly proportional to the positions, which saves trying every horizon.
    """

    def positions(horizon: int) -> int:
        return solve_game(functions, family, horizon).positions

    horizon, too_long = 1, None
    while True:
        seconds, value = timed(partial(with_fractions, functions, family, horizon))
        if seconds > BASELINE_SECONDS:
            too_long, horizon = horizon, horizon - 1
            continue
        allowed = BASELINE_SECONDS if seconds > CALIBRATION_SECONDS else 2 * CALIBRATION_SECONDS
        affordable, longer = positions(horizon) * allowed / seconds, horizon
        while longer + 1 != too_long and positions(longer + 1) <= affordable:
            longer += 1
        if longer == horizon and (seconds > CALIBRATION_SECONDS or too_long):
            return horizon, seconds, value
        horizon = max(longer, horizon + 1)


def measure(repeats: int) -> Iterator[Measurement]:
    ours, theirs, horizons, agrees = [], [], [], True
    for points in range(3, 8):
        functions, family = thresholds(points), diracs(points)
        horizon, baseline, expected = longest_baseline_game(functions, family)
        seconds, value = timed(partial(minimax_regret, functions, family, horizon), 3 * repeats)
        report_progress(f"  n = {points}, T = {horizon}: {duration(seconds)}, {duration(baseline)}")
        ours.append(seconds)
        theirs.append(baseline)
        horizons.append(horizon)
        agrees &= value == expected
    ratio = median(slow / fast for slow, fast in zip(theirs, ours, strict=True))
    yield Measurement(
        job=f"Minimax regret, thresholds on 3 to 7 points, T = {', '.join(map(str, horizons))}",
        ours=duration(median(ours)),
        baseline=f"Memoised Fractions: {duration(median(theirs))}",
        ratio=ratio,
        target=f"≥ {TARGET}× at the median",
        met=ratio >= TARGET,
        agrees=agrees,
    )
