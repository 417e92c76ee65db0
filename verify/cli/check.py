"""``smoothcheck check``."""

from typing import Annotated

import typer

from verify.cli import checking, status
from verify.cli.output import console


def check(
    targets: checking.Targets,
    seed: checking.Seed = 0,
    workers: checking.Workers = None,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    instances: checking.Instances = None,
    max_points: checking.MaxPoints = None,
    thorough: checking.Thorough = False,
    solver: checking.Solver = True,
    time_limit: checking.TimeLimit = None,
    constant: Annotated[
        str | None,
        typer.Option(metavar="C", help='Where a "≲" fails for every constant, beat this one.'),
    ] = None,
) -> None:
    """Settle claims, and show a worked witness for each that fails.

    A claims file is Python, and is run.
    """
    from constructions.exact.rationals import parse_rational
    from verify.engine.options import Options
    from verify.report.terminal import print_outcome, print_summary

    asked = None if constant is None else parse_rational(constant)
    options = Options(seed, instances, max_points, thorough, solver, asked)
    selection = checking.select_targets(targets)
    means = checking.resources(workers, time_limit)
    checking.prepare_folder(out)
    found = checking.run_review(selection, options, means)
    if not as_json:
        terminal = console()
        for outcome in found.claims:
            print_outcome(terminal, outcome)
        print_summary(terminal, found)
    checking.deliver(found, out, as_json)
    raise typer.Exit(status.INTERRUPTED if found.not_reached else status.status_after(found.claims))
