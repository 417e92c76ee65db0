"""Changes to a claim, as plain data: a step's bound or relation, and further premises."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal

from constructions.exact.logic import for_all
from constructions.exact.reals.functions import exp, log, sqrt
from constructions.exact.reals.special import PI
from verify.claims.asymptotic import lesssim
from verify.claims.relations import Relation, Statement

UNITS: dict[str, Callable[[], Any]] = {
    "": lambda: Fraction(1),
    "e": lambda: exp(1),
    "ln 2": lambda: log(2),
    "√2": lambda: sqrt(2),
    "π": lambda: PI,
    "√3": lambda: sqrt(3),
    "√e": lambda: exp(Fraction(1, 2)),
    "e²": lambda: exp(2),
    "π²": lambda: PI * PI,
    "√π": lambda: sqrt(PI),
    "√(2π)": lambda: sqrt(2 * PI),
    "(e − 1)": lambda: exp(1) - 1,
    "(e − 2)": lambda: exp(1) - 2,
    "(1 − 1/e)": lambda: 1 - exp(-1),
    "ln 3": lambda: log(3),
    "√(2e)": lambda: sqrt(2 * exp(1)),
}
"""The numbers that best constants are usually rational multiples of, the commonest first."""

_ORDER = {"≤": operator.le, "<": operator.lt, "≥": operator.ge, ">": operator.gt}


@dataclass(frozen=True)
class ExactFactor:
    """A rational times one of `UNITS`, or divided by it."""

    rational: Fraction
    unit: str = ""
    divides: bool = False

    def value(self) -> Any:
        unit = UNITS[self.unit]()
        return self.rational / unit if self.divides else self.rational * unit

    def times(self, factor: Fraction) -> "ExactFactor":
        return ExactFactor(self.rational * factor, self.unit, self.divides)

    def reciprocal(self) -> "ExactFactor":
        return ExactFactor(1 / self.rational, self.unit, not self.divides)


@dataclass(frozen=True)
class StepEdit:
    """Another `symbol` for a step, "≲" among them, or a `factor` on its right side.

    `mirrored` writes a ≤ b as −a ≥ −b, which gives a step with negative sides a ratio.
    """

    step: str
    symbol: str = ""
    factor: ExactFactor | None = None
    mirrored: bool = False

    def applied(self, statement: Statement) -> Statement:
        if not isinstance(statement, Relation) or (statement.name or "") != self.step:
            return statement
        left, symbol, right = statement.left, statement.symbol, statement.right
        if self.factor is not None:
            right = self.factor.value() * right
        if self.mirrored:
            left, symbol, right = -left, symbol.translate(str.maketrans("≤<≥>", "≥>≤<")), -right
        if self.symbol == "≲":
            return lesssim(*((left, right) if symbol in "≤<" else (right, left)), statement.name)
        return Relation(left, self.symbol or symbol, right, statement.name)


@dataclass(frozen=True)
class AddedPremise:
    """``subject symbol other``, where `other` is a number or the name of an input.

    The subject is one input, the sum or product of two, each entry or mass of one, or each entry
    of a sequence against the next.
    """

    subject: Literal["value", "sum", "product", "entries", "neighbours"]
    names: tuple[str, ...]
    symbol: str
    other: Fraction | str = ""

    @property
    def shape(self) -> object:
        """What it has in common with the stronger and weaker forms of itself."""
        return self.subject, self.names, self.symbol in "≤<", isinstance(self.other, str)

    def condition(self, values: Mapping[str, Any]) -> Any:
        compare, (first, *rest) = _ORDER[self.symbol], (values[name] for name in self.names)
        if self.subject == "neighbours":
            return for_all(compare(a, b) for a, b in pairwise(first))
        other = values[self.other] if isinstance(self.other, str) else self.other
        if self.subject == "entries":
            return for_all(compare(entry, other) for entry in first)
        if self.subject == "value":
            return compare(first, other)
        return compare(first + rest[0] if self.subject == "sum" else first * rest[0], other)

    def __str__(self) -> str:
        if self.subject == "neighbours":
            return f"{self.names[0]}[i] {self.symbol} {self.names[0]}[i + 1] for every i"
        if self.subject == "entries":
            return f"{self.names[0]}[i] {self.symbol} {self.other} for every i"
        subject = (" + " if self.subject == "sum" else "·").join(self.names)
        return f"{subject} {self.symbol} {self.other}"
