"""Vectors and matrices: their arithmetic and their indexing.

They follow numpy, except that what a formula on paper would mean otherwise is refused.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn, Self, TypeAlias, cast

from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import for_all, negation
from constructions.exact.rationals import NonRational, format_number, number
from constructions.exact.reals.expressions import flint
from constructions.exact.reals.functions import power
from constructions.exact.reals.number import Real
from constructions.exact.strict import is_strict, ratio

Shape: TypeAlias = tuple[int, ...]

MAX_ENTRIES = 1 << 16


class Array:
    """What vectors and matrices share. They are immutable.

    Rational entries are held by flint, a vector as one column. Any others, which are exact reals
    or the solver's symbols, go through plain arithmetic.
    """

    __slots__ = ("_entries", "exact", "shape")

    # numpy then leaves ``array @ A`` and its kin to us.
    __array_ufunc__ = None

    shape: Shape
    exact: Any
    """The flint.fmpq_mat, or None if some entry is not rational."""
    _entries: tuple[Any, ...] | None

    @property
    def entries(self) -> tuple[Any, ...]:
        """Every entry, row after row."""
        if self.exact is not None and is_strict():
            return tuple(map(from_flint, self.exact.entries()))
        if self._entries is None:
            self._entries = tuple(map(from_flint, self.exact.entries()))
        return self._entries

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (
            iter(self.entries) if len(self.shape) == 1 else map(self.__getitem__, range(len(self)))
        )

    def __getitem__(self, index: Any) -> Any:
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) > len(self.shape):
            raise InputError(f"{describe(self)} has no entry {index!r}")
        if len(indices) == 2 and all(hasattr(i, "__len__") for i in indices):
            raise InputError("for a submatrix write A[rows, :][:, columns]")
        positions, shape = [0], []
        for size, chosen in zip(self.shape, (*indices, slice(None)), strict=False):
            selected = _selected(chosen, size)
            if not isinstance(selected, int):
                shape.append(len(selected))
            listed = [selected] if isinstance(selected, int) else selected
            positions = [start * size + i for start in positions for i in listed]
        entries = self.entries
        return of_entries([entries[i] for i in positions], tuple(shape))

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise InputError(f"{describe(self)} cannot be changed; build another from A.tolist()")

    def tolist(self) -> list[Any]:
        """The entries as a list, or as a list of rows."""
        return [item.tolist() if isinstance(item, Array) else item for item in self]

    def sum(self) -> Any:
        """The sum of all the entries."""
        return sum(self.entries, ratio(0, 1))

    @property
    def T(self) -> Self:
        """The transpose. A vector is its own, as in numpy: for x·xᵀ write ``outer(x, x)``."""
        if len(self.shape) == 1:
            return self
        rows, columns = self.shape
        if self.exact is not None:
            return cast(Self, of_flint(self.exact.transpose(), (columns, rows)))
        entries = [entry for j in range(columns) for entry in self.entries[j::columns]]
        return cast(Self, of_entries(entries, (columns, rows)))

    def _each(self, function: Callable[[Any], Any]) -> Any:
        return of_entries([function(entry) for entry in self.entries], self.shape)

    def _combined(self, other: Any, operation: Callable[[Any, Any], Any], verb: str) -> Any:
        """Entry by entry, with a number or with an array of the same shape."""
        operand = _operand(other)
        if operand is None:
            return NotImplemented
        is_sum = verb in ("add", "subtract")
        if isinstance(operand, Array):
            if operand.shape != self.shape:
                hint = "" if is_sum else "; the matrix product is written @"
                raise InputError(f"cannot {verb} {describe(self)} and {describe(operand)}{hint}")
            if is_sum and self.exact is not None and operand.exact is not None:
                return of_flint(operation(self.exact, operand.exact), self.shape)
            return of_entries(list(map(operation, self.entries, operand.entries)), self.shape)
        if is_sum and len(self.shape) == 2 and (isinstance(operand, NonRational) or operand):
            raise InputError(
                f"cannot {verb} a matrix and a number; write c * identity(len(A)) for c·I, "
                "and outer(x, x) for x·xᵀ"
            )
        if verb == "multiply" and self.exact is not None and not isinstance(operand, NonRational):
            return of_flint(self.exact * to_flint(operand), self.shape)
        return self._each(lambda entry: operation(entry, operand))

    def __add__(self, other: Any) -> Any:
        return self._combined(other, operator.add, "add")

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, operator.sub, "subtract")

    def __rsub__(self, other: Any) -> Any:
        return self._combined(other, lambda mine, theirs: theirs - mine, "subtract")

    def __mul__(self, other: Any) -> Any:
        return self._combined(other, operator.mul, "multiply")

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(divisor := _operand(other), Matrix):
            _refuse_division()
        if isinstance(divisor, Fraction) and divisor:
            return self * (1 / divisor)
        return self._combined(other, operator.truediv, "divide")

    def __rtruediv__(self, other: Any) -> Any:
        if isinstance(self, Matrix):
            _refuse_division()
        return self._combined(other, lambda mine, theirs: theirs / mine, "divide")

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(self, Matrix):
            raise InputError(
                "A ** k is a matrix power on paper, but acts on each entry in numpy; write "
                "matrix_power(A, k) or inverse(A), and A * A for the squares of the entries"
            )
        return self._each(lambda entry: power(entry, exponent))

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Any:
        return self._each(abs)

    def __matmul__(self, other: Any) -> Any:
        return _product(self, _operand(other))

    def __rmatmul__(self, other: Any) -> Any:
        return _product(_operand(other), self)

    def __eq__(self, other: object) -> bool:
        """Whether all the entries agree. The number 0 stands for the zero of any shape."""
        if isinstance(other, list | tuple) and len(other) != len(self):
            return False
        operand = _operand(other)
        if operand is None:
            return NotImplemented
        if not isinstance(operand, Array):
            if isinstance(operand, NonRational) or operand:
                raise InputError(f"cannot compare {describe(self)} with a number other than 0")
            operand = self * 0
        if operand.shape != self.shape:
            return False
        if self.exact is not None and operand.exact is not None:
            return bool(self.exact == operand.exact)
        return for_all(map(operator.eq, self.entries, operand.entries))

    def __ne__(self, other: object) -> bool:
        equal = self.__eq__(other)
        return NotImplemented if equal is NotImplemented else negation(equal)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def _refuse_order(self, other: object) -> NoReturn:
        semidefinite = "is_psd(B - A) for A ⪯ B, or " if isinstance(self, Matrix) else ""
        raise InputError(
            f"{describe(self)} has no order; write {semidefinite}"
            "for_all(a <= b for a, b in zip(A.entries, B.entries)) to compare the entries"
        )

    __lt__ = __le__ = __gt__ = __ge__ = _refuse_order

    def __bool__(self) -> NoReturn:
        raise InputError(f"{describe(self)} is neither true nor false; compare it, as in x != 0")

    def __reduce__(self) -> tuple[Any, ...]:
        return of_entries, (self.entries, self.shape)

    def __str__(self) -> str:
        return "[" + ", ".join(map(format_number, self)) + "]"

    def __repr__(self) -> str:
        return f"{type(self).__name__.lower()}({self})"


class Vector(Array):
    """A vector, as made by `vector`. ``x @ y`` is the inner product."""

    __slots__ = ()


class Matrix(Array):
    """A matrix, as made by `matrix`. It iterates its rows."""

    __slots__ = ()


def describe(value: Array) -> str:
    """An array's kind and shape, for a message."""
    if len(value.shape) == 1:
        return f"a vector of length {len(value)}"
    return "a {} × {} matrix".format(*value.shape)


