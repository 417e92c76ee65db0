"""Tables held in lists, dicts, numpy arrays and pandas frames, or in the same shapes in JSON."""

import numbers
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any, cast

from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import format_rational, rational
from constructions.files.cells import is_value, quoted
from constructions.files.columns import REMARKS
from constructions.files.documents import Numeral
from constructions.files.headings import counts_positions, table_of_rows
from constructions.files.limits import (
    MAX_CELLS,
    MAX_DIGITS,
    MAX_MEMBERS,
    MAX_POINTS,
    at_most,
    check_shape,
)
from constructions.files.long_shape import MAX_LONG_COLUMNS, refuse_long_shape
from constructions.files.options import Reading
from constructions.files.records import table_of_records
from constructions.files.tables import (
    Axis,
    Row,
    Table,
    check_rectangular,
    common_width,
    parse_table,
)
from constructions.measures.distribution import Distribution

_NAME_KEYS = ("name", "Name", "id", "ID", "member", "Unnamed: 0")


def table_of_value(
    value: object,
    reading: Reading,
    labels: Sequence[Hashable] | None = None,
    names: Sequence[Hashable] | None = None,
) -> Table:
    """The table in a list or dict of rows, each a list or a dict; one row may stand alone."""
    if reading.chosen:
        return table_of_records(_records_in(value, labels), reading)
    if _is_pandas(value, "DataFrame"):
        if cast(Any, value).shape[1] <= MAX_LONG_COLUMNS:
            refuse_long_shape(_records_in(value, labels), reading)
        return _table_of_frame(value, reading)
    value = _as_container(value)
    if isinstance(value, list) and names is None and all(map(_is_short_record, value)):
        refuse_long_shape(_records_in(value, labels), reading)
    if not isinstance(value, list | dict):
        raise InputError(f"a list or a dict of rows is needed, not {quoted(cell_of(value))}")
    rows = list(value.values()) if isinstance(value, dict) else value
    if not rows:
        raise InputError("there are no numbers to read")
    if not any(map(is_container, rows)):
        rows = [value]
    elif isinstance(value, dict):
        names = list(value) if names is None else names
    rows = _each_as_container(rows)
    if any(isinstance(row, dict) for row in rows):
        rows, labels, names = _align(rows, labels, names, reading)
    cells = [Row(number, list(map(cell_of, row))) for number, row in enumerate(rows, 1)]
    if labels is None and names is None:
        return table_of_rows(cells, reading)
    return _labelled_table(cells, labels, names, reading)


def _is_short_record(row: object) -> bool:
    return isinstance(row, list | tuple | dict) and len(row) <= MAX_LONG_COLUMNS


def _records_in(value: Any, labels: Sequence[Hashable] | None) -> list[Row]:
    """A frame, a list of records or a dict of columns, as rows of cells below any headings."""
    rows: list[Any]
    if _is_pandas(value, "DataFrame"):
        at_most(MAX_CELLS, value.size, "cells")
        if any(name is not None for name in value.index.names) or value.index.dtype.kind == "O":
            value = value.reset_index(allow_duplicates=True)
        labels = list(value.columns)
        rows = list(zip(*(value.iloc[:, j].to_numpy() for j in range(len(labels))), strict=True))
    elif isinstance(value := _as_container(value), dict):
        labels, columns = list(value), _each_as_container(list(value.values()))
        columns = [list(x.values()) if isinstance(x, dict) else x for x in columns]
        if len(set(map(len, columns))) > 1:
            raise InputError("the columns must all have one length")
        rows = list(zip(*columns, strict=True))
    elif isinstance(value, list):
        rows = _each_as_container(value)
        if rows and all(isinstance(row, dict) for row in rows):
            labels = list(dict.fromkeys(key for row in rows for key in row))
            check_shape(len(rows), len(labels))
            rows = [[row.get(key) for key in labels] for row in rows]
    else:
        raise InputError(f"a list of records is needed, not {quoted(cell_of(value))}")
    numbered = [*([] if labels is None else [(0, labels)]), *enumerate(rows, 1)]
    return [Row(number, list(map(cell_of, row))) for number, row in numbered if len(row)]


def listed_labels(value: object, what: str) -> list[Hashable]:
    """A JSON list of texts and numbers, as labels."""
    listed = _as_container(value)
    if not isinstance(listed, list) or not all(isinstance(x, str | numbers.Real) for x in listed):
        raise InputError(f"{what} must be a list of texts or numbers")
    return list(map(_label, listed))


def _label(value: Any) -> Any:
    if isinstance(value, Numeral):
        return int(value) if value.lstrip("-").isdecimal() and len(value) < 19 else str(value)
    if isinstance(value, str):
        # A lone surrogate, which JSON can spell, could never be printed.
        return value.strip().encode(errors="backslashreplace").decode()
    return value.item() if hasattr(value, "item") else value


def _labelled_table(
    cells: Sequence[Row],
    labels: Sequence[Hashable] | None,
    names: Sequence[Hashable] | None,
    reading: Reading,
) -> Table:
    width = common_width(cells) if labels is None else len(labels)
    check_rectangular(cells, width)
    if names is not None and len(names) != len(cells):
        raise InputError(f"there are {len(names)} names for {len(cells)} rows")
    rows = Axis("row", range(1, len(cells) + 1), names and list(map(_label, names)))
    columns = Axis("column", range(1, width + 1), labels and list(map(_label, labels)))
    return parse_table([row.cells for row in cells], rows, columns, reading)


