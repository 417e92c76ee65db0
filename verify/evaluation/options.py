"""What a caller can ask of a check, and the narrower questions that the engine asks itself."""

from dataclasses import dataclass
from fractions import Fraction

from constructions.errors import InputError
from constructions.measures.family import Family
from verify.claims.claim import Claim
from verify.claims.domains.source import DEFAULT_MAX_POINTS

DEFAULT_INSTANCES = 4000
THOROUGH_FACTOR = 10
DEFAULT_CONSTANT = Fraction(1000)

UNDEFINED = "the claim is defined"
"""Stands as the unmet premise where a claim raises because a real premise was dropped."""


@dataclass(frozen=True)
class Options:
    """Everything that a verdict depends on, besides the claim."""

    seed: int = 0
    instances: int | None = None
    max_points: int | None = None
    thorough: bool = False
    solver: bool = True
    constant: Fraction | None = None
    family: Family | None = None

    def __post_init__(self) -> None:
        for name in ("instances", "max_points", "constant"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be positive, not {value}")

    def budget(self, claim: Claim) -> int:
        """How many instances to evaluate."""
        own = claim.instances or DEFAULT_INSTANCES
        return self.instances or own * (THOROUGH_FACTOR if self.thorough else 1)

    def points(self, claim: Claim) -> tuple[int, int]:
        """The sizes that a space may take."""
        most = self.max_points or claim.max_points or DEFAULT_MAX_POINTS
        return claim.min_points, max(claim.min_points, most)


@dataclass(frozen=True)
class Focus:
    """A change to what counts as a failure."""

    ignored_steps: frozenset[str] = frozenset()
    interior: bool = False
    dropped_premises: frozenset[str] = frozenset()
    factor: Fraction | None = None
    """Multiplies the smaller side of each relation."""
    constant: Fraction | None = None
    """Stands for the hidden constant of each "≲"."""
