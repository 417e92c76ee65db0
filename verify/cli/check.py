"""``smoothcheck check``."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from constructions.errors import InputError
from verify.cli import checking, status
from verify.cli.family_options import FamilyOptions, with_family_options
from verify.cli.output import console
from verify.report.typeset.text import printable

if TYPE_CHECKING:
    from constructions.measures.family import Family


@with_family_options
def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(help=checking.TARGETS_HELP, metavar="TARGET...", show_default=False),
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
    constant: Annotated[
        str | None,
        typer.Option(metavar="C", help='Where a "≲" fails for every constant, beat this one.'),
    ] = None,
    family: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Run the claims on this one family; by default, all."),
    ] = None,
    *,
    options: FamilyOptions,
) -> None:
    """Settle claims, and show a worked witness for each that fails.

    A claims file is Python, and is run.
    """
    from constructions.exact.rationals import parse_rational
    from verify.evaluation.options import Options
    from verify.report.terminal.outcomes import print_outcome, print_summary

    asked = None if constant is None else parse_rational(constant)
    if not targets and family is None:
        raise InputError("name a claim, a result or a .py file; `smoothcheck list` shows ours")
    selection = checking.select_targets(targets or [])
    pinned = None if family is None else _listed(options.load(family))
    if pinned is not None:
        selection = _taking_a_family(selection, pinned)
    settings = Options(seed, instances, max_points, thorough, solver, asked, pinned)
    means = checking.resources(workers, time_limit)
    checking.prepare_folder(out)
    found = checking.run_review(selection, settings, means)
    if not as_json:
        terminal = console()
        for outcome in found.claims:
            print_outcome(terminal, outcome)
        print_summary(terminal, found)
    checking.deliver(found, out, as_json)
    raise typer.Exit(status.INTERRUPTED if found.not_reached else status.status_after(found.claims))


def _listed(family: object) -> "Family":
    from constructions.measures.family import Family

    if not isinstance(family, Family):
        raise InputError("claims run on a family with listed members, and not on a constraint")
    return family


def _taking_a_family(selection: checking.Selection, family: "Family") -> checking.Selection:
    """The claims that the family fits. What is left out, and how points are numbered, is said."""
    from verify.evaluation.instances import takes_family

    claims = [claim for claim in selection.claims if takes_family(claim, family)]
    if not claims:
        raise InputError("none of these claims has an input that this family fits")
    notes = console(stderr=True)
    if left_out := len(selection.claims) - len(claims):
        notes.print(f"note: {left_out} claims are left out: this family fits none of their inputs")
    if list(family.space) != list(range(len(family.space))):
        numbers = ", ".join(f"{i} = {point}" for i, point in enumerate(family.space))
        notes.print(printable(f"note: the points are numbered {numbers}"), soft_wrap=True)
    return dataclasses.replace(selection, claims=claims)
