"""All that a claim can reach: the user's functions, and the values that they share."""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache, partial, partialmethod
from importlib import import_module
from importlib.util import find_spec, resolve_name
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, cast

from verify.claims.claim import Claim
from verify.claims.domains.base import Domain
from verify.evaluation import trust
from verify.evaluation.floats.sources import file_of, nested
from verify.evaluation.places import SourceLine
from verify.evaluation.state.contents import (
    SCALARS,
    attributes,
    entries,
    is_iterator,
    namespace,
    slots,
)
from verify.evaluation.state.snapshots import Binding, Global

_MAX_CONTAINERS = 20_000
_WRAPPED = ("__wrapped__", "func", "pyfunc")
_PARTS: tuple[tuple[Any, tuple[str, ...]], ...] = (
    (partial | partialmethod, ("func", "args", "keywords")),
    (MethodType, ("__func__", "__self__")),
    (BuiltinMethodType | MethodWrapperType, ("__self__",)),
    (staticmethod | classmethod, ("__func__",)),
    (property, ("fget", "fset")),
)


@dataclass(frozen=True)
class Found:
    """A value, with the name and the line by which the claim reaches it."""

    value: Any
    name: str
    place: SourceLine | None = None
    is_shared: bool = True
    """False for inputs and settings, of which each evaluation has its own."""
    through: tuple[str, ...] = ()
    """The attributes of the user's objects on the way to it."""

    @property
    def key(self) -> tuple[str, object]:
        """The same on every walk."""
        if type(self.value) is Binding:
            return self.value.name, id(self.value.owner)
        if type(self.value) is Global:
            return self.value.name, id(self.value.namespace)
        return "", id(self.value)


@dataclass
class Reachable:
    functions: list[FunctionType] = field(default_factory=list)
    """The user's functions and methods."""
    caches: dict[FunctionType, Any] = field(default_factory=dict)
    """For each of them whose results are kept, the cache."""
    holders: list[Found] = field(default_factory=list)
    """The containers and variables that one evaluation could change for the next."""
    iterators: list[Found] = field(default_factory=list)
    fractions: list[Found] = field(default_factory=list)
    """Those with the denominator of a float."""
    uses_numpy: bool = False


def reach(claim: Claim) -> Reachable:
    """Through globals, closures, defaults, attributes, containers, wrappers and imports."""
    return _Walk(claim).run() if claim.body is not None else Reachable()


@dataclass
class _Mentions:
    """What a function's code names, each with its first line."""

    loaded: dict[str, int] = field(default_factory=dict)
    rebound: dict[str, int] = field(default_factory=dict)
    imported: dict[str, int] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)
    stored_attributes: set[str] = field(default_factory=set)