def to_flint(value: Fraction | int) -> Any:
    return flint().fmpq(int(value.numerator), int(value.denominator))


def from_flint(value: Any) -> Fraction:
    return ratio(int(value.p), int(value.q))


def check_size(shape: Shape) -> None:
    """Raises TooLargeError if an array of this shape has too many entries."""
    if math.prod(shape) > MAX_ENTRIES:
        raise TooLargeError(f"a vector or a matrix has at most {MAX_ENTRIES:,} entries")


def of_flint(exact: Any, shape: Shape) -> Any:
    """The array that a flint matrix holds; its one entry, for the shape ()."""
    if not shape:
        return from_flint(exact[0, 0])
    array = object.__new__(Vector if len(shape) == 1 else Matrix)
    array.shape, array.exact, array._entries = shape, exact, None
    return array


def of_entries(entries: Sequence[Any], shape: Shape) -> Any:
    """The array with these exact entries, row after row. Nothing is checked."""
    if not shape:
        return entries[0]
    if any(isinstance(entry, NonRational) for entry in entries):
        array = of_flint(None, shape)
        array._entries = tuple(map(number, entries))
        return array
    columns = math.prod(shape[1:])
    return of_flint(flint().fmpq_mat(shape[0], columns, list(map(to_flint, entries))), shape)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | dict | set)


