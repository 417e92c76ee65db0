"""A proof as it is being written: named steps, of which only those that are used are kept."""

import re
from collections.abc import Sequence

MAX_STEPS = 5_000
MAX_CHARACTERS = 1_500_000

_STEP_NAME = re.compile(r"\bh\d+\b")


class NotExportable(Exception):
    """Why we cannot be sure of a file."""


def need(condition: object, reason: str) -> None:
    if not condition:
        raise NotExportable(reason)


def conjunction(proofs: Sequence[str]) -> str:
    return "".join(f"(conj {proof} " for proof in proofs[:-1]) + proofs[-1] + ")" * len(proofs[1:])


class ProofDraft:
    def __init__(self) -> None:
        self._steps: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def named(self, proof: str) -> str:
        if proof not in self._names:
            self._names[proof] = name = f"h{len(self._steps)}"
            self._steps[name] = proof
        return self._names[proof]

    def ending_in(self, proof: str, opening: str = "") -> str:
        """The script from Proof to Qed."""
        used, lines = set(_STEP_NAME.findall(proof)), [f"  exact ({proof})."]
        for name, step in reversed(self._steps.items()):
            if name in used:
                used.update(_STEP_NAME.findall(step))
                lines.append(f"  pose proof ({step}) as {name}.")
        is_small = len(lines) <= MAX_STEPS and sum(map(len, lines)) <= MAX_CHARACTERS
        need(is_small, "its proof would be too long for Coq")
        return "\n".join([f"Proof.{opening}", *reversed(lines), "Qed."])
