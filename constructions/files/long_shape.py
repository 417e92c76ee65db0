"""Noticing a long table, whose rows would otherwise pass for members."""

import itertools
import re
from collections.abc import Sequence

from constructions.errors import InputError
from constructions.files.cells import is_value, quoted
from constructions.files.options import Reading
from constructions.files.tables import Row, common_width

MAX_LONG_COLUMNS = 10

_MASS_HEADING = re.compile(
    r"\b(counts?|freq|frequency|mass|prob|probability|weight|value|share|proportion|percent)\b"
)
# With numbers for labels and no telling heading, a smaller grid may well be chance.
_LEAST_UNNAMED_GRID = 6


def refuse_long_shape(rows: Sequence[Row], reading: Reading) -> None:
    """Raises InputError, naming the option that reads it, if each row looks like one mass."""
    width = common_width(rows) if rows else 0
    if reading.truth_values or not 3 <= width <= MAX_LONG_COLUMNS:
        return
    rows = [row for row in rows if len(row.cells) == width and any(row.cells[1:])]
    has_header = bool(rows) and not any(is_value(cell, reading) for cell in rows[0].cells)
    columns = list(zip(*(row.cells for row in rows[has_header:]), strict=True))
    header = rows[0].cells if has_header else [str(i + 1) for i in range(width)]
    if not columns or (found := _keys_and_mass(header, columns, reading)) is None:
        return
    member, point, mass = (header[i] for i in found)
    wide = [header[i] for i, column in enumerate(columns) if _are_values(column, reading)]
    raise InputError(
        f"this looks like a long table, with one row for each pair of {quoted(member)} and "
        f"{quoted(point)}. Read it with {reading.spell('long', f'{member},{point},{mass}')}, "
        "which names the columns of the member, the point and the mass. If each row is a member "
        f"after all, use {reading.spell('columns', ','.join(filter(None, wide)))}"
    )


def _are_values(cells: Sequence[str], reading: Reading) -> bool:
    return all(is_value(cell, reading) for cell in set(cells))


def _keys_and_mass(
    header: Sequence[str], columns: Sequence[Sequence[str]], reading: Reading
) -> tuple[int, int, int] | None:
    count = len(columns[0])
    numeric = [i for i, column in enumerate(columns) if _are_values(column, reading)]
    named = [i for i in numeric if _MASS_HEADING.search(header[i].lower().replace("_", " "))]
    # Headings such as count_a and count_b are those of points.
    named = named if len({header[i].lower()[:4] for i in named}) == len(named) else []
    if not numeric or count < 3:
        return None
    mass = named[0] if named else numeric[-1]
    keys = [
        i
        for i, column in enumerate(columns)
        if i != mass and all(column) and len(set(column)) < count
        if i not in numeric or named or all(cell.isdecimal() for cell in column)
    ]

    def distinct(pair: tuple[int, int]) -> int:
        return len(set(zip(columns[pair[0]], columns[pair[1]], strict=True)))

    for pair in sorted(itertools.combinations(keys, 2), key=distinct, reverse=True):
        sizes = [len(set(columns[i])) for i in pair]
        words = sum(i not in numeric for i in pair)
        others = [i for i in numeric if i not in (*pair, mass) and not _is_serial(columns[i])]
        if min(sizes) < 2 or 4 * distinct(pair) < 3 * count:
            continue
        fill = distinct(pair) / (sizes[0] * sizes[1])
        is_grid = distinct(pair) == count and not others and fill >= (0.5 if words else 0.8)
        if named or words == 2 or (is_grid and (words or count >= _LEAST_UNNAMED_GRID)):
            return *pair, mass
    return None


def _is_serial(cells: Sequence[str]) -> bool:
    """Whether the column only numbers the rows."""
    return all(map(str.isdecimal, cells)) and all(
        len(b) < 19 > len(a) and int(b) == int(a) + 1 for a, b in itertools.pairwise(cells)
    )


def columns_advice(rows: Sequence[Row], reading: Reading) -> str:
    """A sentence to add to a refusal, if some column past the first holds only words."""
    if len(rows) < 3 or len({len(row.cells) for row in rows}) > 1:
        return ""
    header, *body = (row.cells for row in rows)
    columns = list(zip(*body, strict=True))
    numeric = [name for name, x in zip(header, columns, strict=True) if _are_values(x, reading)]
    worded = (all(cell and not is_value(cell, reading) for cell in x) for x in columns[1:])
    if not numeric or not any(worded) or any(is_value(cell, reading) for cell in header):
        return ""
    return f". To read only some columns, name them, as in {reading.spell('columns', numeric[-1])}"
