"""The hook by which a stand-in for every law at once answers a function of the vocabulary."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar, cast

from constructions.exact.reals.functions import Symbolic

P = ParamSpec("P")
T = TypeVar("T")

_DISPATCHERS: set[object] = set()


class General:
    """A law, a space or an event whose points are unknown, and so cannot be listed."""

    __slots__ = ()

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        """The value of the function of this name. The arguments are as given, `self` among them."""
        raise NotImplementedError(function)


def answered_generally(function: Callable[P, T]) -> Callable[P, T]:
    """Hand the call to the first argument that is `General`, if there is one."""

    @functools.wraps(function)
    def dispatch(*arguments: P.args, **named: P.kwargs) -> T:
        for argument in (*arguments, *named.values()) if named else arguments:
            if issubclass(type(argument), General):
                return cast(T, cast(General, argument).answer(name, *arguments, **named))
        return function(*arguments, **named)

    name = function.__name__
    _DISPATCHERS.add(dispatch)
    return dispatch


def is_answered_generally(function: object) -> bool:
    return function in _DISPATCHERS


def has_unknowns(values: Iterable[object]) -> bool:
    """Whether some value is a symbol, so that a formula without branches is worth using."""
    return any(issubclass(type(value), Symbolic) for value in values)
