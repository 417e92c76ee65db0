"""What surrounds a table in a file: comments, a title above and notes below.

Nothing that could be a row of numbers is dropped. Such a row stays, and is read or refused.
"""

import re
from collections.abc import Sequence

from constructions.errors import InputError
from constructions.files.cells import is_number, is_value, quoted
from constructions.files.headings import counts_positions
from constructions.files.options import Reading
from constructions.files.tables import Row, common_width

_SEPARATORS = re.compile(r"[\s,;|]+")
_RULE = re.compile(r":?[-=]{3,}:?|```\w*")


def without_surroundings(rows: Sequence[Row], reading: Reading) -> list[Row]:
    """The header, if there is one, and the rows of numbers."""
    rows = [row for row in rows if not all(map(_RULE.fullmatch, _filled(row)))]
    rows, comments = _split_comments(rows, reading)
    data = [row for row in rows if _is_data(row, reading)]
    if not data:
        return rows
    width = common_width([Row(0, _filled(row)) for row in reversed(data)])
    rows = _without_title(_without_notes(rows, width, reading), width, reading)
    if header := _commented_header(comments, rows, reading):
        rows.insert(0, header)
    return rows


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_data(row: Row, reading: Reading) -> bool:
    """Whether the row holds numbers, after a name perhaps."""
    filled = _filled(row)
    return all(is_value(cell, reading) for cell in filled[1:] or filled)


def _is_prose(row: Row, reading: Reading) -> bool:
    """Whether the row is words, and not numbers that have slipped or are wrongly separated."""
    if any(is_value(cell, reading) for cell in _filled(row)[:1]):
        return False
    words = _SEPARATORS.split(" ".join(_filled(row)))
    return not all(is_number(word, reading) for word in words[-2:]) or (
        3 * sum(is_number(word, reading) for word in words) < 2 * len(words)
    )


def _split_comments(rows: Sequence[Row], reading: Reading) -> tuple[list[Row], list[Row]]:
    """Lines that start with "#" are comments, except where "#" may begin a member's name."""

    def is_marked(row: Row) -> bool:
        return row.cells[0].startswith("#") and not is_value(row.cells[0], reading)

    data = [row for row in rows if not is_marked(row) and _is_data(row, reading)]
    named = not any(is_value(row.cells[0], reading) for row in data)
    width = common_width(data) if data else None
    kept, comments = [], []
    for row in rows:
        first = row.cells[0]
        fits = len(row.cells) > 1 and width in (None, len(row.cells)) and _is_data(row, reading)
        if not is_marked(row):
            kept.append(row)
        elif not (fits and named) or first == "#" or first[1].isspace():
            comments.append(row)
        elif reading.names or first[1:].isdecimal() or not data:
            kept.append(row)
        else:
            raise InputError(
                f"row {row.number} begins with {quoted(first)}. If that is a name, use "
                f"{reading.spell('names')}; if the row is a comment, put a space after the '#'"
            )
    return kept, comments


def _commented_header(comments: Sequence[Row], rows: Sequence[Row], reading: Reading) -> Row | None:
    """The labels in a comment just above the numbers, where numpy.savetxt puts them."""
    above = [row for row in comments if row.number < rows[0].number]
    if reading.header is False or not above or not _is_data(rows[0], reading):
        return None
    number, cells = above[-1]
    cells = [cells[0].lstrip("# "), *cells[1:]]
    if reading.delimiter == " " and not cells[0]:
        del cells[0]
    if len(cells) != len(rows[0].cells) or len(set(cells)) < len(cells) or not all(cells[1:]):
        return None
    if any(is_value(cell, reading) for cell in cells) and not reading.header:
        return None
    if reading.header and counts_positions(rows[0].cells[1:] or rows[0].cells):
        return None
    reading.notify(f"the labels come from the comment in line {number}")
    return Row(number, cells)


def _without_title(rows: list[Row], width: int, reading: Reading) -> list[Row]:
    start = next((i for i, row in enumerate(rows) if _starts_table(row, width, reading)), 0)
    above, table = rows[:start], rows[start:]
    if above and _may_be_header(above[-1], table[0], reading):
        table.insert(0, above.pop())
    has_header = not _is_data(table[0], reading) or not table[0].cells[0]
    for row in above:
        # Without a header between them, a title and a row that has lost its numbers look alike.
        short = len(_filled(row)) < max(width, 2) or reading.delimiter == " "
        alone = len(_filled(row)) == 1 or (reading.delimiter == " " and not _is_data(row, reading))
        worded = not is_value(_filled(row)[0], reading)
        if (has_header and short and worded) or (alone and _is_prose(row, reading)):
            reading.notify(f"line {row.number} was skipped as a title: {quoted(_filled(row)[0])}")
        elif has_header and not _is_data(row, reading):
            raise InputError(
                f"rows {row.number} and {table[0].number} both hold words in place of numbers, "
                f"such as {quoted(_filled(table[0])[-1])} in column {len(table[0].cells)}. If the "
                f"labels are in row {table[0].number}, use "
                f"{reading.spell('skip', table[0].number - 1)}"
            )
        else:
            return rows[rows.index(row) :]
    return table


def _starts_table(row: Row, width: int, reading: Reading) -> bool:
    """Whether the row is mostly numbers, and is not a short line such as "Year,2024"."""
    filled = _filled(row)
    values = sum(is_value(cell, reading) for cell in filled)
    if values == 1 and len(filled) == 2 < width and not is_value(filled[0], reading):
        return False
    return values > 0 and (2 * values >= len(filled) - 1 or is_value(filled[0], reading))


def _may_be_header(row: Row, below: Row, reading: Reading) -> bool:
    count, width = len(_filled(row)), len(_filled(below))
    if count == 1:
        # One word heads a table of one point. Above any other table it is a title.
        named = not is_value(_filled(below)[0], reading)
        return width == 1 or (width == 2 and named and not row.cells[0])
    if not below.cells[0] and row.cells[0] and count <= width and _is_data(below, reading):
        return False
    return reading.delimiter != " " or count in (width - 1, width)


def _without_notes(rows: list[Row], width: int, reading: Reading) -> list[Row]:
    """Drops the short lines of words that a blank line sets off below the table."""
    end = len(rows)
    for position in range(len(rows) - 1, 0, -1):
        row = rows[position]
        short = len(_filled(row)) < max(width, 2) or reading.delimiter == " "
        if not short or _is_data(row, reading) or not _is_prose(row, reading):
            break
        if row.number > rows[position - 1].number + 1 and len(" ".join(row.cells).split()) > 1:
            end = position
    for row in rows[end:]:
        reading.notify(f"line {row.number} was skipped as a note: {quoted(_filled(row)[0])}")
    return rows[:end]
