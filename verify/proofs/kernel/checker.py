"""The kernel's one entrance."""

from collections.abc import Callable
from typing import Any

from verify.proofs.kernel.entropies import check_entropies
from verify.proofs.kernel.errors import Rejected, need
from verify.proofs.kernel.scalars import check_scalar
from verify.proofs.kernel.sums.checker import check_sums
from verify.proofs.kernel.work import metered

__all__ = ["Rejected", "check"]

METHODS: dict[str, Callable[[Any, Any], None]] = {
    "scalars": check_scalar,
    "sums": check_sums,
    "entropies": check_entropies,
}


def check(statement: dict[str, Any], proof: dict[str, Any]) -> None:
    """Returns if the proof establishes the statement. Otherwise raises Rejected, and no other."""
    need(type(proof) is dict and type(proof.get("method")) is str, "a proof must name its method")
    need(proof["method"] in METHODS, "the proof's method is unknown")
    try:
        with metered():
            METHODS[proof["method"]](statement, proof)
    except Rejected:
        raise
    except RecursionError:
        raise Rejected("a term is nested too deeply") from None
    except Exception as error:
        raise Rejected(f"the proof could not be checked: {type(error).__name__}") from error
