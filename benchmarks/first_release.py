"""The first release's own code, as a baseline for whole commands."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

COMMIT = "c0561ae"
ROOT = Path(__file__).parents[1]


@contextmanager
def first_release() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"this row needs a git clone that holds {COMMIT}")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def output_of(code: Path, *arguments: str) -> bytes:
    """What the command prints, with the package in the folder `code`."""
    command = [sys.executable, "-m", "verify", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(code)}
    return subprocess.run(command, cwd=code, env=environment, capture_output=True).stdout
