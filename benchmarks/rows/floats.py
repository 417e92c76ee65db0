"""A compiled trace against hand-written numpy, and screening in floats against the exact search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Measurement, timed
from constructions import kl, total_variation
from verify import Claim, channels, claim, distributions, le
from verify.engine.searches import search_shard
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.search.floats.draws import draw_positions
from verify.search.floats.landscape import Landscape
from verify.search.floats.sites import Sites

ORDER = 22
BATCH = 4096
EVALUATION_TARGET = 0.8
SCREENING_TARGET = 50
EXACT_INSTANCES = 2000
TURNS = 15


@claim(p=distributions(), q=distributions())
def pinsker(p: Any, q: Any) -> Any:
    return le(2 * total_variation(p, q) ** 2, kl(p, q))


@claim(p=distributions(), q=distributions(), K=channels())
def data_processing(p: Any, q: Any, K: Any) -> Any:
    return le(kl(K(p), K(q)), kl(p, q))


def pinsker_by_hand(points: Any, size: int) -> Any:
    p, q = points[:size], points[size:]
    return 2 * (np.abs(p - q).sum(axis=0) / 2) ** 2, (p * np.log(p / q)).sum(axis=0)


def data_processing_by_hand(points: Any, size: int) -> Any:
    p, q = points[:size], points[size : 2 * size]
    channel = points[2 * size :].reshape(size, -1, points.shape[1])
    a, b = (np.einsum("xb,xyb->yb", law, channel) for law in (p, q))
    return (a * np.log(a / b)).sum(axis=0), (p * np.log(p / q)).sum(axis=0)


@dataclass(frozen=True)
class Job:
    name: str
    subject: Claim
    size: int
    by_hand: Callable[[Any, int], Any]

    def task(self) -> Task:
        return Task(self.subject.variant(min_points=self.size, max_points=self.size), Options())

    def landscape(self) -> Landscape:
        site = Sites(self.task(), "benchmark").at_size(self.size, reach=1)
        assert site is not None
        return site.landscape


JOBS = (
    Job("Pinsker on 6 points", pinsker, 6, pinsker_by_hand),
    Job("Pinsker on 100 points", pinsker, 100, pinsker_by_hand),
    Job("data processing on 6 points", data_processing, 6, data_processing_by_hand),
)


def evaluation(job: Job, repeats: int) -> Measurement:
    landscape = job.landscape()
    shares = np.random.default_rng(0).random((len(landscape.chart.names), BATCH))
    points = landscape.chart.points(shares)
    ways = partial(landscape.program.values, points), partial(job.by_hand, points, job.size)
    # Taking turns spreads any change in the machine's load over both.
    turns = [[timed(way, runs=5) for way in ways] for _ in range(TURNS * repeats)]
    ours, theirs = (min(seconds for seconds, _ in runs) for runs in zip(*turns, strict=True))
    (_, values), (_, sides) = turns[0]
    return Measurement(
        job=f"Evaluating a trace: {job.name}",
        ours=f"{BATCH / ours:,.0f} a second",
        baseline=f"hand-written numpy: {BATCH / theirs:,.0f} a second",
        ratio=theirs / ours,
        target=f"at least {EVALUATION_TARGET}×",
        met=theirs >= EVALUATION_TARGET * ours,
        agrees=np.allclose(values[[0, len(values) // 2]], sides),
    )


def screening(job: Job, repeats: int) -> Measurement:
    landscape, random = job.landscape(), np.random.default_rng(0)

    def screen() -> bool:
        reading = landscape.screen(draw_positions(landscape.chart, random, BATCH))
        return bool((landscape.margins(reading) < 0).any())

    seconds, failures = timed(lambda: [screen() for _ in range(10 * repeats)], runs=2)
    ours = BATCH * len(failures) / seconds
    exact = partial(search_shard, job.task(), 0, EXACT_INSTANCES * repeats, counts_distinct=False)
    seconds, tally = timed(exact, runs=2)
    theirs = tally.instances / seconds
    return Measurement(
        job=f"Instances screened, drawing included: {job.name}",
        ours=f"{ours:,.0f} a second",
        baseline=f"our exact search: {theirs:,.0f} a second",
        ratio=ours / theirs,
        target=f"at least {SCREENING_TARGET}×",
        met=ours >= SCREENING_TARGET * theirs,
        agrees=not any(failures) and not tally.is_settled,
    )


def measure(repeats: int) -> Iterator[Measurement]:
    with np.errstate(all="ignore"):
        yield from (evaluation(job, repeats) for job in JOBS)
        yield from (screening(job, repeats) for job in (JOBS[0], JOBS[2]))
