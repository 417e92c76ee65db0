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
    from verify.engine.probe import probe_claim
    from verify.evaluation.options import Options
    from verify.processes.children import children
    from verify.report.documents import folder
    from verify.report.terminal.outcomes import print_probe
    from verify.report.terminal.progress import claim_progress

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
