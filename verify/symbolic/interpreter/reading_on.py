"""On numbers a quantifier stops at its first decisive term. On symbols it reads on.

So making its terms must leave no mark that the claim can see afterwards.
"""

import gc
from collections.abc import Iterable, Iterator
from functools import partial
from types import CellType, FrameType, FunctionType, GeneratorType, MethodType

from verify.evaluation.state.contents import (
    SCALARS,
    attributes,
    entries,
    is_iterator,
    namespace,
    slots,
)
from verify.evaluation.state.snapshots import Binding, snapshot
from verify.evaluation.trust import is_our_class, is_record_class
from verify.symbolic.interpreter.code_scan import is_last_read
from verify.symbolic.interpreter.frames import callers

_CALLS = (partial, MethodType, type(len))


class QuantifiedState:
    """What the terms of one quantifier are made from, as it was before the first of them."""

    def __init__(self, conditions: object) -> None:
        held = _reachable([conditions]) if is_iterator(conditions) else {}
        self._iterators = {key: value for key, value in held.items() if is_iterator(value)}
        holders = [holder for value in held.values() for holder in _holders(value)]
        self._saved = [saved for saved in map(snapshot, holders) if saved]
        self._unbound = [v for v in held.values() if type(v) is CellType and v == CellType()]

    def objection(self, frame: FrameType) -> str | None:
        """Once the quantifier in `frame` has read past a term that might have decided it."""
        for cell in self._unbound:
            # What `:=` has left there is not known, so reading it must fail.
            cell.cell_contents = None
            del cell.cell_contents
        if not all(saved.is_untouched() for saved in self._saved):
            return "it changes something inside for_all or exists, which may stop early"
        kept = (
            value
            for caller in (callers(frame) if self._iterators else ())
            for name, value in caller.f_locals.items()
            if not (is_iterator(value) and is_last_read(caller, name))
        )
        if self._iterators.keys() & _reachable(kept).keys():
            return "it keeps an iterator that for_all or exists may stop reading early; use a list"
        return None


def _holders(value: object) -> list[object]:
    if type(value) is CellType:
        return [Binding(value, "cell_contents")]
    return [value, namespace(value), *slots(value)] if is_record_class(type(value)) else [value]


def _reachable(roots: Iterable[object]) -> dict[int, object]:
    """By identity. Our own values never change, and globals are watched apart."""
    found: dict[int, object] = {}
    pending = list(roots)
    while pending:
        kind = type(value := pending.pop())
        if not (kind in SCALARS or id(value) in found or is_our_class(kind)):
            found[id(value)] = value
            pending.extend(_parts(value))
    return found


def _parts(value: object) -> Iterator[object]:
    if type(value) is FunctionType:
        yield from (*(value.__closure__ or ()), value.__defaults__, value.__kwdefaults__)
    elif type(value) is GeneratorType:
        # Its own cells end with it. Those that it shares are in its function's closure.
        for part in () if value.gi_running else gc.get_referents(value):
            yield from gc.get_referents(part) if type(part) is CellType else [part]
    elif type(value) in (CellType, *_CALLS) or is_iterator(value):
        yield from gc.get_referents(value)
    else:
        yield from entries(value)
        if is_record_class(type(value)):
            yield from (part for _, part in attributes(value))