def _is_pandas(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def is_container(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _as_container(value: Any) -> Any:
    """A plain list or dict, one level deep. Anything else is returned as it is."""
    if not is_container(value) or getattr(value, "ndim", None) == 0:
        return value
    if isinstance(value, Set):
        raise InputError("a set has no order; give a list")
    limit = max(MAX_POINTS, MAX_MEMBERS) + 1
    container: list[Any] | dict[Any, Any]
    if _is_pandas(value, "Series"):
        at_most(limit, len(value), "entries in one list")
        Axis("entry", range(1, len(value) + 1), list(value.index)).check_distinct()
        container = dict(zip(value.index, value.to_numpy(), strict=True))
    elif isinstance(value, Mapping | Distribution):
        container = dict(islice(value.items(), limit + 1))
    else:
        # The rows of a numpy matrix are matrices again; its attribute A is the plain array.
        container = list(islice(getattr(value, "A", value), limit + 1))
    at_most(limit, len(container), "entries in one list")
    return container


def _each_as_container(rows: Sequence[object]) -> list[Any]:
    containers = []
    for number, row in enumerate(map(_as_container, rows), 1):
        if not isinstance(row, list | dict):
            raise InputError(f"row {number} is {quoted(cell_of(row))}, not a list or a dict")
        check_shape(number - 1, len(row) - 1)
        containers.append(row)
    return containers


def _align(
    rows: list[Any],
    labels: Sequence[Hashable] | None,
    names: Sequence[Hashable] | None,
    reading: Reading,
) -> tuple[list[list[object]], Sequence[Hashable], Sequence[Hashable] | None]:
    """Rows given as dicts, in one order of the points. A point left out has the value 0."""
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError(f"row {number} is a list, but other rows are dicts; use one form")
    key = _name_key(rows, reading) if names is None else None
    if key is not None:
        names = [cell_of(row.pop(key, "")) for row in rows]
    keys = list(dict.fromkeys(point for row in rows for point in row))
    for remark in [key for key in keys if str(key).lower() in REMARKS]:
        if not any(is_value(cell_of(row.get(remark)), reading) for row in rows):
            reading.notify(f"the key {quoted(remark)} was skipped")
            keys.remove(remark)
            rows = [{key: mass for key, mass in row.items() if key != remark} for row in rows]
    if labels is None:
        labels = keys
    else:
        written = {str(label): label for label in labels}
        for point in keys:
            if str(point) not in written:
                raise InputError(f"{quoted(point)} is not among the points")
        rows = [{written[str(point)]: mass for point, mass in row.items()} for row in rows]
    check_shape(len(rows), len(labels))
    return [[row.get(point, 0) for point in labels] for row in rows], labels, names


def _name_key(rows: list[dict[Any, object]], reading: Reading) -> Hashable | None:
    """The key under which the records hold their names, if there is one."""
    if reading.names is False or all(len(row) < 2 for row in rows):
        return None
    for key in (*_NAME_KEYS, *islice(rows[0], 1)):
        held = [row[key] for row in rows if key in row]
        if not held or any(map(is_container, held)):
            continue
        cells = list(map(cell_of, held))
        # Among one record's values, a word is more likely a damaged number than a name.
        worded = len(cells) == len(rows) > 1 and _are_words(cells, reading)
        if worded or _heads_names(key, cells, reading):
            return key
    return None


def _are_words(cells: Sequence[str], reading: Reading) -> bool:
    return all(cell and not is_value(cell, reading) for cell in cells)


def _heads_names(label: object, cells: Sequence[str], reading: Reading) -> bool:
    if reading.names is not None:
        return reading.names
    return label in _NAME_KEYS or (label == "index" and counts_positions(cells))


def _table_of_frame(frame: Any, reading: Reading) -> Table:
    check_shape(frame.shape[0], frame.shape[1] - 1)
    # Column by column, so that integers are not widened to floats, nor float32 to float64.
    columns = [list(map(cell_of, frame.iloc[:, j].to_numpy())) for j in range(frame.shape[1])]
    if not columns or not columns[0]:
        raise InputError("there are no numbers to read")
    labels, names = list(frame.columns), list(frame.index)
    worded = reading.names is None and _are_words(columns[0], reading)
    if worded or _heads_names(labels[0], columns[0], reading):
        labels, names, columns = labels[1:], columns[0], columns[1:]
    cells = [Row(i, [column[i - 1] for column in columns]) for i in range(1, len(names) + 1)]
    return _labelled_table(cells, labels, names, reading)


def cell_of(value: object) -> str:
    """A value as a file would hold it. A float stands for the decimal that it prints as."""
    if isinstance(value, str):
        return str(_label(str(value)))
    if value is None:
        return ""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        exact = rational(value)
        if max(abs(exact.numerator), exact.denominator).bit_length() > 4 * MAX_DIGITS:
            raise TooLargeError(f"a number is too long; the limit is {MAX_DIGITS:,} digits")
        return format_rational(exact)
    if is_container(value) and getattr(value, "ndim", None) != 0:
        return "{...}" if isinstance(value, Mapping) else "[...]"
    return str(value)
