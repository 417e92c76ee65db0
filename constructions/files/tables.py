"""A rectangle of numbers with optional labels, and how rows of cells become one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from constructions.errors import InputError, TooLargeError
from constructions.files.cells import NumberReader, brief, quoted
from constructions.files.limits import (
    MAX_DENOMINATOR_DIGITS,
    MAX_LABEL_LENGTH,
    MAX_TOTAL_DIGITS,
    at_most,
    check_shape,
)
from constructions.files.options import Reading

TOTALS = frozenset({"total", "totals", "sum", "row total", "grand total", "σ", "∑"})


class Row(NamedTuple):
    """Cells as they were written, and the row's number as an editor shows it."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a table: where each was in the source, and its label."""

    kind: str
    numbers: Sequence[int]
    labels: Sequence[Hashable] | None = None

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, position: int) -> str:
        """How a message names one row or column."""
        place = f"{self.kind} {self.numbers[position]}"
        if self.labels is None or self.labels[position] == "":
            return place
        return f"{place} ({quoted(self.labels[position])})"

    def without_last(self) -> Axis:
        return replace(self, numbers=self.numbers[:-1], labels=self.labels and self.labels[:-1])

    def own_labels(self) -> tuple[Hashable, ...] | None:
        """The labels, unless they only count the positions from 0, as pandas' default ones do."""
        if self.labels is None or all(str(x) == str(i) for i, x in enumerate(self.labels)):
            return None
        return tuple(self.labels)

    def check_distinct(self) -> None:
        """Raises InputError unless the labels can serve as points."""
        seen: dict[Hashable, int] = {}
        for position, label in enumerate(self.labels or ()):
            if label == "":
                raise InputError(f"{self.place(position)} has no label, though others do")
            if seen.setdefault(label, position) != position:
                raise InputError(
                    f"{self.place(position)} has the same label as "
                    f"{self.kind} {self.numbers[seen[label]]}"
                )


@dataclass(frozen=True)
class Table:
    """Non-negative rationals, by rows."""

    values: Sequence[Sequence[Fraction]]
    rows: Axis
    columns: Axis

    def transposed(self) -> Table:
        return Table(list(zip(*self.values, strict=True)), self.columns, self.rows)


def common_width(rows: Sequence[Row]) -> int:
    """The most frequent number of cells; among equals, that of the earliest row."""
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def check_rectangular(rows: Sequence[Row], width: int) -> None:
    """Raises InputError, naming the row and the column, unless each row has `width` cells."""
    for number, cells in rows:
        if len(cells) != width:
            fault = f"column {len(cells) + 1} is missing"
            if len(cells) > width:
                fault = f"column {width + 1} is extra"
            count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise InputError(f"row {number} has {count} where {width} are expected: {fault}")


def parse_table(
    cells: Sequence[Sequence[str]], rows: Axis, columns: Axis, reading: Reading
) -> Table:
    """Reads every cell. Raises InputError, naming the row and the column of the first bad one."""
    if not rows or not columns:
        raise InputError("there are no numbers to read")
    check_shape(len(rows), len(columns))
    for label in (*(rows.labels or ()), *(columns.labels or ())):
        at_most(MAX_LABEL_LENGTH, len(str(label)), f"characters in the label {quoted(label)}")
    read = NumberReader({cell for row in cells for cell in row}, reading)
    values = []
    for i, row in enumerate(cells):
        numbers = []
        for j, cell in enumerate(row):
            try:
                numbers.append(read(cell))
                if numbers[-1].numerator < 0:
                    raise InputError(f"is negative: {brief(numbers[-1])}")
            except (InputError, TooLargeError) as error:
                raise type(error)(f"{rows.place(i)}, {columns.place(j)} {error}") from None
        values.append(numbers)
    return Table(values, rows, columns)


def integer_rows(table: Table) -> list[tuple[list[int], int]]:
    """Each row over its common denominator. Raises TooLargeError where that is too long."""
    scaled, total_digits = [], 0
    for position, row in enumerate(table.values):
        common, digits = 1, 1
        for denominator in {value.denominator for value in row}:
            common = math.lcm(common, denominator)
            digits = math.ceil(common.bit_length() * math.log10(2))
            if digits > MAX_DENOMINATOR_DIGITS:
                raise TooLargeError(
                    f"the common denominator of {table.rows.place(position)} is too long; "
                    f"the limit is {MAX_DENOMINATOR_DIGITS:,} digits"
                )
        total_digits += digits * len(row)
        at_most(MAX_TOTAL_DIGITS, total_digits, "digits once the rows have common denominators")
        scaled.append(([x.numerator * (common // x.denominator) for x in row], common))
    return scaled
