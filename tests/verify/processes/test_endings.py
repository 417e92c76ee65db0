"""However a run ends, what it found is saved, and no worker is left."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.command import COMMAND, claims_file
from verify import read_report
from verify.processes.pool import Child, ChildDied

ENDLESS = """
import os, pathlib

@claim(n=integers(1, 9))
def quick(n):
    return le(n, 3)

more = [quick.variant(id=f"quick-{i}") for i in range(3)]

@claim(n=integers(1, 9))
def endless(n):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    return sum(range(10**11)) > 0
"""


def started(folder, workers=1):
    """The command, and its worker's id, once the last claim holds that worker's interpreter."""
    process = subprocess.Popen(
        [*COMMAND, "check", claims_file(folder, ENDLESS), f"--workers={workers}", "--out=out"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # Tests that run as a background job would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (marks := list(folder.glob("*.pid"))):
        assert process.poll() is None
        time.sleep(0.05)
    return process, int(marks[0].stem)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "status", "workers"),
    [(signal.SIGTERM, 143, 1), pytest.param(signal.SIGINT, 130, 2, marks=pytest.mark.slow)],
)
def test_a_signal_saves_what_was_found(tmp_path, number, status, workers):
    process, _ = started(tmp_path, workers)
    process.send_signal(number)
    output, errors = process.communicate(timeout=60)
    assert process.returncode == status
    assert ": refuted" in output
    assert "Interrupted" in output
    assert "Traceback" not in errors
    assert "endless" in read_report(tmp_path / "out/report.json").not_reached


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/self").exists(), reason="only Linux can end a busy interpreter")
def test_a_busy_worker_ends_with_a_killed_parent(tmp_path):
    process, worker = started(tmp_path)
    process.kill()
    try:
        # The worker shares standard error, which closes only when it is gone.
        process.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        os.kill(worker, signal.SIGKILL)
        raise
    assert process.returncode == -signal.SIGKILL


def test_a_child_ends_where_the_parents_id_never_changes(tmp_path, monkeypatch):
    (tmp_path / "as_on_windows.py").write_text(
        "import os, time\n"
        "from verify.processes import parent\n"
        "os.getppid = lambda: 1\n"
        "parent._ask_to_be_killed_with_parent = lambda: None\n"
        "parent.Parent().send('busy')\n"
        "time.sleep(100)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    child = Child("as_on_windows")
    try:
        assert child.receive(60) == "busy"
        child._process.stdin.close()
        with pytest.raises(ChildDied):
            child.receive(30)
    finally:
        child.kill()


@pytest.mark.slow
def test_a_closed_pipe_is_no_refutation_and_loses_nothing(tmp_path):
    file = claims_file(
        tmp_path, "@claim(n=integers(1, 9))\ndef f(n):\n    print(n)\n    return n > 0"
    )
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "check", file, "--no-solver", "--workers=1", "--out", tmp_path / "out"]
    status = subprocess.call(command, stdout=writer, stderr=writer, timeout=120)
    os.close(writer)
    assert status == 141
    assert read_report(tmp_path / "out/report.json")["f"].passed
