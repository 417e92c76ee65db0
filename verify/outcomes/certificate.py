"""A stored proof. Its cases stay JSON, since only the kernel may read them."""

from dataclasses import dataclass
from typing import Any, Literal

from verify.outcomes.origin import Origin
from verify.outcomes.witness import FORMAT


@dataclass(frozen=True)
class ProofCertificate:
    """Each case has the statement of one path through the claim, and its proof."""

    kind: Literal["proof"]
    claim: str
    prover: str
    cases: list[dict[str, Any]]
    origin: Origin | None = None
    format: int = FORMAT
