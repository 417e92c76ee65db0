"""``smoothcheck list``."""

from typing import Annotated

import typer

from verify.cli import checking
from verify.cli.output import console, print_json


def list_claims(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TARGET...]", help="Results or FILE.py; by default, the paper."),
    ] = None,
    as_json: checking.AsJson = False,
) -> None:
    """List the results and their claims, without checking them."""
    from verify.report.terminal.outcomes import print_contents

    selection = checking.select_targets(targets or [])
    contents = [
        (result, claims)
        for result in selection.paper.results
        if (claims := [member for member in result.claims if member.id in selection.claims])
    ]
    if not as_json:
        print_contents(console(), contents)
        return
    results = [
        {"id": result.id, "title": result.title, "claims": [member.id for member in claims]}
        for result, claims in contents
    ]
    fields = ("id", "statement", "source", "role", "ours", "repairs")
    listed = {member.id: member for member in selection.paper.claims}
    described = [{key: getattr(listed[name], key) for key in fields} for name in selection.claims]
    print_json({"results": results, "claims": described})
