"""``smoothcheck probe``."""

import typer

from verify.cli import checking, status
from verify.cli.output import console, print_json


def probe(
    targets: checking.Targets,
    seed: checking.Seed = 0,
    workers: checking.Workers = None,
    as_json: checking.AsJson = False,
    instances: checking.Instances = None,
    max_points: checking.MaxPoints = None,
    time_limit: checking.TimeLimit = None,
) -> None:
    """Ask whether each premise is needed, and whether the constant is tight."""
    from verify.engine.isolation import children
    from verify.engine.options import Options
    from verify.engine.probe import probe_claim
    from verify.report import folder
    from verify.report.progress import claim_progress
    from verify.report.terminal import print_probe

    claims = checking.select_targets(targets).claims
    options = Options(seed, instances, max_points)
    means = checking.resources(workers, time_limit)
    probes = []
    try:
        with children(), claim_progress(console(stderr=True), len(claims)) as shown:
            for claim in claims:
                probes.append(probe_claim(claim, options, means.executor(means.worker_count())))
                shown.add_claim()
    finally:
        if as_json:
            print_json({"probes": [folder.as_json(found) for found in probes]})
        else:
            for found in probes:
                print_probe(console(), found)
    if any(found.cut_short or found.outcome.error for found in probes):
        raise typer.Exit(status.NOT_PASSED)
