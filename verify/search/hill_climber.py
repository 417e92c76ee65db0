"""The one hill climber. It needs no derivative: only `nearby`, and a score for each evaluation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from verify.claims.domains.source import Source
from verify.claims.run import Picker
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.pickers import HintedPicker, RandomPicker

Score: TypeAlias = tuple[float, ...]
"""Higher is better. The last entry is a measure, and those before it are ranks."""

_LEAST_GAIN = 0.01


class Scored(NamedTuple):
    score: Score
    evaluation: Evaluation


class Foothold(NamedTuple):
    """Where a climb stands after a try."""

    best: Scored
    has_moved: bool
    stale: int
    """The tries since the last real progress."""


def by_score(scored: Scored) -> Score:
    return scored.score


def uphill(
    inputs: Inputs,
    source: Source,
    start: Scored,
    judge: Callable[[Instance, Picker], Scored | None],
) -> Iterator[Foothold]:
    """Try one neighbour after another, and move to each that is no worse. The caller stops it.

    `judge` gives None for an instance that the climb must not stand on.
    """
    best, stale = start, 0
    while True:
        stale += 1
        instance = inputs.nearby(best.evaluation.instance, source)
        found = instance and judge(instance, _picker(best.evaluation, source))
        if found and found.score >= best.score:
            if _is_real_progress(best.score, found.score):
                stale = 0
            best = found
        yield Foothold(best, best is found, stale)


def _picker(earlier: Evaluation, source: Source) -> Picker:
    if earlier.run.picks and source.chance(3, 4):
        return HintedPicker(value for _, value in earlier.run.picks)
    return RandomPicker(source)


def _is_real_progress(old: Score, new: Score) -> bool:
    """Creeping towards a limit must not keep a climb alive."""
    return new > old and (new[:-1] != old[:-1] or new[-1] - old[-1] > abs(old[-1]) * _LEAST_GAIN)
