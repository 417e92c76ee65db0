"""A claims file as a paper, and claims chosen by id."""

import dataclasses
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.paper import Finding, Paper, Result, results_by_id
from verify.processes.claim_modules import claims_in, load_file

_MOST_LISTED = 12


def load_paper(file: Path | str) -> Paper:
    """The file's `Paper`; or else its results and claims, made into one."""
    module = load_file(file)
    values = list(vars(module).values())
    papers = list({id(value): value for value in values if isinstance(value, Paper)}.values())
    if len(papers) > 1:
        raise InputError(f"{file} defines {len(papers)} papers; keep one in each file")
    if papers:
        paper = papers[0]
    else:
        title = (module.__doc__ or "").strip().partition("\n")[0] or Path(file).name
        paper = Paper(title, [value for value in values if isinstance(value, Result)])
    # A claim that was left out of every result must not go unchecked in silence.
    loose = [member for member in claims_in(module) if member not in paper.claims]
    results = _with_findings([*paper.results, *_homes_for(loose, paper)], values)
    if not any(result.claims for result in results):
        raise InputError(f"{file} has no claims; a claim is a function decorated with @claim(...)")
    return Paper(
        paper.title,
        results,
        reference=paper.reference,
        authors=paper.authors,
        written_by=paper.written_by,
    )


def _homes_for(loose: list[Claim], paper: Paper) -> list[Result]:
    taken = {result.id for result in paper.results}
    return [
        Result(f"{result.id} (other claims)", "", result.claims) if result.id in taken else result
        for result in results_by_id(loose)
    ]


def _with_findings(results: list[Result], values: list[object]) -> list[Result]:
    """The results, with each finding that stands alone in the file attached to the first."""
    attached = [finding for result in results for finding in result.findings]
    loose = [value for value in values if isinstance(value, Finding) and value not in attached]
    if not results or not loose:
        return results
    first = dataclasses.replace(results[0], findings=(*results[0].findings, *loose))
    return [first, *results[1:]]


def select(paper: Paper, names: Sequence[str]) -> list[Claim]:
    """The claims with these ids. A result's id stands for all its claims."""
    known = {result.id: tuple(result.claims) for result in paper.results}
    known |= {member.id: (member,) for member in paper.claims if member.id not in known}
    for name in names:
        if name not in known:
            near = get_close_matches(name.lower(), known, n=4, cutoff=0.5)
            hint = f"did you mean {', '.join(near)}?" if near else _hint(paper, name)
            raise InputError(f"there is no claim or result {name!r}; {hint}")
    return list(dict.fromkeys(member for name in names for member in known[name]))


def _hint(paper: Paper, name: str) -> str:
    if Path(f"{name}.py").is_file():
        return f"did you mean {name}.py?"
    if len(paper.claims) <= _MOST_LISTED:
        return f"the claims are {', '.join(member.id for member in paper.claims)}"
    return "`smoothcheck list [FILE.py]` shows them"


def write_new_file(path: Path, source: str) -> None:
    """Raises InputError, and changes nothing, if there is already a file."""
    if path.suffix != ".py":
        raise InputError(f"a claims file must end in .py, unlike {path}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as new:
            new.write(source.encode())
    except OSError as error:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists, and was left alone; choose another name") from None
        raise InputError(f"cannot write {path}: {error.strerror}") from None
