"""Proofs that a real term has one of some signs, and the ways to combine them."""

from dataclasses import dataclass
from fractions import Fraction

from verify.proofs.coq.drafts import need
from verify.proofs.coq.reals import digits, raised, text
from verify.proofs.kernel.boxes import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs, sign_of, times
from verify.symbolic.terms import Term, number

UNKNOWN_SIGN = "the export cannot show a sign that the proof relies on"
BY_ALGEBRA = "ltac:(algebra)"
BOTH_BY_ALGEBRA = "ltac:(split; algebra)"

_NAMES = {POSITIVE: "Pos", NULL: "Zero", NEGATIVE: "Neg", NONNEGATIVE: "NonNeg"}


def signs_text(signs: Signs) -> str:
    flags = " ".join(str(sign in signs).lower() for sign in (-1, 0, 1))
    return _NAMES.get(signs, f"(Signs {flags})")


def has(signs: Signs, term: Term) -> str:
    return f"has {signs_text(signs)} {text(term)}"


@dataclass(frozen=True)
class SignFact:
    """`proof` has the type `has signs term`. The operators follow the lemmas in values.v."""

    term: Term
    signs: Signs
    proof: str

    def __add__(self, other: "SignFact") -> "SignFact":
        both = self.signs | other.signs
        is_zero = any(a + b == 0 for a in self.signs for b in other.signs)
        signs = both - NULL | (NULL if is_zero else frozenset())
        proof = f"(has_add {self.proof} {other.proof})"
        return SignFact(Term("+", self.term, other.term), signs, proof)

    def __mul__(self, other: "SignFact") -> "SignFact":
        proof = f"(has_mul {self.proof} {other.proof})"
        return SignFact(Term("*", self.term, other.term), times(self.signs, other.signs), proof)

    def __truediv__(self, other: "SignFact") -> "SignFact":
        proof = f"(has_div {self.proof} {other.proof})"
        return SignFact(Term("/", self.term, other.term), times(self.signs, other.signs), proof)

    def __and__(self, other: "SignFact") -> "SignFact":
        """Of two facts about one term."""
        if self.signs <= other.signs or other.signs <= self.signs:
            return self if self.signs <= other.signs else other
        proof = f"(has_meet {self.proof} {other.proof})"
        return SignFact(self.term, self.signs & other.signs, proof)

    def __pow__(self, exponent: int) -> "SignFact":
        if exponent == 1:
            return self
        if exponent % 2:
            return self ** (exponent - 1) * self
        half = self ** (exponent // 2)
        signs = frozenset(map(abs, half.signs))
        return SignFact(raised(half.term, 2), signs, f"(has_square {half.proof})")

    def rewritten(self, term: Term) -> "SignFact":
        """About the same polynomial, in another form."""
        if term is self.term:
            return self
        return SignFact(term, self.signs, f"(@has_eq _ _ {text(term)} {self.proof} {BY_ALGEBRA})")

    def within(self, signs: Signs) -> str:
        """A proof of exactly these signs."""
        need(self.signs <= signs, UNKNOWN_SIGN)
        return f"(weaken {signs_text(signs)} {self.proof} eq_refl)"

    def nonzero(self) -> str:
        need(0 not in self.signs, UNKNOWN_SIGN)
        return f"(nonzero {self.proof} eq_refl)"


def number_fact(value: Fraction | int) -> SignFact:
    proof = f"(has_Z {digits(value.numerator)})"
    if value.denominator != 1:
        proof = f"(has_div {proof} (has_Z {digits(value.denominator)}))"
    return SignFact(number(value), frozenset([sign_of(Fraction(value))]), proof)
