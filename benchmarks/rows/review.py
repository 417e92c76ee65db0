"""The whole default review, against the first release's and against one worker."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.first_release import ROOT, first_release, output_of
from benchmarks.harness import Measurement, duration, timed_in_turns

ORDER = 90
SLOWDOWN = 2
SPEEDUP = 1.7
ROUNDS = 3


def review(code: Path, workers: int) -> bytes:
    return output_of(code, "review", "--json", "--workers", str(workers))


def refuted(report: bytes) -> set[str]:
    return {claim["id"] for claim in json.loads(report)["claims"] if claim["verdict"] == "refuted"}


def measure(repeats: int) -> Iterator[Measurement]:
    with first_release() as release:
        commands = [partial(review, *run) for run in ((release, 2), (ROOT, 2), (ROOT, 1))]
        (before, theirs), (two, ours), (one, alone) = timed_in_turns(commands, ROUNDS * repeats)
    yield Measurement(
        job="`smoothcheck review`, two workers",
        ours=duration(two),
        baseline=f"the first release: {duration(before)}",
        ratio=before / two,
        target=f"at most {SLOWDOWN}× its time (ratio ≥ {1 / SLOWDOWN:.2f}×)",
        met=two <= SLOWDOWN * before,
        agrees=refuted(ours) >= refuted(theirs),
    )
    yield Measurement(
        job="`smoothcheck review`, two workers",
        ours=duration(two),
        baseline=f"one worker: {duration(one)}",
        ratio=one / two,
        target=f"at least {SPEEDUP}×",
        met=one >= SPEEDUP * two,
        agrees=ours == alone,
    )
