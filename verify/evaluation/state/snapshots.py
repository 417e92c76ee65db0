"""The contents of a container or a variable, kept so that a change can be seen and undone."""

from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from operator import is_
from typing import Any

from verify.evaluation.trust import is_array

_ABSENT = object()
_COUNTS = (int, Fraction, float)


@dataclass(frozen=True, eq=False)
class Binding:
    """An attribute that can be bound again. A cell's is ``cell_contents``."""

    owner: object
    name: str


def _is_same(before: object, now: object) -> bool:
    kind = type(before)
    return before is now or (kind is type(now) and kind in (*_COUNTS, str) and before == now)


def _has_accrued(before: Any, now: Any) -> bool:
    if before is None or before is _ABSENT or _is_same(before, now):
        return True
    return type(before) in _COUNTS and issubclass(type(now), _COUNTS) and bool(now >= before)


class Snapshot(ABC):
    """One level deep: what the holder holds has snapshots of its own."""

    def __init__(self, holder: Any) -> None:
        self.holder = holder
        self.saved = self.read()

    @abstractmethod
    def read(self) -> Any: ...

    @abstractmethod
    def write(self, contents: Any) -> None: ...

    def is_untouched(self) -> bool:
        return len(self.holder) == len(self.saved) and all(map(is_, self.holder, self.saved))

    def has_only_accrued(self) -> bool:
        """Whether it changed as a cache, a log or a counter does: nothing in it was lost."""
        now = self.holder
        return len(now) >= len(self.saved) and all(map(_has_accrued, self.saved, now))

    def restore(self) -> None:
        self.write(self.saved)


class _OfSequence(Snapshot):
    def read(self) -> list[object]:
        return list(self.holder)

    def write(self, contents: list[object]) -> None:
        self.holder.clear()
        self.holder.extend(contents)


class _OfSet(Snapshot):
    def read(self) -> set[object]:
        return set(self.holder)

    def write(self, contents: set[object]) -> None:
        self.holder.clear()
        self.holder.update(contents)

    def is_untouched(self) -> bool:
        return bool(self.saved == self.holder)

    def has_only_accrued(self) -> bool:
        return bool(self.saved <= self.holder)


class _OfDict(Snapshot):
    def read(self) -> dict[object, object]:
        return dict(self.holder)

    def write(self, contents: dict[object, object]) -> None:
        self.holder.clear()
        # Not `update`, by which a Counter adds.
        for key, value in contents.items():
            self.holder[key] = value

    def is_untouched(self) -> bool:
        return super().is_untouched() and all(map(is_, self.holder.values(), self.saved.values()))

    def has_only_accrued(self) -> bool:
        now = self.holder
        return all(key in now and _has_accrued(old, now[key]) for key, old in self.saved.items())


class _OfArray(Snapshot):
    def read(self) -> Any:
        return self.holder.flatten()

    def write(self, contents: Any) -> None:
        self.holder.flat = contents

    def is_untouched(self) -> bool:
        return bool(self.holder.tobytes() == self.saved.tobytes())

    def has_only_accrued(self) -> bool:
        return all(map(_has_accrued, self.saved.tolist(), self.read().tolist()))


class _OfBinding(Snapshot):
    def read(self) -> list[object]:
        try:
            return [getattr(self.holder.owner, self.holder.name)]
        except (AttributeError, ValueError):
            return [_ABSENT]

    def write(self, contents: list[object]) -> None:
        owner, name = self.holder.owner, self.holder.name
        kind = type if isinstance(owner, type) else object
        if contents[0] is not _ABSENT:
            kind.__setattr__(owner, name, contents[0])
        else:
            with suppress(AttributeError):
                kind.__delattr__(owner, name)

    def is_untouched(self) -> bool:
        return _is_same(self.saved[0], self.read()[0])

    def has_only_accrued(self) -> bool:
        return _has_accrued(self.saved[0], self.read()[0])


@dataclass(frozen=True, eq=False)
class Global:
    """A global that some function of the claim binds again."""

    namespace: dict[str, Any]
    name: str


class _OfGlobal(_OfBinding):
    def read(self) -> list[object]:
        return [self.holder.namespace.get(self.holder.name, _ABSENT)]

    def write(self, contents: list[object]) -> None:
        self.holder.namespace[self.holder.name] = contents[0]
        if contents[0] is _ABSENT:
            del self.holder.namespace[self.holder.name]


_KINDS: tuple[tuple[Any, type[Snapshot]], ...] = (
    (list | deque | bytearray, _OfSequence),
    (dict, _OfDict),
    (set, _OfSet),
    (Binding, _OfBinding),
    (Global, _OfGlobal),
)


def snapshot(holder: object) -> Snapshot | None:
    """None for a value that cannot change by itself, such as a tuple."""
    for kinds, make in _KINDS:
        if issubclass(type(holder), kinds):
            return make(holder)
    return _OfArray(holder) if is_array(holder) else None
