"""The proof of a goal from the lemmas of its parts, for each of the kernel's rules."""

from fractions import Fraction
from typing import Any

from verify.proofs.coq.derivatives import derivative, function_text
from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.evaluation import TermEvaluator
from verify.proofs.coq.facts import SignFact, has, number_fact, signs_text
from verify.proofs.coq.lemmas import LemmaList, LemmaProver, Solved
from verify.proofs.coq.reals import digits, minus, product, raised, substituted, text
from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import ANY, NONNEGATIVE, POSITIVE, End, Range, Signs, times
from verify.proofs.kernel.quotients import Quotient
from verify.proofs.kernel.rules import SignGoal
from verify.proofs.kernel.statements import Node
from verify.symbolic.terms import ONE, ZERO, Operation, Term, number

_LIMIT = "the export does not know limits at infinity, or where a term is undefined"
_WHOLE: dict[str, tuple[Operation, str]] = {
    "+": ("+", "whole_add"),
    "-": ("-", "whole_sub"),
    "*": ("*", "whole_mul"),
}


class RuleWriter:
    """Each public method is one of the kernel's rules, and gives the proof of the goal."""

    def __init__(self, whole: LemmaList, goal: Any, parts: list[Solved]) -> None:
        self._whole, self._goal, self._parts = whole, goal, parts
        self._of, self._box = whole.spelling.of, goal.region.box
        self.prover = LemmaProver(whole, self._box, whole.assumptions(goal, {}))

    def _fact(self, place: int, values: dict[Term, Term] | None = None) -> SignFact:
        part = self._parts[place]
        term = substituted(self._of(part.goal.f), values or {})
        proof = self.prover.draft.named(self.prover.used(part.lemma, values))
        return SignFact(term, part.goal.signs, proof)

    def _from(self, fact: SignFact) -> str:
        return self.prover.restated(fact, self._of(self._goal.f)).within(self._goal.signs)

    def evident(self) -> str:
        prover, goal = self.prover, self._goal
        if goal.region.is_empty and (absurd := prover.contradiction()):
            return absurd
        if isinstance(goal, SignGoal):
            return prover.shown(self._of(goal.f), goal.signs)
        evaluator = TermEvaluator(prover, {x: self._of(f) for x, f in goal.values.items()})
        links, last = [], "I"
        for clause in self._whole.statement.clauses:
            if clause.action == "define":
                links.append(f"conj (is_defined {evaluator.number(clause.term).proof} I)")
                continue
            holds, proof = evaluator.decided(clause.term)
            if not holds:
                need(clause.action == "assume", "a goal is not seen to hold")
                last = f"unmet {proof}"
                break
            links.append(f"{'met' if clause.action == 'assume' else 'conj'} {proof}")
            if clause is self._whole.statement.clauses[-1] and clause.action == "show":
                last = links.pop().removeprefix("conj ")
        proof = "".join(f"{link} (" for link in links) + last + ")" * len(links)
        return "fun _ => " * len(self._whole.integers) + proof

    def integer(self, node: Node) -> str:
        given = {name: f"whole{place}" for place, name in enumerate(self._whole.integers)}
        term, is_whole = self._whole_term(node, given)
        names, branches = " ".join(given.values()), []
        f = self.prover.normal(term).value
        gaps = (minus(ZERO, term), -f), (minus(term, ONE), f - 1)
        for part, (gap, value) in zip(self._parts, gaps, strict=True):
            proof = f"(has_eq case {self.prover.equal(gap, self._of(value))})"
            extra = SignFact(self._of(value), NONNEGATIVE, proof)
            branches.append(f"(fun case => {self.prover.used(part.lemma, extra=extra)} {names})")
        return f"{f'fun {names} => ' * bool(names)}by_whole {is_whole} {' '.join(branches)}"

    def _whole_term(self, node: Node, given: dict[str, str]) -> tuple[Term, str]:
        """A term that is a whole number by its form, and the proof of that."""
        if node.operation == "variable":
            return self._of(self._goal.values[node.texts[0]]), given[node.texts[0]]
        if not node.parts:
            k = int(node.texts[0]) if node.texts else int(node.operation == "*")
            return number(k), f"(whole_Z {digits(k)})"
        (term, proof), *rest = (self._whole_term(part, given) for part in node.parts)
        operation, lemma = _WHOLE[node.operation]
        for other, reason in rest:
            term, proof = Term(operation, term, other), f"({lemma} {proof} {reason})"
        return term, proof

    def cases(self, f: Quotient, signs: Signs) -> str:
        term = self._of(f)
        branches = (
            f"(fun case => {self.prover.used(part.lemma, extra=SignFact(term, s, 'case'))})"
            for part, s in zip(self._parts, (signs, ANY - signs), strict=True)
        )
        return f"by_cases {signs_text(signs)} {text(term)} {' '.join(branches)}"

    def have(self, f: Quotient, is_strict: bool) -> str:
        return self.prover.used(self._parts[1].lemma, extra=self._fact(0))

    def positive(self, f: Quotient) -> str:
        return self.prover.used(self._parts[1].lemma)

    def forget(self, kept: tuple[int, ...]) -> str:
        return self.prover.used(self._parts[0].lemma)

    def add(self, part: Quotient) -> str:
        return self._from(self._fact(0) + self._fact(1))

    def multiply(self, *factors: Quotient) -> str:
        return self._from(self._fact(0) * self._fact(1))

    def divide(self, divisor: Quotient) -> str:
        return self.multiply()

    def logs(self, larger: Quotient) -> str:
        a, b = self._fact(0), self._fact(1)
        gap = self.prover.restated(self._fact(2), minus(Term("log", a.term), Term("log", b.term)))
        proof = f"(log_down {a.proof} {b.proof} {gap.proof})"
        return self._from(SignFact(minus(a.term, b.term), gap.signs, proof))

    def exps(self, larger: Quotient) -> str:
        a, b = self._of(larger), self._of(larger - self._goal.f)
        gap = self.prover.restated(self._fact(0), minus(Term("exp", a), Term("exp", b)))
        return self._from(SignFact(minus(a, b), gap.signs, f"(exp_down {gap.proof})"))

    def powers(self, larger: Quotient, k: int) -> str:
        a, b = self._fact(0), self._of(larger - self._goal.f)
        gap = self.prover.restated(self._fact(1), minus(raised(a.term, k), raised(b, k)))
        arguments = f"{signs_text(gap.signs)} {text(a.term)} {text(b)} {k - 1}"
        proof = f"(@power_down {arguments} {a.proof} eq_refl eq_refl {gap.proof})"
        return self._from(SignFact(minus(a.term, b), gap.signs, proof))

    def generalize(self, fresh: str, low: End, high: End, value: Quotient, general: Node) -> str:
        for place in range(len(self._parts) - 2):
            self.prover.assumed.append(self._fact(place))
        instance = self._fact(-2, {self._whole.spelling.variable(fresh): self._of(value)})
        proof = self._from(instance + self._fact(-1))
        del self.prover.assumed[len(self._goal.region.assumed) :]
        return proof

    def _for_each(self, x: Term, proof: str) -> str:
        return f"(fun {text(x)} in_{text(x)} => {proof})"

    def _moved(self, part: Solved, x: Term, value: Term) -> str:
        """That the goal's assumptions imply it at x = value, from a part in the new variables."""
        whole, goal = self._whole, self._goal
        prover = LemmaProver(whole, part.lemma.box, whole.assumptions(goal, {x: value}))
        proof = prover.used(part.lemma)
        have, wanted = whole.subjects(part.goal, {}), whole.subjects(goal, {x: value})
        for place, (old, new) in enumerate(zip(have, wanted, strict=True)):
            if old is not new:
                words = [*map(text, wanted[:place]), "t", *map(text, have[place + 1 :])]
                claim = f"(fun t => {whole.predicate(goal)} {' '.join(words)})"
                proof = f"(moved {claim} {prover.equal(old, new)} {proof})"
        lemma = whole.added(prover, whole.conclusion(goal, {x: value}), proof)
        return f"({self.prover.variables_for(lemma, {})})"

    def cut(self, name: str, at: Quotient, fresh: str) -> str:
        whole, prover = self._whole, self.prover
        x, c = whole.spelling.variable(name), self._of(at)
        ends, givens = dict(self._box)[name], " ".join(fact.proof for fact in prover.assumed)
        implied = "".join(f"{has(fact.signs, fact.term)} -> " for fact in prover.assumed)
        claim = f"(fun {text(x)} : R => {implied}{whole.conclusion(self._goal, {})})"
        if at.rational is not None:
            first = 0
            sides = [self._for_each(x, self._moved(part, x, x)) for part in self._parts[:2]]
        else:
            first = sum(isinstance(end, Fraction) for end in ends)
            t = whole.spelling.variable(fresh)
            sides = [self._beside(claim, x, t, c, ends, side, first) for side in (0, 1)]
        if len(self._parts) > first + 2:
            on = self._moved(self._parts[-1], x, c)
            return f"cut_at {claim} {text(c)} in_{text(x)} {' '.join(sides)} {on} {givens}"
        slope = derivative(prover, self._of(self._goal.f), x, x)
        sides = [self._for_each(x, f"{side} {text(x)} in_{text(x)} {givens}") for side in sides]
        return f"cut_weakly {text(c)} {slope.proof} in_{text(x)} {' '.join(sides)}"

    def _beside(
        self, claim: str, x: Term, t: Term, c: Term, ends: Range, side: int, first: int
    ) -> str:
        """The claim on one side of a curve, as in the kernel's `beside`."""
        near, far, word = ends[side], ends[1 - side], ("low", "high")[side]
        end = near if isinstance(near, Fraction) else far
        if not isinstance(end, Fraction):
            lemma, value = f"{word}_shift {claim} {text(c)}", Term("+" if side else "-", c, t)
        else:
            e = number(end)
            value = Term("+", product([minus(c, e), t]), e)
            lemma = f"{word}_{'share' if end is near else 'multiple'} {claim} {text(c)} {text(e)}"
            if end is not near:
                gap = minus(c, e) if side else minus(e, c)
                lemma += f" {self.prover.restated(self._fact(0), gap).proof}"
        return f"({lemma} {self._for_each(t, self._moved(self._parts[first + side], x, value))})"

    def interior(self, name: str, low: End, high: End) -> str:
        prover, x = self.prover, self._whole.spelling.variable(name)
        slope = derivative(prover, self._of(self._goal.f), x, x)
        start = low if isinstance(low, Fraction) else min(high, Fraction(0)) - 1
        middle = number(Fraction((start + min(high, start + 2)) / 2))
        here = prover.between(NONNEGATIVE, (low, high), x)
        inside = prover.between(POSITIVE, (low, high), middle)
        strictly_between = self._for_each(x, prover.used(self._parts[0].lemma))
        return f"closure {slope.proof} {here} {inside} {strictly_between}"

    def _at_end(self, name: str, side: int, part: int) -> tuple[SignFact, str]:
        """The sign at an end of a range, and that the function has a derivative there."""
        x, f = self._whole.spelling.variable(name), self._of(self._goal.f)
        end = dict(self._box)[name][side]
        if not isinstance(end, Fraction):
            raise NotExportable(_LIMIT)
        try:
            slope = derivative(self.prover, f, x, number(end))
        except NotExportable:
            raise NotExportable(_LIMIT) from None
        value = self.prover.restated(self._fact(part), substituted(f, {x: number(end)}))
        return value, slope.proof

    def _sloped(self, name: str, chain: list[Quotient], sign: int) -> tuple[str, Signs]:
        """That on the whole range the last function's slope has the sign of the last part.

        If there are two functions, also that the second is the derivative of the first.
        """
        whole, part, x = self._whole, self._parts[-1], self._whole.spelling.variable(name)
        prover = LemmaProver(whole, self._box, part.lemma.assumed)
        terms = [self._of(f) for f in chain]
        shown = SignFact(self._of(part.goal.f), part.goal.signs, prover.used(part.lemma))
        slope, signs = derivative(prover, terms[-1], x, x), times([sign], part.goal.signs)
        fact = prover.restated(number_fact(sign) * shown, slope.value)
        claim = f"sloped {signs_text(signs)} {function_text(terms[-1], x)} {text(x)}"
        proof = f"slope {slope.proof} {fact.within(signs)}"
        if len(terms) == 2:
            first = derivative(prover, terms[0], x, x)
            claim = f"der {function_text(terms[0], x)} {text(x)} {text(terms[1])} /\\ {claim}"
            equation = prover.equal(first.value, terms[1])
            proof = f"conj (der_eq {first.proof} _ {equation}) ({proof})"
        return self._for_each(x, self.prover.used(whole.added(prover, claim, proof))), signs

    def monotone(self, name: str, is_from_above: bool, starts_strict: bool) -> str:
        x, f = self._whole.spelling.variable(name), self._of(self._goal.f)
        start, smooth = self._at_end(name, is_from_above, 0)
        slopes, signs = self._sloped(name, [self._goal.f], -1 if is_from_above else 1)
        proof = f"(from_{'high' if is_from_above else 'low'} {smooth} in_{text(x)} {slopes})"
        if is_from_above:
            return self._from(
                start + number_fact(-1) * self._change(minus(start.term, f), signs, proof)
            )
        return self._from(start + self._change(minus(f, start.term), signs, proof))

    def _change(self, term: Term, signs: Signs, proof: str) -> SignFact:
        return SignFact(term, signs, self.prover.draft.named(f"{proof} : {has(signs, term)}"))

    def concave(self, name: str, ends_strict: bool) -> str:
        x, f = self._whole.spelling.variable(name), self._of(self._goal.f)
        (a, at_low), (b, at_high) = (self._at_end(name, side, side) for side in (0, 1))
        slope = functions.derivative(self._goal.f, name)
        slopes, signs = self._sloped(name, [self._goal.f, slope], -1)
        low, high = (number(Fraction(end)) for end in dict(self._box)[name])
        u, v = self.prover.sign(minus(x, low)), self.prover.sign(minus(high, x))
        bend = minus(product([minus(b.term, f), u.term]), product([minus(f, a.term), v.term]))
        proof = f"above_chord (g := {function_text(self._of(slope), x)}) {at_low} {at_high}"
        bent = self._change(bend, signs, f"({proof} in_{text(x)} {slopes})")
        return self._from(
            (a * v + b * u + number_fact(-1) * bent) / self.prover.sign(minus(high, low))
        )
