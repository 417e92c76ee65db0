"""``smoothcheck review``."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli import checking, status
from verify.cli.output import console


def review(
    paper: Annotated[
        Path | None,
        typer.Argument(metavar="[PAPER.py]", help="Your paper; by default, arXiv:2602.20585v1."),
    ] = None,
    seed: checking.Seed = 0,
    workers: checking.Workers = None,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    instances: checking.Instances = None,
    max_points: checking.MaxPoints = None,
    thorough: checking.Thorough = False,
    solver: checking.Solver = True,
    time_limit: checking.TimeLimit = None,
) -> None:
    """Check a whole paper: a status for each result, and the findings."""
    from verify.evaluation.options import Options
    from verify.reading.claims_files import load_paper
    from verify.report.terminal.outcomes import print_review

    if paper is None:
        selection = checking.select_targets([])
    else:
        loaded = load_paper(paper)
        selection = checking.Selection(loaded, loaded.claims, [paper.name])
    options = Options(seed, instances, max_points, thorough, solver)
    means = checking.resources(workers, time_limit)
    checking.prepare_folder(out)
    found = checking.run_review(selection, options, means)
    if not as_json:
        print_review(console(), found)
        if found.findings:
            target = "ID" if paper is None else f"{paper}::ID"
            hint = f"`smoothcheck check {target}` shows a witness."
            hint += " --out DIR writes the report." if out is None else ""
            console().print(hint, soft_wrap=True)
    checking.deliver(found, out, as_json)
    if found.not_reached:
        raise typer.Exit(status.INTERRUPTED)
    if any(
        outcome.error and (outcome.verdict == "error" or outcome.cut_short)
        for outcome in found.claims
    ):
        raise typer.Exit(status.NOT_PASSED)
