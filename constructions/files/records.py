"""Tables of records, of which the user names the columns: long tables, and chosen masses."""

import unicodedata
from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction

from constructions.errors import InputError, TooLargeError
from constructions.files.cells import NumberReader, brief, is_number, is_value, quoted, read_number
from constructions.files.limits import MAX_LABEL_LENGTH, at_most, check_shape
from constructions.files.options import Reading
from constructions.files.tables import TOTALS, Axis, Row, Table, check_rectangular, parse_table

_LISTED_HEADINGS = 12


def _loosely(heading: str) -> str:
    plain = unicodedata.normalize("NFKC", heading).casefold().replace("_", " ")
    return " ".join(plain.lstrip("#").split())


def holds_headings(row: Row, reading: Reading) -> bool:
    """Whether the row has every heading that the user named."""
    return set(map(_loosely, reading.chosen)) <= set(map(_loosely, row.cells))


def table_of_records(rows: Sequence[Row], reading: Reading) -> Table:
    """The table that the option `long` or `columns` picks out of these rows."""
    header, body, positions = _locate(rows, reading)
    body = _records(header, body, positions, reading)
    if reading.long:
        return _long_table(body, positions, reading)
    names = _names(body, positions, reading)
    table = parse_table(
        [[row.cells[i] for i in positions] for row in body],
        Axis("row", [row.number for row in body], names),
        Axis("column", [i + 1 for i in positions], header and [header[i] for i in positions]),
        reading,
    )
    # Members on one point are of no use, so a single column is a single member.
    return table.transposed() if len(positions) == 1 and not reading.transpose else table


def _locate(rows: Sequence[Row], reading: Reading) -> tuple[list[str] | None, list[Row], list[int]]:
    """The header, if there is one, the rows below it, and the positions of the chosen columns."""
    if not rows:
        raise InputError("there are no numbers to read")
    by_number = all(name.isdecimal() and len(name) < 9 for name in reading.chosen)
    # Numbers are headings only in the first row, as they may well occur among the data.
    searched = () if reading.header is False else rows[:1] if by_number else rows
    at = next((i for i, row in enumerate(searched) if holds_headings(row, reading)), None)
    if at is not None and not (by_number and reading.long and not reading.header):
        for row in rows[:at]:
            if not row.cells[0].startswith("#"):
                reading.notify(f"line {row.number} was skipped: it is above the headings")
        header, body = rows[at].cells, list(rows[at + 1 :])
        if body and header[-1] and all(len(row.cells) == len(header) + 1 for row in body):
            # R writes no heading above the names of the rows.
            header = ["", *header] if any(row.cells[-1] for row in body) else header
        positions = [_position(name, header) for name in reading.chosen]
    elif by_number:
        positions, first = [int(name) - 1 for name in reading.chosen], rows[0].cells
        if not all(0 <= i < len(first) for i in positions):
            raise InputError(f"the columns are numbered from 1 to {len(first)}")
        has_header = reading.header
        if has_header is None:
            has_header = not is_value(first[positions[-1]], reading)
        header, body = first if has_header else [], list(rows[has_header:])
    else:
        raise _no_such_heading(rows, reading)
    if len(set(positions)) < len(positions):
        raise InputError(f"one column is named twice in {quoted(','.join(reading.chosen))}")
    return header or None, body, positions


def _position(name: str, header: Sequence[str]) -> int:
    found = [i for i, cell in enumerate(header) if cell == name] or [
        i for i, cell in enumerate(header) if _loosely(cell) == _loosely(name)
    ]
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both {quoted(name)}")
    return found[0]


def _no_such_heading(rows: Sequence[Row], reading: Reading) -> InputError:
    wanted = set(map(_loosely, reading.chosen))
    best = max(rows, key=lambda row: (len(wanted & set(map(_loosely, row.cells))), len(row.cells)))
    present = set() if reading.header is False else set(map(_loosely, best.cells))
    missing = next(name for name in reading.chosen if _loosely(name) not in present)
    listed = ", ".join(map(quoted, best.cells[:_LISTED_HEADINGS]))
    return InputError(
        f"no column is headed {quoted(missing)}; row {best.number} has {listed}. "
        "Columns may also be given by their numbers, from 1"
    )


def _records(
    header: Sequence[str] | None, body: Sequence[Row], positions: Sequence[int], reading: Reading
) -> list[Row]:
    """The rows that hold data, all of one width. One that might hold a mass is never dropped."""
    records = []
    for row in body:
        filled = [cell for cell in row.cells if cell]
        is_comment = row.cells[0].startswith("#") and row.cells[0][1:2] in ("", " ")
        if is_comment or row.cells == header or not "".join(filled).strip("-=:`"):
            continue
        records.append(row)
    while len(records) > 1 and _is_note(records[-1], records[-2], positions, reading):
        note = records.pop()
        reading.notify(f"line {note.number} was skipped as a note: {quoted(note.cells[0])}")
    if not records:
        raise InputError("there are no rows of numbers below the headings")
    width = len(header or records[0].cells)
    # Spreadsheets pad rows with empty cells, and other programs leave the last ones out.
    records = [
        Row(number, [*cells, *[""] * width][:width])
        if len(cells) > max(positions) and not any(cells[width:])
        else Row(number, cells)
        for number, cells in records
    ]
    check_rectangular(records, width)
    return _without_total(records, positions[2:] if reading.long else positions, reading)


