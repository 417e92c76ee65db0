"""Bringing a real term to the kernel's form, with a proof.

Coq is asked only for identities between polynomials, which `field` always decides.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from verify.proofs.coq.drafts import ProofDraft, need
from verify.proofs.coq.facts import BOTH_BY_ALGEBRA, BY_ALGEBRA, UNKNOWN_SIGN, SignFact
from verify.proofs.coq.reals import PI, Spelling, exponent_of, minus, raised, text
from verify.proofs.kernel import functions, quotients
from verify.proofs.kernel.boxes import NEGATIVE, POSITIVE
from verify.proofs.kernel.quotients import Indeterminate, Quotient, factors, of_atom, polynomial
from verify.proofs.kernel.work import spend
from verify.symbolic.terms import ONE, ZERO, Term, number

UNKNOWN_IDENTITY = "the export cannot show an identity that the proof relies on"

_LEMMAS = {"+": "add", "-": "sub", "*": "mul"}


@dataclass(frozen=True)
class NormalForm:
    """`proof` is of `frac term n d`, for some n and d that expand to the value's top and bottom.

    If the bottom is 1, d is written so. `is_plain` says that n is the term itself.
    """

    value: Quotient
    proof: str
    is_plain: bool = False


class Exponential(NamedTuple):
    """`proof` is of term = exp logarithm."""

    term: Term
    logarithm: Term
    proof: str


def _in_one_ring(*parts: Quotient) -> tuple[tuple[Indeterminate, ...], list[Any]]:
    """Polynomials as flint's, on which no root is simplified behind our back."""
    atoms = tuple(sorted({a for f in parts for a in f.atoms}, key=lambda a: (-a.depth, a.key)))
    ring = quotients.ring(len(atoms))
    spend(sum(len(f.top) for f in parts))
    places = [{place: atoms.index(atom) for place, atom in enumerate(f.atoms)} for f in parts]
    return atoms, [f.top.project_to_context(ring, at) for f, at in zip(parts, places, strict=True)]


