"""Telling a header of labels and a first column of names from the numbers."""

from collections.abc import Sequence

from constructions.errors import InputError
from constructions.files.cells import is_number, is_value, quoted
from constructions.files.limits import check_shape
from constructions.files.options import Reading
from constructions.files.tables import (
    Axis,
    Row,
    Table,
    check_rectangular,
    common_width,
    parse_table,
)

# What stands above a column of names.
_CORNERS = frozenset(
    {"name", "names", "id", "index", "member", "distribution", "hypothesis", "point", "unnamed: 0"}
)
_PLACEHOLDERS = frozenset({"na", "n/a", "null", "none", "-", "?"})


def table_of_rows(rows: Sequence[Row], reading: Reading, columns: Sequence[int] = ()) -> Table:
    """The table in these rows. Raises InputError where the headings could be read two ways.

    `columns` numbers the columns as the file does, if some were left out.
    """
    if not rows or not any(row.cells for row in rows):
        raise InputError("there are no numbers to read")
    check_shape(len(rows) - 1, max(len(row.cells) for row in rows) - 1)
    has_header = _is_header(rows, reading) if reading.header is None else reading.header
    header, body = (rows[0].cells, rows[1:]) if has_header else (None, rows)
    if not body:
        raise InputError(f"there are no rows of numbers below the labels in row {rows[0].number}")
    width = common_width(body)
    if header is not None:
        if _lacks_corner(header, body, reading):
            header = ["", *header]
        width = len(header)
    check_rectangular(body, width)
    has_names = _has_names(header, body, reading) if reading.names is None else reading.names
    first = int(has_names)
    return parse_table(
        [row.cells[first:] for row in body],
        Axis("row", [row.number for row in body], _first_column(body) if has_names else None),
        Axis("column", (columns or range(1, width + 1))[first:width], header and header[first:]),
        reading,
    )


def counts_positions(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def _first_column(rows: Sequence[Row]) -> list[str]:
    return [row.cells[0] if row.cells else "" for row in rows]


def _are_known_labels(cells: Sequence[str], reading: Reading) -> bool:
    """Whether the cells are the family's points, and could not be masses or predictions."""
    known = reading.known_labels
    return len(cells) == len(known) and set(cells) == known and not known <= {"0", "1"}


def _is_header(rows: Sequence[Row], reading: Reading) -> bool:
    (number, cells), body = rows[0], rows[1:]
    if not cells:
        return False
    corner, rest = cells[0], cells[1:]
    if body and (_are_known_labels(cells, reading) or _are_known_labels(rest, reading)):
        return True
    filled = [cell for cell in rest or cells if cell]
    if all(cell.lower() in _PLACEHOLDERS for cell in filled):
        return False
    words = [cell for cell in filled if not is_value(cell, reading)]
    if len(words) == len(filled) and not is_value(corner, reading):
        return True
    if not body:
        return False
    if corner.lower() in _CORNERS:
        return True
    if not corner:
        column = _first_column(body)
        named = not all(is_number(cell, reading) for cell in column)
        # What pandas writes: a blank corner, then numbered columns above names or an index.
        if (named or _is_index(column)) and (words or _are_distinct_integers(rest)):
            return True
        if column == ["0"] and rest[0] == "0" and counts_positions(rest):
            return True
        if named or _is_index(column):
            raise _header_or_data(number, "is empty in column 1", reading)
    if words:
        place = cells.index(words[0], 1) + 1
        doubt = f"has numbers, but column {place} is {quoted(words[0])}, which is not a number"
        raise _header_or_data(number, doubt, reading)
    labels = cells if is_number(corner, reading) else rest
    counts = len(labels) > 2 and counts_positions(labels)
    if reading.normalize and counts and _has_non_integers(body):
        raise _header_or_data(number, "counts the columns", reading)
    return False


def _is_index(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and counts_positions(cells)


def _are_distinct_integers(cells: Sequence[str]) -> bool:
    return all(cell.lstrip("-").isdecimal() for cell in cells) and len(set(cells)) == len(cells)


def _has_non_integers(rows: Sequence[Row]) -> bool:
    return any(not cell.isdecimal() for row in rows for cell in row.cells[1:])


def _header_or_data(number: int, doubt: str, reading: Reading) -> InputError:
    return InputError(
        f"row {number} {doubt}. If that row holds the labels, use {reading.spell('header')}; "
        f"if it is data, correct it or use {reading.spell('header', False)}"
    )


def _lacks_corner(header: Sequence[str], body: Sequence[Row], reading: Reading) -> bool:
    """Whether the header has no cell above the names, as in what R writes."""
    if reading.names is False or common_width(body) != len(header) + 1:
        return False
    column = _first_column(body)
    named = not any(is_value(cell, reading) for cell in column)
    return bool(reading.names) or named or _is_index(column)


def _has_names(header: Sequence[str] | None, body: Sequence[Row], reading: Reading) -> bool:
    column = _first_column(body)
    if len(body[0].cells) == 1:
        return False
    corner = None if header is None else header[0].lower()
    words = [row for row in body if row.cells[0] and not is_value(row.cells[0], reading)]
    values = [cell for cell in column if is_value(cell, reading)]
    if corner == "" or _are_known_labels(column, reading) or (words and not values):
        return True
    if corner in _CORNERS and (words or counts_positions(column)):
        return True
    if words:
        number, cells = words[0]
        doubt = f"has numbers, but row {number} is {quoted(cells[0])}, which is not a number"
    elif corner in _CORNERS and reading.normalize:
        doubt = f"is headed {quoted(corner)}, but holds numbers"
    elif reading.normalize and _is_index(column) and _has_non_integers(body):
        doubt = "counts the rows"
    else:
        return False
    raise InputError(
        f"column 1 {doubt}. If that column holds names, use {reading.spell('names')}; "
        f"if it is data, correct it or use {reading.spell('names', False)}"
    )
