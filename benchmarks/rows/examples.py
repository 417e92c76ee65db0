"""`smoothcheck check` on the first release's examples, against that release's own code."""

import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Measurement, duration, timed

ORDER = 85
TARGET = 2
FIRST_RELEASE = "c0561ae"
ROOT = Path(__file__).parents[2]


def unpack_first_release(folder: Path) -> None:
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"the row 'examples' needs a git clone that holds {FIRST_RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


def refuted(code: Path, examples: Path) -> set[str]:
    """The claims that the code in one folder refutes, of those in another."""
    files = map(str, sorted(examples.glob("*.py")))
    done = subprocess.run(
        [sys.executable, "-m", "verify", "check", *files, "--json"],
        cwd=code,
        env={**os.environ, "PYTHONPATH": str(code)},
        capture_output=True,
    )
    return {c["id"] for c in json.loads(done.stdout)["claims"] if c["verdict"] == "refuted"}


def measure(repeats: int) -> Iterator[Measurement]:
    with TemporaryDirectory() as name:
        release = Path(name)
        unpack_first_release(release)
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
