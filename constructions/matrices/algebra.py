"""Making vectors and matrices, and what is rational in their entries. It runs on symbols too."""

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import Any, cast

from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import for_all
from constructions.exact.ranges import check_count
from constructions.exact.reals.number import Real, rational_value
from constructions.exact.strict import ratio
from constructions.matrices.arrays import (
    Array,
    Matrix,
    Vector,
    as_array,
    check_size,
    describe,
    from_flint,
    of_entries,
    of_flint,
)

# Without division, a determinant takes 2^n minors.
MAX_IRRATIONAL_ROWS = 8

Rows = Iterable[Iterable[object]]


def vector(entries: Iterable[object]) -> Vector:
    """The vector with these exact entries. Raises FloatError for a float.

    >>> x = vector([1, "1/2"])
    >>> x @ x, 2 * x - 1
    (Fraction(5, 4), vector([1, 0]))
    """
    if not isinstance(array := as_array(entries), Vector):
        raise InputError(f"expected a vector, not {describe(array)}")
    return array


def matrix(rows: Rows) -> Matrix:
    """The matrix with these rows of exact numbers: nested lists, vectors or a numpy array.

    ``@`` is the matrix product, and ``*`` acts on each entry. Shapes must match exactly.

    >>> A = matrix([[1, 2], [3, 4]])
    >>> A @ A.T, A[:, 0]
    (matrix([[5, 11], [11, 25]]), vector([1, 3]))
    """
    if not isinstance(array := as_array(rows), Matrix):
        raise InputError(f"expected a matrix, not {describe(array)}")
    return array


def square(rows: Rows, purpose: str) -> Matrix:
    """`matrix(rows)`. Raises InputError unless it is square."""
    array = as_array(rows)
    if array.shape != (len(array), len(array)):
        raise InputError(f"{purpose} needs a square matrix, not {describe(array)}")
    return cast(Matrix, array)


def identity(n: int) -> Matrix:
    """The n × n identity matrix.

    >>> identity(2)
    matrix([[1, 0], [0, 1]])
    """
    n = check_count(n, "the dimension")
    check_size((n, n))
    return cast(Matrix, diag([1] * n))


def diag(values: Iterable[Any]) -> Any:
    """The diagonal matrix of a vector, or the diagonal of a matrix.

    >>> diag([1, 2]), diag([[1, 2], [3, 4]])
    (matrix([[1, 0], [0, 2]]), vector([1, 4]))
    """
    array = as_array(values)
    n = min(array.shape)
    if isinstance(array, Matrix):
        return of_entries(array.entries[:: array.shape[1] + 1][:n], (n,))
    check_size((n, n))
    entries: list[Any] = [0] * (n * n)
    entries[:: n + 1] = array.entries
    return of_entries(entries, (n, n))


def outer(x: Iterable[object], y: Iterable[object]) -> Matrix:
    """x·yᵀ.

    >>> outer([1, 2], [3, 4])
    matrix([[3, 4], [6, 8]])
    """
    left, right = vector(x), vector(y)
    check_size(shape := (len(left), len(right)))
    if left.exact is not None and right.exact is not None:
        return cast(Matrix, of_flint(left.exact * right.exact.transpose(), shape))
    return cast(Matrix, of_entries([a * b for a in left for b in right], shape))


def trace(A: Rows) -> Fraction:
    """The sum of the diagonal of a square matrix.

    >>> trace([[1, 2], [3, 4]])
    Fraction(5, 1)
    """
    A = square(A, "trace")
    return sum(A.entries[:: len(A) + 1], ratio(0, 1))


def _minors(A: Matrix) -> Callable[[tuple[int, ...], tuple[int, ...]], Any]:
    """The determinant on given rows and columns. It never divides, so symbols never branch."""
    if max(A.shape) > MAX_IRRATIONAL_ROWS:
        raise TooLargeError(
            f"{describe(A)} needs rational entries here; others go up to "
            f"{MAX_IRRATIONAL_ROWS} × {MAX_IRRATIONAL_ROWS}"
        )
    table = A.tolist()

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Any:
        total = ratio(int(not rows), 1)
        for k, column in enumerate(columns):
            term = table[rows[0]][column] * minor(rows[1:], columns[:k] + columns[k + 1 :])
            total = total - term if k % 2 else total + term
        return total

    return minor


