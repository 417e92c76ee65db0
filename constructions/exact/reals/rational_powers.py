"""Powers of rationals that are rational again."""

from fractions import Fraction

from constructions.exact.reals.expressions import flint

# A rational power longer than this stays a formula.
MAX_POWER_BITS = 1 << 18


def rational_power(x: Fraction, y: Fraction) -> Fraction | None:
    """x to the power y, for x > 0, if that is a rational of moderate length."""
    bits = max(x.numerator, x.denominator).bit_length()
    if y.denominator > bits or bits * abs(y.numerator) > MAX_POWER_BITS * y.denominator:
        return None
    roots = []
    for part in x.as_integer_ratio():
        root = flint().fmpz(part).root(y.denominator)
        if root**y.denominator != part:
            return None
        roots.append(int(root))
    return Fraction(*roots) ** y.numerator
