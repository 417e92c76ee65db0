"""Tidying, differentiating and solving. It ignores where a term is defined: the kernel checks."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from verify.proofs.kernel.sums.expressions import ONE, ZERO, Expression, constant, make, subterms
from verify.proofs.kernel.sums.statements import is_atom

Monomial: TypeAlias = frozenset[tuple[Expression, Fraction]]
Polynomial: TypeAlias = dict[Monomial, Fraction]

_UNIT: Monomial = frozenset()
_MOST_TERMS = 60
_HIGHEST_EXPANDED_POWER = 4


def value_of(term: Expression) -> Fraction | None:
    return term.operands[0] if term.operation == "number" else None


def plus(*terms: Expression) -> Expression:
    return make("+", *terms) if len(terms) > 1 else terms[0] if terms else ZERO


def times(*terms: Expression) -> Expression:
    return make("*", *terms) if len(terms) > 1 else terms[0] if terms else ONE


def minus(left: Expression, right: Expression) -> Expression:
    return make("-", left, right)


def over(top: Expression, bottom: Expression) -> Expression:
    return make("/", top, bottom)


def at_most(left: Expression, right: Expression) -> Expression:
    return make("<=", left, right)


def raised(base: Expression, exponent: Fraction | int) -> Expression:
    return base if exponent == 1 else make("power", base, constant(exponent))


def outer_parts(terms: Iterable[Expression]) -> list[Expression]:
    """The subterms that lie inside no sum or entry."""
    return subterms(terms, is_atom)


def mentions(term: Expression, part: Expression) -> bool:
    return part in subterms([term])


@lru_cache(maxsize=4096)
def _sort_key(term: Expression) -> tuple[int, str]:
    inner = (_sort_key(o)[1] if type(o) is Expression else str(o) for o in term.operands)
    return 0 if is_atom(term) else term.depth, f"{term.operation}({','.join(inner)})"[:400]


def _added(parts: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in parts:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _merged(first: Monomial, second: Monomial) -> Monomial:
    exponents = dict(first)
    for base, exponent in second:
        exponents[base] = exponents.get(base, 0) + exponent
    return frozenset((base, exponent) for base, exponent in exponents.items() if exponent)


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > _MOST_TERMS:
        first, second = _factor(written(first)), _factor(written(second))
    return _added((_merged(m, n), a * b) for m, a in first.items() for n, b in second.items())


def _factor(base: Expression, exponent: Fraction | int = 1) -> Polynomial:
    return {frozenset({(base, Fraction(exponent))}): Fraction(1)}


def _power(base: Polynomial, exponent: Fraction) -> Polynomial:
    if exponent == 0 or base == {_UNIT: 1}:
        return {_UNIT: Fraction(1)}
    if not base and exponent > 0:
        return {}
    if len(base) == 1 and exponent.denominator == 1 and abs(exponent) < 100:
        [(monomial, coefficient)] = base.items()
        return {frozenset((b, e * exponent) for b, e in monomial): coefficient**exponent.numerator}
    if exponent in range(_HIGHEST_EXPANDED_POWER + 1):
        return _product(base, _power(base, exponent - 1))
    return _factor(written(base), exponent)


@lru_cache(maxsize=4096)
def polynomial(term: Expression) -> Polynomial:
    """The term multiplied out. The result is shared, and must not be changed."""
    operation = term.operation
    if operation == "number":
        return _added([(_UNIT, term.operands[0])])
    if is_atom(term) or not term.parts:
        return _factor(term)
    if operation == "if":
        condition, first, second = term.operands
        return _factor(make("if", condition, simplified(first), simplified(second)))
    parts = list(map(polynomial, term.parts))
    if operation == "+":
        return _added(item for part in parts for item in part.items())
    if operation == "-":
        return _added([*parts[0].items(), *((m, -c) for m, c in parts[1].items())])
    if operation == "*":
        return (
            parts[0] if len(parts) == 1 else _product(parts[0], polynomial(times(*term.parts[1:])))
        )
    if operation == "/":
        return _product(parts[0], _power(parts[1], Fraction(-1)))
    if operation == "power" and parts[1].keys() <= {_UNIT}:
        return _power(parts[0], parts[1].get(_UNIT, Fraction(0)))
    tidy = make(operation, *(simplified(o) if type(o) is Expression else o for o in term.operands))
    known = {make("log", ONE): ZERO, make("exp", ZERO): ONE}
    return polynomial(known[tidy]) if tidy in known else _factor(tidy)


def monomial_term(monomial: Monomial, coefficient: Fraction = Fraction(1)) -> Expression:
    factors = sorted(monomial, key=lambda factor: _sort_key(factor[0]))
    above = [raised(base, exponent) for base, exponent in factors if exponent > 0]
    below = [raised(base, -exponent) for base, exponent in factors if exponent < 0]
    if not factors:
        return constant(coefficient)
    above[:0] = [constant(coefficient.numerator)] * (coefficient.numerator != 1)
    below[:0] = [constant(coefficient.denominator)] * (coefficient.denominator != 1)
    return over(times(*above), times(*below)) if below else times(*above)


def written(terms: Polynomial) -> Expression:
    result = plus(*(monomial_term(m, c) for m, c in terms.items() if c > 0))
    for monomial, coefficient in terms.items():
        if coefficient < 0:
            is_first_number = result is ZERO and not monomial
            subtracted = minus(result, monomial_term(monomial, -coefficient))
            result = constant(coefficient) if is_first_number else subtracted
    return result


def simplified(term: Expression) -> Expression:
    return written(polynomial(term))


def sides(term: Expression) -> tuple[Expression, Expression]:
    """The sides of "0 ≤ term", with each negative part moved to the left."""
    terms = polynomial(term)
    negative = {monomial: -c for monomial, c in terms.items() if c < 0}
    return written(negative), written({monomial: c for monomial, c in terms.items() if c > 0})


def separated(term: Expression, point: Expression) -> dict[Expression, Expression]:
    """The term as Σ c·m, where only the m depend on the point: each m with its c."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial(term).items():
        varying = frozenset(factor for factor in monomial if mentions(factor[0], point))
        groups.setdefault(varying, {})[monomial - varying] = coefficient
    return {monomial_term(varying): written(rest) for varying, rest in groups.items()}


