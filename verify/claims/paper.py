"""Claims grouped into numbered results, and results into a paper."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.sentences import blanks

Severity: TypeAlias = Literal["statement", "step", "typo", "boundary", "wording"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""From the most serious: a statement false or missing a hypothesis; a step that needs a new
argument; a typo; a boundary case; wording."""

Stakes: TypeAlias = Literal["result", "proof", "local", "trifle"]
STAKES: tuple[Stakes, ...] = get_args(Stakes)
"""From the highest: a result must be restated; a proof must change; one line or a constant must
change; a slip that any reader would mend unasked."""
USUAL_STAKES: dict[Severity, Stakes] = {
    "statement": "result",
    "step": "proof",
    "typo": "local",
    "boundary": "local",
    "wording": "local",
}


@dataclass(frozen=True)
class Finding:
    """The written account of one cause of failure.

    A review shows it only if one of its `claims` is refuted or disputed, and leads with the first
    that is. `severity` is the kind of fault, and `stakes` what follows from it. Findings are ranked
    by their stakes, which by default follow the severity, and then by `priority`, highest first.

    `quote` is the authors' own words, at the place `quoted_from` (by default, the first claim's
    source), and `reading` what we take them to need or mean. `limits` says what the evidence does
    not show, beyond the scopes that the report computes.

    `witness` is a sentence about the first claim's witness, or a mapping from ids to sentences.
    ``ID@interior`` asks for the witness away from the boundary, and ``ID@STEP`` for a step's.
    ``<<name>>`` is filled with an input, pick or note, or with ``left``, ``right`` or ``points``;
    ``<<~name>>`` rounds it. Where the words rely on a value, add ``<<?name = value>>``: any other
    witness then gets a computed sentence. Along an `Unbounded` family, inputs are filled in as
    formulas in L, and ``<<needed>>`` is the constant needed.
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
    stakes: Stakes | None = None
    quote: str = ""
    quoted_from: str = ""
    reading: str = ""
    witness: str | Mapping[str, str] = ""
    limits: str = ""

    def __post_init__(self) -> None:
        if self.severity not in SEVERITIES:
            raise InputError(f"severity must be one of {', '.join(SEVERITIES)}")
        if isinstance(self.claims, str) or not all(isinstance(c, str) for c in self.claims):
            raise InputError(f"the claims of the finding {self.title!r} must be a list of ids")
        if self.stakes is not None and self.stakes not in STAKES:
            raise InputError(f"stakes must be one of {', '.join(STAKES)}")
        for key, sentence in self.sentences.items():
            if key.partition("@")[0] not in self.claims:
                raise InputError(f"the finding {self.title!r} has no claim {key!r} to illustrate")
            blanks(sentence)

    @property
    def sentences(self) -> Mapping[str, str]:
        """The written witnesses, by the ids of their claims."""
        if not isinstance(self.witness, str):
            return self.witness
        return dict.fromkeys(self.claims[:1], self.witness) if self.witness else {}


@dataclass(frozen=True)
class Result:
    """A numbered result with its claims, repairs included.

    `uses` names the results that its proof rests on, and `remarks` are points of wording that no
    computation can check. `limits` says what its passes do not show, as when they ran a
    reconstruction of a cited algorithm.
    """

    id: str
    title: str
    claims: Sequence[Claim]
    _: KW_ONLY
    uses: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    remarks: Sequence[str] = ()
    also_numbered: str = ""
    limits: str = ""

    def __post_init__(self) -> None:
        for member in self.claims:
            if not isinstance(member, Claim):
                raise InputError(f"{self.id}: {member!r} is not a claim; decorate it with @claim")


@dataclass(frozen=True)
class Paper:
    """The results of one version of a paper.

    `summary` is the assessment that opens the report, and `written_by` says who wrote the prose.
    """

    title: str
    results: Sequence[Result]
    _: KW_ONLY
    reference: str = ""
    authors: str = ""
    written_by: str = "the author of the claims file"
    summary: str = ""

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
