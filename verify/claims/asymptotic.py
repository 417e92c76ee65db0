"""Bounds with a hidden constant: "≲" and "≳"."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.exact.logic import Formula, exists, for_all, truth
from constructions.exact.rationals import approximate
from verify.claims.relations import Relation, Statement, exact_side, is_infinite

_EXPONENT_RANGE = 200
_BISECTIONS = 18


class Asymptotic(Statement):
    """``value ≤ bound(C)`` for a constant C > 0 that the statement does not give."""

    __slots__ = ("_needed", "bound", "plus", "trivial", "value")

    def __init__(self, value: Any, bound: Any, name: str | None, plus: Any, trivial: Any) -> None:
        self.value = exact_side(value, "the bounded side")
        self.bound = bound if callable(bound) else exact_side(bound, "the bound")
        self.plus = exact_side(plus, "the added term")
        self.name = name
        self.trivial = trivial
        self._needed: float | None = None

    def at(self, constant: Fraction) -> Relation:
        """The plain inequality for one constant."""
        scaled = self.bound(constant) if callable(self.bound) else constant * self.bound
        return Relation(self.value, "≤", scaled + self.plus, self.name, self.trivial)

    def condition(self) -> bool | Formula:
        """False only where this one instance fails for every constant."""
        if callable(self.bound):
            return True
        if is_infinite(self.value):
            return is_infinite(self.bound) or is_infinite(self.plus)
        tied = for_all((self.bound >= 0, self.value <= self.plus))
        return truth(exists((self.bound > 0, self.value < self.plus, tied)))

    def is_trivial(self) -> bool:
        """Whether every constant serves, however small."""
        return (
            bool(self.at(Fraction(1, 2**_EXPONENT_RANGE)))
            if callable(self.bound)
            else bool(is_infinite(self.bound) or self.value <= self.plus)
        )

    def is_informative(self) -> bool:
        """Whether, with C = 1, the bound beats the trivial one."""
        return not self.at(Fraction(1)).is_trivial()

    def needed(self) -> float:
        """Roughly the least constant for this instance: 0 if any serves, ∞ if none is seen."""
        if self._needed is None:
            self._needed = self._least_constant()
        return self._needed

    def _least_constant(self) -> float:
        if is_infinite(self.plus) or is_infinite(self.bound):
            return 0.0
        if not callable(self.bound):
            if self.value <= self.plus:
                return 0.0
            return (
                approximate((self.value - self.plus) / self.bound) if self.bound > 0 else math.inf
            )
        low, high = -float(_EXPONENT_RANGE), float(_EXPONENT_RANGE)
        if self._serves(low):
            return 0.0
        if not self._serves(high):
            return math.inf
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (low, middle) if self._serves(middle) else (middle, high)
        return math.exp2(high)

    def _serves(self, exponent: float) -> bool:
        sides = self.at(Fraction(math.exp2(exponent))).sides()
        return sides is not None and sides[0] <= sides[1]


def lesssim(
    value: Any, bound: Any, name: str | None = None, *, plus: Any = 0, trivial: Any = None
) -> Asymptotic:
    """value ≤ C·bound + plus, for some universal constant C.

    Where the constant sits elsewhere, give `bound` as a non-decreasing function of it:
    ``lesssim(log(size), lambda C: d * log(C / z))``. `trivial` is a bound that always holds,
    such as T for a regret.
    """
    return Asymptotic(value, bound, name, plus, trivial)


def gtrsim(value: Any, bound: Any, name: str | None = None) -> Asymptotic:
    """C·value ≥ bound, for some universal constant C."""
    return Asymptotic(bound, value, name, 0, None)


@dataclass(frozen=True)
class Unbounded:
    """Constructed instances, along which a "≲" bound needs ever larger constants.

    `inputs` maps an integer L ≥ `start` to the claim's inputs. `needed` maps a sympy symbol L to
    an increasing lower bound on the constant that this instance needs. sympy must find its limit
    to be ∞, and the exact evaluator must confirm it at each L that is tried.
    """

    inputs: Callable[[int], Mapping[str, Any]]
    needed: Callable[[Any], Any]
    start: int = 1
