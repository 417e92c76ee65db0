"""Recognising a best constant, or rounding it to the safe side."""

import math
from collections.abc import Iterator
from fractions import Fraction

from constructions.exact.rationals import approximate
from verify.evaluation.edits import UNITS, ExactFactor

TOLERANCE = 1e-5

# With more forms than these, too many matches at this tolerance would be by chance.
_LARGEST_PLAIN = 64
_LARGEST_MULTIPLE = 8
_LARGEST_WHOLE_MULTIPLE = 24
_DIGITS = 4


def matches(value: float) -> Iterator[tuple[int, ExactFactor]]:
    """The closed forms within the tolerance, each with a measure of how intricate it is."""
    for rank, (unit, number) in enumerate(UNITS.items()):
        for divides in (False, True) if unit else (False,):
            multiple = value * approximate(number()) ** (1 if divides else -1)
            near = Fraction(multiple).limit_denominator(_LARGEST_PLAIN)
            low, high = sorted(near.as_integer_ratio())
            most = _LARGEST_WHOLE_MULTIPLE if low == 1 else _LARGEST_MULTIPLE
            is_simple = high <= most if unit else low * high <= _LARGEST_PLAIN**2
            if near and is_simple and math.isclose(near, multiple, rel_tol=TOLERANCE):
                yield (low + high) * (1 + rank), ExactFactor(near, unit, divides)


def rounded(value: float, upwards: bool) -> ExactFactor:
    """A short decimal beyond the value, and beyond the tolerance of its search."""
    unit = Fraction(10) ** (math.floor(math.log10(value)) + 1 - _DIGITS)
    beyond = Fraction(value * (1 + TOLERANCE if upwards else 1 - TOLERANCE)) / unit
    return ExactFactor(unit * (math.ceil(beyond) if upwards else math.floor(beyond)))


def round_numbers(value: float, upwards: bool) -> Iterator[ExactFactor]:
    """The next half and whole number beyond the value, for a limit that is approached slowly."""
    is_inverted = value < 1
    size, grows = (1 / value, not upwards) if is_inverted else (value, upwards)
    for parts in (2, 1):
        near = Fraction((math.ceil if grows else math.floor)(size * parts), parts)
        yield ExactFactor(1 / near if is_inverted else near)


def form_text(form: ExactFactor) -> str:
    above, below = form.rational.as_integer_ratio()
    if not form.unit:
        is_decimal = below > _LARGEST_PLAIN and 10**12 % below == 0 and above > _LARGEST_PLAIN
        return f"{float(form.rational):.15g}" if is_decimal else str(form.rational)
    if form.divides:
        return f"{above}/{form.unit}" if below == 1 else f"{above}/({below}·{form.unit})"
    if below != 1 and form.unit.startswith("ln"):
        return f"({form.rational})·{form.unit}"
    return f"{f'{above}·' * (above != 1)}{form.unit}{f'/{below}' * (below != 1)}"
