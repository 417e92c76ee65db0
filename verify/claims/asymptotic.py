"""Bounds with a hidden constant: "≲", "≳", and "for all sufficiently large n"."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import Formula, exists, for_all, if_else, truth
from constructions.exact.rationals import approximate
from verify.claims.relations import Assertion, Relation, Statement, exact_side, is_infinite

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

    def at(self, constant: Fraction) -> Statement:
        """The plain statement for one constant."""
        scaled = self.bound(constant) if callable(self.bound) else constant * self.bound
        return Relation(self.value, "≤", scaled + self.plus, self.name, self.trivial)

    def condition(self) -> bool | Formula:
        """False only where this one instance fails for every constant."""
        if callable(self.bound):
            return True
        if any(map(is_infinite, (self.value, self.bound, self.plus))):
            # No constant changes an infinity, or lets a finite side catch up with one.
            return self.at(Fraction(1)).condition()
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
            excess = Fraction(1) * (self.value - self.plus)
            return approximate(excess / self.bound) if self.bound > 0 else math.inf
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


class ForLarge(Asymptotic):
    """A statement that need hold only where `size` exceeds a hidden constant.

    To a trace it is the bound ``value ≤ bound(C)`` that is false just where the size exceeds C and
    the statement fails.
    """

    __slots__ = ("size", "statement")

    def __init__(self, size: Any, statement: Statement, name: str | None) -> None:
        self.size, self.statement = exact_side(size, "the size"), statement
        if isinstance(statement, Asymptotic):
            super().__init__(statement.value, self._scaled, name, statement.plus, None)
        else:
            super().__init__(if_else(statement.condition(), 0, 1), self._excused, name, 0, None)

    def _excused(self, constant: Any) -> Any:
        return if_else(self.size > constant, 0, 1)

    def _scaled(self, constant: Any) -> Any:
        assert isinstance(self.statement, Asymptotic)
        bound = self.statement.bound
        scaled = bound(constant) if callable(bound) else constant * bound
        return if_else(self.size > constant, scaled, self.value - self.plus)

    def at(self, constant: Fraction) -> Statement:
        if not self.size > constant:
            return Assertion(self.name, True)
        inner = self.statement
        plain = inner.at(constant) if isinstance(inner, Asymptotic) else copy.copy(inner)
        plain.name = self.name
        return plain

    def holds_here(self) -> bool:
        return bool(self.statement)

    def is_trivial(self) -> bool:
        return self.holds_here() and self.statement.is_trivial()

    def is_informative(self) -> bool:
        return not isinstance(self.statement, Asymptotic) or self.statement.is_informative()

    def needed(self) -> float:
        """That of the "≲" inside, if there is one and some constant serves it."""
        needed = self.statement.needed() if isinstance(self.statement, Asymptotic) else 0
        return needed if math.isfinite(needed) else 0


def for_large(size: Any, statement: object, name: str | None = None) -> Asymptotic:
    """The statement holds wherever `size` is sufficiently large.

    It is a relation, a "≲" or a bool. How large may depend on the other inputs. For "all
    sufficiently small ε", write ``for_large(1 / epsilon, …)``. The outcome says from where it held.
    """
    if isinstance(size, Statement | bool | str):
        raise InputError("for_large takes the number that gets large first: for_large(n, le(a, b))")
    if isinstance(statement, Iterable | ForLarge):
        raise InputError("for_large takes one plain statement; yield a for_large for each")
    inner = statement if isinstance(statement, Statement) else Assertion(None, statement)
    return ForLarge(size, inner, name or inner.name)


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