class Normalizer(ABC):
    def __init__(self, spelling: Spelling) -> None:
        self.spelling, self.draft = spelling, ProofDraft()
        self._forms: dict[Term, NormalForm] = {}

    @abstractmethod
    def sign(self, term: Term) -> SignFact:
        """What can be shown of the term's sign."""

    def positive(self, term: Term) -> str:
        return self.sign(term).within(POSITIVE)

    def equal(self, a: Term, b: Term) -> str:
        """A proof of a = b."""
        if a is b:
            return f"(eq_refl {text(a)})"
        gap = self.normal(minus(a, b))
        need(not gap.value, UNKNOWN_IDENTITY)
        return self.draft.named(f"same {gap.proof} {BY_ALGEBRA}")

    def restated(self, fact: SignFact, term: Term) -> SignFact:
        if term is fact.term:
            return fact
        proof = f"has_eq {fact.proof} {self.equal(fact.term, term)}"
        return SignFact(term, fact.signs, self.draft.named(proof))

    def normal(self, term: Term) -> NormalForm:
        if term not in self._forms:
            self._forms[term] = self._normal(term)
        return self._forms[term]

    def _normal(self, term: Term) -> NormalForm:
        if term is PI:
            self.spelling.of(functions.PI)
        if term.operation == "number":
            return _plain(term, quotients.constant(term.operands[0]))
        if term in self.spelling.atoms:
            return _plain(term, of_atom(self.spelling.atoms[term]))
        if term.operation in ("log", "exp"):
            return self._of_function(term)
        if term.operation == "power":
            return self._of_power(term)
        return self._of_operation(term)

    def _of_operation(self, term: Term) -> NormalForm:
        operation, (a, b) = term.operation, map(self.normal, term.operands)
        f, g = a.value, b.value
        atoms, (n, d, m, e) = _in_one_ring(f.numerator, f.denominator, g.numerator, g.denominator)
        if operation == "/":
            nonzero = self.sign(term.operands[1]).nonzero()
            return self._tidied(atoms, n * e, d * m, f"(frac_div {a.proof} {b.proof} {nonzero})")
        top = n * m if operation == "*" else n * e + m * d if operation == "+" else n * e - m * d
        arguments = f"{_LEMMAS[operation]} {a.proof} {b.proof}"
        if not (d.is_one() and e.is_one()) or _spent_root(atoms, top, d) is not None:
            return self._tidied(atoms, top, d * e, f"(frac_{arguments})")
        if a.is_plain and b.is_plain:
            return _plain(term, polynomial(atoms, top))
        return NormalForm(polynomial(atoms, top), self.draft.named(f"poly_{arguments}"))

    def _of_power(self, term: Term) -> NormalForm:
        base, k = self.normal(term.operands[0]), exponent_of(term)
        need(k <= quotients.MAX_DEGREE, "a power is too large")
        atoms, top, bottom = base.value.atoms, base.value.top**k, base.value.bottom**k
        if base.is_plain and _spent_root(atoms, top, bottom) is None:
            return _plain(term, polynomial(atoms, top))
        return self._tidied(atoms, top, bottom, f"(frac_pow {k} {base.proof})")

    def _tidied(self, atoms: tuple[Indeterminate, ...], n: Any, d: Any, proof: str) -> NormalForm:
        """In lowest terms, and with no root to the power of its index."""

        def written(*parts: Any) -> str:
            return " ".join(text(self.spelling.of(polynomial(atoms, part))) for part in parts)

        need(not d.is_zero() and len(n) + len(d) <= quotients.MAX_TERMS, UNKNOWN_IDENTITY)
        common = n.gcd(d)
        common *= d.leading_coefficient() / common.leading_coefficient()
        n, d = n / common, d / common
        proof = self.draft.named(f"cancel {written(n, d, common)} {proof} {BOTH_BY_ALGEBRA}")
        if (root := _spent_root(atoms, n, d)) is None:
            top, bottom = polynomial(atoms, n), polynomial(atoms, d)
            value = top / bottom
            need((value.numerator, value.denominator) == (top, bottom), UNKNOWN_IDENTITY)
            return NormalForm(value, proof)
        parts = polynomial(atoms, n), polynomial(atoms, d), of_atom(root), root.argument
        atoms, (n, d, base, inner) = _in_one_ring(*parts)
        # A root comes before the atoms of its argument, so division takes out its powers.
        (a, n), (b, d) = (divmod(part, base**root.index - inner) for part in (n, d))
        positive = self.positive(self.spelling.of(root.argument))
        power = f"(root_power {root.index - 1} {root.index} {positive} eq_refl)"
        reduced = f"(reduce {written(n, d, a, b)} {proof} {power} {BOTH_BY_ALGEBRA})"
        return self._tidied(atoms, n, d, reduced)

    def _of_function(self, term: Term) -> NormalForm:
        [inner] = term.operands
        value = self.normal(inner).value
        if term.operation == "log":
            known = self._as_exponential(value)
            equation, other = f"log_is {self.equal(inner, known.term)}", known.logarithm
        else:
            known = self._as_exponential(functions.exp(value))
            equation, other = f"exp_is {self.equal(inner, known.logarithm)}", known.term
        form = self.normal(other)
        proof = f"frac_eq ({equation} {known.proof}) {form.proof}"
        return NormalForm(form.value, self.draft.named(proof))

    def _as_exponential(self, f: Quotient) -> Exponential:
        """|f| as a product of factors whose logs are atoms, or the arguments of atoms."""
        need(f, UNKNOWN_SIGN)
        (scale, above), (divisor, below) = factors(f.numerator), factors(f.denominator)
        size = abs(scale / divisor)
        top = self._exponential_product([*above, *_primes(size.numerator)])
        bottom = self._exponential_product([*below, *_primes(size.denominator)])
        if bottom.term is ONE:
            return top
        proof = f"(exp_div {top.proof} {bottom.proof})"
        logarithm = minus(top.logarithm, bottom.logarithm)
        return Exponential(Term("/", top.term, bottom.term), logarithm, proof)

    def _exponential_product(self, powers: list[tuple[Quotient, int]]) -> Exponential:
        def join(a: Exponential, b: Exponential) -> Exponential:
            logarithm, proof = Term("+", a.logarithm, b.logarithm), f"(exp_mul {a.proof} {b.proof})"
            return Exponential(Term("*", a.term, b.term), logarithm, proof)

        parts = []
        for factor, k in powers:
            part = self._factor(factor)
            if k > 1:
                proof = f"(exp_pow {k} {k} {part.proof} eq_refl)"
                part = Exponential(
                    raised(part.term, k), Term("*", number(k), part.logarithm), proof
                )
            parts.append(part)
        return reduce(join, parts) if parts else Exponential(ONE, ZERO, "exp_one")

    def _factor(self, factor: Quotient) -> Exponential:
        term = self.spelling.of(factor)
        if term.operation == "exp":
            return Exponential(term, term.operands[0], f"(eq_refl {text(term)})")
        if self.sign(term).signs == NEGATIVE:
            term = self.spelling.of(factor := -factor)
        logarithm = self.spelling.of_atom(Indeterminate("log", factor))
        return Exponential(term, logarithm, f"(as_log {self.positive(term)})")


def _plain(term: Term, value: Quotient) -> NormalForm:
    return NormalForm(value, f"(itself {text(term)})", is_plain=True)


def _spent_root(atoms: tuple[Indeterminate, ...], top: Any, bottom: Any) -> Indeterminate | None:
    degrees = zip(atoms, map(max, top.degrees(), bottom.degrees()), strict=True)
    return next((atom for atom, k in degrees if atom.kind == "root" and k >= atom.index), None)


def _primes(value: int) -> list[tuple[Quotient, int]]:
    """The factors into which the kernel splits the log of a whole number."""
    logarithm = functions.log(quotients.constant(value), ())
    return [
        (atom.argument, int(quotients.coefficients(logarithm, [atom])[1,].rational or Fraction()))
        for atom in logarithm.atoms
    ]
