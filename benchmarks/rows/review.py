"""The whole default review, on two workers against one."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Measurement, duration, timed

ORDER = 90
TARGET = 1.7
SECONDS = 60


def review(workers: int) -> bytes:
    command = [sys.executable, "-m", "verify", "review", "--json", "--workers", str(workers)]
    return subprocess.run(command, capture_output=True, check=True).stdout


def measure(repeats: int) -> Iterator[Measurement]:
    (two, ours), (one, theirs) = (timed(partial(review, workers), repeats) for workers in (2, 1))
    yield Measurement(
        job="`smoothcheck review`, two workers",
        ours=duration(two),
        baseline=f"one worker: {duration(one)}",
        ratio=one / two,
        target=f"at least {TARGET}×, within {SECONDS} s",
        met=one >= TARGET * two and two <= SECONDS,
        agrees=ours == theirs,
    )
