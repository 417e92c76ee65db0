"""Measure each row beside its baseline, and print a Markdown table.

The exit status is 1 if any answer disagrees with its baseline. A missed target is only marked.
"""

import argparse
import multiprocessing
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import Measurement, report_progress, row_names, run_row

MEMORY_LIMIT_MB = 1024
HEADER = ("Job", "Ours", "Baseline", "Ratio", "Target", "Peak memory", "Answers", "Result")


def table_line(measurement: Measurement, megabytes: float) -> str:
    ratio = measurement.ratio
    met = measurement.met and measurement.agrees and megabytes < MEMORY_LIMIT_MB
    return markdown_line(
        measurement.job,
        measurement.ours,
        measurement.baseline,
        "–" if ratio is None else f"{ratio:,.{0 if ratio >= 10 else 2}f}×",
        measurement.target,
        f"{megabytes:.0f} MB",
        "agree" if measurement.agrees else "DISAGREE",
        "met" if met else "miss",
    )


def markdown_line(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(models, platform.processor() or platform.machine())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{processor}, {cores} cores, {platform.system()}, Python {platform.python_version()}"


def main(arguments: list[str]) -> int:
    known = row_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"by default all of: {', '.join(known)}")
    parser.add_argument("--repeats", type=int, default=1, help="multiply the instances by this")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.rows if name not in known]:
        parser.error(f"there is no row {unknown[0]!r}; the rows are {', '.join(known)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    results = []
    for name in options.rows or known:
        report_progress(f"measuring {name}")
        # A fresh process gives each row its own peak memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results.append(pool.submit(run_row, name, options.repeats).result())
    results.sort(key=lambda result: result[0])

    print(markdown_line(*HEADER), markdown_line(*["---"] * len(HEADER)), sep="\n")
    for _, measurements, megabytes in results:
        for measurement in measurements:
            print(table_line(measurement, megabytes))
    print(f"\nHardware: {hardware()}. Peak memory includes the baseline; its limit is 1 GB.")
    return int(not all(line.agrees for _, lines, _ in results for line in lines))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
