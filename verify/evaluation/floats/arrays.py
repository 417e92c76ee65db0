"""numpy's integers wrap round, so each operation on them is done again on Python's."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from constructions.errors import InputError

_MAY_WRAP = frozenset(
    {"add", "subtract", "multiply", "power", "square", "matmul", "negative", "left_shift", "lcm"}
)


def _has_integers(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iu"


def _widened(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple | range):
        value = np.asarray(value)
    return np.asarray(value).astype(object) if isinstance(value, np.ndarray) else value


def _unwrapped(result: Any, compute_exactly: Callable[[], Any]) -> Any:
    """The result, which can still serve as an index, unless it is wrong."""
    if _has_integers(result):
        # A few of numpy's functions take no Python integers.
        with suppress(TypeError):
            exact = compute_exactly()
            if not np.array_equal(result, exact):
                return exact
    return result


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, CheckedArray) else value


class CheckedArray(np.ndarray[Any, Any]):
    """A view of an integer array, whose arithmetic gives plain arrays that have not wrapped."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if any(entry != int(entry) for entry in np.asarray(value, dtype=object).flat):
            raise InputError("an array of integers would round this; make it with dtype=object")
        super().__setitem__(index, value)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        operation, operands = getattr(ufunc, method), list(map(_plain, inputs))
        targets = tuple(map(_plain, options.pop("out", ())))
        result = operation(*operands, **options)
        if ufunc.__name__ in _MAY_WRAP and method != "at":
            options.pop("dtype", None)
            result = _unwrapped(result, lambda: operation(*map(_widened, operands), **options))
        if not targets:
            return result
        if np.asarray(result).dtype.hasobject and not targets[0].dtype.hasobject:
            raise InputError("the array cannot hold this result; make it with dtype=object")
        np.copyto(targets[0], result)
        return targets[0]


def call_exactly(function: Any, *arguments: Any, **options: Any) -> Any:
    """Call one of numpy's functions, or a method of an array."""
    result = function(*arguments, **options)

    def again() -> Any:
        owner = getattr(function, "__self__", None)
        widened = [_widened(argument) for argument in arguments]
        if isinstance(function, np.ufunc):
            widened = [np.asarray(argument, dtype=object) for argument in widened]
        is_method = isinstance(owner, np.ndarray)
        exact = getattr(_widened(owner), function.__name__) if is_method else function
        return exact(*widened, **{k: v for k, v in options.items() if k != "dtype"})

    return result if "out" in options else _unwrapped(result, again)
