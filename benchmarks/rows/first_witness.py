"""The time to the first confirmed witness of Gilmer's conjecture, over 20 seeds."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from operator import itemgetter
from pathlib import Path
from statistics import median

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from benchmarks.harness import Measurement, duration, timed
from verify.claims.claim import Claim
from verify.engine.shards import explore
from verify.engine.stages import confirm
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.processes.claim_modules import load_file
from verify.processes.executors import Executor
from verify.search.tally import Tally

ORDER = 20
TARGET = 10
SEEDS = 20
EXAMPLES = 3000
ROUNDS = 3


class Found(BaseException):
    """Stops Hypothesis at once, so that it is not charged for shrinking or replaying."""


def fails_in_floats(weights: list[int]) -> bool:
    law = [weight / sum(weights) for weight in weights]
    if max(law[1], law[2]) + law[3] >= 1 / 2:
        return False
    union = [0.0] * 4
    for first in range(4):
        for second in range(4):
            union[first | second] += law[first] * law[second]
    return sum((p - u) * math.log(p) for p, u in zip(law, union, strict=True)) <= 0


def with_hypothesis(number: int) -> list[int] | None:
    found = []

    @seed(number)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(st.integers(1, 1000), min_size=4, max_size=4))
    def test(weights: list[int]) -> None:
        if fails_in_floats(weights):
            found.append(weights)
            raise Found

    with suppress(Found):
        test()
    return found[0] if found else None


def with_the_engine(gilmer: Claim, number: int) -> Witness | None:
    task = Task(gilmer, Options(seed=number))
    failure = explore(task, Executor(), Tally()).failure
    confirmed = failure and confirm(task, failure)
    return confirmed if isinstance(confirmed, Witness) else None


def measure(repeats: int) -> Iterator[Measurement]:
    gilmer = load_file(Path(__file__).parents[2] / "examples/information.py").gilmer
    seeds = range(SEEDS * repeats)
    # Taking turns, in several rounds, spreads any change in the machine's load over both.
    searches = (partial(with_the_engine, gilmer), with_hypothesis)
    turns = [[timed(partial(s, n)) for s in searches] for _ in range(ROUNDS) for n in seeds]
    ours, theirs = (
        [min(runs[n :: len(seeds)], key=itemgetter(0)) for n in seeds]
        for runs in zip(*turns, strict=True)
    )
    our_time, their_time = (median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    witnesses = [witness for _, witness in ours if witness]
    laws = ([Fraction(mass) for mass in witness.inputs["A"]] for witness in witnesses)
    yield Measurement(
        job="First confirmed witness of Gilmer's conjecture",
        ours=f"{duration(our_time)}; found on {len(witnesses)} of {len(seeds)} seeds",
        baseline=f"Hypothesis, in floats: {duration(their_time)}; "
        f"found on {sum(bool(found) for _, found in theirs)}",
        ratio=their_time / our_time,
        target=f"at least {TARGET}×, on every seed",
        met=their_time >= TARGET * our_time and len(witnesses) == len(seeds),
        agrees=all(fails_in_floats([int(mass * 10**15) for mass in law]) for law in laws),
    )
