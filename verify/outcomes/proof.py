"""What a prover did."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.outcomes.rows import (
    Row,
)


@dataclass(frozen=True)
class ProofReport:
    """What the solver or the algebra did: the `scope` of its proof, or the `obstacle` to one."""

    scope: str = ""
    method: str = ""
    paths: int = 0
    conditions: tuple[str, ...] = ()
    obstacle: str = ""


def proof_rows(proof: ProofReport) -> Iterator[Row]:
    if proof.scope:
        paths = f", {proof.paths:,} path{'s' * (proof.paths != 1)}" if proof.paths else ""
        yield "proved for", f"{proof.scope} ({proof.method}{paths})"
    if proof.conditions:
        yield "given", "; ".join(proof.conditions)
    if proof.obstacle:
        yield "no proof" if not proof.scope else "beyond that", proof.obstacle
