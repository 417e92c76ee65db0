"""Terms for people, as the ends of a range that depends on other inputs."""

from fractions import Fraction

from verify.claims.values import show
from verify.proofs.z3.terms import UNKNOWNS, Monomial, Term, Terms


def formula(terms: Terms, polynomial: Term) -> str:
    denominator, monomials = polynomial.operands
    summands = (_product(terms, Fraction(c, denominator), monomial) for monomial, c in monomials)
    return " + ".join(summands).replace("+ -", "− ") or "0"


def _product(terms: Terms, coefficient: Fraction, monomial: Monomial) -> str:
    factors = [
        _atom(terms, terms[atom]) + ("" if exponent == 1 else f"^{exponent}")
        for atom, exponent in monomial
    ]
    if factors and abs(coefficient) == 1:
        return "-" * (coefficient < 0) + "·".join(factors)
    return "·".join([show(coefficient), *factors])


def _atom(terms: Terms, atom: Term) -> str:
    if atom.kind in UNKNOWNS:
        name, serial = atom.operands
        return str(name) if serial is None else f"{name}[{serial}]"
    if atom.kind == "if":
        return f"(a function of {', '.join(sorted(atom.inputs))})"
    inner = formula(terms, atom.parts[0])
    if atom.kind == "power":
        return f"({show(atom.operands[0])})^({inner})"
    if atom.kind == "root":
        return f"({inner})^(1/{atom.operands[1]})"
    return f"⌊{inner}⌋" if atom.kind == "floor" else f"({inner})"
