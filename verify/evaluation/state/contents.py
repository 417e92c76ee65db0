"""What a value holds, found without running any of its code."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from types import MappingProxyType, MemberDescriptorType
from typing import Any

from constructions.errors import InputError
from constructions.exact.strict import StrictFraction, StrictInt
from verify.evaluation.state.snapshots import Binding
from verify.evaluation.trust import is_array

SCALARS: frozenset[type] = frozenset(
    {int, bool, str, bytes, float, range, type(None), Fraction, StrictFraction, StrictInt}
)


def entries(value: Any, scalars: frozenset[type] = SCALARS) -> Iterable[object]:
    """The entries of a container, or nothing if they are all scalars."""
    kind = type(value)
    found: Any = ()
    if issubclass(kind, dict | MappingProxyType):
        found = [*value, *value.values()]
    elif issubclass(kind, list | tuple | set | frozenset | deque):
        found = value
    elif is_array(value) and value.dtype.hasobject:
        found = value.ravel().tolist()
    return () if scalars.issuperset(map(type, found)) else found


def namespace(value: object) -> Any:
    try:
        return object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}


def slots(value: object) -> list[Binding]:
    return [
        Binding(value, name)
        for kind in type(value).__mro__
        if "__slots__" in vars(kind)
        for name, member in vars(kind).items()
        if type(member) is MemberDescriptorType
    ]


def attributes(value: object) -> Iterator[tuple[str, object]]:
    yield from list(namespace(value).items())
    for slot in slots(value):
        try:
            yield slot.name, object.__getattribute__(value, slot.name)
        except AttributeError:
            continue


def is_iterator(value: Any) -> bool:
    """Whether reading the value uses it up. A stream that is written to is not read."""
    if issubclass(type(value), io.IOBase):
        return not value.closed and not value.writable()
    return issubclass(type(value), Iterator) and not hasattr(type(value), "write")


def iterator_error(name: str) -> InputError:
    return InputError(
        f"{name} is an iterator, which has its items for the first instance but not when "
        "evaluated again; keep them with tuple(...), or make the iterator inside the claim"
    )
