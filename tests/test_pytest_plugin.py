"""The plugin, in other people's projects."""

import os
import re
import subprocess
import sys

from tests.command import claims_file

MARKED = """
import pytest

OLD = True

@pytest.mark.skip(reason="later")
@claim(n=integers(1, 3))
def skipped_above(n):
    return False

@claim(n=integers(1, 3))
@pytest.mark.skip
def skipped_below(n):
    return False

@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif("OLD", reason="too old")
@claim(n=integers(1, 3))
def skipped_if(n):
    return False

@pytest.mark.skipif(False, reason="never")
@claim(n=integers(1, 3))
def not_skipped(n):
    return False

@pytest.mark.xfail
@claim(n=integers(1, 3))
def known_false(n):
    return False

@pytest.mark.xfail(strict=True)
@claim(n=integers(1, 3), proof_effort=0)
def mended(n):
    return True

@pytest.mark.skip
class TestLater:
    @claim(n=integers(1, 3))
    def in_a_class(n):
        return False
"""


def run_pytest(folder, *arguments):
    plugin = ["-p", "pytest_smoothcheck", "-p", "no:cacheprovider"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *plugin, *arguments],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    ).stdout


def test_marks_are_honoured_wherever_they_are_written(tmp_path):
    output = run_pytest(tmp_path, claims_file(tmp_path, MARKED))
    assert re.findall(r"^lemmas.py::(\S+) ([A-Z]+)", output, re.M) == [
        ("skipped_above", "SKIPPED"),
        ("skipped_below", "SKIPPED"),
        ("skipped_if", "SKIPPED"),
        ("not_skipped", "FAILED"),
        ("known_false", "XFAIL"),
        ("mended", "FAILED"),
        ("in_a_class", "SKIPPED"),
    ]


def test_a_project_with_modules_of_the_same_names_is_unharmed(tmp_path):
    for name in ("verify", "constructions"):
        (tmp_path / f"{name}.py").write_text("OWN = True\n")
    (tmp_path / "test_own.py").write_text(
        "import constructions as c, verify\ndef test_own():\n    assert verify.OWN and c.OWN\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
