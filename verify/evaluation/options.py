"""What a caller can ask of a check, and the narrower questions that the engine asks itself.

A field made by `_setting` is a keyword of the API and a flag of the commands. One of `Options`
is also recorded in each report.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from constructions.errors import InputError
from constructions.exact.rationals import rational
from constructions.measures.family import Family
from verify.claims.claim import Claim
from verify.claims.domains.source import DEFAULT_MAX_POINTS

if TYPE_CHECKING:
    from verify.evaluation.edits import AddedPremise, StepEdit

STALL_SECONDS = 30
DEFAULT_INSTANCES = 4000
THOROUGH_FACTOR = 10
DEFAULT_CONSTANT = Fraction(1000)

UNDEFINED = "the claim is defined"
"""Stands as the unmet premise where a claim raises because a real premise was dropped."""


@dataclass(frozen=True)
class Setting:
    """How a field is given. `most` limits the flag alone."""

    kind: type
    default: object
    help: str
    metavar: str | None = None
    positive: bool = False
    most: int | None = None


def _setting(kind: type, default: object, help: str, **more: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(kind, default, help, **more)})


def _settings_of(record: Any) -> dict[str, Setting]:
    return {f.name: f.metadata["setting"] for f in fields(record) if f.metadata}


def _check_ranges(record: object) -> None:
    for name, setting in _settings_of(record).items():
        if setting.positive and (value := getattr(record, name)) is not None and not value > 0:
            raise InputError(f"{name} must be positive, not {value}")


@dataclass(frozen=True)
class Options:
    """Everything that a verdict depends on, besides the claim."""

    seed: int = _setting(int, 0, "The same seed gives the same result.")
    instances: int | None = _setting(
        int,
        None,
        f"Instances for each claim.  [default: its own, or {DEFAULT_INSTANCES}]",
        positive=True,
    )
    max_points: int | None = _setting(
        int,
        None,
        f"The largest space to search.  [default: its own, or {DEFAULT_MAX_POINTS}]",
        positive=True,
        most=10_000,
    )
    thorough: bool = _setting(bool, False, "Ten times the search, and larger scopes for proofs.")
    solver: bool = _setting(bool, True, "Try to prove the claims that pass.")
    constant: Fraction | None = _setting(  # noqa: RUF009
        Fraction,
        None,
        'Where a "≲" fails for every constant, beat this one.',
        metavar="C",
        positive=True,
    )
    family: Family | None = _setting(  # noqa: RUF009
        Family, None, "Run the claims on this one family; by default, all.", metavar="FILE"
    )

    repair: bool = _setting(bool, False, "Propose a repair for each claim that fails.")
    coq: bool = _setting(bool, False, "Also write witnesses and proofs as Coq files; needs --out.")

    def __post_init__(self) -> None:
        _check_ranges(self)

    def budget(self, claim: Claim) -> int:
        """How many instances to evaluate."""
        own = claim.instances or DEFAULT_INSTANCES
        return self.instances or own * (THOROUGH_FACTOR if self.thorough else 1)

    def points(self, claim: Claim) -> tuple[int, int]:
        """The sizes that a space may take."""
        most = self.max_points or claim.max_points or DEFAULT_MAX_POINTS
        return claim.min_points, max(claim.min_points, most)


@dataclass(frozen=True)
class Resources:
    """How the work is run. None of this changes a verdict, unless a limit is reached.

    With no `workers`, joblib's active configuration decides. The limits are in seconds: for a
    whole claim, and for one evaluation.
    """

    workers: int | None = _setting(
        int, None, "Processes to use.  [default: one per core, up to 8]", positive=True
    )
    time_limit: float | None = _setting(
        float,
        None,
        f"Cut a claim short after this long.  [default: {STALL_SECONDS} for one evaluation]",
        metavar="SECONDS",
        positive=True,
    )
    stall_limit: float | None = None

    def __post_init__(self) -> None:
        _check_ranges(self)

    @property
    def is_guarded(self) -> bool:
        """Whether stages run in child processes of our own."""
        return bool(self.time_limit or self.stall_limit) or (self.workers or 1) > 1

    def worker_count(self) -> int:
        if self.workers is not None:
            return self.workers
        joblib = sys.modules.get("joblib")
        return int(joblib.effective_n_jobs(None)) if joblib else 1


SETTINGS = _settings_of(Options) | _settings_of(Resources)


def read_settings(given: Mapping[str, Any]) -> tuple[Options, Resources]:
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name not in SETTINGS:
            raise TypeError(f"there is no setting {name!r}; use {', '.join(SETTINGS)}")
        is_number = SETTINGS[name].kind is Fraction and value is not None
        values[name] = rational(value, f"the {name}") if is_number else value
    options = {name: values.pop(name) for name in _settings_of(Options) if name in values}
    return Options(**options), Resources(**values)


@dataclass(frozen=True)
class Focus:
    """The one form of an edit to a claim, as probes, repairs and further searches make them."""

    ignored_steps: frozenset[str] = frozenset()
    interior: bool = False
    dropped_premises: frozenset[str] = frozenset()
    added_premises: "tuple[AddedPremise, ...]" = ()
    step_edit: "StepEdit | None" = None
    factor: Fraction | None = None
    """Multiplies the smaller side of each relation."""
    constant: Fraction | None = None
    """Stands for the hidden constant of each "≲"."""
