"""Quantifiers that work on numbers and on solver symbols alike.

On numbers they equal ``all``, ``any``, ``max`` and ``min``. On symbols they build one formula,
where the builtins would branch on every term.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, Self, TypeVar, cast

from constructions.errors import InputError

T = TypeVar("T")


class Formula(ABC):
    """A truth value that depends on symbols. ``bool()`` of one makes the solver branch."""

    __slots__ = ()

    @classmethod
    @abstractmethod
    def conjunction(cls, parts: list[Self]) -> Self: ...

    @classmethod
    @abstractmethod
    def disjunction(cls, parts: list[Self]) -> Self: ...

    @abstractmethod
    def __invert__(self) -> Self: ...

    @abstractmethod
    def choose(self, if_true: Any, if_false: Any) -> Any:
        """The number that is `if_true` where this holds and `if_false` elsewhere."""


class Comparison:
    """A statement that keeps its two sides, and can stand wherever a condition can."""

    # Not an ABC: that would slow the `isinstance` tests that every evaluation makes.
    __slots__ = ()

    def condition(self) -> bool | Formula:
        raise NotImplementedError


def truth(condition: object) -> bool | Formula:
    """A condition as a bool, or as a formula if it depends on symbols. It never branches."""
    if condition is True or condition is False:
        return condition
    if isinstance(condition, Comparison):
        return condition.condition()
    if isinstance(condition, Formula):
        return condition
    if getattr(condition, "shape", None) == () and getattr(condition, "dtype", None) == "bool":
        return bool(condition)
    raise InputError(
        f"a condition must be a bool or a relation, not {type(condition).__name__}; "
        "quantify over several with for_all or exists"
    )


def _each(values: Iterable[T]) -> Iterator[T]:
    try:
        return iter(values)
    except TypeError:
        raise InputError(f"expected a list or a generator, not {type(values).__name__}") from None


def _quantify(conditions: Iterable[object], decisive: bool) -> bool:
    formulas = []
    for condition in _each(conditions):
        value = truth(condition)
        if value is decisive:
            return decisive
        if not isinstance(value, bool):
            formulas.append(value)
    if not formulas:
        return not decisive
    join = formulas[0].disjunction if decisive else formulas[0].conjunction
    return cast(bool, join(formulas))


def for_all(conditions: Iterable[object]) -> bool:
    """Whether every condition holds.

    >>> for_all(k * k >= k for k in range(5))
    True
    """
    return _quantify(conditions, decisive=False)


def exists(conditions: Iterable[object]) -> bool:
    """Whether some condition holds.

    >>> exists(k * k == 9 for k in range(5))
    True
    """
    return _quantify(conditions, decisive=True)


def negation(condition: object) -> bool:
    """Whether the condition fails.

    >>> negation(1 > 2)
    True
    """
    value = truth(condition)
    return not value if isinstance(value, bool) else cast(bool, ~value)


def implies(premise: object, conclusion: object) -> bool:
    """Whether the conclusion holds or the premise fails.

    >>> implies(1 > 2, False)
    True
    """
    return exists((negation(premise), conclusion))


def if_else(condition: object, if_true: T, if_false: T) -> T:
    """One of two numbers, by a condition.

    >>> if_else(1 > 2, 10, 20)
    20
    """
    value = truth(condition)
    if isinstance(value, bool):
        return if_true if value else if_false
    return cast(T, value.choose(if_true, if_false))


def _extreme(values: Iterable[Any], beats: Callable[[Any, Any], object]) -> Any:
    remaining = _each(values)
    for best in remaining:
        for value in remaining:
            if type(value) is type(best) is Fraction:
                # Fraction's own comparison spends most of its time asking what the other side is.
                (a, b), (c, d) = value.as_integer_ratio(), best.as_integer_ratio()
                best = value if beats(a * d, c * b) else best
            else:
                best = if_else(beats(value, best), value, best)
        return best
    raise InputError("there are no values to take the maximum or minimum of")


def maximum(values: Iterable[T]) -> T:
    """The largest value. Raises InputError if there is none.

    >>> maximum(k * (4 - k) for k in range(5))
    4
    """
    return cast(T, _extreme(values, operator.gt))


def minimum(values: Iterable[T]) -> T:
    """The smallest value. Raises InputError if there is none.

    >>> minimum([3, 1, 2])
    1
    """
    return cast(T, _extreme(values, operator.lt))
