"""Running a command in this process, where a real one would prove nothing more."""

import io
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from verify.cli import checking
from verify.cli.main import run


def smoothcheck(*arguments, cwd="."):
    """Like `tests.command.smoothcheck`. Claims get children only if the arguments ask for them."""
    output, errors = io.StringIO(), io.StringIO()
    with (
        chdir(cwd),
        redirect_stdout(output),
        redirect_stderr(errors),
        patch.object(sys, "path", list(sys.path)),
        patch.multiple(checking, STALL_SECONDS=None, _MOST_DEFAULT_WORKERS=1),
    ):
        status = run([str(argument) for argument in arguments])
    assert "Traceback" not in errors.getvalue(), errors.getvalue()
    return CompletedProcess(arguments, status, output.getvalue(), errors.getvalue())
