"""What the instances showed of the hidden constant of a "≲", or of a "for all large n"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.outcomes.rows import Row, Shown

Trend: TypeAlias = Literal["level", "growing", "unclear"]

GROWING = "growing"
NOT_YET = "not-yet-large"
CONSTANT_CAUTIONS = {
    GROWING: "The constant needed keeps GROWING as {}. That refutes nothing, but the rate is "
    "probably wrong.",
    NOT_YET: "It still fails at {}, the farthest that was reached.",
}

_SHOWN_STATIONS = 5


@dataclass(frozen=True)
class Growth:
    """The largest constant needed at each value of an input."""

    along: str
    needed: tuple[tuple[str, float | None], ...]


@dataclass(frozen=True)
class Course:
    """The constant needed as one input goes towards an end, with the others fixed."""

    along: str
    towards: str
    trend: Trend
    needed: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Threshold:
    """With the `others` fixed, no failure was seen from `since` on. None if it fails far out."""

    along: str
    since: str | None
    checked_to: str
    others: tuple[Shown, ...] = ()


@dataclass(frozen=True)
class Direction:
    """Formulas in a parameter, along which every constant fails in the end."""

    parameter: str
    formulas: tuple[tuple[str, str], ...]
    rate: tuple[str, ...] = ()
    """The exponents of L, log L, log log L… in the constant needed, if it is such a product."""
    step: str = ""
    is_out_of_reach: bool = False
    """Whether a witness for the constant that was asked would have had too many digits."""


@dataclass(frozen=True)
class FarReport:
    courses: tuple[Course, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    direction: Direction | None = None

    @property
    def needed(self) -> float:
        return max((c for course in self.courses for _, c in course.needed), default=0)

    @property
    def never_held(self) -> bool:
        return bool(self.thresholds) and all(t.since is None for t in self.thresholds)

    def warnings(self) -> Iterator[tuple[str, str]]:
        """The kind and the detail of each caution."""
        for course in self.courses:
            if course.trend == "growing":
                (start, least), (end, most) = course.needed[0], course.needed[-1]
                figures = f"from {least:.3g} at {start} to {most:.3g} at {end}"
                yield GROWING, f"{course.along} → {course.towards}, {figures}"
        for threshold in self.thresholds:
            if threshold.since is None:
                yield NOT_YET, f"{threshold.along} = {threshold.checked_to}{_given(threshold)}"


@dataclass(frozen=True)
class ConstantReport:
    """The hidden constant of a "≲". `needed` is None where no constant was seen to serve."""

    needed: float | None
    growth: tuple[Growth, ...] = ()
    always_trivial: bool = False
    unbounded: str = ""
    trend: Trend = "unclear"
    courses: tuple[Course, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    direction: Direction | None = None


def direction_text(direction: Direction) -> str:
    letter = direction.parameter
    formulas = ", ".join(f"{name} = {formula}" for name, formula in direction.formulas)
    factors = []
    for depth, exponent in enumerate(direction.rate):
        base = "log " * depth + letter
        if exponent != "0":
            raised = f"({base})^({exponent})" if depth else f"{base}^({exponent})"
            factors.append(base if exponent == "1" else raised)
    outcome = (
        f"the constant needed grows like {' · '.join(factors)}"
        if factors
        else "it fails in the end, however large the constant or the threshold"
    )
    short = ". A witness for the constant asked has too many digits, so this is for a smaller one"
    return (
        f"along {formulas}, as {letter} → ∞, the premises hold and {outcome}. This is derived from "
        f"the claim's body by exact expansions{short * direction.is_out_of_reach}"
    )


def _given(threshold: Threshold) -> str:
    others = ", ".join(f"{value.name} = {value.text}" for value in threshold.others)
    return f" (with {others})" if others else ""


def constant_rows(constant: ConstantReport) -> Iterator[Row]:
    if constant.unbounded:
        yield "unbounded", constant.unbounded
        return
    for threshold in constant.thresholds:
        if threshold.since is not None:
            reach = f"from {threshold.along} = {threshold.since} on{_given(threshold)}"
            yield "held", f"{reach}, at the values tried as far as {threshold.checked_to}"
    if constant.thresholds and not constant.needed:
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
    yield "trend", constant.trend
    for course in constant.courses:
        if course.needed:
            cells = (f"{at}: {c:.3g}" for at, c in _landmarks(course.needed))
            yield "", f"{course.trend} as {course.along} → {course.towards} — {'; '.join(cells)}"


def _landmarks(needed: tuple[tuple[str, float], ...]) -> list[tuple[str, float]]:
    """A few evenly spread stations, and the highest."""
    last = len(needed) - 1
    spread = (last * k // (_SHOWN_STATIONS - 1) for k in range(_SHOWN_STATIONS))
    highest = max(range(len(needed)), key=lambda position: needed[position][1])
    return [needed[position] for position in sorted({*spread, highest})]
