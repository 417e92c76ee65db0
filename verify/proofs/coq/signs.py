"""The signs of terms on a box, with proofs: what the kernel calls evident.

A polynomial is shown to be positive by writing it, with positive coefficients, in the distances
of its atoms from the ends of their ranges.
"""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple

from flint import fmpq

from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.facts import (
    BOTH_BY_ALGEBRA,
    BY_ALGEBRA,
    UNKNOWN_SIGN,
    SignFact,
    number_fact,
)
from verify.proofs.coq.intervals import constant_fact, enclosure
from verify.proofs.coq.normal_forms import Normalizer
from verify.proofs.coq.reals import Spelling, applied, minus, paired_up, text
from verify.proofs.kernel.boxes import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    OpenBox,
    Signs,
    bounds,
    factor_signs,
)
from verify.proofs.kernel.quotients import Indeterminate, Quotient, factors, fraction, ring
from verify.proofs.kernel.work import spend
from verify.symbolic.terms import Term, constant, number

# The ends of atoms' ranges are rounded to this many bits, the fewest that serve. With none, only
# the ends that are known exactly are used.
_FINENESS = (0, 8, 32, 100)
_MAX_EXPANSION = 3_000

Powers = frozenset[tuple[Quotient, int]]


class Bound(NamedTuple):
    """`gap` is the distance from this end of a range, and is not negative."""

    end: Fraction
    gap: SignFact


Bounds = tuple[Bound | None, Bound | None]


