"""Checking claims from Python: in a script, a test or a notebook."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, rational
from constructions.measures.family import Family
from verify.claims.claim import Claim
from verify.claims.paper import Paper, results_by_id
from verify.engine.review import Review, assemble_review
from verify.engine.scheduling import Resources, settle_all
from verify.engine.settlement import replay_witness
from verify.evaluation.options import Options
from verify.evaluation.stored import read_stored
from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import Witness
from verify.processes.children import children
from verify.reading.claims_files import load_paper, select

if TYPE_CHECKING:
    from verify.engine.probe import Probe


class Settings(TypedDict, total=False):
    """The keywords of `check`, `review` and `probe`. They match the command's options."""

    seed: int
    instances: int | None
    max_points: int | None
    thorough: bool
    solver: bool
    constant: RationalLike | None
    family: Family | None
    workers: int | None
    time_limit: float | None


def _read(settings: Settings) -> tuple[Options, Resources]:
    for name in settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"there is no setting {name!r}; use {', '.join(Settings.__annotations__)}")
    constant = settings.get("constant")
    options = Options(
        settings.get("seed", 0),
        settings.get("instances"),
        settings.get("max_points"),
        settings.get("thorough", False),
        settings.get("solver", True),
        None if constant is None else rational(constant, "the constant"),
        settings.get("family"),
    )
    return options, Resources(settings.get("workers"), settings.get("time_limit"))


def _as_claim(claim: Claim | str) -> Claim:
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise InputError(f"{claim!r} is not a claim; decorate a function with @claim(...)")
    from verify.paper.catalogue import PAPER

    first, *others = select(PAPER, [claim])
    if others or first.id != claim:
        raise InputError(f"{claim} is a whole result; name one of its claims, such as {first.id}")
    return first


def check(claim: Claim | str, **settings: Unpack[Settings]) -> Outcome:
    """Settle a claim of your own, or one of the built-in paper's by its id.

    It runs in this process, unless `workers` or `time_limit` is given.

    >>> check("lemma-17.block-size").verdict
    'refuted'
    """
    [outcome] = settle_all([_as_claim(claim)], *_read(settings))
    return outcome


def review(
    paper: Paper | Path | str | Iterable[Claim | str] | None = None,
    *,
    out: Path | str | None = None,
    **settings: Unpack[Settings],
) -> Review:
    """Settle a paper, a claims file or a list of claims; by default, the built-in paper.

    `out` is a folder for the reports and witnesses.
    """
    if paper is None:
        from verify.paper.catalogue import PAPER

        paper = PAPER
    files = [Path(paper).name] if isinstance(paper, Path | str) else []
    if isinstance(paper, Path | str):
        paper = load_paper(paper)
    if not isinstance(paper, Paper):
        paper = Paper("Claims", results_by_id(map(_as_claim, paper)))
    if not paper.claims:
        raise InputError("there are no claims to review")
    options, resources = _read(settings)
    found = assemble_review(
        paper, settle_all(paper.claims, options, resources), options, claims_files=files
    )
    if out is not None:
        from verify.report.documents.folder import write_folder

        write_folder(found, out)
    return found


def probe(claim: Claim | str, **settings: Unpack[Settings]) -> "Probe":
    """Drop each premise in turn, and push the two sides together."""
    from verify.engine.probe import probe_claim

    options, resources = _read(settings)
    with children():
        return probe_claim(_as_claim(claim), options, resources.executor(resources.worker_count()))


def replay(witness: Witness | Path | str, claim: Claim | None = None) -> Outcome:
    """Evaluate a witness, or its file, again. With no `claim`, it is the built-in paper's."""
    if not isinstance(witness, Witness):
        witness = read_stored(witness, Witness, "witness")
    return replay_witness(_as_claim(claim or witness.claim), witness, Resources().executor())


def read_report(file: Path | str) -> Review:
    """A saved ``report.json``."""
    return read_stored(file, Review, "report")
