"""``smoothcheck probe``."""

from typing import Any

import typer

from verify.cli import checking, status
from verify.cli.output import console, print_json


@checking.with_settings(only=["seed", "instances", "max_points", "workers", "time_limit"])
def probe(
    targets: checking.Targets, as_json: checking.AsJson = False, *, settings: dict[str, Any]
) -> None:
    """Ask whether each premise is needed, and whether the constant is tight."""
    from verify.api import run_probe
    from verify.processes.children import children
    from verify.report.documents import folder
    from verify.report.terminal.outcomes import print_probe
    from verify.report.terminal.progress import ClaimProgress

    claims = checking.select_targets(targets).claims.values()
    options, resources = checking.read_flags(settings)
    probes = []
    try:
        with children(), ClaimProgress(console(stderr=True), len(claims)) as progress:
            for claim in claims:
                probes.append(run_probe(claim, options, resources))
                progress.add_claim()
    finally:
        if as_json:
            print_json({"probes": [folder.as_json(found) for found in probes]})
        else:
            for found in probes:
                print_probe(console(), found)
    if any(found.cut_short or found.outcome.error for found in probes):
        raise typer.Exit(status.NOT_PASSED)
