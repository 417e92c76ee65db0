"""Columns of a file that hold no numbers: margins, spacers, remarks, and names on the right."""

from collections.abc import Sequence

from constructions.files.cells import is_value, quoted
from constructions.files.options import Reading
from constructions.files.tables import Row

_ABOVE_NAMES = ("name", "")
REMARKS = frozenset({"remark", "remarks", "note", "notes", "comment", "comments", "description"})


def useful_columns(rows: Sequence[Row], reading: Reading) -> tuple[list[Row], list[int]]:
    """The rows with only their names and numbers, names first, and where each column was."""
    used = {position for row in rows for position, cell in enumerate(row.cells) if cell}
    if not used:
        return [], []
    # Without a header, an empty column between two others may be a point whose masses are missing.
    order = list(range(min(used), max(used) + 1))
    header = rows[0].cells
    if len(rows) > 1 and not any(is_value(cell, reading) for cell in header):
        order = sorted(used)
        for position in order[1:]:
            label = header[position].lower() if position < len(header) else None
            column = (row.cells[position] for row in rows if position < len(row.cells))
            if label not in (*REMARKS, *_ABOVE_NAMES) or any(is_value(x, reading) for x in column):
                continue
            order.remove(position)
            if label in _ABOVE_NAMES:
                order.insert(0, position)
            else:
                reading.notify(f"column {position + 1} was skipped: {quoted(header[position])}")
    kept = [Row(number, [cells[i] for i in order if i < len(cells)]) for number, cells in rows]
    return kept, [position + 1 for position in order]
