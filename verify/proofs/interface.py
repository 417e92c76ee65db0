"""What a prover answers. A prover is a function from a `Task` to an `Answer`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.proof import ProofReport
from verify.outcomes.witness import Witness


@dataclass(frozen=True)
class Proved:
    """The claim holds: everywhere, or if `is_bounded`, in the report's scope."""

    report: ProofReport
    is_bounded: bool = False


@dataclass(frozen=True)
class Candidate:
    """An instance on which the exact evaluator saw the claim fail, or raise."""

    found: Witness | ErrorReport


@dataclass(frozen=True)
class Declined:
    """Why there is no proof, and the goal that was left open if the prover got as far as one.

    `is_foreign` says that the claim is not of this prover's kind, so another's reason tells more.
    """

    reason: str
    open_goal: str = ""
    is_foreign: bool = False


Answer: TypeAlias = Proved | Candidate | Declined
Prover: TypeAlias = Callable[[Task], Answer]


@dataclass(frozen=True)
class Derivation:
    """An untrusted proof of one obligation: JSON for the kernel, and lines for a reader."""

    proof: dict[str, Any]
    lines: tuple[str, ...]
