"""What `review`, `check` and `probe` share: their options, targets, progress and output."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from constructions.errors import InputError
from verify.cli.output import console, print_json

if TYPE_CHECKING:
    from verify.claims.claim import Claim
    from verify.claims.paper import Paper
    from verify.engine.review import Review
    from verify.engine.scheduling import Resources
    from verify.evaluation.options import Options

STALL_SECONDS = 30
_MOST_DEFAULT_WORKERS = 8

TARGETS_HELP = "Claim ids, result ids, FILE.py, or FILE.py::CLAIM."
Targets = Annotated[
    list[str],
    typer.Argument(help=TARGETS_HELP, metavar="TARGET..."),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Processes to use.  [default: one per core, up to 8]")
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write reports and witnesses here.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
Instances = Annotated[
    int | None, typer.Option(min=1, help="Instances for each claim.  [default: its own, or 4000]")
]
MaxPoints = Annotated[
    int | None,
    typer.Option(min=1, max=10_000, help="The largest space to search.  [default: its own, or 6]"),
]
Thorough = Annotated[
    bool, typer.Option("--thorough", help="Ten times the search, and larger scopes for proofs.")
]
Solver = Annotated[bool, typer.Option(help="Try to prove the claims that pass.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help=f"Cut a claim short after this long.  [default: {STALL_SECONDS} for one evaluation]",
    ),
]


@dataclass(frozen=True)
class Selection:
    """The claims asked for, the paper that they belong to, and the user's files among them."""

    paper: "Paper"
    claims: Sequence["Claim"]
    files: Sequence[str] = ()


def built_in_paper() -> "Paper":
    from verify.paper.catalogue import PAPER

    return PAPER


def select_targets(targets: Sequence[str]) -> Selection:
    """With no targets, the whole of the built-in paper."""
    from verify.claims.paper import Paper
    from verify.reading.claims_files import load_paper, select

    if not targets:
        return Selection(built_in_paper(), built_in_paper().claims)
    papers: dict[Path | None, Paper] = {}
    claims: list[Claim] = []
    for target in targets:
        name, _, inner = target.partition("::")
        if name.endswith(".py"):
            path = Path(name).resolve()
            if path not in papers:
                papers[path] = load_paper(name)
            claims += select(papers[path], [inner]) if inner else papers[path].claims
        elif Path(target).is_file():
            raise InputError(f"{target} is not a claims file, which is Python and ends in .py")
        else:
            papers[None] = built_in_paper()
            claims += select(papers[None], [target])
    paper, *others = papers.values()
    if others:
        results = [result for each in papers.values() for result in each.results]
        paper = Paper("; ".join(each.title for each in papers.values()), results)
    return Selection(paper, list(dict.fromkeys(claims)), [path.name for path in papers if path])


def resources(workers: int | None, time_limit: float | None) -> "Resources":
    from verify.engine.scheduling import Resources

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    stall_limit = STALL_SECONDS if time_limit is None else time_limit
    return Resources(workers or min(cores or 1, _MOST_DEFAULT_WORKERS), time_limit, stall_limit)


def run_review(selection: Selection, options: "Options", means: "Resources") -> "Review":
    """Settle the selection, showing progress. After Ctrl-C, the review of what was finished."""
    from verify.engine.review import assemble_review
    from verify.engine.scheduling import settle_all
    from verify.report.terminal.progress import claim_progress

    outcomes = []
    with (
        suppress(KeyboardInterrupt),
        claim_progress(console(stderr=True), len(selection.claims)) as shown,
    ):
        for outcome in settle_all(selection.claims, options, means, shown.add_instances):
            outcomes.append(outcome)
            shown.add_claim()
    asked = [member.id for member in selection.claims]
    return assemble_review(selection.paper, outcomes, options, asked, selection.files)


def prepare_folder(out: Path | None) -> None:
    """Fail now, and not after the work is done."""
    if out is not None:
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write to {out}: {error.strerror}") from None


def deliver(review: "Review", out: Path | None, as_json: bool) -> None:
    from verify.report.documents import folder

    if as_json:
        print_json(folder.as_json(review))
    if out is not None:
        folder.write_folder(review, out)
        console(stderr=True).print(f"Wrote the reports and witnesses to {out}", soft_wrap=True)
