"""N(ε) over the whole grid, up to 200 points. CP-SAT, which mostly times out, runs on a sample."""

from collections.abc import Iterator

from benchmarks.assignment_model import TIME_LIMIT, run_baseline, run_ours
from benchmarks.harness import Measurement, duration, report_progress
from benchmarks.instances import Cell, cubed_grid, grid

ORDER = 40
SIZES = (12, 16, 20, 40, 80, 200)
# Odd, so that the sample runs through the values of every factor.
BASELINE_STRIDE = 9


def measure(repeats: int) -> Iterator[Measurement]:
    cells = [cell for points in SIZES for cell in grid(points, repeats)]
    yield line(f"N(ε), n = {SIZES[0]} to {SIZES[-1]}", cells, BASELINE_STRIDE)
    yield line("N(ε), 6 rows of cubed uniforms, n = 40 to 200", list(cubed_grid(repeats)), 5)


def line(job: str, cells: list[Cell], stride: int) -> Measurement:
    ours, pairs = [], []
    for index, cell in enumerate(cells):
        ours.append(run_ours(cell))
        if index % stride == 0:
            report_progress(f"  instance {index + 1} of {len(cells)}")
            pairs.append((ours[-1], run_baseline(cell)))
    proved = sum(outcome.proved for outcome in ours)
    gap = max(outcome.upper - outcome.lower for outcome in ours)
    slowest = max(outcome.seconds for outcome in ours)
    return Measurement(
        job=job,
        ours=f"{proved} of {len(ours)} proved, widest gap {gap}, slowest {duration(slowest)}",
        baseline=f"CP-SAT, 10 s limit, on a sample of {len(pairs)}: "
        f"{sum(theirs.proved for _, theirs in pairs)} proved "
        f"(ours {sum(own.proved for own, _ in pairs)}), "
        f"widest gap {max(theirs.upper - theirs.lower for _, theirs in pairs)}",
        ratio=None,
        target="≥ 95% proved in 10 s each; the rest within 1",
        met=proved >= 0.95 * len(ours) and gap <= 1 and slowest <= TIME_LIMIT,
        agrees=all(own.agrees_with(theirs) for own, theirs in pairs),
    )