def _is_note(row: Row, above: Row, positions: Sequence[int], reading: Reading) -> bool:
    """Whether the row is words with no mass, set off by a blank line or following such words."""

    def is_prose(row: Row) -> bool:
        last = max(positions)
        has_mass = last < len(row.cells) and row.cells[last]
        return not has_mass and " " in row.cells[0] and not is_value(row.cells[0], reading)

    return is_prose(row) and (row.number > above.number + 1 or is_prose(above))


def _without_total(rows: list[Row], masses: Sequence[int], reading: Reading) -> list[Row]:
    """Drops a last row that is labelled as a total and is one."""
    *others, last = rows
    if not others or not any(cell.lower() in TOTALS for cell in last.cells):
        return rows
    if any(sum(column[:-1]) != column[-1] for column in (_read(rows, i, reading) for i in masses)):
        return rows
    reading.notify(f"row {last.number} was skipped: it is the sum of the others")
    return others


def _read(rows: Sequence[Row], position: int, reading: Reading) -> list[Fraction]:
    read, masses = NumberReader({row.cells[position] for row in rows}, reading), []
    for number, cells in rows:
        try:
            masses.append(read(cells[position]))
            if masses[-1] < 0:
                raise InputError(f"is negative: {brief(masses[-1])}")
        except (InputError, TooLargeError) as error:
            raise type(error)(f"row {number}, column {position + 1} {error}") from None
    return masses


def _names(body: Sequence[Row], positions: Sequence[int], reading: Reading) -> list[str] | None:
    """The first other column that tells the rows apart in words; with `names`, by any cells."""
    for i in range(0 if reading.names is False else len(body[0].cells)):
        cells = [row.cells[i] for row in body]
        is_worded = reading.names or not all(is_value(cell, reading) for cell in cells)
        if i not in positions and is_worded and all(cells) and len(set(cells)) == len(cells):
            return cells
    return None


def _long_table(body: Sequence[Row], positions: Sequence[int], reading: Reading) -> Table:
    member_at, point_at, mass_at = positions
    members, points = _labels(body, member_at, reading), _labels(body, point_at, reading)
    check_shape(len(members), len(points))
    _check_spellings(body, member_at, point_at, reading)
    _check_spellings(body, point_at, member_at, reading)
    values = [[Fraction(0)] * len(points) for _ in members]
    seen: dict[tuple[str, str], int] = {}
    for (number, cells), mass in zip(body, _read(body, mass_at, reading), strict=True):
        member, point = cells[member_at], cells[point_at]
        if (earlier := seen.setdefault((member, point), number)) != number:
            raise InputError(
                f"rows {earlier} and {number} both give the mass of the member {quoted(member)} "
                f"at the point {quoted(point)}; add them up, or delete one"
            )
        values[members[member]][points[point]] = mass
    return Table(
        values,
        Axis("member", range(1, len(members) + 1), list(members)),
        Axis("point", range(1, len(points) + 1), list(points)),
    )


def _labels(body: Sequence[Row], position: int, reading: Reading) -> dict[str, int]:
    """Each label's place: in order of first appearance, or of size if all are numbers."""
    first_rows: dict[str, int] = {}
    for number, cells in body:
        first_rows.setdefault(cells[position], number)
    for label, number in first_rows.items():
        if not label:
            raise InputError(f"row {number}, column {position + 1} is empty; it needs a label")
        at_most(MAX_LABEL_LENGTH, len(label), f"characters in the label {quoted(label)}")
    labels = list(first_rows)
    words = [label for label in labels if not is_number(label, reading)]
    for word in words:
        is_missing = is_value(word, reading) and "inf" not in word.lower()
        is_odd = len(words) == 1 < len(labels) - 1
        if is_missing or (is_odd and sum(row.cells[position] == word for row in body) == 1):
            raise InputError(
                f"row {first_rows[word]}, column {position + 1} is {quoted(word)}, which looks "
                "like a missing or damaged label; correct it, or give that column words for labels"
            )
    if not words:
        with suppress(InputError):
            labels = sorted(labels, key=NumberReader(labels, reading))
    return {label: place for place, label in enumerate(labels)}


def _check_spellings(body: Sequence[Row], position: int, other: int, reading: Reading) -> None:
    """Refuses labels that look alike, unless some label of the other column goes with both."""
    partners: dict[str, set[str]] = {}
    rows: dict[str, int] = {}
    for number, cells in body:
        partners.setdefault(cells[position], set()).add(cells[other])
        rows.setdefault(cells[position], number)
    spellings: dict[Hashable, str] = {}
    for label in partners:
        key: Hashable = _loosely(label).rstrip(".,;")
        if is_number(label, reading):
            with suppress(InputError):
                key = read_number(label, "a label")
        first = spellings.setdefault(key, label)
        if first != label and partners[first].isdisjoint(partners[label]):
            raise InputError(
                f"column {position + 1} has {quoted(first)} in row {rows[first]} and "
                f"{quoted(label)} in row {rows[label]}; spell one label in one way, or make two "
                "labels differ by more"
            )
