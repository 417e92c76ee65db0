"""Tables and formulas, for the objects that display themselves in a notebook."""

from collections.abc import Iterable
from fractions import Fraction
from html import escape

from constructions.exact.rationals import format_rational


def html_table(header: Iterable[object], rows: Iterable[Iterable[object]], title: str = "") -> str:
    """A table whose every cell is escaped, so that labels stay text."""
    caption = f"<caption>{escape(title)}</caption>" if title else ""
    body = "".join(_row("td", row) for row in rows)
    return f"<table>{caption}<thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"


def latex_number(value: object) -> str:
    """An exact number in LaTeX, without dollar signs."""
    if isinstance(value, Fraction | int):
        top, _, bottom = format_rational(value).partition("/")
        return rf"\frac{{{top}}}{{{bottom}}}" if bottom else top
    return rf"\left({value.latex()}\right)" if hasattr(value, "latex") else str(value)


def _row(tag: str, cells: Iterable[object]) -> str:
    texts = (format_rational(cell) if isinstance(cell, Fraction) else str(cell) for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"
