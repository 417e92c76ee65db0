"""`smoothcheck check` on the first release's examples, against that release's own code."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.first_release import ROOT, first_release, output_of
from benchmarks.harness import Measurement, duration, timed

ORDER = 85
TARGET = 2


def refuted(code: Path, examples: Path) -> set[str]:
    """The claims that the code in one folder refutes, of those in another."""
    files = map(str, sorted(examples.glob("*.py")))
    report = json.loads(output_of(code, "check", *files, "--json"))
    return {c["id"] for c in report["claims"] if c["verdict"] == "refuted"}


def measure(repeats: int) -> Iterator[Measurement]:
    with first_release() as release:
        theirs, their_ids = timed(partial(refuted, release, release / "examples"), repeats)
        for job, folder in (("the first release's files", release), ("today's files", ROOT)):
            ours, our_ids = timed(partial(refuted, ROOT, folder / "examples"), repeats)
            yield Measurement(
                job=f"`smoothcheck check examples/*.py`, {job}",
                ours=duration(ours),
                baseline=f"the first release, on its own: {duration(theirs)}",
                ratio=theirs / ours,
                target=f"at most {TARGET}× its time (ratio ≥ {1 / TARGET:.2f}×)",
                met=ours <= TARGET * theirs,
                agrees=our_ids == their_ids if folder is release else our_ids >= their_ids,
            )
