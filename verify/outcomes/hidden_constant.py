"""What the instances showed of the hidden constant of a "≲"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.outcomes.rows import (
    Row,
)


@dataclass(frozen=True)
class Growth:
    """The largest constant needed at each value of an input."""

    along: str
    needed: tuple[tuple[str, float | None], ...]


@dataclass(frozen=True)
class ConstantReport:
    """The hidden constant of a "≲". `needed` is None where no constant was seen to serve."""

    needed: float | None
    growth: tuple[Growth, ...] = ()
    always_trivial: bool = False
    unbounded: str = ""


def constant_rows(constant: ConstantReport) -> Iterator[Row]:
    if constant.unbounded:
        yield "unbounded", constant.unbounded
        return
    if constant.needed is None:
        yield "constant", "no constant was seen to serve every instance"
        return
    yield "constant", f"the instances need C ≥ {constant.needed:.3g}"
    for growth in constant.growth:
        cells = (f"{at}: {'∞' if c is None else format(c, '.3g')}" for at, c in growth.needed)
        yield "", f"by {growth.along} — {'; '.join(cells)}"
    if constant.always_trivial:
        yield "", "With C = 1 the bound is trivial at every size that was reached."
