"""Piecewise-linear convex functions, which approximate every convex function on an interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from constructions.arguments import as_pairs
from constructions.errors import InputError
from constructions.exact.logic import maximum
from constructions.exact.rationals import format_number, number
from constructions.exact.strict import ratio


@dataclass(frozen=True, init=False)
class ConvexFunction:
    """The function t ↦ max(a·t + b) on the real line, over `lines` of the form (a, b).

    >>> f = ConvexFunction([("1/2", "-1/2"), ("-1/2", "1/2")])
    >>> print(f, "is", f(4), "at 4")
    t ↦ max(1/2·t − 1/2, −1/2·t + 1/2) is 3/2 at 4
    """

    lines: tuple[tuple[Fraction, Fraction], ...]

    def __init__(self, lines: Iterable[tuple[object, object]]) -> None:
        pairs = as_pairs(lines, "(slope, intercept) for a convex function")
        if not pairs:
            raise InputError("a convex function needs at least one line")
        exact = tuple((number(a, "a slope"), number(b, "an intercept")) for a, b in pairs)
        object.__setattr__(self, "lines", exact)

    def __call__(self, t: object) -> Fraction:
        return self.perspective(number(t, "the argument"), ratio(1, 1))

    def perspective(self, t: Fraction, s: Fraction) -> Fraction:
        """s·f(t/s) for s > 0, and its limit at s = 0."""
        return maximum(a * t + b * s for a, b in self.lines)

    def __str__(self) -> str:
        texts = [_line_text(*map(format_number, line)).replace("-", "−") for line in self.lines]
        return "t ↦ " + (texts[0] if len(texts) == 1 else f"max({', '.join(texts)})")


def _line_text(slope: str, intercept: str) -> str:
    linear = {"0": "", "1": "t", "-1": "-t"}.get(slope, f"{slope}·t")
    if not linear or intercept == "0":
        return linear or intercept
    return f"{linear} + {intercept}".replace("+ -", "- ")
