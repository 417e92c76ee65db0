"""What a claim finds under the names Fraction, max, all and the like, while it runs on symbols.

The real ``Fraction(1, n)`` cannot take an unknown, and the real builtins fork on each comparison.
"""

import dataclasses
import threading
from collections.abc import Callable, Iterable
from fractions import Fraction
from types import CodeType, FunctionType
from typing import Any

from constructions.exact.logic import Comparison, exists, for_all
from verify.claims.claim import Claim
from verify.symbolic.symbols import Symbol, Truth, are_numbers, as_fraction, extreme, ranked


class _FractionType(type):
    def __call__(cls, *parts: Any, **named: Any) -> Any:
        kinds = set(map(type, parts))
        if named or not kinds & {Symbol, Truth} or not kinds <= {Symbol, Truth, Fraction, int}:
            return Fraction(*parts, **named)
        if len(parts) == 1:
            return as_fraction(parts[0])
        numerator, denominator = map(as_fraction, parts)
        return numerator / denominator

    def __instancecheck__(cls, value: Any) -> bool:
        if type(value) in (Symbol, Truth):
            value.refuse("it tests the type of an unknown")
        return isinstance(value, Fraction)

    def __subclasscheck__(cls, kind: type) -> bool:
        return issubclass(kind, Fraction)

    def __getattr__(cls, attribute: str) -> Any:
        return getattr(Fraction, attribute)


class _Fraction(metaclass=_FractionType):
    pass


class StandIn:
    """It passes for the original function in all but `is`, which the code scan refuses."""

    def __init__(self, original: Callable[..., Any]) -> None:
        self._original = original

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._original

    def __hash__(self) -> int:
        return hash(self._original)

    def __repr__(self) -> str:
        return repr(self._original)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._original, attribute)


class _Helper(StandIn):
    def __init__(self, original: FunctionType, names: dict[str, Any]) -> None:
        super().__init__(original)
        self._copy = _over(names, original)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._copy(*arguments, **options)


def with_symbolic_fractions(claim: Claim) -> Claim:
    """The claim with the same code, over a copy of its globals in which Fraction takes symbols.

    The functions of its module that come to use Fraction run over that copy too.
    """
    body = claim.body
    if not isinstance(body, FunctionType):
        return claim
    names = dict(body.__globals__)
    changed = {name for name, value in names.items() if value is Fraction}
    names |= dict.fromkeys(changed, _Fraction)
    helpers = {
        name: _names_in(value.__code__)
        for name, value in names.items()
        if type(value) is FunctionType and value.__globals__ is body.__globals__
    }
    while changed := {name for name, used in helpers.items() if used & changed}:
        for name in changed:
            names[name] = _Helper(names[name], names)
            del helpers[name]
    return dataclasses.replace(claim, body=_over(names, body))


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _over(names: dict[str, Any], function: FunctionType) -> FunctionType:
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


class _Builtin(StandIn):
    """The builtin itself, except on plain lists of numbers with an unknown among them."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        original = self._original
        is_sort = original is sorted
        allowed = {"reverse"} if is_sort else {"default"} if len(arguments) == 1 else set()
        if not arguments or options.keys() - allowed or (is_sort and len(arguments) > 1):
            return original(*arguments, **options)
        values = list(arguments[0] if len(arguments) == 1 else arguments)
        if len(values) < 2 or Symbol not in map(type, values) or not are_numbers(values):
            return original(values, **options)
        if is_sort:
            return ranked(values)[:: -1 if options.get("reverse") else 1]
        return extreme("max" if original is max else "min", values)


class _Quantifier(StandIn):
    def __call__(self, values: Iterable[Any], /) -> bool:
        join = for_all if self._original is all else exists
        return join(map(_as_condition, iter(values)))


def _as_condition(value: Any) -> object:
    if type(value) is Symbol:
        return value != 0
    return value if type(value) is Truth or isinstance(value, Comparison) else bool(value)


_BUILTINS: dict[str, StandIn] = {
    **{builtin.__name__: _Builtin(builtin) for builtin in (max, min, sorted)},
    **{builtin.__name__: _Quantifier(builtin) for builtin in (all, any)},
}
# Two threads may trace claims of one module.
_INSTALLED = threading.RLock()


class BuiltinStandIns:
    """Puts the stand-ins among the globals of the claim's modules, for the length of one run."""

    def __init__(self) -> None:
        self._modules: dict[int, dict[str, Any]] = {}
        self._wanted: frozenset[str] = frozenset()
        self._added: list[tuple[dict[str, Any], str]] = []

    def include(self, names: dict[str, Any]) -> None:
        self._modules[id(names)] = names
        self._add_to([names])

    def install(self, builtins: Iterable[str]) -> None:
        self._wanted = frozenset(builtins)
        if self._wanted:
            _INSTALLED.acquire()
            self._add_to(self._modules.values())

    def _add_to(self, modules: Iterable[dict[str, Any]]) -> None:
        for names in modules:
            for name in self._wanted - names.keys():
                names[name] = _BUILTINS[name]
                self._added.append((names, name))

    def remove(self) -> None:
        for names, name in self._added:
            names.pop(name, None)
        if self._wanted:
            _INSTALLED.release()
        self._wanted, self._added = frozenset(), []
