"""Eigenvalues as exact algebraic numbers, and the norms and functions that rest on them."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from constructions.arguments import expect_function
from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import maximum
from constructions.exact.rationals import NonRational, brief, number
from constructions.exact.reals.expressions import flint
from constructions.exact.reals.functions import INFINITY, power, sqrt
from constructions.exact.reals.number import ExactReal, leaf
from constructions.exact.reals.symbols import symbol_among
from constructions.matrices.algebra import (
    Rows,
    diag,
    identity,
    inverse,
    is_symmetric,
    matrix,
    plainly_rational,
    square,
    vector,
)
from constructions.matrices.arrays import Matrix, Vector, as_array, describe, of_entries

MAX_SPECTRUM = 64
MAX_EXPONENT = 10_000


def _symmetric(A: Rows, purpose: str) -> Matrix:
    A = plainly_rational(square(A, purpose))
    if not is_symmetric(A):
        raise InputError(
            f"{purpose} needs a symmetric matrix, and this one is not; "
            "use singular_values(A), or (A + A.T) / 2"
        )
    return cast(Matrix, A)


def eigenvalues(A: Rows) -> Vector:
    """The eigenvalues of a symmetric matrix with multiplicity, increasing, as numpy lists them.

    Raises InputError if A is not symmetric, and TooLargeError past 64 × 64. Past 2 × 2, the
    entries or the characteristic polynomial must be rational.

    >>> eigenvalues([[2, 1], [1, 2]])
    vector([1, 3])
    >>> sum(eigenvalues([[1, 1, 0], [1, 2, 1], [0, 1, 4]])) == 7
    True
    """
    A = _symmetric(A, "eigenvalues")
    if len(A) > MAX_SPECTRUM:
        raise TooLargeError(f"eigenvalues are found up to {MAX_SPECTRUM} × {MAX_SPECTRUM}")
    if A.exact is None:
        return vector(_irrational_eigenvalues(A))
    coefficients = tuple(map(int, A.exact.charpoly().numer().coeffs()))
    return cast(Vector, of_entries(_real_roots(coefficients), (len(A),)))


@lru_cache(maxsize=256)
def _real_roots(coefficients: tuple[int, ...]) -> list[ExactReal]:
    """The roots of a polynomial that has only real ones, in order and with multiplicity."""
    roots: list[tuple[ExactReal, int]] = []
    for factor, times in flint().fmpz_poly(list(coefficients)).factor()[1]:
        c = tuple(map(int, factor.coeffs()))
        if len(c) == 2:
            roots.append((Fraction(-c[0], c[1]), times))
        elif len(c) == 3:
            gap = sqrt(c[1] ** 2 - 4 * c[0] * c[2])
            roots += [((side - c[1]) / (2 * c[2]), times) for side in (-gap, gap)]
        else:
            roots += [(leaf("root", c, k), times) for k in range(len(c) - 1)]
    return [root for root, times in sorted(roots) for _ in range(times)]


def _irrational_eigenvalues(A: Matrix) -> Iterable[Any]:
    if len(A) == 1:
        return A.entries
    if len(A) == 2:
        a, b, _, d = A.entries
        gap = sqrt((a - d) ** 2 + 4 * b**2)
        return (a + d - gap) / 2, (a + d + gap) / 2
    if symbol_among(*A.entries) is not None:
        raise NotImplementedError("eigenvalues of unknown entries are followed up to 2 × 2")
    if diag(diag(A)) == A:
        return sorted(diag(A))
    # A real multiple of a rational matrix, plus a real multiple of I.
    shifted = A - A.entries[0] * identity(len(A))
    unit = next(entry for entry in shifted.entries if entry != 0)
    if (scaled := plainly_rational(shifted / unit)).exact is not None:
        values = eigenvalues(scaled) * unit + A.entries[0]
        return cast(Vector, values if unit > 0 else values[::-1])
    if (coefficients := _rational_characteristic_polynomial(A)) is not None:
        return _real_roots(coefficients)
    raise TooLargeError(
        f"the eigenvalues of {describe(A)} with these irrational entries are out of reach; "
        "past 2 × 2, give it rational entries"
    )


def _rational_characteristic_polynomial(A: Matrix) -> tuple[int, ...] | None:
    """By Faddeev and LeVerrier. It is rational for B^½·C·B^½, which is similar to B·C."""
    coefficients, rest = [Fraction(1)], A
    for k in range(1, len(A) + 1):
        found = plainly_rational(vector([-diag(rest).sum() / k]))
        if found.exact is None:
            return None
        coefficients.append(found[0])
        rest = A @ (rest + found[0] * identity(len(A)))
    common = math.lcm(*(c.denominator for c in coefficients))
    return tuple(int(c * common) for c in reversed(coefficients))


def singular_values(A: Rows) -> Vector:
    """The min(m, n) singular values of an m × n matrix, decreasing, as numpy lists them.

    >>> singular_values([[3, 0], [0, -4], [0, 0]])
    vector([4, 3])
    """
    A = matrix(A)
    rows, columns = A.shape
    if rows == columns and A.exact is not None and is_symmetric(A):
        return vector(sorted(map(abs, eigenvalues(A)), reverse=True))
    return vector(map(sqrt, eigenvalues(A @ A.T if rows < columns else A.T @ A)[::-1]))


def norm(x: Iterable[Any], order: Any = None) -> ExactReal:
    """The Euclidean norm of a vector, or the Frobenius norm of a matrix, as in numpy.

    For a vector, `order` is any p ≥ 1, `INFINITY`, or a matrix A for ‖x‖_A = √(xᵀAx). For a matrix
    it is 2 (spectral), "nuc" (nuclear), "fro", 1 (columns) or `INFINITY` (rows).

    >>> norm([3, 4]), norm([3, 4], 1), norm([1, 1], [[2, 0], [0, 2]]), norm([[3, 0], [0, 4]], 2)
    (Fraction(5, 1), Fraction(7, 1), Fraction(2, 1), Fraction(4, 1))
    """
    array = as_array(x)
    if order is None:
        flat = array if isinstance(array, Vector) else vector(array.entries)
        return sqrt(flat @ flat)
    if isinstance(order, float) and order == math.inf:
        order = INFINITY
    if isinstance(array, Matrix):
        return _matrix_norm(array, order)
    if isinstance(order, Iterable) and not isinstance(order, str):
        form = array @ square(order, "‖x‖_A") @ array
        if not symbol_among(form) and form < 0:
            raise InputError(f"‖x‖_A needs xᵀAx ≥ 0, but that is {brief(form)}")
        return sqrt(form)
    if order is INFINITY:
        return maximum([Fraction(0), *abs(array)])
    p = number(order, "the order of a norm")
    if not p >= 1:
        raise InputError(f"the order of a norm must be at least 1, not {brief(p)}")
    if not isinstance(p, NonRational) and p == 2:
        return norm(array)
    return power((abs(array) ** p).sum(), 1 / p)


def _matrix_norm(A: Matrix, order: Any) -> ExactReal:
    if isinstance(order, str):
        if order in ("fro", "nuc"):
            return norm(A) if order == "fro" else singular_values(A).sum()
    elif order is INFINITY:
        return maximum(norm(row, 1) for row in A)
    elif order == 1:
        return norm(A.T, INFINITY)
    elif order == 2:
        return cast(ExactReal, singular_values(A)[0])
    raise InputError(
        f'the norms of a matrix are 1, 2, INFINITY, "fro" and "nuc", not {order!r}; '
        "Schatten's p-norm is norm(singular_values(A), p)"
    )


def matrix_function(A: Rows, f: Callable[[Any], Any]) -> Matrix:
    """f(A) for a symmetric matrix: the same eigenvectors, with f of each eigenvalue.

    >>> matrix_function([[5, 4], [4, 5]], sqrt)
    matrix([[2, 1], [1, 2]])
    """
    A = _symmetric(A, "matrix_function")
    expect_function(f, "a function of a number, such as exp")
    points: list[Any] = []
    for value in eigenvalues(A):
        if not points or (value is not points[-1] and value != points[-1]):
            points.append(value)
    # The polynomial through f at the eigenvalues. Its powers of A are rational if A is.
    coefficients = vector([0] * len(points))
    for i, point in enumerate(points):
        basis, scale = [Fraction(1)], number(f(point), "each value of the function")
        for other in points[:i] + points[i + 1 :]:
            basis = [a - other * b for a, b in zip([0, *basis], [*basis, 0], strict=True)]
            scale /= point - other
        coefficients += vector(vector(basis) * scale)
    total, raised = 0 * A, identity(len(A))
    for coefficient in coefficients:
        total, raised = total + coefficient * raised, raised @ A
    return cast(Matrix, total)


def matrix_power(A: Rows, exponent: Any) -> Matrix:
    """A to an integer power, or a positive semidefinite A to any power, such as ½.

    >>> matrix_power([[1, 1], [0, 1]], -3)
    matrix([[1, -3], [0, 1]])
    """
    A, k = square(A, "matrix_power"), number(exponent, "the exponent")
    if isinstance(k, NonRational) or k.denominator != 1:
        return matrix_function(A, lambda value: power(value, k))
    if abs(k) > MAX_EXPONENT:
        raise TooLargeError(f"the exponent of a matrix is at most {MAX_EXPONENT:,}")
    base, result = inverse(A) if k < 0 else A, identity(len(A))
    for bit in f"{abs(k.numerator):b}":
        result = result @ result @ base if bit == "1" else result @ result
    return result
