"""Seeded simulation of long games. Its results are floats: they estimate, and never refute."""

import bisect
import itertools
import math
import random
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import approximate
from constructions.learning.classes import HypothesisClass
from constructions.learning.learners import Scoreboard
from constructions.learning.protocol import (
    Adversary,
    Learner,
    LearnerLike,
    as_learner,
    check_adversary,
    next_distribution,
)
from constructions.measures.distribution import Distribution

MAX_ROUNDS = 10**8


@dataclass(frozen=True)
class RegretEstimate:
    """The mean regret of some runs, with Student's confidence interval [low, high] for it.

    `regrets` has each run's final regret, and `curve` the mean regret after each round.
    """

    mean: float
    low: float
    high: float
    confidence: float
    regrets: tuple[float, ...] = field(repr=False)
    curve: tuple[float, ...] = field(repr=False)

    def __str__(self) -> str:
        level = f"{100 * self.confidence:g}%"
        return f"{self.mean:.2f} ({level} interval {self.low:.2f} to {self.high:.2f})"

    def _repr_html_(self) -> str:
        row = [len(self.curve), len(self.regrets), self]
        return html_table(["rounds", "runs", "simulated regret"], [row])


def simulate(
    learner: LearnerLike,
    adversary: Adversary,
    functions: HypothesisClass,
    horizon: int,
    *,
    runs: int = 20,
    seed: int = 0,
    confidence: float = 0.95,
    on_run: Callable[[], object] | None = None,
) -> RegretEstimate:
    """Estimate `expected_regret` from independent runs.

    Points and labels are drawn, and the learner is charged its probability of a mistake. Runs
    depend on the seed and not on the learner, so learners that share a seed meet the same
    examples. `on_run` is called after each run, to show progress. Raises TooLargeError past 10⁸
    rounds in all.

    >>> from constructions.learning.adversaries import iid_adversary
    >>> from constructions.learning.classes import thresholds
    >>> from constructions.learning.learners import Hedge
    >>> F, p = thresholds(4), Distribution(["1/4"] * 4)
    >>> estimate = simulate(Hedge(F, 500), iid_adversary(p, F[2], "1/10"), F, 500, runs=5)
    >>> 0 < estimate.low < estimate.high < math.sqrt(500 * math.log(5) / 2)
    True
    """
    player, board = as_learner(learner), Scoreboard(functions)
    check_adversary(adversary)
    rounds = check_count(horizon, "the horizon", least=1)
    count = check_count(runs, "the number of runs", least=2)
    if rounds * count > MAX_ROUNDS:
        raise TooLargeError(
            f"the limit is {MAX_ROUNDS:,} rounds over all the runs; use fewer or shorter runs"
        )
    level = approximate(confidence)
    if not 0 < level < 1:
        raise InputError(f"the confidence must lie strictly between 0 and 1, not {confidence}")
    total, regrets = np.zeros(rounds), []
    for run in range(count):
        source = random.Random(f"{seed}/{run}")
        steps = _regret_steps(player, adversary, functions, board, source)
        curve = np.fromiter(steps, dtype=float, count=rounds).cumsum()
        total += curve
        regrets.append(float(curve[-1]))
        if on_run is not None:
            on_run()
    mean = statistics.fmean(regrets)
    margin = student_quantile(level, count - 1) * statistics.stdev(regrets) / math.sqrt(count)
    means = tuple((total / count).tolist())
    return RegretEstimate(mean, mean - margin, mean + margin, level, tuple(regrets), means)


def _regret_steps(
    learner: Learner,
    adversary: Adversary,
    functions: HypothesisClass,
    board: Scoreboard,
    source: random.Random,
) -> Iterator[float]:
    ours, theirs, scores = learner.start(), adversary.start(), board.level
    while True:
        cumulative = _cumulative(next_distribution(adversary, theirs, functions))
        x = functions.space[bisect.bisect(cumulative, source.random() * cumulative[-1])]
        guess = _chance(learner.estimate(ours, x), "the prediction")
        y = int(source.random() < _chance(approximate(adversary.label(theirs, x)), "a label"))
        scores, rise = board.after(scores, x, y)
        yield abs(y - guess) - rise
        ours, theirs = learner.update(ours, x, y), adversary.update(theirs, x, y)


@lru_cache(maxsize=256)
def _cumulative(law: Distribution) -> list[float]:
    return list(itertools.accumulate(map(approximate, law)))


def _chance(value: float, name: str) -> float:
    if not 0 <= value <= 1:
        raise InputError(f"{name} must be a probability, in [0, 1], not {value}")
    return value


def student_quantile(confidence: float, freedom: int) -> float:
    """The t with P(|T| ≤ t) = `confidence`, for Student's T with these degrees of freedom.

    >>> round(student_quantile(0.95, 9), 3)
    2.262
    """
    # With t = √ν tan θ, the density of θ on [0, π/2] is proportional to cos^(ν−1) θ.
    angles = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(freedom)), 20_001)
    density = np.cos(angles) ** (freedom - 1)
    area = np.concatenate([[0], np.cumsum(density[1:] + density[:-1])])
    return math.sqrt(freedom) * math.tan(np.interp(confidence * area[-1], area, angles))
