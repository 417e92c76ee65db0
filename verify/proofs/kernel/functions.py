"""log, exp and the normal distribution function of quotients; substitution and derivatives."""

from fractions import Fraction

from flint import fmpz

from verify.proofs.kernel.boxes import OpenBox, constant_sign, restricted
from verify.proofs.kernel.errors import need
from verify.proofs.kernel.quotients import (
    MAX_INDEX,
    ONE,
    ZERO,
    Indeterminate,
    Quotient,
    coefficients,
    composed,
    constant,
    factors,
    of_atom,
    polynomial,
    product,
    total,
)
from verify.proofs.kernel.work import remembered, spend

PI = of_atom(Indeterminate("pi"))
HALF = constant(Fraction(1, 2))


def log(f: Quotient, box: OpenBox) -> Quotient:
    """For f > 0 on the box. Then no factor vanishes there, and the log is a sum over factors."""
    need(f, "the log of zero")
    box = restricted(box, f.variables)
    return _log_of_size(f.numerator, box) - _log_of_size(f.denominator, box)


@remembered
def _log_of_size(f: Quotient, box: OpenBox) -> Quotient:
    scale, powers = factors(f)
    result = _log_of_integer(abs(scale.numerator)) - _log_of_integer(scale.denominator)
    for factor, power in powers:
        atom = factor.atom
        if atom is not None and atom.kind == "exp":
            result += atom.argument * power
        elif atom is not None and atom.kind == "root":
            result += log(atom.argument, box) * Fraction(power, atom.index)
        else:
            result += of_atom(Indeterminate("log", factor * constant_sign(factor, box))) * power
    return result


def _log_of_integer(value: int) -> Quotient:
    powers = fmpz(value).factor_smooth(12) if value < 2**64 else [(value, 1)]
    return total(of_atom(Indeterminate("log", constant(int(p)))) * int(k) for p, k in powers)


@remembered
def exp(f: Quotient) -> Quotient:
    """The exp of a sum is a product over its terms."""
    spend(len(f.top) * len(f.bottom))
    parts = [(f.top, f.denominator)]
    if 1 < len(f.bottom) <= 8 and max(f.top.total_degree(), f.bottom.total_degree() + 1) <= 3:
        whole, rest = divmod(f.top, f.bottom)
        parts = [(whole, ONE), (rest, f.denominator)]
    result = ONE
    for top, bottom in parts:
        for powers, scale in coefficients(polynomial(f.atoms, top), f.atoms).items():
            monomial = product(of_atom(a) ** k for a, k in zip(f.atoms, powers, strict=True))
            result *= _exp_of_multiple(monomial / bottom, Fraction(scale.rational or 0))
    return result


def _exp_of_multiple(f: Quotient, scale: Fraction) -> Quotient:
    """exp(f·p/q) is a power of a root of exp(f), while p and q are small."""
    if scale < 0:
        return ONE / _exp_of_multiple(f, -scale)
    if max(scale.numerator, scale.denominator) > MAX_INDEX:
        return of_atom(Indeterminate("exp", f * scale))
    is_log = f.atom is not None and f.atom.kind == "log"
    base = f.atoms[0].argument if is_log else of_atom(Indeterminate("exp", f))
    if scale.denominator > 1:
        base = of_atom(Indeterminate("root", base, scale.denominator))
    return base**scale.numerator


def power(f: Quotient, exponent: Quotient, box: OpenBox) -> Quotient:
    """For f > 0 on the box."""
    return exp(log(f, box) * exponent)


def normal_cdf(f: Quotient) -> Quotient:
    """Uses Φ(0) = 1/2 and Φ(−x) = 1 − Φ(x)."""
    if not f:
        return HALF
    if f.top.leading_coefficient() < 0:
        return ONE - normal_cdf(-f)
    return of_atom(Indeterminate("normal_cdf", f))


def applied(atom: Indeterminate, f: Quotient, box: OpenBox) -> Quotient:
    """The atom's function at f, which for a log or a root is positive on the box."""
    if atom.kind == "log":
        return log(f, box)
    if atom.kind == "root":
        return power(f, ONE / atom.index, box)
    return exp(f) if atom.kind == "exp" else normal_cdf(f)


@remembered
def substituted(f: Quotient, name: str, value: Quotient, box: OpenBox) -> Quotient:
    """f with a value for a variable. From all of `box`, the value must lead to where f is used."""
    if name not in f.variables:
        return f
    images = {
        atom: value
        if atom.name
        else applied(atom, substituted(atom.argument, name, value, box), box)
        for atom in f.atoms
        if name in atom.variables
    }
    return composed(f.numerator, images) / composed(f.denominator, images)


@remembered
def derivative(f: Quotient, name: str) -> Quotient:
    """It divides only by denominators and by the arguments of logs and roots."""
    if name not in f.variables:
        return ZERO
    if not f.bottom.is_one():
        bottom = f.denominator
        return (derivative(f.numerator, name) - f * derivative(bottom, name)) / bottom
    return total(
        polynomial(f.atoms, f.top.derivative(place)) * _atom_derivative(atom, name)
        for place, atom in enumerate(f.atoms)
        if name in atom.variables
    )


@remembered
def _atom_derivative(atom: Indeterminate, name: str) -> Quotient:
    if atom.kind == "variable":
        return ONE
    inner, slope = atom.argument, derivative(atom.argument, name)
    if atom.kind == "log":
        return slope / inner
    if atom.kind == "exp":
        return slope * of_atom(atom)
    if atom.kind == "root":
        return slope / (inner * atom.index) * of_atom(atom)
    return slope * exp(-inner * inner / 2) / power(PI * 2, HALF, ())
