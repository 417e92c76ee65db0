"""The claims that a run is asked for, from one paper or from several whose ids may coincide."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.paper import Paper, Result
from verify.reading.claims_files import load_paper, select


@dataclass(frozen=True)
class Selection:
    """`claims` go by their ids in `paper`: their own, or ``FILE.py::ID`` where two coincide."""

    paper: Paper
    claims: Mapping[str, Claim]
    files: Mapping[str, Path] = field(default_factory=dict)
    """The file that was named for each claim, if one was."""

    @classmethod
    def of(
        cls, paper: Paper, claims: Iterable[Claim] | None = None, file: Path | None = None
    ) -> "Selection":
        """By default, the whole paper."""
        named = {claim.id: claim for claim in (paper.claims if claims is None else claims)}
        return cls(paper, named, dict.fromkeys(named, file.resolve()) if file else {})

    @classmethod
    def of_file(cls, file: Path | str) -> "Selection":
        return cls.of(load_paper(file), file=Path(file))


def select_targets(targets: Sequence[str], built_in: Callable[[], Paper]) -> Selection:
    """Targets are ids, ``FILE.py`` or ``FILE.py::ID``. With none, the whole built-in paper."""
    if not targets:
        return Selection.of(built_in())
    papers: dict[Path | None, Paper] = {}
    chosen: dict[Path | None, list[Claim]] = {}
    for target in targets:
        name, _, inner = target.partition("::")
        path = Path(name).resolve() if name.endswith(".py") else None
        if path is None and Path(target).is_file():
            raise InputError(f"{target} is not a claims file, which is Python and ends in .py")
        if path not in papers:
            papers[path] = load_paper(name) if path else built_in()
        wanted = inner if path else target
        claims = select(papers[path], [wanted]) if wanted or not path else papers[path].claims
        chosen.setdefault(path, []).extend(claims)
    return joined(
        {
            _label(path, papers) if path else "": Selection.of(paper, chosen[path], path)
            for path, paper in papers.items()
        }
    )


def _label(path: Path, paths: Iterable[Path | None]) -> str:
    """The file's name, after as few of its folders as tell it from the others."""
    others = [other.parts for other in paths if other and other != path]
    depth = 1
    while any(parts[-depth:] == path.parts[-depth:] for parts in others):
        depth += 1
    return "/".join(path.parts[-depth:])


def joined(parts: Mapping[str, Selection]) -> Selection:
    """One selection from several, by their labels. The built-in paper's label is empty."""
    if len(parts) == 1:
        return next(iter(parts.values()))
    ids = {label: _ids(part) for label, part in parts.items()}
    owners = Counter(name for own in ids.values() for name in own)
    askers = Counter(name for own in ids.values() for name, asked in own.items() if asked)
    results: list[Result] = []
    claims: dict[str, Claim] = {}
    files: dict[str, Path] = {}
    for label, part in parts.items():
        names = {
            name: f"{label or 'built-in'}::{name}"
            for name, asked in ids[label].items()
            if (label and askers[name] > 1 if asked else owners[name] > 1)
        }
        results += (_renamed(result, names) for result in part.paper.results)
        claims |= {names.get(name, name): claim for name, claim in part.claims.items()}
        files |= {names.get(name, name): file for name, file in part.files.items()}
    title = "; ".join(part.paper.title for part in parts.values())
    return Selection(Paper(title, results), claims, files)


def _ids(part: Selection) -> dict[str, bool]:
    """Those of the paper's claims and results, and whether each will stand in the report."""
    ids = {claim.id: claim.id in part.claims for claim in part.paper.claims}
    for result in part.paper.results:
        asked = any(claim.id in part.claims for claim in result.claims)
        ids[result.id] = asked or ids.get(result.id, False)
    return ids


def _renamed(result: Result, names: Mapping[str, str]) -> Result:
    def each(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(names.get(name, name) for name in old)

    claims = [
        replace(
            claim,
            id=names.get(claim.id, claim.id),
            uses=each(claim.uses),
            repairs=claim.repairs and names.get(claim.repairs, claim.repairs),
        )
        for claim in result.claims
    ]
    return replace(
        result,
        id=names.get(result.id, result.id),
        claims=claims,
        uses=each(result.uses),
        findings=[replace(finding, claims=each(finding.claims)) for finding in result.findings],
    )
