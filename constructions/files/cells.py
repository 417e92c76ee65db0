"""Numbers as people type them and programs print them. A cell is parsed, never evaluated."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import format_rational, parse_rational
from constructions.files.limits import MAX_DIGITS, MAX_EXPONENT
from constructions.files.options import Reading

_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "⁄": "/", "∕": "/", "’": "'", "％": "%", "．": ".", "／": "/"}
    | dict.fromkeys("\u00a0\u2009\u202f", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff")
    | {chr(ord("０") + digit): str(digit) for digit in range(10)}
)
_VULGAR_FRACTIONS = frozenset("¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
_TRUTH_VALUES = {"true": "1", "false": "0"}

_FRACTION = re.compile(r"(?:(?P<whole>[0-9]++) ++)?(?P<part>[+-]?[0-9]++ *+/ *+[0-9]++) *+%?")
_DECIMAL = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})++|[0-9]*+)"
        rf"(?:[{mark}](?P<part>[0-9]*+))?(?:[eE](?P<exponent>[+-]?[0-9]++))? *+%?"
    )
    for mark, group in (".,", ",.")
}
_USUAL = re.compile(r"0\.[0-9]{1,30}")
_SAVETXT = re.compile(r"-?[0-9]\.[0-9]{18}e[+-][0-9]{2,3}")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"[0-9]{{1,2}}[-. ]+{_MONTH}|[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2,4}}", re.I)
_MISSING = re.compile(r"[+-]?(?:nan|inf|infinity)|#(?:n/a|div/0!|value!|ref!|num!|name\?)", re.I)


def _plain(cell: str) -> str:
    if cell in _VULGAR_FRACTIONS:
        cell = unicodedata.normalize("NFKC", cell)
    # A leading apostrophe is how a spreadsheet is told that 1/3 is not a date.
    return (cell if cell.isascii() else cell.translate(_TYPOGRAPHY).strip()).removeprefix("'")


def is_number(cell: str, reading: Reading) -> bool:
    """Whether the cell is written as a number, with either decimal mark."""
    text = _plain(cell)
    if any(pattern.fullmatch(text) for pattern in (*_DECIMAL.values(), _FRACTION)):
        return True
    return reading.truth_values and text.lower() in _TRUTH_VALUES


def is_value(cell: str, reading: Reading) -> bool:
    """Whether the cell is a number, or what a program leaves in place of one: so, no label."""
    return is_number(cell, reading) or bool(_MISSING.fullmatch(cell))


def quoted(text: object) -> str:
    """A cell or a label as a message shows it: short, and with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def brief(value: Fraction) -> str:
    """A number as a message shows it: exact if that is short."""
    exact = format_rational(value)
    if len(exact) <= 9:
        return exact
    rounded = Decimal(value.numerator) / Decimal(value.denominator)
    if Fraction(rounded) == value and len(str(rounded)) <= 24:
        return str(rounded) if len(exact) > 16 else f"{exact} = {rounded}"
    if len(exact) <= 24:
        return exact
    gap = Decimal((value - 1).numerator) / Decimal(value.denominator)
    return (
        f"about 1 {'+' if gap > 0 else '−'} {abs(gap):.2g}"
        if abs(gap) < 1e-6
        else (f"about {rounded:.8g}")
    )


