"""``smoothcheck repair``."""

from typing import Any

import typer

from verify.cli import checking, status


@checking.with_settings(without=["family", "repair"])
def repair(
    targets: checking.Targets,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Propose the best constant, or a missing premise, for each claim that fails.

    Each proposal is searched and proved afresh. Your file is not changed.
    """
    from verify.report.terminal.outcomes import print_outcomes

    selection = checking.select_targets(targets)
    found = checking.run_review(
        selection, settings | {"repair": True}, out, as_json, print_outcomes
    )
    raise typer.Exit(status.status_after([o for o in found.claims if not o.repairs]))
