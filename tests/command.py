"""Running the real command, as a user would."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "verify"]
IMPORTS = "from fractions import Fraction\nfrom constructions import *\nfrom verify import *\n"


def smoothcheck(*arguments, cwd=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def claims_by_id(done):
    return {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


def claims_file(folder, source, name="lemmas.py"):
    """The source under three lines of imports."""
    path = folder / name
    path.write_text(IMPORTS + textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return path
