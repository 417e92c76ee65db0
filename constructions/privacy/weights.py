"""Integer kernels for output laws, whose denominators run to many thousands of digits."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import cast

from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import rational
from constructions.exact.reals.functions import Real, power
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.space import Space

MAX_BITS = 600_000


def odds_base(value: object, name: str = "the base", *, real: bool = False) -> Fraction:
    """`value` as a number. Raises InputError unless it is at least 1, and rational or `real`."""
    is_real = real and isinstance(value, Real) and not value.is_infinite
    base = cast(Fraction, value) if is_real else rational(value, name)
    if base < 1:
        raise InputError(f"{name} must be at least 1, not {base}")
    return base


def power_law(base: Fraction, scores: Sequence[int], space: Space) -> Distribution:
    """The distribution proportional to base^score."""
    low, high = min(scores), max(scores)
    if isinstance(base, Real):
        weights = [cast(Fraction, power(base, score - high)) for score in scores]
        total = sum(weights)
        return Distribution.unchecked([weight / total for weight in weights], space)
    _check_bits((high - low) * (base.numerator.bit_length() - 1))
    return Distribution.from_integers(
        (base.numerator ** (score - low) * base.denominator ** (high - score) for score in scores),
        space,
    )


def weighted_average(parts: Iterable[tuple[Distribution, int]]) -> Distribution:
    """The mixture of laws on one space, in proportion to positive integer weights.

    Unlike `mixture`, it merges laws with one denominator first, and stops when the digits run away.
    """
    parts = list(parts)
    if not all(law.is_rational for law, _ in parts):
        total = sum(weight for _, weight in parts)
        return mixture([law for law, _ in parts], [Fraction(w, total) for _, w in parts])
    merged: dict[int, list[int]] = {}
    for law, weight in parts:
        space, (numerators, denominator) = law.space, law.scaled()
        sums = merged.get(denominator, [0] * len(space))
        merged[denominator] = [s + weight * n for s, n in zip(sums, numerators, strict=True)]
    totals, common = [0] * len(space), 1
    for denominator, sums in merged.items():
        shared = math.gcd(common, denominator)
        old_scale, new_scale = denominator // shared, common // shared
        totals = [t * old_scale + s * new_scale for t, s in zip(totals, sums, strict=True)]
        common *= old_scale
        _check_bits(common.bit_length())
    return Distribution.from_integers(totals, space)


def _check_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise TooLargeError(
            f"the exact law needs a denominator past the limit of {MAX_BITS:,} bits; "
            "use fewer entries, or a base with a smaller numerator"
        )
