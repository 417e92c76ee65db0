"""How long a fresh interpreter takes to get going, against importing numpy."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.harness import Measurement, duration, timed

ORDER = 80
TARGET = 3
BASELINE = ("-c", "import numpy")
JOBS = {
    "`smoothcheck --help`": ("-m", "verify", "--help"),
    "`import constructions`": ("-c", "import constructions"),
}


def start(arguments: tuple[str, ...]) -> bool:
    return subprocess.run([sys.executable, *arguments], capture_output=True).returncode == 0


def measure(repeats: int) -> Iterator[Measurement]:
    for job, arguments in JOBS.items():
        # Taking turns spreads any change in the machine's load over both.
        turns = [
            [timed(partial(start, a)) for a in (arguments, BASELINE)] for _ in range(9 * repeats)
        ]
        ours, theirs = (median(seconds for seconds, _ in runs) for runs in zip(*turns, strict=True))
        yield Measurement(
            job=job,
            ours=duration(ours),
            baseline=f"`import numpy`: {duration(theirs)}",
            ratio=theirs / ours,
            target=f"at most {TARGET}× its time (ratio ≥ {1 / TARGET:.2f}×)",
            met=ours <= TARGET * theirs,
            agrees=all(succeeded for turn in turns for _, succeeded in turn),
        )
