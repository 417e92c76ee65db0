"""What `--coq` made of a witness or a proof."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from verify.outcomes.rows import Row


@dataclass(frozen=True)
class CoqExport:
    """The `text` of a file, or the `obstacle` to one. Steps and repairs are numbered from 1."""

    subject: Literal["proof", "witness", "interior", "step", "repair"]
    text: str = ""
    obstacle: str = ""
    number: int = 0


def coq_rows(exports: Iterable[CoqExport]) -> Iterator[Row]:
    for export in exports:
        subject = {
            "interior": "the witness off the boundary",
            "step": f"the witness of step {export.number}",
            "repair": f"the proof of repair {export.number}",
        }.get(export.subject, f"the {export.subject}")
        fate = f"is not exported: {export.obstacle}" if export.obstacle else "is exported"
        yield "Coq", f"{subject} {fate}"
