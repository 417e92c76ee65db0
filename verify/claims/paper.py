"""Claims grouped into numbered results, and results into a paper."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from constructions.errors import InputError
from verify.claims.claim import Claim

Severity: TypeAlias = Literal["statement", "step", "typo", "boundary", "wording"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""From the most serious: a statement false or missing a hypothesis; a step that needs a new
argument; a typo; a boundary case; wording."""


@dataclass(frozen=True)
class Finding:
    """The written account of one cause of failure.

    A review shows it only if one of its `claims` is refuted or disputed, and takes the place,
    the printed statement and the witness from the first that is. Within one
    severity, a higher `priority` comes first.
    """

    title: str
    claims: Sequence[str]
    _: KW_ONLY
    severity: Severity
    cause: str = ""
    repair: str = ""
    consequence: str = ""
    corrected_in: str = ""
    priority: int = 0

    def __post_init__(self) -> None:
        if self.severity not in SEVERITIES:
            raise InputError(f"severity must be one of {', '.join(SEVERITIES)}")
        if isinstance(self.claims, str) or not all(isinstance(c, str) for c in self.claims):
            raise InputError(f"the claims of the finding {self.title!r} must be a list of ids")


@dataclass(frozen=True)
class Result:
    """A numbered result with its claims, repairs included.

    `uses` names the results that its proof rests on, and `remarks` are points of wording that no
    computation can check.
    """

    id: str
    title: str
    claims: Sequence[Claim]
    _: KW_ONLY
    uses: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    remarks: Sequence[str] = ()
    also_numbered: str = ""

    def __post_init__(self) -> None:
        for member in self.claims:
            if not isinstance(member, Claim):
                raise InputError(f"{self.id}: {member!r} is not a claim; decorate it with @claim")


@dataclass(frozen=True)
class Paper:
    """The results of one version of a paper. `written_by` says who wrote the findings' prose."""

    title: str
    results: Sequence[Result]
    _: KW_ONLY
    reference: str = ""
    authors: str = ""
    written_by: str = "the author of the claims file"

    def __post_init__(self) -> None:
        _refuse_repeats("result", (result.id for result in self.results))
        _refuse_repeats("claim", (member.id for member in self.claims))

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(member for result in self.results for member in result.claims)


def _refuse_repeats(kind: str, identifiers: Iterable[str]) -> None:
    for identifier, count in Counter(identifiers).items():
        if count > 1:
            raise InputError(
                f"the {kind} id {identifier!r} is used {count} times; give each its own"
            )


def results_by_id(claims: Iterable[Claim]) -> list[Result]:
    """Group claims by their ids: ``lemma-2.overlap`` belongs to the result ``lemma-2``."""
    groups: dict[str, list[Claim]] = {}
    for member in claims:
        head, *rest = (member.repairs or member.id).split(".")
        while rest and rest[0].isdigit():
            head += "." + rest.pop(0)
        groups.setdefault(head, []).append(member)
    return [Result(name, "", members) for name, members in groups.items()]