def derivative(term: Expression, atom: Expression) -> Expression:
    """With the other sums held fixed. At a corner it is that of one of the pieces."""
    slopes: dict[Expression, Expression] = {}
    for part in outer_parts([term]):
        inner = [] if is_atom(part) else [slopes[operand] for operand in part.parts]
        if part.is_proposition or all(slope is ZERO for slope in inner):
            slopes[part] = ONE if part is atom else ZERO
        else:
            slopes[part] = _chain_rule(part, inner)
    return simplified(slopes[term])


def _chain_rule(term: Expression, slopes: list[Expression]) -> Expression:
    operation, parts = term.operation, term.parts
    if operation in ("+", "-"):
        return make(operation, *slopes)
    if operation == "*":
        return plus(*(times(s, *parts[:i], *parts[i + 1 :]) for i, s in enumerate(slopes)))
    if operation == "/":
        return over(minus(slopes[0], times(term, slopes[1])), parts[1])
    if operation == "log":
        return over(slopes[0], parts[0])
    if operation == "exp":
        return times(term, slopes[0])
    if operation == "power":
        base, exponent = parts
        lowered = make("power", base, minus(exponent, ONE))
        return plus(times(exponent, lowered, slopes[0]), times(term, make("log", base), slopes[1]))
    if operation == "if":
        return make("if", parts[0], *slopes[1:])
    for condition, piece in pieces(term)[:1]:
        if len(parts) <= 2:
            other = minus(ZERO, slopes[0]) if operation == "abs" else slopes[1]
            return make("if", condition, slopes[parts.index(piece)], other)
    return ZERO


def pieces(term: Expression) -> list[tuple[Expression, Expression]]:
    """For abs, min, max and "if": a condition with the value there, and the value elsewhere."""
    operation, parts = term.operation, term.parts
    if operation == "abs":
        condition, first, second = at_most(ZERO, parts[0]), parts[0], minus(ZERO, parts[0])
    elif operation == "if":
        condition, first, second = parts
    elif operation in ("min", "max") and len(parts) == 2:
        first, second = parts
        condition = at_most(first, second) if operation == "min" else at_most(second, first)
    else:
        return []
    return [(condition, first), (condition, second)]


def solved_for(atom: Expression, left: Expression, right: Expression) -> Iterator[Expression]:
    """The value of an atom that occurs once, at which the two sides are equal."""
    if atom in outer_parts([right]):
        left, right = right, left
    if atom in outer_parts([right]):
        return
    while left is not atom:
        holders = [i for i, part in enumerate(left.parts) if atom in outer_parts([part])]
        if len(holders) != 1 or (undone := _undone(left, holders[0], right)) is None:
            return
        left, right = left.parts[holders[0]], undone
    yield right


def _undone(term: Expression, place: int, value: Expression) -> Expression | None:
    operation, others = term.operation, (*term.parts[:place], *term.parts[place + 1 :])
    if operation == "+":
        return minus(value, plus(*others))
    if operation == "-":
        return minus(others[0], value) if place else plus(value, others[0])
    if operation == "*":
        return over(value, times(*others))
    if operation == "/":
        return over(others[0], value) if place else times(value, others[0])
    if operation in ("log", "exp"):
        return make("exp" if operation == "log" else "log", value)
    if operation == "power" and not place:
        return make("power", value, simplified(over(ONE, others[0])))
    return None


def singular_parts(terms: Iterable[Expression]) -> list[Expression]:
    """The denominators and the arguments of logs, factor by factor."""
    found: dict[Expression, None] = {}
    for part in outer_parts(terms):
        if part.operation in ("/", "log"):
            for factor in subterms(
                part.parts[-1:], lambda t: t.operation not in ("*", "/", "power")
            ):
                if factor.operation not in ("*", "/", "power", "number", "exp"):
                    found[factor] = None
    return list(found)
