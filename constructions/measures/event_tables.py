"""Integer kernels that give a value for all 2^n events at once, indexed by event mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.errors import TooLargeError
from constructions.exact.strict import ratio
from constructions.measures.family import Family
from constructions.measures.space import Event, Space

MAX_TABLE_POINTS = 24
# Python integers take some ten times the memory of machine ones.
MAX_TABLE_POINTS_BIG_INTEGERS = 21


def integer_dtype(largest: int) -> Any:
    """The narrowest dtype that holds ±`largest`; past 64 bits, Python's own integers."""
    for dtype in (np.int16, np.int32, np.int64):
        if largest <= np.iinfo(dtype).max:
            return dtype
    return object


def subset_sums(weights: Sequence[int], dtype: Any = None) -> NDArray[Any]:
    """The sum of the weights in each subset. Raises TooLargeError past 24 weights."""
    if dtype is None:
        dtype = integer_dtype(sum(map(abs, weights)))
    limit = MAX_TABLE_POINTS_BIG_INTEGERS if dtype is object else MAX_TABLE_POINTS
    if len(weights) > limit:
        raise TooLargeError(
            f"a table of all events on {len(weights)} points is too large; the limit is {limit} "
            "points. Ask for the events that you need, one at a time"
        )
    sums = np.empty(1 << len(weights), dtype=dtype)
    sums[0] = 0
    for position, weight in enumerate(weights):
        half = 1 << position
        np.add(sums[:half], weight, out=sums[half : 2 * half])
    return sums


@dataclass(frozen=True)
class EnvelopeTable:
    """μ_U of every event: ``numerators[A.mask] / denominator``."""

    numerators: NDArray[Any]
    denominator: int
    space: Space

    def __getitem__(self, event: Event) -> Fraction:
        return ratio(int(self.numerators[self.space.mask(event)]), self.denominator)


def envelope_table(family: Family) -> EnvelopeTable:
    """All 2^n values of the envelope.

    >>> U = Family([["1/2", "1/2"], ["1/4", "3/4"]])
    >>> envelope_table(U)[U.space.event([1])]
    Fraction(3, 4)
    """
    rows, denominator = family.scaled()
    dtype = integer_dtype(denominator)
    largest = subset_sums(rows[0], dtype)
    for row in rows[1:]:
        np.maximum(largest, subset_sums(row, dtype), out=largest)
    return EnvelopeTable(largest, denominator, family.space)
