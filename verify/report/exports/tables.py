"""Tables of results as CSV and as LaTeX. A label stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from constructions.exact.rationals import NonRational, format_rational
from constructions.result_tables import Bounds, ResultTable, Skipped, cell_text, rounded
from verify.report.exports.latex_text import latex_text
from verify.report.typeset.text import printable

_DECIMAL_DIGITS = 12
# A spreadsheet may split at a semicolon too, and would then start a cell after it.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")

_WRAPPED_FROM = 50


def exact_text(value: object) -> str:
    """A number in full: "a/b" for a rational, and the formula of any other."""
    return format_rational(value) if isinstance(value, Fraction | int) else str(value)


def table_as_csv(table: ResultTable) -> str:
    """Bounds take two columns, and fractions are followed by decimals. A skipped cell is empty."""
    columns = [
        column
        for name, *cells in zip(table.header, *table.rows, strict=True)
        for column in _csv_columns(_spreadsheet_text(name), cells)
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def _csv_columns(name: str, cells: Sequence[object]) -> list[list[str]]:
    if any(isinstance(cell, Bounds) for cell in cells):
        return [
            [f"{name} {end}", *(_csv_cell(getattr(cell, end, cell)) for cell in cells)]
            for end in ("lower", "upper")
        ]
    columns = [[name, *map(_csv_cell, cells)]]
    if any(isinstance(cell, Fraction | NonRational | Skipped) for cell in cells):
        columns.append([f"{name} decimal", *map(_decimal_cell, cells)])
    return columns


def _csv_cell(cell: object) -> str:
    if isinstance(cell, Skipped):
        return ""
    return exact_text(cell) if isinstance(cell, Fraction | int) else _spreadsheet_text(str(cell))


def _decimal_cell(cell: object) -> str:
    return "" if isinstance(cell, Skipped) else rounded(cell, _DECIMAL_DIGITS)  # type: ignore[arg-type]


def _spreadsheet_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    return _FORMULA_START.sub(r"\1'", printable(text))


def tables_as_latex(tables: Iterable[ResultTable]) -> str:
    """One tabular for each table, to be \\input. No package is needed."""
    return "\n".join(map(_tabular, tables))


def _tabular(table: ResultTable) -> str:
    texts = [[cell_text(cell) for cell in row] for row in table.rows]
    alignment = "".join(
        r"p{0.6\linewidth}"
        if max(map(len, column)) > _WRAPPED_FROM
        else ("l" if isinstance(first, str) else "r")
        for first, column in zip(table.rows[0], zip(*texts, strict=True), strict=True)
    )
    header, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in [table.header, *texts])
    comments = [f"% {printable(line)}" for line in (table.title, *table.all_notes())]
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*comments, *lines, r"\end{tabular}", ""])
