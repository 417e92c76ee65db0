"""``smoothcheck replay``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructions.errors import InputError
from verify.cli import checking, status
from verify.cli.output import console, print_json
from verify.report.typeset.text import printable

if TYPE_CHECKING:
    from verify.claims.claim import Claim
    from verify.outcomes.origin import Origin


@checking.with_settings(only=["time_limit"])
def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A witness or a proof, as --out saves them.")
    ],
    claims: Annotated[
        Path | None,
        typer.Option(metavar="LEMMAS.py", help="The file that defines the claim, if it is yours."),
    ] = None,
    as_json: checking.AsJson = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Say whether a saved witness still fails, or a certificate still proves its claim."""
    from verify.api import run_replay
    from verify.evaluation.stored import read_evidence
    from verify.report.documents import folder
    from verify.report.terminal.outcomes import print_outcome

    stored = read_evidence(file)
    claim = _claim_for(stored.claim, stored.origin, claims)
    outcome = run_replay(stored, claim, checking.read_flags(settings)[1])
    if as_json:
        print_json({"claims": [folder.as_json(outcome)]})
    else:
        print_outcome(console(), outcome)
    raise typer.Exit(status.status_after([outcome]))


def _claim_for(name: str, origin: "Origin | None", file: Path | None) -> "Claim":
    """A file that is named decides, so that a renamed or mended copy can be tried."""
    from verify.api import built_in_paper, refuse_users_origin
    from verify.engine.origins import origin_of
    from verify.reading.claims_files import load_paper

    advice = "name the file that defines it with --claims"
    paper = built_in_paper() if file is None else load_paper(file)
    claim = next((member for member in paper.claims if member.id == name), None)
    if claim is None and file is not None and origin is not None and origin.built_in:
        return _claim_for(name, origin, None)
    if file is None or (claim is not None and origin_of(claim).built_in):
        refuse_users_origin(name, origin, advice)
    if claim is None:
        place = file or "the built-in paper"
        raise InputError(f"{place} has no claim {name[:200]!r}{'' if file else f'; {advice}'}")
    if origin is not None and origin != origin_of(claim):
        first = "the built-in paper" if origin.built_in else origin.file[:200] or "a notebook"
        note = f"note: this was saved for a claim of {first}, and is tried on that of {file}"
        console(stderr=True).print(printable(note), soft_wrap=True)
    return claim
