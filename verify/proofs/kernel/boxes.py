"""The signs that a polynomial in atoms evidently has on an open box, by three plain tests."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.proofs.kernel.errors import need
from verify.proofs.kernel.quotients import Indeterminate, Quotient, factors, fraction, ring
from verify.proofs.kernel.work import remembered, spend

# A float here is always an infinity.
End: TypeAlias = Fraction | float
Range: TypeAlias = tuple[End, End]
# Each variable with its open range, which is not empty.
OpenBox: TypeAlias = tuple[tuple[str, Range], ...]
Signs: TypeAlias = frozenset[int]

INFINITY = math.inf
NEGATIVE, NULL, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NONNEGATIVE, NONZERO, ANY = NULL | POSITIVE, NEGATIVE | POSITIVE, NEGATIVE | NULL | POSITIVE

# Enclosures are rounded outwards to multiples of 1/_GRID; a constant's, of its square.
_GRID = 2**96
_MAX_EXPANSION = 3_000
# Each function increases. Its values lie strictly between two ends, and one of them is known.
_SHAPES: dict[str, tuple[Range, int, Fraction]] = {
    "log": ((-INFINITY, INFINITY), 1, Fraction(0)),
    "exp": ((Fraction(0), INFINITY), 0, Fraction(1)),
    "root": ((Fraction(0), INFINITY), 1, Fraction(1)),
    "normal_cdf": ((Fraction(0), Fraction(1)), 0, Fraction(1, 2)),
}


def restricted(box: OpenBox, variables: frozenset[str]) -> OpenBox:
    return tuple(entry for entry in box if entry[0] in variables)


def times(left: Iterable[int], right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def raised(signs: Signs, power: int) -> Signs:
    return frozenset(sign**power for sign in signs)


def sign_of(value: End) -> int:
    top = value.numerator if type(value) is Fraction else value
    return (top > 0) - (top < 0)


def bit_length(ends: Range) -> int:
    parts = (part for end in ends if isinstance(end, Fraction) for part in end.as_integer_ratio())
    return max((part.bit_length() for part in parts), default=0)


def _dearness(f: Quotient, ranges: list[Range]) -> int:
    """How much longer arithmetic takes for the length of its numbers."""
    pairs = zip(f.top.degrees(), ranges, strict=True)
    return (1 + sum(int(degree) * bit_length(ends) for degree, ends in pairs) // 3_000) ** 2


def constant_sign(f: Quotient, box: OpenBox) -> int:
    """The sign of f, which is known to be nowhere zero: a box is connected, so one point tells."""
    if f.rational is not None:
        return sign_of(f.rational)
    value = _ball(f, restricted(box, f.variables))
    need(value > 0 or value < 0, "the sign of a term is too close to call")
    return 1 if value > 0 else -1


def evident_signs(f: Quotient, box: OpenBox) -> Signs:
    """A set that holds the sign of f at every point of the box."""
    scale, powers = factors(f.numerator)
    signs = frozenset([sign_of(scale) * constant_sign(f.denominator, box)])
    for factor, power in powers:
        signs = times(signs, raised(factor_signs(factor, box), power))
    return signs


def factor_signs(f: Quotient, box: OpenBox) -> Signs:
    return _factor_signs(f, restricted(box, f.variables))


@remembered
def _factor_signs(f: Quotient, box: OpenBox) -> Signs:
    if not f.variables:
        value = _ball(f, box)
        return POSITIVE if value > 0 else NEGATIVE if value < 0 else ANY
    ranges = [_range(atom, restricted(box, atom.variables)) for atom in f.atoms]
    if len(signs := _coefficient_signs(f, ranges)) == 1:
        return signs
    low, high = _polynomial_bounds(f, ranges)
    return frozenset(range(sign_of(low), sign_of(high) + 1))


def _coefficient_signs(f: Quotient, ranges: list[Range]) -> Signs:
    """Maps each atom's open range onto (0, ∞). If the coefficients then share a sign, f has it."""
    degrees = [int(degree) for degree in f.top.degrees()]
    moved = [k + 1 for k, ends in zip(degrees, ranges, strict=True) if ends != (0, INFINITY)]
    size = min(math.prod(k + 1 for k in degrees), len(f.top) * math.prod(moved))
    if size > _MAX_EXPANSION or (-INFINITY, INFINITY) in ranges:
        return ANY
    spend(5 + len(f.top) + _dearness(f, ranges) * size * (4 + sum(degrees)) // 40)
    context = ring(len(ranges))
    images, is_bounded = [], []
    for g, (low, high) in zip(context.gens(), ranges, strict=True):
        is_bounded.append(low != -INFINITY and high != INFINITY)
        if is_bounded[-1]:
            images.append(_exact(low) + _exact(high - low) * g)
        else:
            images.append(_exact(low) + g if high == INFINITY else _exact(high) - g)
    mapped = f.top.compose(*images)
    if any(is_bounded):
        # From (0, 1), put 1/(1 + g) for g and clear the denominators.
        turns = list(zip(degrees, is_bounded, strict=True))
        turned = {
            tuple(top - k if turn else k for k, (top, turn) in zip(powers, turns, strict=True)): c
            for powers, c in mapped.terms()
        }
        shifts = (g + int(turn) for g, turn in zip(context.gens(), is_bounded, strict=True))
        mapped = context.from_dict(turned).compose(*shifts)
    return frozenset(1 if scale > 0 else -1 for scale in mapped.coeffs())


def _exact(value: End) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _product(left: Range, right: Range) -> Range:
    def corner(a: End, b: End) -> End:
        if isinstance(a, float) or isinstance(b, float):
            return sign_of(a) * sign_of(b) * INFINITY if a and b else Fraction(0)
        return a * b

    corners = [corner(a, b) for a in left for b in right]
    return min(corners), max(corners)


def _polynomial_bounds(f: Quotient, ranges: list[Range]) -> Range:
    """Interval arithmetic. The bounds may be attained."""
    spend(_dearness(f, ranges) * len(f.top) * (3 + 2 * len(ranges) + int(f.top.total_degree())))
    ends: list[End] = [Fraction(0), Fraction(0)]
    for powers, scale in f.top.terms():
        term: Range = (fraction(scale), fraction(scale))
        for (low, high), k in zip(ranges, map(int, powers), strict=True):
            if k:
                values = [low**k, high**k, *([Fraction(0)] if low < 0 < high else [])]
                term = _product(term, (min(values), max(values)))
        for side, end in enumerate(term):
            if not isinstance(ends[side], float):
                ends[side] = end if isinstance(end, float) else ends[side] + end
    return ends[0], ends[1]


def bounds(f: Quotient, box: OpenBox) -> Range:
    def of_polynomial(g: Quotient) -> Range:
        return _polynomial_bounds(g, [_range(a, restricted(box, a.variables)) for a in g.atoms])

    sign = constant_sign(f.denominator, box)
    low, high = of_polynomial(f.denominator * sign)
    least: End = Fraction(0) if high == INFINITY else 1 / high
    return _product(of_polynomial(f.numerator * sign), (least, 1 / low if low > 0 else INFINITY))


@remembered
def _range(atom: Indeterminate, box: OpenBox) -> Range:
    """An open interval that holds the atom's values."""
    if atom.kind == "variable":
        return dict(box)[atom.name]
    if not atom.variables:
        value = _atom_ball(atom, box)
        low, high = _below(value, _GRID**2), -_below(-value, _GRID**2)
        return (low if atom.kind == "log" else max(low, Fraction(0))), high
    (low, high), point, known = _SHAPES[atom.kind]
    least, most = bounds(atom.argument, box)
    if least > (0 if atom.kind in ("log", "root") else -INFINITY):
        low = max(low, _below(_applied(atom, arb(_exact(least))), _GRID))
    if most != INFINITY:
        high = min(high, -_below(-_applied(atom, arb(_exact(most))), _GRID))
    side = evident_signs(atom.argument - point, box)
    return (
        max(low, known) if side == POSITIVE else low,
        min(high, known) if side == NEGATIVE else high,
    )


def _below(value: Any, grid: int) -> End:
    """A short number strictly below all of a ball."""
    if value > grid:
        return Fraction(grid)
    if not abs(value) < 2 * grid:
        return -INFINITY
    whole = (value * grid).lower().floor().unique_fmpz()
    return -INFINITY if whole is None else Fraction(int(whole) - 1, grid)


def _applied(atom: Indeterminate, value: Any) -> Any:
    spend(2)
    if atom.kind == "normal_cdf":
        spend(30)
        return (-value / arb(2).sqrt()).erfc() / 2
    if atom.kind == "root":
        return (value.log() / atom.index).exp()
    return value.log() if atom.kind == "log" else value.exp()


@remembered
def _atom_ball(atom: Indeterminate, box: OpenBox) -> Any:
    if atom.kind == "pi":
        return arb.pi()
    if atom.kind != "variable":
        return _applied(atom, _ball(atom.argument, box))
    low, high = dict(box)[atom.name]
    if high == INFINITY:
        return arb(1) if low == -INFINITY else arb(_exact(low + 1))
    return arb(_exact(high - 1 if low == -INFINITY else (low + high) / 2))


@remembered
def _ball(f: Quotient, box: OpenBox) -> Any:
    """The value at one point, which depends on the box alone."""
    spend((len(f.top) + len(f.bottom)) * (2 + len(f.atoms)) // 2)
    values = [_atom_ball(atom, restricted(box, atom.variables)) for atom in f.atoms]

    def of_term(powers: Any, scale: fmpq) -> Any:
        pairs = zip(values, powers, strict=True)
        return math.prod((value for value, k in pairs for _ in range(k)), start=arb(scale))

    top, bottom = (sum((of_term(*t) for t in p.terms()), arb(0)) for p in (f.top, f.bottom))
    return top / bottom