class SignProver(Normalizer):
    """In a lemma whose hypothesis `in_x` puts each variable x in its range."""

    def __init__(self, spelling: Spelling, box: OpenBox = ()) -> None:
        super().__init__(spelling)
        self.box = box
        self.assumed: list[SignFact] = []
        self._products: dict[Powers, SignFact] = {}
        self._evident: dict[Quotient, SignFact] = {}
        self._ranges: dict[tuple[Indeterminate, int], Bounds] = {}

    def learn(self, fact: SignFact) -> None:
        """Notes what the fact says of those factors whose sign is open."""
        with suppress(NotExportable):
            value = self.normal(fact.term).value
            top = self.spelling.of(value.numerator)
            whole = self.restated(fact, self.spelling.of(value))
            scale, powers = factors(value.numerator)
            rest = [(f, k) for f, k in powers if len(self._of_factor(f).signs) != 1]
            if not rest:
                return
            fixed = self._product(scale, [pair for pair in powers if pair not in rest])
            if not value.bottom.is_one():
                whole *= self._of_polynomial(value.denominator)
            core = self.restated(whole / fixed, self._product(Fraction(1), rest).term)
            self._note(frozenset(rest), core)
            for f, _ in rest if 0 not in whole.signs else ():
                parts = self.spelling.of(f), self.spelling.of(_cofactor(value.numerator, f))
                known = self.restated(whole, top)
                proof = f"factor_nonzero {' '.join(map(text, parts))} {known.proof} eq_refl"
                proof = self.draft.named(f"{proof} {BY_ALGEBRA}")
                self._note(frozenset([(f, 1)]), SignFact(parts[0], NONZERO, proof))

    def _note(self, powers: Powers, fact: SignFact) -> None:
        if len(powers) == 1 and (only := min(powers))[1] == 1:
            fact = fact.rewritten(self.spelling.of(only[0]))
        self._products[powers] = self._kept(self._products.get(powers, fact) & fact)

    def _kept(self, fact: SignFact) -> SignFact:
        return replace(fact, proof=self.draft.named(fact.within(fact.signs)))

    def shown(self, term: Term, signs: Signs) -> str:
        """A proof of `has signs term`."""
        for fact in self.assumed:
            if fact.term is term and fact.signs <= signs:
                return fact.within(signs)
        found = self.sign(term)
        for fact in self.assumed:
            with suppress(NotExportable):
                if not found.signs <= signs:
                    found &= self.restated(fact, term)
        return self.draft.named(found.within(signs))

    def contradiction(self) -> str | None:
        """A proof of anything, if the assumptions clash."""
        for fact in self.assumed:
            if not (both := fact & self.sign(fact.term)).signs:
                return f"(has_none _ {both.proof})"
        return None

    def sign(self, term: Term) -> SignFact:
        if (rational := constant(term)) is not None:
            return number_fact(rational)
        form = self.normal(term)
        top = self._of_polynomial(form.value.numerator)
        if top.term is term:
            return top
        bottom = self._of_polynomial(form.value.denominator)
        equation = f"as_quotient {text(top.term)} {text(bottom.term)} {form.proof}"
        whole = top / bottom
        proof = f"(has_eq {whole.proof} ({equation} {BOTH_BY_ALGEBRA}))"
        return self._kept(SignFact(term, whole.signs, proof))

    def _of_polynomial(self, f: Quotient) -> SignFact:
        """It may have been rewritten as a product."""
        scale, powers = factors(f)
        found = self._product(scale, list(powers))
        for part, fact in self._products.items():
            if len(found.signs) > 1 and part <= set(powers):
                other = self._product(scale, [pair for pair in powers if pair not in part]) * fact
                found &= other.rewritten(found.term) if other.signs != ANY else found
        return found

    def _product(self, scale: Fraction, powers: list[tuple[Quotient, int]]) -> SignFact:
        parts = [self._of_factor(f) ** k for f, k in powers]
        return reduce(mul, parts if parts and scale == 1 else [number_fact(scale), *parts])

    def _of_factor(self, f: Quotient) -> SignFact:
        if f not in self._evident:
            self._evident[f] = self._kept(self._evident_sign(f))
        return self._evident[f] & self._products.get(frozenset([(f, 1)]), self._evident[f])

    def _evident_sign(self, f: Quotient) -> SignFact:
        term = self.spelling.of(f)
        best = SignFact(term, ANY, f"(has_any {text(term)})")
        if term.operation == "exp":
            return SignFact(term, POSITIVE, f"(has_exp {text(term.operands[0])})")
        if not f.variables:
            return constant_fact(term) or best
        hoped = factor_signs(f, self.box)
        for fineness in _FINENESS:
            if not best.signs <= hoped and (found := self._by_coefficients(f, fineness)):
                best &= found.rewritten(term)
        return best

    def _by_coefficients(self, f: Quotient, fineness: int) -> SignFact | None:
        context, degrees = ring(2 * len(f.atoms)), [int(k) for k in f.top.degrees()]
        gaps: list[Any] = []
        images = []
        for place, atom in enumerate(f.atoms):
            (low, high), step = self._range(atom, fineness), 1
            u, v = context.gens()[2 * place : 2 * place + 2]
            has_zero = (not low or low.end < 0) and (not high or high.end > 0)
            is_even = all(powers[place] % 2 == 0 for powers in f.top.monoms())
            if has_zero and is_even and not (low and high and fineness < _FINENESS[-1]):
                square = self._any(atom) ** 2
                low, high, step = Bound(Fraction(0), square), None, 2
            gaps += [low and low.gap, high and high.gap]
            if low and high:
                width = _exact(high.end - low.end)
                value = (_exact(low.end) * v + _exact(high.end) * u) / width
                images.append((value, (u + v) / width, step))
            elif low or high:
                value = _exact(low.end) + u if low else _exact(high.end) - v  # type: ignore[union-attr]
                images.append((value, context.constant(1), step))
            else:
                return None
        expanded = context.constant(0)
        for powers, scale in f.top.terms():
            rows = zip(images, map(int, powers), degrees, strict=True)
            expanded += scale * math.prod(a ** (k // s) * b ** (d - k) for (a, b, s), k, d in rows)
            spend(len(expanded) // 10)
            if len(expanded) > _MAX_EXPANSION:
                return None
        if len({scale > 0 for scale in expanded.coeffs()}) != 1:
            return None
        monomials = [
            reduce(
                mul,
                (gap ** int(k) for gap, k in zip(gaps, powers, strict=True) if k),
                number_fact(fraction(scale)),
            )
            for powers, scale in expanded.terms()
        ]
        return paired_up(add, monomials)

    def _any(self, atom: Indeterminate) -> SignFact:
        term = self.spelling.of_atom(atom)
        return SignFact(term, ANY, f"(has_any {text(term)})")

    def _range(self, atom: Indeterminate, fineness: int) -> Bounds:
        if (atom, fineness) not in self._ranges:
            low, high = (self._bound(atom, side, fineness) for side in (-1, 1))
            self._ranges[atom, fineness] = low, high
        return self._ranges[atom, fineness]

    def _bound(self, atom: Indeterminate, side: int, fineness: int) -> Bound | None:
        """The low (−1) or the high (1) end of an atom's range."""
        term = self.spelling.of_atom(atom)
        if atom.kind == "variable":
            if isinstance(end := dict(self.box)[atom.name][side > 0], float):
                return None
            proof = f"({'high' if side > 0 else 'low'}_end in_{text(term)})"
            return Bound(end, SignFact(_gap(term, number(end), side), POSITIVE, proof))
        found = []
        if term.operation == "exp" and side < 0:
            proof = f"(has_exp {text(term.operands[0])})"
            found.append(Bound(Fraction(0), SignFact(term, POSITIVE, proof)))
        if not atom.variables:
            found.append(_rounded(term, side, fineness or _FINENESS[1]))
        else:
            with suppress(NotExportable):
                point, known = Fraction(atom.kind != "exp"), Fraction(atom.kind != "log")
                fact = self._increasing(atom, point, side)
                found.append(Bound(known, self.restated(fact, _gap(term, number(known), side))))
            with suppress(NotExportable):
                if fineness and isinstance(
                    end := bounds(atom.argument, self.box)[side > 0], Fraction
                ):
                    if end.denominator > 2**fineness:
                        end = Fraction(side * math.ceil(side * end * 2**fineness), 2**fineness)
                    fact = self._increasing(atom, end, side)
                    beyond = _rounded(applied(atom, number(end)), side, fineness)
                    gap = (fact + beyond.gap).rewritten(_gap(term, number(beyond.end), side))
                    found.append(Bound(beyond.end, gap))
        best = min(found, key=lambda bound: side * bound.end, default=None)
        return best and Bound(best.end, self._kept(best.gap))

    def _increasing(self, atom: Indeterminate, end: Fraction, side: int) -> SignFact:
        """If the atom's argument stays on one side of an end, the atom stays so of its image."""
        inner, point = self.spelling.of(atom.argument), number(end)
        fact = self.sign(_gap(inner, point, side))
        need(fact.signs <= NONNEGATIVE and fact.signs != NEGATIVE, UNKNOWN_SIGN)
        if atom.kind != "exp":
            pair = (point, inner) if side > 0 else (inner, point)
            proof = f"(log_up {' '.join(map(self.positive, pair))} {fact.proof})"
            fact = SignFact(minus(*(Term("log", x) for x in pair)), fact.signs, proof)
        images = applied(atom, inner), applied(atom, point)
        if atom.kind == "root":
            inside = _gap(images[0].operands[0], images[1].operands[0], side)
            fact = (fact / number_fact(atom.index)).rewritten(inside)
        if atom.kind != "log":
            fact = SignFact(_gap(*images, side), fact.signs, f"(exp_up {fact.proof})")
        return fact


def _gap(term: Term, end: Term, side: int) -> Term:
    return minus(end, term) if side > 0 else minus(term, end)


def _rounded(term: Term, side: int, fineness: int) -> Bound:
    """A short number just beyond a constant."""
    middle = enclosure(term, 256).mid()
    need(middle.is_finite() and abs(middle) < 2**100, UNKNOWN_SIGN)
    steps = int((middle * side * 2**fineness + fmpq(1, 4)).mid().ceil().unique_fmpz())
    end = Fraction(side * steps, 2**fineness)
    if (gap := constant_fact(_gap(term, number(end), side))) is None or gap.signs != POSITIVE:
        raise NotExportable(UNKNOWN_SIGN)
    return Bound(end, gap)


def _exact(value: Fraction) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _cofactor(f: Quotient, factor: Quotient) -> Quotient:
    rest = f / factor
    need(rest.bottom.is_one(), UNKNOWN_SIGN)
    return rest
