"""Long rows of values, shown by their pattern."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, TypeVar

from verify.claims.values import show

T = TypeVar("T")

LONG_ROW = 12
_SHORTEST_RUN = 4
_PLURALS = {"0": "zeros", "1": "ones"}


def show_row(row: Sequence[T], show_entry: Callable[[T], str]) -> str:
    """A row as a tuple, and a long one by its runs, its period or its progression.

    >>> show_row([Fraction(1, 2)] + [1] * 214, show)
    '(1/2, 214 ones)'
    """
    texts = list(map(show_entry, row))
    if (
        len(row) > LONG_ROW
        and len(set(texts)) > 1
        and (rule := _period(texts) or _progression(row))
    ):
        return rule
    parts: list[str] = []
    for text, run in groupby(texts):
        count = len(list(run))
        if len(row) <= LONG_ROW or count < _SHORTEST_RUN:
            parts += [text] * count
        else:
            parts.append(f"{count:,} {_PLURALS.get(text, f'copies of {text}')}")
    return f"({', '.join(parts)})"


def _period(texts: list[str]) -> str | None:
    for period in range(2, len(texts) // _SHORTEST_RUN + 1):
        if texts[period:] == texts[:-period]:
            return f"({', '.join(texts[:period])}, … repeating, {len(texts):,} terms)"
    return None


def _progression(row: Sequence[Any]) -> str | None:
    if not all(isinstance(entry, int | Fraction) for entry in row):
        return None
    if len(steps := {b - a for a, b in pairwise(row)}) == 1:
        rule = f"in steps of {show(steps.pop())}"
    elif all(row) and len(ratios := {Fraction(b, a) for a, b in pairwise(row)}) == 1:
        rule = f"with ratio {show(ratios.pop())}"
    else:
        return None
    return f"({show(row[0])}, {show(row[1])}, … {rule}, {len(row):,} terms)"
