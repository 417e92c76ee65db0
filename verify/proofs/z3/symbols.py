"""The numbers and truth values that a claim is given in place of Fractions, ints and bools.

Each operation either does what it would do on the value that the symbol stands for, or refuses.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, Self, TypeAlias

from constructions.exact.logic import Formula
from constructions.exact.rationals import NonRational
from constructions.exact.reals.functions import Real, Symbolic
from verify.evaluation.trust import is_ours
from verify.proofs.z3 import operations
from verify.proofs.z3.opaque import OPERATION_COST, Opaque
from verify.proofs.z3.paths import CURRENT_PATH, Path
from verify.proofs.z3.terms import Kind, Term

PythonType: TypeAlias = Literal["int", "fraction", "either"]
"""What the value would be on numbers. It matters, since int / int is a float."""

_LARGEST_LISTED_VALUE = 64


def _is_infinite(value: Any) -> bool:
    return type(value) is Real and value.is_infinite


def _remembered(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """The quick form of an operator that never forks: every path repeats most of an earlier one."""

    def quick(self: Any, other: Any) -> Any:
        path, kind = self._path, type(other)
        if type(self) is not Symbol or CURRENT_PATH.get() is not path:
            return method(self, other)
        if kind is Symbol and other._path is path:
            key = method, self.term, self._type, other.term, other._type
        elif kind is int or kind is Fraction:
            key = method, self.term, self._type, other.as_integer_ratio(), kind
        else:
            return method(self, other)
        if (known := path.results.get(key)) is None:
            result = method(self, other)
            if type(result) is not bool:
                path.results[key] = result.term, result._type if type(result) is Symbol else None
            return result
        path.budget.spend(OPERATION_COST)
        return Truth(path, known[0]) if known[1] is None else Symbol(path, *known)

    return quick


class _Arithmetic(Opaque):
    """What symbols and truths share, since a bool is an int."""

    __slots__ = ()
    # Defining __eq__ would otherwise replace the refusal with a plain TypeError.
    __hash__ = Opaque.__hash__

    def _operand(self, value: Any) -> tuple[Term, PythonType] | None:
        """A number as a polynomial, or None for anything that is no number."""
        kind, terms = type(value), self._path.terms
        if kind is Symbol:
            value._live_path()
            return value.term, value._type
        if kind is Truth:
            value._live_path()
            return terms.choose(value.term, terms.one, terms.zero), "int"
        if kind is Fraction or kind is int or kind is bool:
            return terms.number(value), "fraction" if kind is Fraction else "int"
        if isinstance(value, NonRational):
            self._path.refuse("it combines an unknown with an irrational or infinite number")
        if hasattr(value, "__float__") or isinstance(value, complex):
            self._path.refuse(f"it combines an unknown with a number of type {kind.__name__}")
        return None

    def _both(self, left: Any, right: Any) -> tuple[Term, Term, PythonType] | None:
        first, second = self._operand(left), self._operand(right)
        if first is None or second is None:
            return None
        types = first[1], second[1]
        kind: PythonType = "either" if "either" in types else "int"
        return first[0], second[0], "fraction" if "fraction" in types else kind

    def _arithmetic(self, operation: str, left: Any, right: Any) -> Any:
        if (operands := self._both(left, right)) is None:
            return NotImplemented
        path, terms = self._path, self._path.terms
        first, second, kind = operands
        if operation in "+-":
            return Symbol(path, terms.add(first, second, 1 if operation == "+" else -1), kind)
        if operation == "*":
            return Symbol(path, terms.multiply(first, second), kind)
        if operation == "/" and kind != "fraction":
            path.refuse("it may divide two integers, which gives a float", first, second)
        quotient = terms.multiply(first, operations.reciprocal(path, second))
        if operation == "/":
            return Symbol(path, quotient, kind)
        whole = operations.floor(path, quotient)
        if operation == "//":
            return Symbol(path, whole, "int")
        return Symbol(path, terms.add(first, terms.multiply(whole, second), -1), kind)

    def _comparison(self, left: Any, relation: Kind, right: Any) -> Any:
        if _is_infinite(left) or _is_infinite(right):
            left, right = (0, right) if left is self else (left, 0)
            return {"<": left < right, "<=": left <= right, "=": False, "distinct": True}[relation]
        if (operands := self._both(left, right)) is None:
            return NotImplemented
        return truth_of(self._path, self._path.terms.compare(operands[0], relation, operands[1]))

    def _power(self, base: Any, exponent: Any, exact: bool = False) -> Any:
        """base ** exponent, or ``power(base, exponent)`` if `exact`."""
        below, above = self._operand(base), self._operand(exponent)
        if below is None or above is None:
            return NotImplemented
        path, (x, kind), (y, _) = self._path, below, above
        kind = "fraction" if exact else kind
        if kind != "fraction" and path.branch(path.terms.compare(y, "<", path.terms.zero)):
            path.refuse("it may take a negative power of an integer, which gives a float", x, y)
        if (fixed := y.constant) is None:
            if x.constant is None or x.constant <= 0 or not y.is_whole:
                path.refuse("it has an unknown exponent", y)
            return Symbol(path, operations.exponential(path, x.constant, y), kind)
        if fixed.denominator != 1:
            if not exact:
                path.refuse("it takes a root with **, which gives a float")
            x = operations.root(path, x, fixed.denominator)
        return Symbol(path, operations.integer_power(path, x, fixed.numerator), kind)

    @_remembered
    def __add__(self, other: Any) -> Any:
        return other if _is_infinite(other) else self._arithmetic("+", self, other)

    __radd__ = __add__

    @_remembered
    def __sub__(self, other: Any) -> Any:
        return -other if _is_infinite(other) else self._arithmetic("-", self, other)

    @_remembered
    def __rsub__(self, other: Any) -> Any:
        return other if _is_infinite(other) else self._arithmetic("-", other, self)

    @_remembered
    def __mul__(self, other: Any) -> Any:
        if _is_infinite(other):
            return other * (1 if self > 0 else -1 if self < 0 else 0)
        return self._arithmetic("*", self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self._arithmetic("/", self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._arithmetic("/", other, self)

    def __floordiv__(self, other: Any) -> Any:
        return self._arithmetic("//", self, other)

    def __rfloordiv__(self, other: Any) -> Any:
        return self._arithmetic("//", other, self)

    def __mod__(self, other: Any) -> Any:
        return self._arithmetic("%", self, other)

    def __rmod__(self, other: Any) -> Any:
        return self._arithmetic("%", other, self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __pow__(self, exponent: Any) -> Any:
        return self._power(self, exponent)

    def __rpow__(self, base: Any) -> Any:
        caller = sys._getframe(1)
        if caller.f_code is Fraction.__pow__.__code__:
            # Before Python 3.13, a Fraction turns itself into a float on its way here.
            base = caller.f_locals[caller.f_code.co_varnames[0]]
        return self._power(base, self)

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> Any:
        return 0 + self

    def __abs__(self) -> Any:
        negative = self < 0
        if isinstance(negative, Truth):
            return negative.choose(-self, self)
        return -self if negative else +self

    def __floor__(self) -> Any:
        return self // 1

    def __ceil__(self) -> Any:
        return -(-self // 1)

    def __trunc__(self) -> Any:
        return self.__floor__() if self >= 0 else self.__ceil__()

    def __int__(self) -> int:
        return int(self.__trunc__().__index__())

    def __index__(self) -> int:
        """A true int, by forking on each value. Only counts and the like have few enough."""
        term, kind = self._operand(self) or self.refuse("it is no number")
        if kind != "int":
            self.refuse("it uses an unknown fraction as an integer")
        path, terms = self._path, self._path.terms
        if not any(variable.kind == "integer" for variable in term.variables):
            for value in range(_LARGEST_LISTED_VALUE + 1):
                if path.branch(terms.compare(term, "=", terms.number(value))):
                    return value
        self.refuse("it needs the value of an unknown integer")
        return None

    @_remembered
    def __lt__(self, other: Any) -> Any:
        return self._comparison(self, "<", other)

    @_remembered
    def __le__(self, other: Any) -> Any:
        return self._comparison(self, "<=", other)

    @_remembered
    def __gt__(self, other: Any) -> Any:
        return self._comparison(other, "<", self)

    @_remembered
    def __ge__(self, other: Any) -> Any:
        return self._comparison(other, "<=", self)

    @_remembered
    def __eq__(self, other: object) -> Any:
        return self._comparison(self, "=", other)

    @_remembered
    def __ne__(self, other: object) -> Any:
        return self._comparison(self, "distinct", other)


class Symbol(_Arithmetic, Symbolic):
    """A number that depends on the unknowns."""

    __slots__ = ("_path", "_type", "term")

    def __init__(self, path: Path, term: Term, python_type: PythonType) -> None:
        self._path, self.term, self._type = path, term, python_type

    @property
    def is_an_int(self) -> bool:
        return self._type == "int"

    def __bool__(self) -> bool:
        return bool(self != 0)

    def evaluate(self, function: str, *arguments: Any) -> Any:
        if function == "power":
            return self._power(*arguments, exact=True)  # type: ignore[misc]
        if function in ("floor", "ceil"):
            return self.__floor__() if function == "floor" else self.__ceil__()
        self._live_path().refuse(f"it takes {function} of an unknown, which z3 has no theory of")
        return None


class Truth(_Arithmetic, Formula):
    """A bool that depends on the unknowns."""

    __slots__ = ("_path", "term")

    def __init__(self, path: Path, term: Term) -> None:
        self._path, self.term = path, term

    def __bool__(self) -> bool:
        return self._live_path().branch(self.term)

    @classmethod
    def conjunction(cls, parts: list[Self]) -> Any:
        return parts[0]._joined("and", parts)

    @classmethod
    def disjunction(cls, parts: list[Self]) -> Any:
        return parts[0]._joined("or", parts)

    def _joined(self, kind: Kind, parts: list[Any]) -> Any:
        path = self._live_path()
        if any(type(part) not in (bool, Truth) for part in parts):
            self.refuse("it mixes a condition into bitwise arithmetic")
        return truth_of(path, path.terms.join(kind, [proposition(path, part) for part in parts]))

    def __and__(self, other: Any) -> Any:
        return self._joined("and", [self, other])

    def __or__(self, other: Any) -> Any:
        return self._joined("or", [self, other])

    def __xor__(self, other: Any) -> Any:
        return (self | other) & (self != other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Any:
        path = self._live_path()
        if not is_ours(sys._getframe(1).f_globals.get("__name__", "")):
            self.refuse("it applies ~ to a bool, which gives −1 or −2")
        return truth_of(path, path.terms.negate(self.term))

    def choose(self, if_true: Any, if_false: Any) -> Any:
        path = self._live_path()
        if not {type(if_true), type(if_false)} <= {Symbol, Fraction, int}:
            return if_true if self else if_false
        (first, kind), (second, other) = self._operand(if_true), self._operand(if_false)  # type: ignore[misc]
        chosen = path.terms.choose(self.term, first, second)
        return Symbol(path, chosen, kind if kind == other else "either")


def truth_of(path: Path, term: Term) -> bool | Truth:
    return Truth(path, term) if term.parts else term is path.terms.true


def proposition(path: Path, value: bool | Formula) -> Term:
    if isinstance(value, Truth):
        value._live_path()
        return value.term
    return path.terms.true if value else path.terms.false
