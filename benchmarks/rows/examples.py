"""`smoothcheck check` on the first release's examples, against that release's own code."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.first_release import ROOT, first_release, output_of
from benchmarks.harness import Measurement, duration, timed_in_turns

ORDER = 85
TARGET = 2
ROUNDS = 3


def refuted(code: Path, examples: Path) -> set[str]:
    """The claims that the code in one folder refutes, of those in another."""
    files = map(str, sorted(examples.glob("*.py")))
    report = json.loads(output_of(code, "check", *files, "--json"))
    return {c["id"] for c in report["claims"] if c["verdict"] == "refuted"}


def measure(repeats: int) -> Iterator[Measurement]:
    with first_release() as release:
        folders = ((release, release), (ROOT, release), (ROOT, ROOT))
        commands = [partial(refuted, code, files / "examples") for code, files in folders]
        (theirs, their_ids), *runs = timed_in_turns(commands, ROUNDS * repeats)
    for are_theirs, (ours, our_ids) in zip((True, False), runs, strict=True):
        files = "the first release's files" if are_theirs else "today's files"
        yield Measurement(
            job=f"`smoothcheck check examples/*.py`, {files}",
            ours=duration(ours),
            baseline=f"the first release, on its own: {duration(theirs)}",
            ratio=theirs / ours,
            target=f"at most {TARGET}× its time (ratio ≥ {1 / TARGET:.2f}×)",
            met=ours <= TARGET * theirs,
            agrees=our_ids == their_ids if are_theirs else our_ids >= their_ids,
        )
