"""Terms in z3's input language. Every variable is real; integrality is asserted apart."""

from collections.abc import Iterable
from fractions import Fraction

from constructions.exact.rationals import format_rational
from verify.proofs.z3.polynomials import DECLARED, Monomial, SolverTerm

_SORTS = {"sum": "Real", "if": "Real", "group": "Real"}


def name(term: SolverTerm) -> str:
    return f"t{term.index}"


def numeral(value: Fraction | int) -> str:
    if value < 0:
        return f"(- {numeral(-value)})"
    top, _, bottom = format_rational(value).partition("/")
    return f"(/ {top}.0 {bottom}.0)" if bottom else f"{top}.0"


def definitions(terms: Iterable[SolverTerm], defined: set[SolverTerm]) -> str:
    """Commands that name these terms and their parts, other than those in `defined`."""
    new, waiting = [], list(terms)
    while waiting:
        if (term := waiting.pop()) not in defined:
            defined.add(term)
            new.append(term)
            waiting.extend(term.parts)
    # A term is made after its parts, so the order of indices defines each before its use.
    return "".join(map(_definition, sorted(new, key=lambda term: term.index)))


def _definition(term: SolverTerm) -> str:
    if term.kind in DECLARED:
        return f"(declare-const {name(term)} Real)"
    return f"(define-fun {name(term)} () {_SORTS.get(term.kind, 'Bool')} {_body(term)})"


def _body(term: SolverTerm) -> str:
    if term.kind == "sum":
        denominator, monomials = term.operands
        summands = [_product(Fraction(c, denominator), monomial) for monomial, c in monomials]
        return _applied("+", summands, "0.0")
    parts = list(map(name, term.parts))
    if term.kind in ("and", "or"):
        return _applied(term.kind, parts, "true" if term.kind == "and" else "false")
    if term.kind == "if":
        return _applied("ite", parts)
    return parts[0] if term.kind == "group" else f"({term.kind} {parts[0]} 0.0)"


def _product(coefficient: Fraction, monomial: Monomial) -> str:
    above = [f"t{atom}" for atom, exponent in monomial for _ in range(exponent)]
    below = [f"t{atom}" for atom, exponent in monomial for _ in range(-exponent)]
    top = _applied("*", above if coefficient == 1 else [numeral(coefficient), *above], "1.0")
    return f"(/ {top} {_applied('*', below)})" if below else top


def _applied(function: str, arguments: list[str], if_none: str = "") -> str:
    if len(arguments) > 1:
        return f"({function} {' '.join(arguments)})"
    return arguments[0] if arguments else if_none
