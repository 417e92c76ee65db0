"""What the commands that settle claims share: their options, targets, progress and output."""

import functools
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from constructions.exact.rationals import parse_rational
from verify.cli.output import console, print_json
from verify.evaluation.options import (
    SETTINGS,
    STALL_SECONDS,
    Options,
    Resources,
    Setting,
    read_settings,
)

if TYPE_CHECKING:
    from rich.console import Console

    from verify.outcomes.review import Review
    from verify.reading.selection import Selection

Command: TypeAlias = Callable[..., None]

_MOST_DEFAULT_WORKERS = 8

TARGETS_HELP = "Claim ids, result ids, FILE.py, or FILE.py::CLAIM."
Targets = Annotated[list[str], typer.Argument(help=TARGETS_HELP, metavar="TARGET...")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write reports and witnesses here.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]


def with_settings(
    only: Sequence[str] = tuple(SETTINGS), without: Sequence[str] = ()
) -> Callable[[Command], Command]:
    """Shows typer a flag for each setting, in place of the command's `settings` parameter."""
    names = [name for name in only if name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def expanded(**arguments: Any) -> None:
            settings = {name: arguments.pop(name) for name in names}
            command(**arguments, settings=settings)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
        parameters = [*own, *(_flag(name, SETTINGS[name]) for name in names)]
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {p.name: p.annotation for p in parameters}
        return expanded

    return decorate


def _flag(name: str, setting: Setting) -> inspect.Parameter:
    is_plain = setting.kind in (bool, int, float, str)
    kind: Any = setting.kind if is_plain else str if setting.kind is Fraction else Path
    option = typer.Option(
        # A switch that is off by default needs no --no-….
        *([f"--{name.replace('_', '-')}"] if setting.default is False else []),
        help=setting.help,
        metavar=setting.metavar,
        min=1 if setting.positive and kind is int else None,
        max=setting.most,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=setting.default,
        annotation=Annotated[kind | None if setting.default is None else kind, option],
    )


def read_flags(settings: Mapping[str, Any]) -> tuple[Options, Resources]:
    """A command always runs claims in child processes, and by default on every core."""
    options, resources = read_settings(
        {
            name: parse_rational(value) if SETTINGS[name].kind is Fraction else value
            for name, value in settings.items()
            if value is not None
        }
    )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return options, replace(
        resources,
        workers=resources.workers or min(cores or 1, _MOST_DEFAULT_WORKERS),
        stall_limit=resources.time_limit or STALL_SECONDS,
    )


def select_targets(targets: Sequence[str]) -> "Selection":
    from verify.api import built_in_paper
    from verify.reading import selection

    return selection.select_targets(targets, built_in_paper)


def run_review(
    selection: "Selection",
    settings: Mapping[str, Any],
    out: Path | None,
    as_json: bool,
    print_for_people: Callable[["Console", "Review"], None],
) -> "Review":
    """Settle the selection with progress shown, then print and save it, even if interrupted."""
    from verify import api
    from verify.report.documents import folder
    from verify.report.terminal.progress import ClaimProgress

    options, resources = read_flags(settings)
    with ClaimProgress(console(stderr=True), len(selection.claims)) as progress:

        def show(review: "Review") -> None:
            progress.stop()
            if as_json:
                print_json(folder.as_json(review))
            else:
                print_for_people(console(), review)

        found = api.run_review(selection, options, resources, out=out, watcher=progress, show=show)
    if out is not None:
        console(stderr=True).print(f"Wrote the reports and witnesses to {out}", soft_wrap=True)
    return found