@lru_cache(maxsize=4096)
def _mentions(code: CodeType) -> _Mentions:
    found = _Mentions()
    for part in nested(code):
        found.words.update(part.co_names, (c for c in part.co_consts if type(c) is str))
        steps = [step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            line = (step.positions and step.positions.lineno) or part.co_firstlineno
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF"):
                found.loaded.setdefault(step.argval, line)
            elif step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF"):
                found.rebound.setdefault(step.argval, line)
            elif step.opname == "STORE_ATTR":
                found.stored_attributes.add(step.argval)
            elif step.opname == "IMPORT_NAME":
                level = steps[at - 2].argval
                found.imported.setdefault("." * (type(level) is int and level) + step.argval, line)
    return found


class _Walk:
    def __init__(self, claim: Claim) -> None:
        self._body = cast(FunctionType, claim.body)
        home = inspect.unwrap(self._body)
        self._home = (
            (file_of(home), home.__module__ or "") if inspect.isfunction(home) else ("", "")
        )
        self._reach = Reachable()
        self._pending = [Found(self._body, "")]
        for name, value in (*claim.settings.items(), *claim.inputs.items()):
            self._pending.append(Found(value, name, is_shared=False))
        self._seen: dict[tuple[int, bool], object] = {}
        self._words: set[str] = set()
        self._stored: set[str] = set()
        self._namespaces: list[Found] = []

    def run(self) -> Reachable:
        while self._pending:
            batch, self._pending = self._pending, []
            for found in batch:
                self._visit(found)
            if not self._pending:
                # A module is followed only by the names that are used, which are known by now.
                self._pending = [f for f in self._module_members() if not self._is_seen(f)]
        for found in self._namespaces:
            self._reach.holders.extend(
                replace(found, value=Binding(found.value, name), name=f"{found.name}.{name}")
                for name in sorted(self._stored & vars(found.value).keys())
                if not hasattr(type(vars(found.value)[name]), "__get__")
            )
        reached = self._reach
        reached.iterators = [f for f in reached.iterators if self._words.issuperset(f.through)]
        reached.fractions = [f for f in reached.fractions if self._words.issuperset(f.through)]
        return reached

    def _is_seen(self, found: Found) -> bool:
        return (id(found.value), found.is_shared) in self._seen

    def _module_members(self) -> Iterator[Found]:
        for found in self._namespaces:
            if isinstance(found.value, ModuleType):
                for name in sorted(self._words & vars(found.value).keys()):
                    if not name.startswith("__"):
                        yield Found(vars(found.value)[name], f"{found.name}.{name}", found.place)

    def _add(self, source: Found, value: object, name: str, **changes: Any) -> None:
        may_be_rounded = type(value) is Fraction and value.denominator % 2**30 == 0
        if may_be_rounded or type(value) not in SCALARS:
            self._pending.append(replace(source, value=value, name=name, **changes))

    def _visit(self, found: Found) -> None:
        value, kind = found.value, type(found.value)
        if self._is_seen(found):
            return
        self._seen[id(value), found.is_shared] = value
        self._reach.uses_numpy |= trust.library_of(value) == "numpy"
        if kind is Fraction:
            self._reach.fractions.append(found)
        elif kind is FunctionType:
            self._visit_function(found)
        elif issubclass(kind, ModuleType):
            if self._is_users(vars(value).get("__file__") or "<frozen", value.__name__):
                self._namespaces.append(found)
        elif issubclass(kind, type):
            self._visit_class(found)
        elif is_iterator(value):
            self._reach.iterators.append(found)
        elif kind not in SCALARS:
            self._visit_contents(found)
            self._visit_object(found)

    def _is_users(self, file: str, module: str) -> bool:
        return trust.belongs_with(file, module, *self._home)

    def _visit_function(self, found: Found) -> None:
        function = found.value
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        enclosed: dict[str, Any] = {}
        for name, cell in cells.items():
            with suppress(ValueError):
                enclosed[name] = cell.cell_contents
        self._add(found, vars(function).get("__wrapped__"), found.name)
        file, module = file_of(function), function.__globals__.get("__name__") or ""
        if trust.is_generated(code, module) or not self._is_users(file, module):
            for wrapped in filter(callable, enclosed.values()):
                self._add(found, wrapped, found.name, is_shared=False)
            return
        if not found.is_shared:
            self._pending.append(Found(function, found.name))
            return
        self._reach.functions.append(function)
        mentions = _mentions(code)
        self._words |= mentions.words
        self._stored |= mentions.stored_attributes
        for name, line in mentions.loaded.items():
            if name in cells or name not in {*code.co_cellvars}:
                value = (enclosed if name in cells else function.__globals__).get(name)
                self._add(Found(None, "", SourceLine(file, line)), value, name)
        for name, line in mentions.rebound.items():
            if name in cells or name in code.co_names:
                holder = (
                    Binding(cells[name], "cell_contents")
                    if name in cells
                    else Global(function.__globals__, name)
                )
                self._reach.holders.append(Found(holder, name, SourceLine(file, line)))
        for name, line in mentions.imported.items():
            imported = self._imported(name, function.__globals__.get("__package__"))
            self._add(Found(None, "", SourceLine(file, line)), imported, name)
        own = Found(None, "", SourceLine(file, code.co_firstlineno))
        for name, value in vars(function).items():
            self._add(own, value, f"{code.co_name}.{name}", through=(name,))
        if mentions.stored_attributes:
            self._reach.holders.append(replace(own, value=vars(function), name=code.co_name))
        # The body's own defaults are its settings.
        if function is not self._body:
            positional = reversed(code.co_varnames[: code.co_argcount])
            defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
            for name, value in (defaults | (function.__kwdefaults__ or {})).items():
                self._add(own, value, f"the default of {name}")

    def _imported(self, name: str, package: str | None) -> ModuleType | None:
        """The module of an import inside a function. A user's is run now, to be guarded in time."""
        self._reach.uses_numpy |= name.partition(".")[0] == "numpy"
        # If the import fails, the claim will say so at its own line.
        with suppress(Exception):
            name = resolve_name(name, package)
            if name in sys.modules:
                return sys.modules[name]
            spec = find_spec(name.partition(".")[0])
            if spec and spec.has_location and self._is_users(spec.origin or "", name):
                return import_module(name)
        return None

    def _visit_class(self, found: Found) -> None:
        kind = found.value
        if not trust.is_users_class(kind, *self._home) or issubclass(kind, Domain):
            return
        self._namespaces.append(found)
        for base in kind.__bases__:
            self._add(found, base, base.__name__)
        for name, value in vars(kind).items():
            is_data = not (callable(value) or hasattr(type(value), "__get__"))
            if not (is_data and (name.startswith("__") or issubclass(kind, Enum))):
                self._add(found, value, f"{kind.__name__}.{name}", through=(name,) * is_data)

    def _visit_contents(self, found: Found) -> None:
        if len(self._seen) > _MAX_CONTAINERS:
            return
        if found.is_shared:
            self._reach.holders.append(found)
        name = found.name if found.name.startswith("an entry") else f"an entry of {found.name}"
        for entry in entries(found.value, SCALARS - {Fraction}):
            self._add(found, entry, name)

    def _visit_object(self, found: Found) -> None:
        value, kind = found.value, type(found.value)
        for kinds, parts in _PARTS:
            if issubclass(kind, kinds):
                for name in parts:
                    self._add(found, getattr(value, name), found.name)
                return
        if trust.is_our_class(kind) or issubclass(kind, Domain):
            for name, part in attributes(value):
                through = found.through + (name,) * (not trust.is_our_class(kind))
                self._add(found, part, found.name, is_shared=False, through=through)
        elif trust.is_record_class(kind) or trust.is_users_class(kind, *self._home):
            self._add(found, kind, kind.__name__, is_shared=True, through=())
            if found.is_shared:
                holders = (namespace(value), *slots(value))
                self._reach.holders.extend(replace(found, value=holder) for holder in holders)
            for name, part in attributes(value):
                self._add(found, part, f"{found.name}.{name}", through=(*found.through, name))
        else:
            for name in _WRAPPED:
                wrapped = namespace(value).get(name)
                self._add(found, wrapped, found.name)
                is_cache = kind is cached_property or hasattr(kind, "cache_clear")
                if is_cache and type(wrapped) is FunctionType:
                    self._reach.caches[wrapped] = value
