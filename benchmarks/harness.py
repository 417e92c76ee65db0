"""What a row reports, and the helpers for measuring it."""

import importlib
import pkgutil
import resource
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar

from benchmarks import rows

T = TypeVar("T")


@dataclass(frozen=True)
class Measurement:
    """One line of the table. `agrees` says whether our answers matched the baseline's."""

    job: str
    ours: str
    baseline: str
    ratio: float | None
    target: str
    met: bool
    agrees: bool


def row_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(rows.__path__)]


def run_row(name: str, repeats: int) -> tuple[int, list[Measurement], float]:
    """A row's place, its measurements, and the peak megabytes of this process and its children."""
    row = importlib.import_module(f"{rows.__name__}.{name.replace('-', '_')}")
    measurements = list(row.measure(repeats))
    processes = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(who).ru_maxrss for who in processes)
    return row.ORDER, measurements, peak / (1 << (20 if sys.platform == "darwin" else 10))


def timed(work: Callable[[], T], runs: int = 1) -> tuple[float, T]:
    """The wall-clock seconds of the quickest run, and the result of the last."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def timed_in_turns(works: Sequence[Callable[[], T]], rounds: int) -> list[tuple[float, T]]:
    """The quickest run of each. Taking turns spreads any change in the machine's load over all."""
    turns = [[timed(work) for work in works] for _ in range(rounds)]
    return [min(runs, key=itemgetter(0)) for runs in zip(*turns, strict=True)]


def processor_seconds() -> float:
    """Used so far by this process, and by the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def processor_timed(work: Callable[[], T]) -> tuple[float, T]:
    start = processor_seconds()
    result = work()
    return processor_seconds() - start, result


def duration(seconds: float) -> str:
    """Three digits, in a unit that suits them."""
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def report_progress(text: str) -> None:
    """Progress goes to standard error, so that standard output holds only the table."""
    print(text, file=sys.stderr, flush=True)
