"""From a table of numbers to distributions. A row that does not sum to 1 is never fixed unasked."""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.files.cells import brief, quoted
from constructions.files.headings import counts_positions
from constructions.files.options import Reading
from constructions.files.tables import TOTALS, Axis, Table, integer_rows
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Space


def family_of_table(table: Table, reading: Reading) -> Family:
    """One member for each row."""
    table = _without_totals(_without_totals(table.transposed(), reading).transposed(), reading)
    table.columns.check_distinct()
    space = Space(table.columns.own_labels() or len(table.columns))
    scaled = integer_rows(table)
    for position, (weights, denominator) in enumerate(scaled):
        if not any(weights):
            raise InputError(f"{table.rows.place(position)} sums to 0, so it is no distribution")
        if sum(weights) != denominator and not reading.normalize:
            total = brief(Fraction(sum(weights), denominator))
            raise InputError(
                f"{table.rows.place(position)} sums to {total}, not 1. "
                + _advice(table, [Fraction(sum(row), d) for row, d in scaled], reading)
            )
    names = table.rows.own_labels()
    return Family(
        (Distribution.from_integers(weights, space) for weights, _ in scaled),
        space,
        [str(name) or f"μ{i}" for i, name in enumerate(names, 1)] if names else None,
    )


def positions_in(space: Space, columns: Axis) -> list[int]:
    """For each point of the space, its column: by label where both have labels, else in order."""
    columns.check_distinct()
    if len(columns) != len(space):
        raise SpaceMismatchError(
            f"there are values for {len(columns)} points, but the family has {len(space)}"
        )
    for spell in (str, _loosely):
        written = {spell(label): position for position, label in enumerate(columns.labels or ())}
        if len(written) == len(space) and written.keys() == set(map(spell, space)):
            return [written[spell(point)] for point in space]
    if columns.own_labels() is None or space.points == tuple(range(len(space))):
        return list(range(len(space)))
    missing = next((point for point in space if _loosely(point) not in written), space[0])
    raise SpaceMismatchError(
        f"the family has the point {quoted(missing)}, but no {columns.kind} has that label"
    )


def _loosely(label: object) -> str:
    """The label apart from its letter case, and from how its accents are stored."""
    return unicodedata.normalize("NFC", str(label)).casefold()


def _without_totals(table: Table, reading: Reading) -> Table:
    """Drops a last column that is headed as a total and is one, which would pass for a point."""
    labels, last = table.columns.labels, len(table.columns) - 1
    if labels is None or last < 1 or str(labels[-1]).lower() not in TOTALS:
        return table
    scaled = integer_rows(table)
    if all(sum(row) == denominator for row, denominator in scaled):
        return table
    if any(sum(row[:-1]) != row[-1] for row, _ in scaled):
        if not reading.normalize:
            return table
        raise InputError(
            f"{table.columns.place(last)} is labelled as a total, but is not the sum of the "
            "others; delete it, or rename it"
        )
    reading.notify(f"{table.columns.place(last)} was skipped: it is the sum of the others")
    return Table([row[:-1] for row in table.values], table.rows, table.columns.without_last())


def _advice(table: Table, sums: Sequence[Fraction], reading: Reading) -> str:
    spell, values = reading.spell, table.values
    rescale = f"{spell('normalize')} rescales counts and rounded decimals"
    if _columns_sum_to_one(table):
        if reading.transpose:
            return f"The rows do; leave out {spell('transpose')}"
        return f"The columns do: {spell('transpose')} reads each as a member. Otherwise {rescale}"
    numbered = counts_positions([brief(value) for value in values[0][:100]])
    if table.columns.labels is None and len(sums) > 1 and (numbered or _near_one(sums[1:])):
        distinct = len(set(values[0])) == len(values[0])
        if distinct and not _near_one(sums[:1]):
            option = "names" if reading.transpose else "header"
            return f"If it holds the labels of the points, use {spell(option)}. Otherwise {rescale}"
    rest = [total - row[0] for total, row in zip(sums, values, strict=True)]
    if table.rows.labels is None and _near_one(rest) and not _near_one(sums):
        option = "header" if reading.transpose else "names"
        return f"If its first cell is a name, use {spell(option)}. Otherwise {rescale}"
    return f"Correct it, or use {spell('normalize')} if these are counts or rounded decimals"


def _near_one(sums: Sequence[Fraction]) -> bool:
    return all(abs(total - 1) <= Fraction(1, 50) for total in sums)


def _columns_sum_to_one(table: Table) -> bool:
    try:
        columns = integer_rows(table.transposed())
    except TooLargeError:
        return False
    return all(sum(column) == denominator for column, denominator in columns)
