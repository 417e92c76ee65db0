"""CSV and its relatives: finding the delimiter, and the table among titles and comments."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from constructions.errors import InputError
from constructions.files.cells import is_number, is_value
from constructions.files.columns import useful_columns
from constructions.files.headings import table_of_rows
from constructions.files.limits import MAX_CELLS, MAX_MEMBERS, MAX_POINTS, at_most
from constructions.files.long_shape import columns_advice, refuse_long_shape
from constructions.files.options import Reading
from constructions.files.records import holds_headings, table_of_records
from constructions.files.surroundings import without_surroundings
from constructions.files.tables import Row, Table

# In order of preference: a comma may be part of a number, a tab may not.
_DELIMITERS = ("\t", ";", "|", ",")
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n./])"?[,;\t ]*\n', re.I)
_SAMPLED_ROWS, _SAMPLED_CELLS = 60, 40
_MAX_LINES = 10 * MAX_MEMBERS


def table_of_text(text: str, reading: Reading) -> Table:
    """The one table in delimited text. Raises InputError or TooLargeError."""
    at_most(_MAX_LINES, text.count("\n"), "lines")
    if reading.skip:
        # Blank lines in their place keep the row numbers right.
        lines = text.split("\n")
        text = "\n" * min(reading.skip, len(lines)) + "\n".join(lines[reading.skip :])
    delimiter = reading.delimiter
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = delimiter or declared[1], text[declared.end() - 1 :]
    delimiter = delimiter or _delimiter_of_headings(text, reading)
    delimiter = delimiter or _likeliest_delimiter(text, reading)
    reading = replace(reading, delimiter=delimiter)
    rows, cells = [], 0
    for row in _rows(text, delimiter):
        cells += len(row.cells)
        at_most(MAX_CELLS + MAX_MEMBERS + 2 * MAX_POINTS, cells, "cells")
        rows.append(row)
    if reading.chosen:
        return table_of_records(rows, reading)
    refuse_long_shape(rows, reading)
    kept, columns = useful_columns(without_surroundings(rows, reading), reading)
    try:
        return table_of_rows(kept, reading, columns)
    except InputError as error:
        raise InputError(f"{error}{columns_advice(kept, reading)}") from None


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not blank, with each cell trimmed."""
    if delimiter == " ":
        text = text.replace("\t", " ")
    lines = io.StringIO(text)
    reader = csv.reader(map(_tidy_comment, lines), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            at_most(2 * MAX_POINTS, len(cells), "cells in one row")
            if _swallowed_rows(cells, delimiter):
                raise InputError(f"row {number} opens a quotation mark and does not close it")
            trimmed = [unicodedata.normalize("NFC", cell.strip().strip("\ufeff")) for cell in cells]
            if delimiter == " " and trimmed and not trimmed[-1]:
                trimmed.pop()
            if any(trimmed):
                yield Row(number, trimmed)
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"row {number} has a cell that is too long, or a quotation mark that is not closed"
        ) from None


def _tidy_comment(line: str) -> str:
    """A stray quotation mark in a comment must not run on into the next line."""
    return line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line


def _swallowed_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a quoted cell has run over line ends and taken in what look like rows of numbers."""
    return any(
        re.search(rf"[0-9%] ?{re.escape(delimiter)} ?[0-9.]", cell)
        for cell in cells
        if "\n" in cell
    )


def _delimiter_of_headings(text: str, reading: Reading) -> str | None:
    """The delimiter under which a row near the top has the headings that the user named."""
    if all(map(str.isdecimal, reading.chosen)):
        return None
    for mark in (*_DELIMITERS, " "):
        with suppress(InputError):
            top = islice(_rows(text, mark), _SAMPLED_ROWS)
            if any(len(row.cells) > 1 and holds_headings(row, reading) for row in top):
                return mark
    return None


def _likeliest_delimiter(text: str, reading: Reading) -> str:
    fits = {mark: _fit(text, mark, reading) for mark in _DELIMITERS if mark in text}
    best = max(fits, key=fits.__getitem__, default=",")
    rows = fits[best][0] if fits else 0
    # Spaces also occur in titles and names, and as padding, so they have to win clearly.
    return " " if _fit(text, " ", reading)[0] > 2 * rows else best


def _fit(text: str, delimiter: str, reading: Reading) -> tuple[int, int]:
    """How many rows of numbers, and how many numbers, this delimiter gives near the top."""
    rows = numbers = 0
    try:
        for _, cells in islice(_rows(text, delimiter), _SAMPLED_ROWS):
            filled = [cell for cell in cells[:_SAMPLED_CELLS] if cell]
            if filled and not filled[0].startswith("#"):
                rows += len(cells) > 1 and _is_data(filled, reading)
                numbers += sum(is_number(cell, reading) for cell in filled) * (len(cells) > 1)
    except InputError:
        pass  # If this delimiter still wins, the full reading reports the fault.
    return rows, numbers


def _is_data(filled: Sequence[str], reading: Reading) -> bool:
    return all(is_value(cell, reading) for cell in filled[1:] or filled)
