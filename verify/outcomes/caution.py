"""What a reader should know before relying on a verdict."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.outcomes.rows import Row

UNGUARDED = "unguarded"
"""A safeguard could not be applied, so the claim is not proved."""

_WORDING = {
    UNGUARDED: "Floats could not be watched for in {}, so no proof is attempted.",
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
