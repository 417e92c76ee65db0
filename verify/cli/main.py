"""The entry point: registers the subcommands, and turns every failure into an exit status."""

import io
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from constructions.errors import SmoothcheckError
from verify.cli.analyze import analyze
from verify.cli.ask import ask
from verify.cli.check import check
from verify.cli.game import game
from verify.cli.init import init
from verify.cli.ladder import ladder
from verify.cli.list import list_claims
from verify.cli.probe import probe
from verify.cli.repair import repair
from verify.cli.replay import replay
from verify.cli.review import review
from verify.cli.status import (
    BAD_INPUT,
    DONE,
    INTERRUPTED,
    NOT_PASSED,
    PIPE_CLOSED,
    REFUTED,
    TERMINATED,
)
from verify.processes.streams import ForgivingStream
from verify.report.typeset.text import printable

app = typer.Typer(
    name="smoothcheck",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# A formula may start with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(ask)
for _command in (check, repair, init, review, replay, probe, list_claims, analyze, game, ladder):
    app.command("list" if _command is list_claims else None)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"smoothcheck {version('smoothcheck')}")
        raise typer.Exit


@app.callback()
def _smoothcheck(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Check the inequalities of a proof on finite spaces, in exact arithmetic."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command in this process, and give its exit status."""
    try:
        app(arguments, prog_name="smoothcheck")
    except SystemExit as ended:
        return int(ended.code or DONE)
    except SmoothcheckError as error:
        print(f"error: {printable(str(error), keep_newlines=True)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Python's own status, 1, would read as a refutation.
        traceback.print_exc()
        print(
            "error: smoothcheck failed internally; this says nothing of your input", file=sys.stderr
        )
        return NOT_PASSED
    return DONE


def _on_sigterm(*_: object) -> None:
    # `timeout` sends it twice, and the second must not stop the saving.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.stdout = output = ForgivingStream(sys.stdout)
    sys.stderr = ForgivingStream(sys.stderr)
    signal.signal(signal.SIGTERM, _on_sigterm)
    status = run()
    output.flush()
    if status == INTERRUPTED and signal.getsignal(signal.SIGTERM) is not _on_sigterm:
        status = TERMINATED
    elif status in (DONE, REFUTED) and output.lost_its_reader:
        status = PIPE_CLOSED
    sys.exit(status)
