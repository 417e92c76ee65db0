"""A body may change its inputs and settings: each evaluation has them as they were given."""

from collections.abc import Iterator, Mapping
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from verify.evaluation.state.contents import (
    SCALARS,
    attributes,
    entries,
    is_iterator,
    iterator_error,
    namespace,
    slots,
)
from verify.evaluation.state.snapshots import Snapshot, snapshot
from verify.evaluation.trust import is_our_class, is_record_class

_unchanging: set[type] = {*SCALARS, frozenset, FunctionType, ModuleType}


def are_unchanging(values: Mapping[str, Any]) -> bool:
    """A quick test, which may say no of values that are."""
    for value in values.values():
        kind = type(value)
        if kind not in _unchanging and not (
            kind is tuple and _unchanging.issuperset(map(type, value))
        ):
            return False
    return True


class Loan:
    """Plain containers are copied. Other objects keep their identity, and are put back after."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._snapshots: list[Snapshot] = []
        self._lent: dict[int, object] = {}
        self.values = {name: self._lend(value, name) for name, value in values.items()}

    def _lend(self, value: Any, name: str) -> Any:
        kind = type(value)
        if kind in _unchanging or (kind is tuple and _unchanging.issuperset(map(type, value))):
            return value
        if kind is tuple:
            return tuple([self._lend(item, name) for item in value])
        if id(value) in self._lent:
            return self._lent[id(value)]
        if kind not in (list, dict, set):
            self._save(value, name)
            return value
        self._lent[id(value)] = own = value.copy()
        if kind is not set and entries(value):
            for key in list(value) if kind is dict else range(len(value)):
                own[key] = self._lend(value[key], name)
        return own

    def _save(self, value: object, name: str) -> None:
        for holder in self._holders(value, name, set()):
            if saved := snapshot(holder):
                self._snapshots.append(saved)

    def _holders(self, value: object, name: str, seen: set[int]) -> Iterator[object]:
        kind = type(value)
        if kind in _unchanging or id(value) in seen:
            return
        seen.add(id(value))
        if is_iterator(value):
            raise iterator_error(name)
        if is_our_class(kind) or issubclass(kind, type | Enum):
            _unchanging.add(kind)
            return
        yield value
        parts = list(entries(value))
        if is_record_class(kind):
            yield from (namespace(value), *slots(value))
            parts.extend(part for _, part in attributes(value) if not is_iterator(part))
        for part in parts:
            yield from self._holders(part, name, seen)

    def changed(self) -> list[Snapshot]:
        return [saved for saved in self._snapshots if not saved.is_untouched()]
