"""N(ε) on 16 and 20 points, against CP-SAT."""

from collections.abc import Iterator
from statistics import median

from benchmarks.assignment_model import run_baseline, run_ours
from benchmarks.harness import Measurement, duration, report_progress
from benchmarks.instances import grid

ORDER = 30
TARGET = 300


def measure(repeats: int) -> Iterator[Measurement]:
    for points in (16, 20):
        # Half of the cells, in which every three factors still take all their combinations.
        cells = [cell for cell in grid(points, repeats) if sum(cell.levels) % 2 == 0]
        ours, theirs = list(map(run_ours, cells)), []
        for done, cell in enumerate(cells):
            report_progress(f"  n = {points}: baseline {done + 1} of {len(cells)}")
            theirs.append(run_baseline(cell))
        pairs = list(zip(ours, theirs, strict=True))
        ratio = median(baseline.seconds / own.seconds for own, baseline in pairs)
        ours_text, theirs_text = (
            f"median {duration(median(outcome.seconds for outcome in outcomes))}, "
            f"{sum(outcome.proved for outcome in outcomes)} of {len(cells)} exact"
            for outcomes in (ours, theirs)
        )
        yield Measurement(
            job=f"N(ε), n = {points}",
            ours=ours_text,
            baseline=f"CP-SAT, 10 s limit: {theirs_text}",
            ratio=ratio,
            target=f"≥ {TARGET}× at the median; always exact",
            met=ratio >= TARGET and all(outcome.proved for outcome in ours),
            agrees=all(own.agrees_with(baseline) for own, baseline in pairs),
        )
