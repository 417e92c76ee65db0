"""Domains of matrices: general, symmetric and positive semidefinite."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any, cast

from constructions.errors import InputError
from constructions.matrices.algebra import det, diag, identity, is_psd, is_symmetric, matrix
from constructions.matrices.arrays import Matrix, Shape, of_entries
from verify.claims.domains.base import Domain
from verify.claims.domains.scalars import rationals
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import DENSE_WEIGHT, Source
from verify.claims.domains.vector_arrays import Arrays, Dimension
from verify.claims.values import Json, json_list

_POSITIVE = rationals(0, None, open_low=True)
_SIMPLER_FACTORS = 6


class Matrices(Arrays[Matrix]):
    def _entries_in(self, data: Json) -> tuple[list[Json], Shape]:
        rows = [json_list(row, "a row") for row in json_list(data, "a matrix")]
        if len(set(map(len, rows))) != 1:
            raise InputError("a matrix must have rows, all of one length")
        return [entry for row in rows for entry in row], (len(rows), len(rows[0]))

    def draw(self, source: Source) -> Matrix:
        rows, columns = shape = self._shape(source)
        if not self._is_unrestricted or source.interior or not source.chance(1, 8):
            return super().draw(source)
        inner = source.integer(1, max(1, min(shape) - 1))
        return cast(Matrix, self._any(source, rows, inner) @ self._any(source, inner, columns))

    def _any(self, source: Source, rows: int, columns: int) -> Matrix:
        return Arrays.draw(Matrices([rows, columns], None), source)


class SymmetricMatrices(Matrices):
    """The free entries are those of the lower triangle, row after row."""

    def _free(self, value: Matrix) -> tuple[Any, ...]:
        n, entries = len(value), value.entries
        return tuple(entries[i * n + j] for i in range(n) for j in range(i + 1))

    def _free_count(self, shape: Shape) -> int:
        return _packed(shape[0], 0)

    def _build(self, free: Sequence[Any], shape: Shape) -> Matrix:
        every = range(shape[0])
        entries = [free[_packed(max(i, j), min(i, j))] for i in every for j in every]
        return cast(Matrix, of_entries(entries, shape))

    def _fault(self, value: Matrix) -> str | None:
        return None if is_symmetric(value) else "is not symmetric"

    def draw(self, source: Source) -> Matrix:
        if not self._is_unrestricted or not source.chance(1, 4):
            return Arrays.draw(self, source)
        return self._with_spectrum(source, self._entry)

    def _with_spectrum(self, source: Source, values: Domain[Any]) -> Matrix:
        """Rational eigenvalues, which often repeat: on the axes, or seen in a mirror."""
        n = self._shape(source)[0]
        pool = [values.draw(source) for _ in range(source.integer(1, n))]
        diagonal = diag([pool[i] if i < len(pool) else source.choice(pool) for i in range(n)])
        normal = matrix([[source.integer(-2, 2)] for _ in range(n)])
        if normal == 0 or source.chance(1, 3):
            return cast(Matrix, diagonal)
        mirror = identity(n) - 2 * normal @ normal.T / (normal.T @ normal)[0, 0]
        return cast(Matrix, mirror @ diagonal @ mirror)


def _packed(row: int, column: int) -> int:
    return row * (row + 1) // 2 + column


class PsdMatrices(SymmetricMatrices):
    """Each is L·D·Lᵀ, with L unit lower triangular and D diagonal, and non-negative or positive.

    Rounding and moving the factors, packed into one triangle, never leaves the cone.
    """

    def __init__(self, dimension: Dimension, definite: bool) -> None:
        super().__init__([dimension, dimension], None)
        self._definite = definite
        self._pivot = _POSITIVE if definite else rationals(0, None)

    def _fault(self, value: Matrix) -> str | None:
        if is_psd(value, self._definite):
            return None
        return "is not positive " + ("definite" if self._definite else "semidefinite")

    def _domains(self, n: int) -> list[Domain[Any]]:
        return [self._pivot if i == j else self._entry for i in range(n) for j in range(i + 1)]

    def _of_factors(self, packed: Sequence[Any], n: int) -> Matrix:
        entries = []
        for i in range(n):
            for j in range(i + 1):
                row = [*packed[_packed(i, 0) : _packed(i, i)], 1]
                other = [*packed[_packed(j, 0) : _packed(j, j)], 1]
                entries.append(sum(row[k] * other[k] * packed[_packed(k, k)] for k in range(j + 1)))
        return self._build(entries, (n, n))

    def _factors(self, value: Matrix) -> list[Fraction]:
        rest, n = value.tolist(), len(value)
        packed = [Fraction(0)] * _packed(n, 0)
        for j in range(n):
            pivot = packed[_packed(j, j)] = rest[j][j]
            for i in range(j + 1, n if pivot else 0):
                multiple = packed[_packed(i, j)] = rest[i][j] / pivot
                for k in range(j + 1, i + 1):
                    rest[i][k] -= multiple * rest[k][j]
        return packed

    def draw(self, source: Source) -> Matrix:
        n = self._shape(source)[0]
        is_full = self._definite or source.interior
        if source.chance(1, 4):
            return self._with_spectrum(source, _POSITIVE if is_full else self._pivot)
        factor = self._any(source, n, n if source.chance(1, 2) else source.integer(1, n))
        gram = factor @ factor.T
        if is_full and det(gram) == 0:
            gram += _POSITIVE.draw(source) * identity(n)
        return cast(Matrix, gram)

    def enumerate(self, scope: Scope) -> Iterator[Matrix]:
        # Listing small factors takes no filter, which nearly no symmetric matrix would pass.
        n = self._shape(scope)[0]
        entries = list(self._entry.enumerate(scope) or ())
        for pivots in product(self._pivot.enumerate(scope) or (), repeat=n):
            # Below a pivot of 0, the column of L makes no difference.
            options = (
                [pivots[j]] if i == j or not pivots[j] else entries
                for i in range(n)
                for j in range(i + 1)
            )
            yield from (self._of_factors(packed, n) for packed in product(*options))

    def extent(self, scope: Scope) -> str:
        return f"L·D·Lᵀ with {super().extent(scope)}"

    def _rounded_factors(self, value: Matrix, denominator: int) -> list[Fraction]:
        pairs = zip(self._domains(len(value)), self._factors(value), strict=True)
        return [domain.rounded(factor, denominator) for domain, factor in pairs]

    def rounded(self, value: Matrix, denominator: int) -> Matrix:
        nearest = super().rounded(value, denominator)
        if not self._fault(nearest):
            return nearest
        return self._of_factors(self._rounded_factors(value, denominator), len(value))

    def simpler(self, value: Matrix) -> Iterator[Matrix]:
        n = len(value)
        yield from (identity(n), diag(diag(value)))
        yield from (other for other in super().simpler(value) if not self._fault(other))
        # A singular matrix leaves the cone when one entry moves.
        packed = self._factors(value)
        for i, domain in enumerate(self._domains(n)):
            for other in islice(domain.simpler(packed[i]), _SIMPLER_FACTORS):
                yield self._of_factors([*packed[:i], other, *packed[i + 1 :]], n)

    def nearby(self, value: Matrix, source: Source) -> Matrix:
        if source.chance(1, 2) and not self._fault(moved := super().nearby(value, source)):
            return moved
        packed = self._rounded_factors(value, DENSE_WEIGHT**2)
        i = source.integer(0, len(packed) - 1)
        packed[i] = self._domains(len(value))[i].nearby(packed[i], source)
        return self._of_factors(packed, len(value))

    def on_boundary(self, value: Matrix) -> bool:
        return det(value) == 0

    def symbolic_parts(self, value: Matrix) -> list[Fraction]:
        """The values of the unknowns that `symbolic` makes, for this matrix."""
        return self._factors(value)

    def symbolic(self, symbols: Symbols) -> Matrix:
        n = self._shape(symbols)[0]
        packed = [symbols.real() for _ in range(_packed(n, 0))]
        for pivot in (packed[_packed(i, i)] for i in range(n)):
            symbols.assume(pivot > 0 if self._definite else pivot >= 0)
        return self._of_factors(packed, n)


def matrices(
    rows: Dimension = None, columns: Dimension = None, *, entries: Domain[Any] | None = None
) -> Domain[Matrix]:
    """Real matrices: by default square, in the dimension that the claim's vectors have.

    `rows` and `columns` are each a number, or the name of another dimension for the search to
    vary. `rows` alone gives square matrices. The shared one is named "dimension", so that
    ``matrices("m", "dimension")`` is m × d. `entries` is a domain for each entry.
    """
    return Matrices([rows, rows if columns is None else columns], entries)


def symmetric_matrices(
    dimension: Dimension = None, *, entries: Domain[Any] | None = None
) -> Domain[Matrix]:
    """Real symmetric matrices. `dimension` and `entries` are as for `vectors`."""
    return SymmetricMatrices([dimension, dimension], entries)


def psd_matrices(dimension: Dimension = None, *, definite: bool = False) -> Domain[Matrix]:
    """Positive semidefinite matrices, or the definite ones. `dimension` is as for `vectors`."""
    return PsdMatrices(dimension, definite)
