"""Checks on the kind of an argument, so that a slip is named where it was made."""

from collections.abc import Iterable
from typing import Any, TypeVar

from constructions.errors import InputError

T = TypeVar("T")


def expect(value: object, kind: Any, wanted: str) -> None:
    """Raises InputError unless the value is an instance of `kind`, which `wanted` describes."""
    if not isinstance(value, kind):
        raise _unexpected(value, wanted)


def expect_function(value: object, wanted: str) -> None:
    """Raises InputError unless the value is a function. A distribution is callable, but not one."""
    if not callable(value) or isinstance(value, Iterable):
        raise _unexpected(value, wanted)


def as_tuple(values: Iterable[T], name: str) -> tuple[T, ...]:
    """The values, in order. Raises InputError if they are not a collection."""
    try:
        iterator = iter(values)
    except TypeError:
        raise _unexpected(values, f"a list of {name}") from None
    return tuple(iterator)


def as_pairs(values: Iterable[Any], form: str) -> list[tuple[Any, Any]]:
    """The values, each as a pair. Raises InputError unless they are pairs, which `form` shows."""
    listed = as_tuple(values, f"pairs {form}")
    try:
        return [(first, second) for first, second in listed]
    except (TypeError, ValueError):
        raise InputError(f"expected a list of pairs {form}") from None


def _unexpected(value: object, wanted: str) -> InputError:
    return InputError(f"expected {wanted}, not {type(value).__name__}")
