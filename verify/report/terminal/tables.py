"""Tables of results on a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from constructions.result_tables import ResultTable, cell_text
from verify.report.typeset.text import printable

_MAX_ROWS = 40
_MAX_CELL_LENGTH = 400
_UNLIMITED_WIDTH = 10_000


def print_table(console: Console, table: ResultTable) -> None:
    """Prints the table and its notes. What is too long is cut, and said to be."""
    texts = [[printable(cell_text(cell)) for cell in row] for row in table.rows[:_MAX_ROWS]]
    notes = table.all_notes()
    if len(table.rows) > _MAX_ROWS:
        notes.append(f"{len(table.rows) - _MAX_ROWS:,} more rows are in --json and the exports.")
    if any(len(text) > _MAX_CELL_LENGTH for row in texts for text in row):
        notes.append("Cells that end in … are whole in --json and the exports.")
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, first in zip(table.header, table.rows[0], strict=True):
        worded = isinstance(first, str)
        grid.add_column(
            Text(printable(name)), justify="left" if worded else "right", overflow="fold"
        )
    for row in texts:
        grid.add_row(*(Text(_shortened(text)) for text in row))
    console.print(Text(table.title, "bold"))
    # Into a pipe or a file, a row stays on one line, so that it can be searched for.
    options = (
        console.options if console.is_terminal else console.options.update_width(_UNLIMITED_WIDTH)
    )
    for segments in console.render_lines(grid, options, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)
    for note in notes:
        console.print(Text(printable(note), "dim"), soft_wrap=not console.is_terminal)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_CELL_LENGTH else text[:_MAX_CELL_LENGTH] + "…"