def as_array(values: Any) -> Array:
    """A vector or a matrix from itself, a numpy array, or a list of numbers or of rows."""
    if isinstance(values, Array):
        return values
    if not _is_collection(values):
        raise InputError(f"expected a vector or a matrix, not {type(values).__name__}")
    check_size(getattr(values, "shape", ()))
    items = list(values.tolist() if hasattr(values, "tolist") else values)
    shape: Shape = (len(items),)
    if any(map(_is_collection, items)):
        rows = [list(row) if _is_collection(row) else None for row in items]
        if None in rows or len({len(row or ()) for row in rows}) > 1:
            raise InputError("the rows of a matrix must be lists of one length")
        items = [entry for row in rows for entry in row or ()]
        shape = (len(rows), len(items) // len(rows))
    check_size(shape)
    entries = [number(entry, "an entry") for entry in items]
    if any(isinstance(entry, Real) and entry.is_infinite for entry in entries):
        raise InputError("the entries of a vector or a matrix must be finite")
    return cast(Array, of_entries(entries, shape))


def _operand(value: object) -> Any:
    """An array, an exact number, or None for anything else. Raises FloatError for a float."""
    if isinstance(value, Array | NonRational):
        return value
    if isinstance(value, numbers.Real):
        return number(value, "the number beside a vector or a matrix")
    is_array = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    return as_array(value) if is_array else None


def _selected(index: Any, size: int) -> int | Sequence[int]:
    if isinstance(index, slice):
        return range(size)[index]
    if _is_collection(index):
        return [cast(int, _selected(i, size)) for i in index]
    if isinstance(index, bool) or not hasattr(index, "__index__"):
        raise InputError(f"an index is an integer, a slice or a list of integers, not {index!r}")
    if not -size <= (position := operator.index(index)) < size:
        raise IndexError(f"the index {position} is outside 0 to {size - 1}")
    return position % size


def _refuse_division() -> NoReturn:
    raise InputError("cannot divide by a matrix; write inverse(A), or A.entries for its entries")


def _product(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return NotImplemented
    if not (isinstance(left, Array) and isinstance(right, Array)):
        raise InputError(
            "@ multiplies vectors and matrices, but one side is a number; write * there. "
            "x @ x.T is a number, and x·xᵀ is outer(x, x)"
        )
    inner, shape = len(right), left.shape[:-1] + right.shape[1:]
    if left.shape[-1] != inner:
        raise InputError(f"cannot multiply {describe(left)} by {describe(right)}")
    check_size(shape)
    if left.exact is not None and right.exact is not None:
        if isinstance(left, Matrix):
            return of_flint(left.exact * right.exact, shape)
        return of_flint(right.exact.transpose() * left.exact, shape)
    first, second, width = left.entries, right.entries, math.prod(right.shape[1:])
    entries = [
        sum(map(operator.mul, first[i * inner : (i + 1) * inner], second[j::width]), ratio(0, 1))
        for i in range(math.prod(left.shape[:-1]))
        for j in range(width)
    ]
    return of_entries(entries, shape)
