"""Tables of results, before they are shown in a notebook, on a terminal or in a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from html import escape
from typing import TypeAlias, TypeVar

from constructions.display import html_table
from constructions.errors import TooLargeError, UndecidedError
from constructions.exact.rationals import NonRational, approximate

_T = TypeVar("_T")

# Is told, in a few words, what is being computed.
Progress: TypeAlias = Callable[[str], None]

_PLAIN_DENOMINATOR = 100
_LARGEST_DENOMINATOR = 1_000
_EXACT_PLACES = 5
_SHOWN_DIGITS = 4


@dataclass(frozen=True)
class Skipped:
    """Stands for a result that is past the limits.

    >>> from constructions import all_functions
    >>> isinstance(attempt(lambda: all_functions(64)), Skipped)
    True
    """

    reason: str


@dataclass(frozen=True)
class Bounds:
    """A quantity known to lie from `lower` to `upper`. It is a value only if they are equal."""

    lower: Fraction | int
    upper: Fraction | int


@dataclass(frozen=True)
class ResultTable:
    """A cell is a text, an exact number, `Bounds` or `Skipped`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()

    def all_notes(self) -> list[str]:
        """The notes, and then each reason why a cell was skipped."""
        skipped = (cell for row in self.rows for cell in row if isinstance(cell, Skipped))
        return [*self.notes, *dict.fromkeys(f"Skipped: {cell.reason}." for cell in skipped)]

    def _repr_html_(self) -> str:
        table = html_table(self.header, (map(cell_text, row) for row in self.rows), self.title)
        return table + "".join(f"<p>{escape(note)}</p>" for note in self.all_notes())


def attempt(compute: Callable[[], _T], obstacle: Skipped | None = None) -> _T | Skipped:
    """The result, or the reason why it is out of reach. With an `obstacle`, nothing is tried."""
    if obstacle is not None:
        return obstacle
    try:
        return compute()
    except (TooLargeError, UndecidedError) as error:
        return Skipped(str(error))


def _in_brief(value: object) -> str | None:
    """A short and exact spelling of a number, if it has one."""
    if not isinstance(value, Fraction | int) or abs(value.numerator) > 10**9:
        return None
    if value.denominator > _PLAIN_DENOMINATOR and 10**_EXACT_PLACES % value.denominator == 0:
        return rounded(value, 9 + _EXACT_PLACES)
    return str(value) if value.denominator <= _LARGEST_DENOMINATOR else None


def rounded(value: Fraction | int, digits: int = _SHOWN_DIGITS, rounding: str | None = None) -> str:
    """A number to some significant digits; `rounding` is a mode of the decimal module."""
    exact = Fraction(approximate(value)) if isinstance(value, NonRational) else value
    context = Context(prec=digits, rounding=rounding)
    return f"{context.divide(Decimal(exact.numerator), Decimal(exact.denominator)):g}"


def cell_text(cell: object) -> str:
    """A cell for people to read. Long numbers are rounded and marked, and bounds widen outwards.

    >>> cell_text(Bounds(3, 3)), cell_text(Bounds(3, 4)), cell_text(Fraction(10**6, 3**13))
    ('3', '[3, 4]', '≈0.6272')
    """
    if isinstance(cell, Skipped):
        return "skipped"
    if isinstance(cell, Bounds):
        if cell.lower == cell.upper:
            return cell_text(cell.lower)
        ends = (cell.lower, "ROUND_FLOOR"), (cell.upper, "ROUND_CEILING")
        lower, upper = (_in_brief(x) or rounded(x, rounding=mode) for x, mode in ends)
        return f"[{lower}, {upper}]"
    if isinstance(cell, Fraction | NonRational):
        return _in_brief(cell) or "≈" + rounded(cell)  # type: ignore[arg-type]
    return str(cell)
