"""What an unknown refuses: anything whose answer would depend on the value that it stands for."""

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn, Self

from constructions.errors import InputError
from verify.evaluation.trust import is_ours
from verify.symbolic.obstacles import Refusal
from verify.symbolic.paths import CURRENT_PATH, SymbolicPath
from verify.symbolic.terms import Term

OPERATION_COST = 5

_ATTRIBUTES = frozenset(dir(Fraction)) | frozenset(dir(int))
_FRACTION_OPERATORS = frozenset({"forward", "reverse", "_richcmp", "__eq__", "__pow__"})
_is_ours = cache(is_ours)


def _refusing(what: str) -> Callable[..., Any]:
    return lambda self, *_, **__: self.refuse(what)


class Opaque:
    """A value that belongs to one path, and cannot be hashed, shown, converted or inspected."""

    __slots__ = ()
    # numpy would otherwise look for attributes, and convert.
    __array_ufunc__ = None

    _path: SymbolicPath

    @property
    def term(self) -> Term:
        raise NotImplementedError

    def _live_path(self) -> SymbolicPath:
        current = CURRENT_PATH.get()
        if current is not self._path:
            reason = "it keeps a value from one evaluation for the next"
            if current is None:
                self._path.stop = self._path.stop or Refusal(reason)
                raise InputError(f"a claim must depend on its inputs alone, but {reason}")
            current.refuse(reason)
        self._path.budget.spend(OPERATION_COST)
        return self._path

    def refuse(self, what: str) -> NoReturn:
        self._live_path().refuse(what, self.term)

    __hash__ = _refusing("it hashes an unknown, as a set, a dict key or a cache does")
    __float__ = __complex__ = _refusing("it converts an unknown to a float")
    __round__ = _refusing("it rounds an unknown")
    __str__ = __format__ = _refusing("it turns an unknown into text")
    __reduce_ex__ = _refusing("it pickles an unknown")

    def __repr__(self) -> str:
        # A debugger or a traceback may look once the run is over.
        return "<unknown>" if CURRENT_PATH.get() is None else str(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getattr__(self, attribute: str) -> Any:
        if attribute in _ATTRIBUTES:
            self.refuse(f"it reads .{attribute} of an unknown")
        raise AttributeError(f"a number has no attribute {attribute!r}")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """``isinstance`` looks here before it says no, which on a number might have been yes."""
        asker: Any = sys._getframe(1)
        while (module := asker.f_globals.get("__name__", "")) == "abc":
            asker = asker.f_back
        expected = module == "fractions" and asker.f_code.co_name in _FRACTION_OPERATORS
        if not (expected or _is_ours(module) or CURRENT_PATH.get() is None):
            built = module == "fractions"
            self.refuse(f"it {'makes a Fraction' if built else 'tests the type'} of an unknown")
        return type(self)
