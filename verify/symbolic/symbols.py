"""The numbers and truth values that a claim is given in place of Fractions, ints and bools.

Each operation either does what it would do on the value that the symbol stands for, or refuses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, Self

from constructions.exact.logic import Formula
from constructions.exact.rationals import NonRational
from constructions.exact.reals.functions import INFINITY, Real, Symbolic
from verify.symbolic import operations
from verify.symbolic.constants import term_of_real
from verify.symbolic.interpreter.frames import is_called_by_us, original_base
from verify.symbolic.interpreter.opaque import Opaque
from verify.symbolic.operations import Typed
from verify.symbolic.paths import CURRENT_PATH, SymbolicPath
from verify.symbolic.python_types import (
    EXTENDED,
    FRACTION,
    INT,
    INT_ZERO,
    INTEGRAL,
    REAL,
    PythonTypes,
    combined,
)
from verify.symbolic.running_sums import RunningSum
from verify.symbolic.terms import FALSE, ONE, TRUE, ZERO, Operation, Term, joined, negated, number

_FUNCTIONS: dict[str, Callable[..., Typed]] = {
    "log": operations.log,
    "exp": operations.exp,
    "power": operations.power,
    "floor": operations.floor,
}


def _is_infinite(value: Any) -> bool:
    return type(value) is Real and value.is_infinite


def typed(path: SymbolicPath, value: Any) -> Typed | None:
    """A number as a term, or None for anything that is no number."""
    kind = type(value)
    if kind is Symbol:
        if value._path is not path:
            value._live_path()
        term = value._value
        return term if type(term) is Term else term.total(), value._types
    if kind is Fraction:
        return number(value), FRACTION
    if kind is int or kind is bool:
        return number(value), INT if value else INT_ZERO
    if kind is Truth:
        value._live_path()
        return Term("if", value.term, ONE, ZERO), INT
    if kind is Real:
        term = term_of_real(value) or path.refuse("it combines an unknown with an eigenvalue")
        path.computed(term, is_partial=False)
        return term, EXTENDED if value.is_infinite else REAL
    if hasattr(value, "__float__") or isinstance(value, complex | NonRational):
        path.refuse(f"it combines an unknown with a number of type {kind.__name__}")
    return None


def _binary(operation: Callable[..., Typed], reflected: bool = False) -> Callable[..., Any]:
    def method(self: _Arithmetic, other: Any) -> Any:
        path = self._live_path()
        ours, theirs = typed(path, self), typed(path, other)
        if theirs is None:
            return NotImplemented
        return Symbol(path, *operation(path, *((theirs, ours) if reflected else (ours, theirs))))

    return method


def _comparison(relation: Operation, reflected: bool = False) -> Callable[..., Any]:
    def method(self: _Arithmetic, other: Any) -> Any:
        path = self._live_path()
        if type(other) is Real and other.is_infinite and "infinite" not in self._types:
            is_less = (other is INFINITY) != reflected
            return relation == "!=" or (relation != "=" and is_less)
        if (theirs := typed(path, other)) is None:
            return NotImplemented
        ours, _ = typed(path, self)  # type: ignore[misc]
        sides = (theirs[0], ours) if reflected else (ours, theirs[0])
        return Truth(path, Term(relation, *sides))

    return method


class _Arithmetic(Opaque):
    """What symbols and truths share, since a bool is an int."""

    __slots__ = ()
    # Defining __eq__ would otherwise replace the refusal with a plain TypeError.
    __hash__ = Opaque.__hash__

    _types: PythonTypes

    def _number(self) -> Term:
        return self.term if type(self) is Symbol else Term("if", self.term, ONE, ZERO)

    def _absorbs(self, other: Any) -> bool:
        """Whether the other is infinite, and this cannot be."""
        return _is_infinite(other) and "infinite" not in self._types

    def __add__(self, other: Any) -> Any:
        if type(other) is Real and self._absorbs(other):
            return other
        path = self._live_path()
        if (theirs := typed(path, other)) is None:
            return NotImplemented
        earlier = self._value if type(self) is Symbol else self._number()
        total = earlier if theirs[0] is ZERO else RunningSum(earlier, theirs[0])
        if "infinite" in self._types and "infinite" in theirs[1]:
            path.added(total, earlier)  # type: ignore[arg-type]
        return Symbol(path, total, combined(self._types, theirs[1]))

    def __radd__(self, other: Any) -> Any:
        if type(other) is int and not other and type(self) is Symbol:
            return self
        is_finite_real = type(other) is Real and not other.is_infinite
        if is_finite_real or (type(other) in (int, Fraction) and other):
            return Symbol(self._path, *typed(self._path, other)) + self  # type: ignore[misc]
        return self.__add__(other)

    _minus = _binary(operations.subtract)
    _minus_reflected = _binary(operations.subtract, reflected=True)
    _times = _binary(operations.multiply)
    _times_reflected = _binary(operations.multiply, reflected=True)

    def __sub__(self, other: Any) -> Any:
        return -other if type(other) is Real and self._absorbs(other) else self._minus(other)

    def __rsub__(self, other: Any) -> Any:
        return other if self._absorbs(other) else self._minus_reflected(other)

    def __mul__(self, other: Any) -> Any:
        if type(other) is Real and other.is_infinite and not self._path.avoids_forks:
            return other * (1 if self > 0 else -1 if self < 0 else 0)
        return self._times(other)

    def __rmul__(self, other: Any) -> Any:
        return self * other if _is_infinite(other) else self._times_reflected(other)

    __truediv__ = _binary(operations.divide)
    __rtruediv__ = _binary(operations.divide, reflected=True)
    __floordiv__ = _binary(operations.floor_divide)
    __rfloordiv__ = _binary(operations.floor_divide, reflected=True)
    __mod__ = _binary(operations.remainder)
    __rmod__ = _binary(operations.remainder, reflected=True)
    __pow__ = _binary(operations.raise_to)
    _exponent_of = _binary(operations.raise_to, reflected=True)

    def __rpow__(self, base: Any) -> Any:
        return self._exponent_of(original_base(base))

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> Any:
        return self + 0

    def __abs__(self) -> Any:
        return Symbol(self._live_path(), Term("abs", self._number()), self._types)

    def __floor__(self) -> Any:
        path = self._live_path()
        return Symbol(path, *operations.floor(path, (self._number(), self._types)))

    def __ceil__(self) -> Any:
        return -(-self).__floor__()

    def __trunc__(self) -> Any:
        return self.__floor__() if self >= 0 else self.__ceil__()

    def __int__(self) -> int:
        return int(self.__trunc__().__index__())

    def __index__(self) -> int:
        """A true int, by forking on each value."""
        path, term = self._live_path(), self._number()
        if not self._types <= INTEGRAL:
            self.refuse("it uses an unknown fraction as an integer")
        for value in path.likely_values(term):
            if path.branch(Term("=", term, number(value))):
                return value
        return self.refuse("it needs the value of an unknown integer")

    __lt__, __gt__ = _comparison("<"), _comparison("<", reflected=True)
    __le__, __ge__ = _comparison("<="), _comparison("<=", reflected=True)
    __eq__, __ne__ = _comparison("="), _comparison("!=")


class Symbol(_Arithmetic, Symbolic):
    """A number that depends on the unknowns."""

    __slots__ = ("_path", "_types", "_value")

    def __init__(self, path: SymbolicPath, term: Term | RunningSum, types: PythonTypes) -> None:
        self._path, self._value, self._types = path, term, types

    @property
    def term(self) -> Term:
        value = self._value
        return value if type(value) is Term else value.total()  # type: ignore[union-attr]

    @property
    def is_an_int(self) -> bool:
        return self._types <= INTEGRAL

    def __bool__(self) -> bool:
        return bool(self != 0)

    def evaluate(self, function: str, *arguments: Any) -> Any:
        path = self._live_path()
        if function == "ceil":
            return self.__ceil__()
        if function == "is_infinite":
            return "infinite" in self._types and abs(self) == INFINITY
        operands = [
            typed(path, argument) or path.refuse(f"it gives {function} something that is no number")
            for argument in arguments
        ]
        if function in _FUNCTIONS:
            return Symbol(path, *_FUNCTIONS[function](path, *operands))
        return Symbol(path, *operations.call(path, function, *operands))


class Truth(_Arithmetic, Formula):
    """A bool that depends on the unknowns."""

    __slots__ = ("_path", "term")

    term: Term
    _types = INT

    def __init__(self, path: SymbolicPath, term: Term) -> None:
        self._path, self.term = path, term

    def __bool__(self) -> bool:
        return self._live_path().branch(self.term)

    @classmethod
    def conjunction(cls, parts: list[Self]) -> Any:
        return parts[0]._joined("and", parts)

    @classmethod
    def disjunction(cls, parts: list[Self]) -> Any:
        return parts[0]._joined("or", parts)

    def _joined(self, kind: Literal["and", "or"], parts: list[Any]) -> Any:
        path = self._live_path()
        if not set(map(type, parts)) <= {bool, Truth}:
            self.refuse("it mixes a condition into bitwise arithmetic")
        term = joined(kind, map(proposition, parts))
        return Truth(path, term) if term.operands else term is TRUE

    def __and__(self, other: Any) -> Any:
        return self._joined("and", [self, other])

    def __or__(self, other: Any) -> Any:
        return self._joined("or", [self, other])

    def __xor__(self, other: Any) -> Any:
        return (self | other) & (self != other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Any:
        path = self._live_path()
        if not is_called_by_us():
            self.refuse("it applies ~ to a bool, which gives −1 or −2")
        return Truth(path, negated(self.term))

    def choose(self, if_true: Any, if_false: Any) -> Any:
        path, values = self._live_path(), (if_true, if_false)
        if not are_numbers(values) or (Real in map(type, values) and not path.avoids_forks):
            return if_true if self else if_false
        (first, second), types = _all_typed(path, values)
        if path.avoids_forks and self.term.operation in ("<", "<="):
            if self.term.operands == (second, first):
                return Symbol(path, Term("max", second, first), types)
            if self.term.operands == (first, second):
                return Symbol(path, Term("min", second, first), types)
        return Symbol(path, Term("if", self.term, first, second), types)


def proposition(value: bool | Formula) -> Term:
    if type(value) is Truth:
        if value._path is not CURRENT_PATH.get():
            value._live_path()
        return value.term
    return TRUE if value else FALSE


def term_of(path: SymbolicPath, value: Any) -> Term:
    """The term of a symbol or of an exact number."""
    return (typed(path, value) or path.refuse(f"a {type(value).__name__} is no number"))[0]


def are_numbers(values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= {Symbol, Fraction, int, Real}


def as_fraction(value: Any) -> Any:
    if not isinstance(value, _Arithmetic):
        return Fraction(value)
    if "real" in value._types:
        value.refuse("it makes a Fraction of a number that may be irrational")
    return Symbol(value._live_path(), value._number(), FRACTION)


def _all_typed(path: SymbolicPath, values: Iterable[Any]) -> tuple[list[Term], PythonTypes]:
    pairs = [pair for value in values if (pair := typed(path, value))]
    return [term for term, _ in pairs], frozenset().union(*[types for _, types in pairs])


def _path_of(values: Iterable[Any]) -> SymbolicPath:
    return next(value for value in values if type(value) is Symbol)._live_path()


def extreme(operation: Literal["max", "min"], values: Sequence[Any]) -> Symbol:
    """Of numbers with a symbol among them."""
    terms, types = _all_typed(path := _path_of(values), values)
    return Symbol(path, Term(operation, *terms), types)


def ranked(values: Sequence[Any]) -> list[Symbol]:
    """Numbers with a symbol among them, in increasing order."""
    terms, types = _all_typed(path := _path_of(values), values)
    path.budget.spend(len(terms) ** 2 // 10)
    return [Symbol(path, Term("ranked", k, *terms), types) for k in range(len(terms))]
