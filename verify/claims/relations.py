"""Relations between exact values. They keep both sides, so that a failure can be shown."""

from __future__ import annotations

import copy
import math
import numbers
import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator, ValuesView
from decimal import Decimal
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import Comparison, Formula, for_all, truth
from constructions.exact.rationals import NonRational, approximate, rational
from constructions.exact.reals.number import Real
from verify.claims.values import show

_SEQUENCES = (list, tuple, range, deque)


def _are_equal(left: Any, right: Any) -> object:
    """Sequences are compared entry by entry, so a list can equal a tuple."""
    if type(left) is Fraction or type(left) is int:
        return left == right
    if isinstance(left, _SEQUENCES) and isinstance(right, _SEQUENCES):
        return len(left) == len(right) and for_all(map(_are_equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict) and dict in (type(left), type(right)):
        return left.keys() == right.keys() and for_all(_are_equal(left[k], right[k]) for k in left)
    shapes = getattr(type(left), "shape", None) and getattr(type(right), "shape", None)
    if shapes and left.shape != right.shape:
        raise InputError(f"the sides have different shapes, {left.shape} and {right.shape}")
    for one, other in ((left, right), (right, left)):
        if isinstance(one, _SEQUENCES) and _is_other_collection(other):
            raise InputError(
                f"a {type(one).__name__} never equals a {type(other).__name__}; "
                "make both sides lists, or both sets"
            )
    return left == right


def _is_other_collection(value: object) -> bool:
    """Such as a set or a law. A vector, which has a shape, compares itself with a list."""
    return isinstance(value, Iterable) and not (isinstance(value, str) or hasattr(value, "shape"))


_OPERATORS: dict[str, Callable[[Any, Any], object]] = {
    "≤": operator.le,
    "<": operator.lt,
    "≥": operator.ge,
    ">": operator.gt,
    "=": _are_equal,
}
_PLAIN = frozenset({int, Fraction})
# Fraction comes last, because it is slow to say that something is not one.
_NUMBERS = (int, NonRational, Fraction)
_ORDERED = _PLAIN | {Real}
_UNORDERED = (*_SEQUENCES, str)
_FOREIGN = ("sympy", "mpmath", "numpy", "flint", "pandas")
_ALWAYS_EXACT = (int, NonRational)


class Statement(Comparison):
    """One thing that a claim asserts. ``bool()`` of it is its exact truth."""

    __slots__ = ("name",)

    name: str | None

    def __bool__(self) -> bool:
        return bool(self.condition())

    def __eq__(self, other: object) -> bool:
        """Truth values are compared, so that ``==`` reads as "if and only if"."""
        if not isinstance(other, Statement | bool | Formula):
            return NotImplemented
        return bool(self) == bool(other)

    __hash__ = object.__hash__

    def sides(self) -> tuple[float, float] | None:
        """Roughly, the side that should be smaller and the other. It only steers the search."""
        return None

    def is_trivial(self) -> bool:
        """Whether its holding says nothing."""
        return False


class Assertion(Statement):
    """A bare condition."""

    __slots__ = ("about_construction", "value")

    def __init__(self, name: str | None, value: object, about_construction: bool = False) -> None:
        self.name = name
        self.value = truth(value)
        self.about_construction = about_construction

    def condition(self) -> bool | Formula:
        return self.value


class Relation(Statement):
    """``left symbol right``."""

    __slots__ = ("left", "right", "symbol", "trivial")

    def __init__(
        self, left: Any, symbol: str, right: Any, name: str | None = None, trivial: Any = None
    ) -> None:
        if name is not None and not isinstance(name, str):
            raise InputError("a relation takes two sides and a name; use chain for more sides")
        self.left = left = exact_side(left, "the left side")
        self.right = right = exact_side(right, "the right side")
        if (
            symbol != "="
            and not (type(left) in _ORDERED and type(right) in _ORDERED)
            and (isinstance(left, _UNORDERED) or isinstance(right, _UNORDERED))
        ):
            raise InputError(
                f"{symbol} would compare sequences in dictionary order; compare their entries, "
                "as in [le(a, b) for a, b in zip(left, right, strict=True)]"
            )
        self.symbol = symbol
        self.name = name
        self.trivial = None if trivial is None else exact_side(trivial, "the trivial bound")

    def condition(self) -> bool | Formula:
        left, right = self.left, self.right
        if type(left) in _PLAIN and type(right) in _PLAIN:
            # Fraction's own comparison spends most of its time asking what the other side is.
            (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
            left, right = a * d, c * b
        return truth(_OPERATORS[self.symbol](left, right))

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.left, _NUMBERS) and isinstance(self.right, _NUMBERS)

    @property
    def is_upper_bound(self) -> bool:
        return self.symbol in "≤<"

    def sides(self) -> tuple[float, float] | None:
        left, right = self.left, self.right
        if not (type(left) in _ORDERED and type(right) in _ORDERED) and not self.is_numeric:
            return None
        left, right = approximate(left), approximate(right)
        if self.symbol == "=":
            return min(left, right), max(left, right)
        return (left, right) if self.is_upper_bound else (right, left)

    def is_trivial(self) -> bool:
        left, right, trivial = self.left, self.right, self.trivial
        is_plain = type(left) in _PLAIN and type(right) in _PLAIN
        if not is_plain and (is_infinite(left) or is_infinite(right)):
            return True
        if trivial is None:
            return False
        if is_plain and type(trivial) is int:
            right, denominator = right.as_integer_ratio()
            trivial *= denominator
        return bool(right >= trivial if self.is_upper_bound else right <= trivial)

    def tightened(self, factor: Fraction) -> Relation:
        """The same relation with its smaller side multiplied by `factor`."""
        if not self.is_numeric:
            return self
        if self.symbol in "≥>":
            return Relation(self.left, self.symbol, factor * self.right, self.name, self.trivial)
        return Relation(factor * self.left, self.symbol, self.right, self.name, self.trivial)

    def __repr__(self) -> str:
        return f"{show(self.left)} {self.symbol} {show(self.right)}"


def is_infinite(value: object) -> bool:
    return getattr(value, "is_infinite", False) is True


def exact_side(value: Any, name: str) -> Any:
    """`value`, unless it is or holds a float, or is some other library's inexact number."""
    if type(value) is not Fraction and isinstance(value, _ALWAYS_EXACT):
        return value
    if isinstance(value, Fraction) and type(value.numerator) is int:
        return value
    if isinstance(value, numbers.Real):
        return rational(value, name)
    if type(value) in (tuple, list):
        return type(value)(exact_side(item, f"an entry of {name}") for item in value)
    if type(value) is dict:
        return {key: _exact_entry(item, name) for key, item in value.items()}
    if isinstance(value, set | deque | dict):
        # The claim may go on to change it, and the relation is judged at the end.
        return copy.copy(value)
    if isinstance(value, ValuesView):
        return exact_side(list(value), name)
    if type(value).__name__ == "ndarray":
        return exact_side(value.tolist(), name)
    foreign = type(value).__module__.partition(".")[0] in _FOREIGN
    if value is None or foreign or isinstance(value, complex | Decimal | Statement | Iterator):
        raise InputError(
            f"{name} is of type {type(value).__name__}, which cannot be compared exactly; use "
            "int, Fraction, and log, exp, sqrt and power from constructions"
        )
    return value


def _exact_entry(value: Any, name: str) -> Any:
    return value if value is None else exact_side(value, f"an entry of {name}")


def le(left: Any, right: Any, name: str | None = None, *, trivial: Any = None) -> Relation:
    """left ≤ right. It counts as trivial where right ≥ `trivial`, such as 1 for a probability.

    >>> bool(le(Fraction(1, 3), 1)), le(Fraction(1, 3), 1)
    (True, 1/3 ≤ 1)
    """
    return Relation(left, "≤", right, name, trivial)


def lt(left: Any, right: Any, name: str | None = None, *, trivial: Any = None) -> Relation:
    """left < right. It counts as trivial where right ≥ `trivial`."""
    return Relation(left, "<", right, name, trivial)


def ge(left: Any, right: Any, name: str | None = None, *, trivial: Any = None) -> Relation:
    """left ≥ right. It counts as trivial where right ≤ `trivial`, such as 0 for a probability."""
    return Relation(left, "≥", right, name, trivial)


def gt(left: Any, right: Any, name: str | None = None, *, trivial: Any = None) -> Relation:
    """left > right. It counts as trivial where right ≤ `trivial`."""
    return Relation(left, ">", right, name, trivial)


def eq(left: Any, right: Any, name: str | None = None) -> Relation:
    """left = right, for numbers, events, distributions or any other exact values.

    Lists, tuples and exact arrays are compared entry by entry.
    """
    return Relation(left, "=", right, name)


def step(name: str, condition: object) -> Statement:
    """A condition or a relation under a name, so that it is judged and reported by itself."""
    if isinstance(condition, Statement):
        condition.name = name
        return condition
    return Assertion(name, condition)


class Chain:
    """A chain of relations, each link a step of its own. See `chain`."""

    def __init__(self, last: Any, links: tuple[Relation, ...] = ()) -> None:
        self._last = last
        self._links = links

    def _link(self, symbol: str, value: Any, name: str | None, trivial: Any) -> Chain:
        name = name or f"link {len(self._links) + 1}"
        return Chain(value, (*self._links, Relation(self._last, symbol, value, name, trivial)))

    def le(self, value: Any, name: str | None = None, *, trivial: Any = None) -> Chain:
        return self._link("≤", value, name, trivial)

    def lt(self, value: Any, name: str | None = None, *, trivial: Any = None) -> Chain:
        return self._link("<", value, name, trivial)

    def ge(self, value: Any, name: str | None = None, *, trivial: Any = None) -> Chain:
        return self._link("≥", value, name, trivial)

    def gt(self, value: Any, name: str | None = None, *, trivial: Any = None) -> Chain:
        return self._link(">", value, name, trivial)

    def eq(self, value: Any, name: str | None = None) -> Chain:
        return self._link("=", value, name, None)

    def __iter__(self) -> Iterator[Relation]:
        return iter(self._links)

    def __bool__(self) -> bool:
        return all(self._links)


def chain(first: Any) -> Chain:
    """The start of a chain such as a ≤ b < c.

    >>> list(chain(1).le(2, "first").lt(3, "second"))
    [1 ≤ 2, 2 < 3]
    """
    return Chain(first)


def tightness(sides: tuple[float, float] | None) -> float | None:
    """The smaller side over the larger, where both are positive and finite."""
    if sides is None or not (0 < sides[0] < math.inf and 0 < sides[1] < math.inf):
        return None
    return sides[0] / sides[1]