class NumberReader:
    """Reads the cells of one table, which between them show its decimal mark."""

    def __init__(self, cells: Collection[str], reading: Reading) -> None:
        self._reading = reading
        self._known: dict[str, Fraction] = {}
        self._cells = cells
        self._printed_floats = all(map(_is_printed_float, cells))

    @cached_property
    def _mark(self) -> str | None:
        return self._reading.decimal or _evident_mark(self._cells)

    def __call__(self, cell: str) -> Fraction:
        """The cell's value. The message of an error continues a sentence about the cell."""
        if cell not in self._known:
            self._known[cell] = self._read(cell)
        return self._known[cell]

    def _read(self, cell: str) -> Fraction:
        if self._reading.decimal != "," and _USUAL.fullmatch(cell):
            return Fraction(int(cell[2:]), 10 ** (len(cell) - 2))
        text = _plain(cell)
        if not text:
            raise InputError("is empty; write 0 if that is meant")
        if len(text) > MAX_DIGITS:
            raise TooLargeError(f"is too long; the limit is {MAX_DIGITS:,} digits")
        if self._reading.truth_values:
            text = _TRUTH_VALUES.get(text.lower(), text)
        if self._printed_floats and Decimal(text) != Decimal(float(text)):
            # numpy.savetxt prints 0.1 as 1.000000000000000056e-01.
            text = repr(float(text))
        value = self._fraction(text) if "/" in text else self._decimal(text)
        if value is None:
            advice = "write it like 1/3, 0.25, 25% or 1e-3"
            if _DATE.fullmatch(text):
                advice = "a spreadsheet may have turned a fraction into a date"
            elif self._reading.decimal and is_number(text, self._reading):
                advice = f"the decimal mark is {self._reading.decimal!r}"
            raise InputError(f"is {quoted(cell)}, which is not a number; {advice}")
        return value / 100 if text.endswith("%") else value

    def _fraction(self, text: str) -> Fraction | None:
        parts = _FRACTION.fullmatch(text)
        if not parts or (parts["whole"] and not parts["part"][0].isdigit()):
            return None
        if not int(parts["part"].partition("/")[2]):
            raise InputError(f"is {quoted(text)}, which divides by zero")
        return int(parts["whole"] or 0) + parse_rational(parts["part"])

    def _decimal(self, text: str) -> Fraction | None:
        marks = self._reading.decimal or ".,"
        matches = {mark: parts for mark in marks if (parts := _DECIMAL[mark].fullmatch(text))}
        if not matches:
            return None
        if len(matches) == 1 or not ("." in text or "," in text):
            return _decimal_value(next(iter(matches.values())))
        if self._mark:
            return _decimal_value(matches[self._mark])
        mark = "." if "." in text else ","
        # A mass cannot be in the thousands, but a count can. Nor do commas go with points there.
        if self._reading.normalize and (mark == "," or self._reading.delimiter in (";", "\t")):
            spell = self._reading.spell
            raise InputError(
                f"is {quoted(text)}, where {mark!r} may mark decimals or thousands; "
                f"say which with {spell('decimal', '.')} or {spell('decimal', ',')}"
            )
        return _decimal_value(matches[mark])


def _decimal_value(parts: re.Match[str]) -> Fraction:
    exponent = int(parts["exponent"] or 0)
    if abs(exponent) > MAX_EXPONENT:
        raise TooLargeError(f"is {quoted(parts[0])}; the limit on exponents is ±{MAX_EXPONENT:,}")
    decimals = parts["part"] or ""
    digits = int(parts["sign"] + "".join(filter(str.isdigit, parts["whole"])) + decimals)
    shift = exponent - len(decimals)
    return Fraction(digits * 10 ** max(shift, 0), 10 ** max(-shift, 0))


def _evident_mark(cells: Collection[str]) -> str | None:
    """The one decimal mark under which some cell alone is a number, if there is just one."""
    evident = set()
    for text in map(_plain, cells):
        marks = [mark for mark, pattern in _DECIMAL.items() if pattern.fullmatch(text)]
        if len(marks) == 1:
            evident.add(marks[0])
    return evident.pop() if len(evident) == 1 else None


def _is_printed_float(cell: str) -> bool:
    return bool(_SAVETXT.fullmatch(cell)) and f"{float(cell):.18e}" == cell


def read_number(text: str, name: str) -> Fraction:
    """One number that stands alone, such as the value of an option.

    >>> read_number("12.5%", "ε"), read_number("0,1", "ε")
    (Fraction(1, 8), Fraction(1, 10))
    """
    try:
        return NumberReader([text.strip()], Reading())(text.strip())
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{name} {error}") from None
