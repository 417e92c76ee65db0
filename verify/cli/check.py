"""``smoothcheck check``."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructions.errors import InputError
from verify.cli import checking, status
from verify.cli.family_options import FamilyOptions, with_family_options
from verify.cli.output import console
from verify.report.typeset.text import printable

if TYPE_CHECKING:
    from constructions.measures.family import Family
    from verify.reading.selection import Selection


@with_family_options
@checking.with_settings()
def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(help=checking.TARGETS_HELP, metavar="TARGET...", show_default=False),
    ] = None,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    *,
    settings: dict[str, Any],
    options: FamilyOptions,
) -> None:
    """Settle claims, and show a worked witness for each that fails.

    A claims file is Python, and is run.
    """
    from verify.report.terminal.outcomes import print_outcomes

    if not targets and settings["family"] is None:
        raise InputError("name a claim, a result or a .py file; `smoothcheck list` shows ours")
    selection = checking.select_targets(targets or [])
    if settings["family"] is not None:
        settings["family"] = _listed(options.load(settings["family"]))
        selection = _taking_a_family(selection, settings["family"])
    found = checking.run_review(selection, settings, out, as_json, print_outcomes)
    raise typer.Exit(status.status_after(found.claims))


def _listed(family: object) -> "Family":
    from constructions.measures.family import Family

    if not isinstance(family, Family):
        raise InputError("claims run on a family with listed members, and not on a constraint")
    return family


def _taking_a_family(selection: "Selection", family: "Family") -> "Selection":
    """The claims that the family fits. What is left out, and how points are numbered, is said."""
    from verify.evaluation.instances import takes_family

    claims = {name: c for name, c in selection.claims.items() if takes_family(c, family)}
    if not claims:
        raise InputError("none of these claims has an input that this family fits")
    notes = console(stderr=True)
    if left_out := len(selection.claims) - len(claims):
        notes.print(f"note: {left_out} claims are left out: this family fits none of their inputs")
    if list(family.space) != list(range(len(family.space))):
        numbers = ", ".join(f"{i} = {point}" for i, point in enumerate(family.space))
        notes.print(printable(f"note: the points are numbered {numbers}"), soft_wrap=True)
    return dataclasses.replace(selection, claims=claims)
