"""The operations that are not polynomial. Each forks, or assumes what defines its result."""

import math
from fractions import Fraction

from constructions.errors import InputError
from verify.proofs.z3.facts import SolverFacts
from verify.proofs.z3.polynomials import MAX_DEGREE, SolverTerm


def reciprocal(path: SolverFacts, divisor: SolverTerm) -> SolverTerm:
    """1/divisor. The path forks on its sign, and raises ZeroDivisionError where it is 0."""
    terms = path.terms
    if (constant := divisor.constant) is not None:
        return terms.number(1 / constant)
    result = terms.multiplier(divisor)
    whole = terms.multiply(divisor, result)
    denominator, monomials = whole.operands
    content = Fraction(math.gcd(*(c for _, c in monomials)), denominator)
    if len(monomials) == 1:
        [(monomial, coefficient)] = monomials
        content = Fraction(coefficient, denominator)
        factors = [terms.monomial(((atom, 1),)) for atom, times in monomial for _ in range(times)]
    else:
        factors = [terms.multiply(whole, terms.number(1 / content))]
    for factor in factors:
        result = terms.multiply(result, _reciprocal_of_factor(path, factor))
    return terms.multiply(result, terms.number(1 / content))


def _reciprocal_of_factor(path: SolverFacts, factor: SolverTerm) -> SolverTerm:
    terms = path.terms
    if path.splits(terms.compare(terms.zero, "<", factor)):
        atom = factor if len(factor.operands[1]) == 1 else terms.atom("group", factor)
        return terms.monomial(((atom.parts[0].index, -1),))
    if path.splits(terms.compare(factor, "=", terms.zero)):
        path.refuse_inside_quantifier("may divide by zero")
        raise ZeroDivisionError("division by zero")
    atom = terms.atom("group", terms.add(terms.zero, factor, -1))
    return terms.add(terms.zero, terms.monomial(((atom.parts[0].index, -1),)), -1)


def integer_power(path: SolverFacts, base: SolverTerm, exponent: int) -> SolverTerm:
    if abs(exponent) > MAX_DEGREE:
        path.refuse_for(f"it raises an unknown to a power above {MAX_DEGREE}", base)
    factor, result = reciprocal(path, base) if exponent < 0 else base, path.terms.one
    for _ in range(abs(exponent)):
        result = path.terms.multiply(result, factor)
    return result


def root(path: SolverFacts, radicand: SolverTerm, degree: int) -> SolverTerm:
    """The non-negative root. Raises InputError on the path where the radicand is negative."""
    terms = path.terms
    if not path.splits(terms.compare(terms.zero, "<=", radicand)):
        raise InputError("a negative number has no real root")
    result = terms.atom("root", radicand, degree)
    path.add_fact(terms.compare(terms.zero, "<=", result))
    path.add_fact(terms.compare(integer_power(path, result, degree), "=", radicand))
    return result


def floor(path: SolverFacts, value: SolverTerm) -> SolverTerm:
    if value.is_whole:
        return value
    terms = path.terms
    result = terms.atom("floor", value)
    path.add_fact(terms.compare(result, "<=", value))
    path.add_fact(terms.compare(value, "<", terms.add(result, terms.one)))
    return result


def exponential(path: SolverFacts, base: Fraction, exponent: SolverTerm) -> SolverTerm:
    """base^exponent, for a positive base and an exponent with integer values.

    The laws of exponents split it into powers b^k of single unknowns, such as 2^(2k+1) into
    2·(2^k)². Of each b^k, z3 is told only a few true bounds, so it may propose a false model.
    """
    terms = path.terms
    result = terms.one
    for monomial, coefficient in exponent.operands[1] if base != 1 else ():
        if monomial:
            factor = _power_of_unknown(path, max(base, 1 / base), terms.monomial(monomial))
            factor = integer_power(path, factor, coefficient if base > 1 else -coefficient)
        else:
            factor = terms.number(base**coefficient)
        result = terms.multiply(result, factor)
    return result


def _power_of_unknown(path: SolverFacts, base: Fraction, k: SolverTerm) -> SolverTerm:
    terms = path.terms
    result = terms.atom("power", base, k)
    path.add_fact(terms.compare(terms.zero, "<", result))
    # Bernoulli's inequality holds for every integer k, and b^k ≤ 1 unless k > 0.
    tangent = terms.add(terms.one, terms.multiply(terms.number(base - 1), k))
    path.add_fact(terms.compare(tangent, "<=", result))
    cases = terms.compare(terms.zero, "<", k), terms.compare(result, "<=", terms.one)
    path.add_fact(terms.join("or", cases))
    return result
