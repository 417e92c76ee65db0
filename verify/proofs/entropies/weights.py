"""Weights that make linear inequalities add up to 0 > 0."""

from collections.abc import Sequence
from fractions import Fraction

import flint

from verify.proofs.kernel.entropies import Fact

_MAX_ITERATIONS = 30_000
_NEGLIGIBLE = 1e-9
_STRICT = object()


def contradiction(facts: Sequence[Fact], costs: Sequence[float]) -> dict[int, Fraction] | None:
    """Positive weights by position, of low total cost. Floats choose the facts, and no more."""
    columns = [{**fact.form, _STRICT: Fraction(fact.is_strict)} for fact in facts]
    keys = dict.fromkeys([_STRICT, *(key for column in columns for key in column)])
    rows = {key: row for row, key in enumerate(keys)}
    sparse = [{rows[key]: value for key, value in column.items() if value} for column in columns]
    used = _support(sparse, costs, len(rows))
    weights = _solved([sparse[position] for position in used]) if used else None
    if weights is None or min(weights) < 0:
        return None
    return {position: weight for position, weight in zip(used, weights, strict=True) if weight}


def _support(columns: list[dict[int, Fraction]], costs: Sequence[float], rows: int) -> list[int]:
    import highspy

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("simplex_iteration_limit", _MAX_ITERATIONS)
    for row in range(rows):
        solver.addRow(float(row == 0), float(row == 0), 0, [], [])
    for column, cost in zip(columns, costs, strict=True):
        scale = max(map(abs, column.values()), default=1)
        values = [float(value / scale) for value in column.values()]
        solver.addCol(cost, 0, highspy.kHighsInf, len(column), list(column), values)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [i for i, weight in enumerate(solver.getSolution().col_value) if weight > _NEGLIGIBLE]


def _solved(columns: list[dict[int, Fraction]]) -> list[Fraction] | None:
    """Exact weights for which the columns add up to 1 in row 0, and to 0 in the others."""
    rows = sorted({0, *(row for column in columns for row in column)})
    entries = (
        flint.fmpq(*column.get(row, Fraction(0)).as_integer_ratio())
        for row in rows
        for column in (*columns, {0: Fraction(1)})
    )
    reduced, rank = flint.fmpq_mat(len(rows), len(columns) + 1, list(entries)).rref()
    weights = [Fraction(0)] * len(columns)
    for *coefficients, value in reduced.tolist()[:rank]:
        if not any(coefficients):
            return None
        pivot = next(position for position, entry in enumerate(coefficients) if entry)
        weights[pivot] = Fraction(int(value.p), int(value.q))
    return weights
