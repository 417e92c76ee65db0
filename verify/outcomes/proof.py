"""What a prover did."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify.outcomes.rows import Row


@dataclass(frozen=True)
class ProofReport:
    """The `scope` of a proof, with its `lines` for a reader; or the `obstacle` to one.

    `certificate` is the JSON that the kernel accepted. A proof by z3 has none.
    """

    scope: str = ""
    method: str = ""
    paths: int = 0
    conditions: tuple[str, ...] = ()
    obstacle: str = ""
    open_goal: str = ""
    lines: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    bounds: str = ""
    """The part of the `scope` that gives its sizes and listed values."""


def proof_rows(proof: ProofReport) -> Iterator[Row]:
    if proof.scope:
        paths = f", {proof.paths:,} paths" if proof.paths > 1 else ""
        checked = "certificate accepted by the kernel" if proof.certificate else "no certificate"
        yield "proved for", f"{proof.scope} ({proof.method}{paths}; {checked})"
    if proof.conditions:
        yield "given", "; ".join(proof.conditions)
    for position, line in enumerate(proof.lines):
        yield "" if position else "proof", line
    if proof.obstacle:
        yield "no proof" if not proof.scope else "beyond that", proof.obstacle
    if proof.open_goal:
        yield "left open", proof.open_goal
