"""What went wrong in a claim."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.outcomes.rows import (
    Row,
    Shown,
    assignment_rows,
)


@dataclass(frozen=True)
class ErrorReport:
    """What went wrong in a claim, at which of its lines, and on which input."""

    message: str
    location: str = ""
    line: str = ""
    inputs: tuple[Shown, ...] = ()


def error_rows(error: ErrorReport) -> Iterator[Row]:
    yield "problem", error.message
    if error.location:
        yield "at", f"{error.location}:  {error.line}"
    yield from assignment_rows("inputs", error.inputs)
