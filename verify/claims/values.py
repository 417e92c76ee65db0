"""Values as JSON, and as text for people."""

import dataclasses
import numbers
from collections.abc import Mapping, Set
from enum import Enum
from fractions import Fraction
from typing import Any, TypeAlias

from constructions.errors import InputError
from constructions.exact.rationals import NonRational, format_rational
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event, Space

Json: TypeAlias = Any

# Many JSON readers round larger integers.
_LARGEST_JSON_INTEGER = 2**53


def plain(value: object) -> Json:
    """The JSON form of a value: a rational is a string, a distribution or an event a list."""
    if type(value) is Fraction:
        return format_rational(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral) and abs(int(value)) <= _LARGEST_JSON_INTEGER:
        return int(value)
    if isinstance(value, numbers.Rational):
        return format_rational(value)  # type: ignore[arg-type]
    if isinstance(value, Distribution | Family | Event | Space | tuple | list | range):
        return [plain(item) for item in value]
    if isinstance(value, Set):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, Mapping):
        return [[plain(key), plain(item)] for key, item in value.items()]
    if dataclasses.is_dataclass(value) and not isinstance(value, type | NonRational):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    return show(value)


def show(value: object) -> str:
    """A value as a person would write it, and the same on every run."""
    if type(value) is Fraction:
        return format_rational(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bool | str):
        return str(value)
    if isinstance(value, numbers.Rational):
        return format_rational(value)  # type: ignore[arg-type]
    if type(value) in (tuple, list):
        return "(" + ", ".join(map(show, value)) + ")"  # type: ignore[call-overload]
    if type(value) in (set, frozenset):
        return "{" + ", ".join(sorted(map(show, value))) + "}" if value else "∅"  # type: ignore[call-overload]
    if type(value) is dict:
        return "{" + ", ".join(f"{show(k)} ↦ {show(v)}" for k, v in value.items()) + "}"
    kind: Any = type(value)
    if kind.__str__ is not object.__str__:
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, NonRational):
        fields = (f for f in dataclasses.fields(value) if f.repr)
        return "(" + ", ".join(f"{f.name} = {show(getattr(value, f.name))}" for f in fields) + ")"
    if hasattr(value, "__name__"):
        return str(value.__name__)
    return kind.__name__ if kind.__repr__ is object.__repr__ else repr(value)


def json_list(data: Json, what: str, length: int | None = None) -> list[Json]:
    """`data`, checked to be a list, of the given length if there is one."""
    if not isinstance(data, list):
        raise InputError(f"{what} must be a list, not {abridged(data)}")
    if length is not None and len(data) != length:
        raise InputError(f"{what} must have {length} entries, not {len(data)}")
    return data


def abridged(data: Json, width: int = 60) -> str:
    """A short quotation of `data`, for a message."""
    text = repr(data)
    return text if len(text) <= width else text[: width - 1] + "…"
