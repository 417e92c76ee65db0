"""The entry point: registers the subcommands, and turns every failure into an exit status."""

import io
import sys
import traceback
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from constructions.errors import SmoothcheckError
from verify.cli.status import BAD_INPUT, INTERRUPTED, NOT_PASSED
from verify.report.text import printable

_COMMANDS = ("review", "check", "replay", "probe", "list", "analyze", "game", "ladder")

app = typer.Typer(
    name="smoothcheck",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in _COMMANDS:
    if find_spec(f"verify.cli.{_name}"):
        _module = import_module(f"verify.cli.{_name}")
        app.command(_name)(getattr(_module, _name, None) or getattr(_module, f"{_name}_claims"))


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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="smoothcheck")
    except SmoothcheckError as error:
        print(f"error: {printable(str(error), keep_newlines=True)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:
        # Python's own status, 1, would read as a refutation.
        traceback.print_exc()
        print(
            "error: smoothcheck failed internally; this says nothing of your input", file=sys.stderr
        )
        sys.exit(NOT_PASSED)
