"""What a reader should know before relying on a verdict."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.outcomes.hidden_constant import CONSTANT_CAUTIONS
from verify.outcomes.reach import SEARCH_CAUTIONS
from verify.outcomes.rows import Row

UNGUARDED = "unguarded"
"""A safeguard could not be applied, so the claim is not proved."""
HIDDEN_STEP = "hidden-step"

_WORDING = {
    **SEARCH_CAUTIONS,
    **CONSTANT_CAUTIONS,
    UNGUARDED: "The source of {} is not at hand, so its arithmetic was not checked for floats, "
    "and no proof is attempted.",
    HIDDEN_STEP: "On some instance the step {}, which applies to the whole claim and so hides the "
    "failure. If the step should hold without it, make it a claim of its own.",
}


@dataclass(frozen=True)
class Caution:
    """`detail` is the name, place or figure that the kind's sentence speaks of."""

    kind: str
    detail: str = ""


def caution_rows(cautions: Iterable[Caution]) -> Iterator[Row]:
    for caution in cautions:
        # A report from a later version may hold a kind that this one has no sentence for.
        yield "warning", _WORDING.get(caution.kind, "{}").format(caution.detail) or caution.kind