def det(A: Rows) -> Fraction:
    """The determinant of a square matrix.

    >>> det([[1, 2], [3, 4]])
    Fraction(-2, 1)
    """
    A = square(A, "det")
    if A.exact is not None:
        return from_flint(A.exact.det())
    every = tuple(range(len(A)))
    return cast(Fraction, _minors(A)(every, every))


def inverse(A: Rows) -> Matrix:
    """A⁻¹. Raises InputError if the matrix is singular.

    >>> inverse([[2, 1], [1, 1]])
    matrix([[1, -1], [-1, 2]])
    """
    A = square(A, "inverse")
    determinant = det(A)
    if determinant == 0:
        raise InputError(
            f"this {describe(A).removeprefix('a ')} is singular, so it has no inverse; "
            "require det(A) != 0, or draw it from psd_matrices(definite=True)"
        )
    if A.exact is not None:
        return cast(Matrix, of_flint(A.exact.inv(), A.shape))
    minor, every = _minors(A), range(len(A))
    without = [tuple(k for k in every if k != i) for i in every]
    cofactors = [(-1) ** (i + j) * minor(without[j], without[i]) for i in every for j in every]
    return cast(Matrix, of_entries([cofactor / determinant for cofactor in cofactors], A.shape))


def rank(A: Rows) -> int:
    """The dimension of the span of the rows.

    >>> rank([[1, 2], [2, 4]])
    1
    """
    A = matrix(A)
    if A.exact is not None:
        return int(A.exact.rank())
    rows, found = list(A), 0
    for column in range(A.shape[1]):
        at = next((i for i, row in enumerate(rows) if row[column] != 0), None)
        if at is not None:
            pivot = rows.pop(at)
            rows = [row * pivot[column] - pivot * row[column] for row in rows]
            found += 1
    return found


def is_symmetric(A: Matrix) -> bool:
    """Whether A = Aᵀ, for a square matrix."""
    if A.exact is not None:
        return bool(A.exact == A.exact.transpose())
    n, entries = len(A), A.entries
    pairs = ((entries[i * n + j], entries[j * n + i]) for i in range(n) for j in range(i))
    return for_all(a is b or a == b for a, b in pairs)


def is_psd(A: Rows, definite: bool = False) -> bool:
    """Whether A is symmetric and xᵀAx ≥ 0 for every x; with `definite`, > 0 unless x = 0.

    The semidefinite order A ⪯ B is ``is_psd(B - A)``.

    >>> is_psd([[1, 1], [1, 1]]), is_psd([[1, 1], [1, 1]], definite=True)
    (True, False)
    """
    A = square(A, "is_psd")
    if (symmetric := is_symmetric(A)) is False:
        return False
    # Real eigenvalues are non-negative exactly if their elementary symmetric functions are.
    n = len(A)
    if A.exact is not None:
        sums = [c * (-1) ** (n - i) for i, c in enumerate(A.exact.charpoly().coeffs())]
    else:
        minor = _minors(A)
        sums = [
            sum(minor(chosen, chosen) for chosen in itertools.combinations(range(n), size))
            for size in range(1, n + 1)
        ]
    return for_all([symmetric, *(total > 0 if definite else total >= 0 for total in sums)])


def plainly_rational(array: Array) -> Any:
    """The same array, with the entries that are rationals in disguise written as such."""
    if array.exact is not None:
        return array
    values = (rational_value(x) if isinstance(x, Real) else x for x in array.entries)
    entries = [
        x if value is None else value for x, value in zip(array.entries, values, strict=True)
    ]
    return of_entries(entries, array.shape)
