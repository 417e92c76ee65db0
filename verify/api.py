"""Checking claims from Python: in a script, a test or a notebook. The commands call it too."""

import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.paper import Paper, results_by_id
from verify.engine.origins import defining_file, origin_of, with_origin
from verify.engine.replays import replay_stored
from verify.engine.review import assemble_review
from verify.engine.scheduling import Schedule, Watcher
from verify.evaluation.options import Options, Resources, read_settings
from verify.evaluation.stored import read_evidence, read_stored
from verify.outcomes.certificate import ProofCertificate
from verify.outcomes.origin import Origin
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Review
from verify.outcomes.witness import Witness
from verify.processes.children import children
from verify.processes.claim_modules import claims_in
from verify.processes.executors import Executor
from verify.reading.claims_files import select
from verify.reading.selection import Selection, joined

if TYPE_CHECKING:
    from verify.engine.probe import Probe


def built_in_paper() -> Paper:
    from verify.paper.catalogue import PAPER

    return PAPER


def _as_claim(claim: Claim | str) -> Claim:
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise InputError(f"{claim!r} is not a claim; decorate a function with @claim(...)")
    first, *others = select(built_in_paper(), [claim])
    if others or first.id != claim:
        raise InputError(f"{claim} is a whole result; name one of its claims, such as {first.id}")
    return first


def check(claim: Claim | str, **settings: Any) -> Outcome:
    """Settle a claim of your own, or one of the built-in paper's by its id.

    The settings are the command's options, such as `seed` and `max_points`. It runs in this
    process, unless `workers` or `time_limit` is given.

    >>> check("lemma-17.block-size").verdict
    'refuted'
    """
    claim = _as_claim(claim)
    return Schedule({claim.id: claim}, *read_settings(settings)).settle_all()[claim.id]


def review(
    paper: Paper | Path | str | Iterable[Claim | str] | None = None,
    *,
    out: Path | str | None = None,
    **settings: Any,
) -> Review:
    """Settle a paper, a claims file or a list of claims; by default, the built-in paper.

    `out` is a folder for the reports and witnesses. The settings are those of `check`.
    """
    if isinstance(paper, Path | str):
        selection = Selection.of_file(paper)
    elif paper is None or isinstance(paper, Paper):
        selection = Selection.of(paper or built_in_paper())
    else:
        selection = _listed(list(map(_as_claim, paper)))
    return run_review(selection, *read_settings(settings), out=out)


def _listed(claims: list[Claim]) -> Selection:
    groups = {"": claims}
    if len({claim.id for claim in claims}) < len(claims):
        groups = {}
        for claim in claims:
            origin = origin_of(claim)
            label = "" if origin.built_in else origin.file or "yours"
            groups.setdefault(label, []).append(claim)
    papers = {label: Paper("Claims", results_by_id(group)) for label, group in groups.items()}
    selection = joined({label: Selection.of(paper) for label, paper in papers.items()})
    return replace(selection, paper=replace(selection.paper, title="Claims"))


def run_review(
    selection: Selection,
    options: Options,
    resources: Resources,
    *,
    out: Path | str | None = None,
    watcher: Watcher | None = None,
    show: Callable[[Review], None] = lambda _: None,
) -> Review:
    """The one path into a review. An interruption is raised once all is shown and saved."""
    from verify.report.documents.folder import reserved_folder

    if not selection.claims:
        raise InputError("there are no claims to review")
    if options.coq and out is None:
        raise InputError("--coq needs --out DIR, the folder for its files (`out` in Python)")
    schedule = Schedule(selection.claims, options, resources, watcher)
    interruption = None
    with nullcontext() if out is None else reserved_folder(out):
        try:
            schedule.settle_all()
        except KeyboardInterrupt as error:
            interruption = error
        outcomes = dict(schedule.outcomes)
        files = [path.name for path in dict.fromkeys(selection.files.values())]
        found = assemble_review(selection.paper, outcomes, options, selection.claims, files)
        try:
            show(found)
        finally:
            if out is not None:
                _save(found, out, _replay_files(selection))
    if interruption is not None:
        raise interruption
    return found


def _save(found: Review, out: Path | str, files: dict[str, Path]) -> None:
    from verify.report.documents.folder import write_folder

    try:
        write_folder(found, out, files)
    except KeyboardInterrupt:
        # Half a folder would mix this run with the last.
        write_folder(found, out, files)
        raise


def _replay_files(selection: Selection) -> dict[str, Path]:
    """For each of the user's claims, a file in which `replay --claims` will find it."""
    files = dict(selection.files)
    for name, claim in selection.claims.items():
        file = None if name in files else defining_file(claim)
        if file is not None and claim in claims_in(sys.modules[claim.module or ""]):
            files[name] = file.resolve()
    return files


def repair(claim: Claim | str, **settings: Any) -> Outcome:
    """Settle a claim and, if it fails, look for the best constant or a missing premise.

    The proposals are the outcome's `repairs`, each with the verdict that the claim then gets.
    """
    return check(claim, **settings | {"repair": True})


def probe(claim: Claim | str, **settings: Any) -> "Probe":
    """Drop each premise in turn, and push the two sides together."""
    with children():
        return run_probe(_as_claim(claim), *read_settings(settings))


def run_probe(claim: Claim, options: Options, resources: Resources) -> "Probe":
    from verify.engine.probe import probe_claim

    found = probe_claim(claim, options, Executor.within(resources, resources.worker_count()))
    return replace(found, outcome=with_origin(found.outcome, claim))


def replay(witness: Witness | Path | str, claim: Claim | None = None) -> Outcome:
    """Try a witness, its file, or a proof certificate's file, on the claim as it now stands.

    `claim` is needed unless it is one of the built-in paper's.
    """
    stored = witness if isinstance(witness, Witness) else read_evidence(witness)
    if claim is None:
        refuse_users_origin(stored.claim, stored.origin, "pass that claim as `claim`")
    return run_replay(stored, _as_claim(claim or stored.claim), Resources())


def refuse_users_origin(name: str, origin: Origin | None, advice: str) -> None:
    """Ours must not stand in for a user's claim of the same id. Older files name no origin."""
    if origin is not None and not origin.built_in:
        place = f"in {origin.file[:200]}" if origin.file else "of your own"
        raise InputError(f"this is about the claim {name[:200]!r} {place}; {advice}")


def run_replay(stored: Witness | ProofCertificate, claim: Claim, resources: Resources) -> Outcome:
    with children():
        return with_origin(replay_stored(claim, stored, Executor.within(resources)), claim)


def read_report(file: Path | str) -> Review:
    """A saved ``report.json``."""
    return read_stored(file, Review, "report")
