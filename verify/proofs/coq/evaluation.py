"""The values of a statement's terms, with proofs. It takes the same cases as the kernel does."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.facts import BY_ALGEBRA, UNKNOWN_SIGN, SignFact, signs_text
from verify.proofs.coq.intervals import enclosure
from verify.proofs.coq.reals import (
    MAX_BITS,
    bits,
    digits,
    exponent_of,
    minus,
    product,
    raised,
    text,
)
from verify.proofs.coq.signs import SignProver
from verify.proofs.coq.statements import COMPARISONS
from verify.proofs.kernel.boxes import INFINITY, NONNEGATIVE, NULL, POSITIVE, sign_of
from verify.proofs.kernel.evaluation import HOLDS
from verify.symbolic.terms import ONE, TRUE, ZERO, Term, constant, in_order, number, variables_in
from verify.symbolic.valuations import Valuation

# A float is an infinity.
Extended: TypeAlias = Term | float

_UNDEFINED = "a term of it is undefined, or has an infinite exponent"
_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "power": "power"}
_BY_SIGNS = {"*": "times", "/": "over", "power": "raised"}
_MAX_WHOLE_POWER = 4_000


class Evaluated(NamedTuple):
    """`proof` is of term = value."""

    value: Extended
    proof: str


class Decided(NamedTuple):
    """`proof` is of proposition = Some b, where b is not known if `holds` is None."""

    holds: bool | None
    proof: str


def _value_text(value: Extended) -> str:
    if isinstance(value, Term):
        return f"(Fin {text(value)})"
    return "Ext.Top" if value > 0 else "Ext.Bottom"


def _list_text(entries: list[str]) -> str:
    return "".join(f"(cons {entry} " for entry in entries) + "nil" + ")" * len(entries)


class TermEvaluator:
    """For the terms of a `CoqStatement`, with a real term for each variable."""

    def __init__(self, prover: SignProver, values: Mapping[str, Term]) -> None:
        self._prover, self._values = prover, values
        self._numbers: dict[Term, Evaluated] = {}
        self._truths: dict[Term, Decided] = {}

    def number(self, term: Term) -> Evaluated:
        if term not in self._numbers:
            value, proof = self._folded(self._number(term))
            self._numbers[term] = Evaluated(value, self._prover.draft.named(proof))
        return self._numbers[term]

    def truth(self, term: Term) -> Decided:
        if term not in self._truths:
            holds, proof = self._truth(term)
            self._truths[term] = Decided(holds, self._prover.draft.named(proof))
        return self._truths[term]

    def decided(self, term: Term) -> Decided:
        need(self.truth(term).holds is not None, UNKNOWN_SIGN)
        return self.truth(term)

    def _folded(self, found: Evaluated) -> Evaluated:
        """Arithmetic on rationals is done, unless the result is very long."""
        value = found.value
        if not isinstance(value, Term) or value.operation not in _OPERATIONS:
            return found
        a, b = value.parts
        if a is ONE and b.operation == "power" and constant(base := b.parts[0]) is not None:
            # This is how a negative power is written.
            b = base if bits(base.operands[0]) * exponent_of(b) <= MAX_BITS // 2 else b
        if (first := constant(a)) is None or (second := constant(b)) is None:
            return found
        if value.operation == "power" and bits(first) * second > MAX_BITS // 2:
            return found
        if bits(result := Valuation({})(value)) > MAX_BITS // 2:
            return found
        folded = number(result)
        if text(folded) == text(value):
            return Evaluated(folded, found.proof)
        return Evaluated(folded, f"fin_eq {text(folded)} ({found.proof}) {BY_ALGEBRA}")

    def _truth(self, term: Term) -> Decided:
        if term.operation in COMPARISONS:
            return self._comparison(term)
        if not term.operands:
            return Decided(term is TRUE, f"eq_refl (Some {str(term is TRUE).lower()})")
        p, q = map(self.truth, term.operands)
        settling = term.operation == "or"
        lemma = "either_is" if settling else "both_are"
        if p.holds is None and q.holds is settling:
            return Decided(settling, f"second_{str(settling).lower()} {p.proof} {q.proof}")
        holds = q.holds if p.holds is (not settling) else p.holds
        return Decided(holds, f"{lemma} {p.proof} {q.proof}")

    def _comparison(self, term: Term) -> Decided:
        (a, first), (b, second) = map(self.number, term.operands)
        signs = HOLDS[term.operation]
        arguments = f"{first} {second} {signs_text(signs)}"
        if isinstance(a, Term) and isinstance(b, Term):
            gap = self._prover.sign(minus(b, a))
            if gap.signs <= signs or not gap.signs & signs:
                lemma = "is_true" if gap.signs <= signs else "is_false"
                return Decided(gap.signs <= signs, f"{lemma} {arguments} {gap.proof} eq_refl")
            return Decided(None, f"compared {arguments}")
        left, right = (x if isinstance(x, float) else 0 for x in (a, b))
        holds = (right > left) - (right < left) in signs
        function = f"(Ext.compare {signs_text(signs)}) (Some {str(holds).lower()})"
        return Decided(holds, f"step2 {function} {first} {second} eq_refl")

    def _number(self, term: Term) -> Evaluated:
        match term.operation, term.operands:
            case "ranked", (rank, *parts):
                return self._ranked(rank, parts)
            case "infinity", _:
                return Evaluated(INFINITY, "eq_refl Ext.Top")
            case "number" | "call" | "variable", (name,):
                leaf = self._values[name] if term.operation == "variable" else term
                return Evaluated(leaf, f"eq_refl {_value_text(leaf)}")
            case "if", (condition, a, b):
                holds, proof = self.decided(condition)
                value, branch = self.number(a if holds else b)
                other = self._written(b if holds else a)
                return Evaluated(value, f"if_{str(holds).lower()} {other} {proof} {branch}")
            case "abs", (a,):
                value, proof = self.number(Term("max", a, minus(ZERO, a)))
                return Evaluated(value, f"abs_is {proof}")
            case "min" | "max", (a, b):
                return self._extreme(term.operation, a, b)
            case "log" | "exp" | "floor", (a,):
                return self._function(term.operation, self.number(a))
        a, b = map(self.number, term.operands)
        if isinstance(a.value, float) or isinstance(b.value, float):
            return self._at_an_extreme(term.operation, a, b)
        if term.operation == "power":
            return self._power(a, b, a.value, b.value)
        proof = f"fin_{_OPERATIONS[term.operation]} {a.proof} {b.proof}"
        if term.operation == "/":
            proof += f" {self._prover.sign(b.value).nonzero()}"
        return Evaluated(Term(term.operation, a.value, b.value), proof)

    def _written(self, root: Term) -> str:
        """A term that is not evaluated, as the statement has it."""
        texts: dict[Term, str] = {}
        names = _OPERATIONS | {"and": "both", "or": "either", "if": "if_else"}
        for term in in_order([root]):
            operation, parts = term.operation, " ".join(texts[part] for part in term.parts)
            if operation in COMPARISONS:
                texts[term] = f"(Ext.compare {signs_text(HOLDS[operation])} {parts})"
            elif operation == "ranked":
                entries = _list_text([texts[part] for part in term.parts])
                texts[term] = f"(Ext.ranked {term.operands[0]} {entries})"
            elif parts:
                texts[term] = f"(Ext.{names.get(operation, operation)} {parts})"
            elif operation in ("and", "or"):
                texts[term] = f"(Some {str(term is TRUE).lower()})"
            else:
                texts[term] = _value_text(self.number(term).value)
        return texts[root]

    def _extreme(self, operation: str, a: Term, b: Term) -> Evaluated:
        for low, high in ((a, b), (b, a)):
            if (order := self.truth(Term("<=", low, high))).holds:
                is_left = (low is a) == (operation == "min")
                value, proof = self.number(a if is_left else b)
                lemma = f"{operation}_{'left' if is_left else 'right'}"
                return Evaluated(value, f"{lemma} {proof} {order.proof}")
        raise NotExportable(UNKNOWN_SIGN)

    def _ranked(self, rank: int, parts: list[Term]) -> Evaluated:
        """Follows the insertion sort of the conventions."""
        ordered: list[Term] = []
        proof = "sorted_nil"
        for part in reversed(parts):
            self.number(part)
            passed, last = [], f"insert_last {self._written(part)}"
            for place, other in enumerate(ordered):
                is_before, order = self.decided(Term("<=", part, other))
                if is_before:
                    rest = _list_text([self._written(later) for later in ordered[place + 1 :]])
                    last = f"insert_here {rest} {order}"
                    break
                passed.append(f"insert_later {order} (")
            ordered.insert(len(passed), part)
            inserted = "".join(passed) + last + ")" * len(passed)
            proof = self._prover.draft.named(f"sorted_cons {proof} ({inserted})")
        value, chosen = self.number(ordered[rank])
        return Evaluated(value, f"ranked_is {rank} {proof} {chosen} eq_refl")

    def _function(self, operation: str, a: Evaluated) -> Evaluated:
        x, proof = a
        if isinstance(x, float):
            need(operation == "exp" or (operation == "log" and x > 0), _UNDEFINED)
            value = x if x > 0 else ZERO
            return Evaluated(value, f"step1 Ext.{operation} {_value_text(value)} {proof} eq_refl")
        if operation == "exp":
            return Evaluated(Term("exp", x), f"fin_exp {proof}")
        if operation == "floor":
            return self._floor(x, proof)
        if (fact := self._prover.sign(x)).signs == NULL:
            return Evaluated(-INFINITY, f"log_zero {proof} {fact.proof}")
        return Evaluated(Term("log", x), f"fin_log {proof} {fact.within(POSITIVE)}")

    def _floor(self, x: Term, proof: str) -> Evaluated:
        need(not variables_in([x]), "the export does not know the floor of an unknown")
        near = constant(x)
        if near is None:
            mantissa, exponent = map(int, enclosure(x, 2048).mid().man_exp())
            near = mantissa * Fraction(2) ** exponent
        k = round(near)
        if not self._prover.sign(minus(x, number(k))).signs <= NONNEGATIVE:
            k -= 1
        low = self._prover.sign(minus(x, number(k))).within(NONNEGATIVE)
        high = self._prover.positive(minus(Term("+", number(k), ONE), x))
        return Evaluated(number(k), f"fin_floor {proof} {digits(k)} {low} {high}")

    def _power(self, a: Evaluated, b: Evaluated, x: Term, y: Term) -> Evaluated:
        exponent = constant(y)
        if exponent is None and variables_in([y]):
            exponent = self._prover.normal(y).value.rational
        both = f"{a.proof} {b.proof}"
        if exponent is not None and exponent.denominator == 1 and abs(exponent) <= _MAX_WHOLE_POWER:
            k = int(exponent)
            whole = f"{abs(k)} {self._prover.equal(y, number(k))}"
            if k >= 0:
                return Evaluated(raised(x, k), f"fin_pow {both} {whole}")
            nonzero = self._prover.sign(x).nonzero()
            return Evaluated(Term("/", ONE, raised(x, -k)), f"fin_inverse {both} {whole} {nonzero}")
        if (base := self._prover.sign(x)).signs == NULL:
            return self._at_an_extreme("power", a, b)
        value = Term("exp", product([y, Term("log", x)]))
        return Evaluated(value, f"fin_power {both} {base.within(POSITIVE)}")

    def _sign(self, x: Extended) -> tuple[int, str]:
        if isinstance(x, float):
            return sign_of(x), "eq_refl"
        fact: SignFact = self._prover.sign(x)
        need(len(fact.signs) == 1, UNKNOWN_SIGN)
        [sign] = fact.signs
        return sign, f"(is_{('zero', 'pos', 'neg')[sign]} {fact.proof})"

    def _at_an_extreme(self, operation: str, a: Evaluated, b: Evaluated) -> Evaluated:
        """An operation with an infinity, or a power of zero."""
        x, y = a.value, b.value
        value: Extended
        if operation in "+-":
            left, right = (v if isinstance(v, float) else 0 for v in (x, y))
            value, reason = float(left + right if operation == "+" else left - right), "eq_refl"
        else:
            is_unread = operation == "/" and isinstance(y, float)
            (c, first), (d, second) = (0, "eq_refl") if is_unread else self._sign(x), self._sign(y)
            if operation == "*":
                value = c * d * INFINITY if c * d else ZERO
            elif operation == "/":
                value = (
                    (ZERO if isinstance(x, Term) else math.nan) if is_unread else c * d * INFINITY
                )
            else:
                need(isinstance(y, Term) and c >= 0 and (c or d >= 0), _UNDEFINED)
                value = ONE if not d else INFINITY if c > 0 and d > 0 else ZERO
            values = f"{_value_text(x)} {_value_text(y)}"
            reason = f"(signed Ext.{_BY_SIGNS[operation]} {values} {first} {second})"
        need(isinstance(value, Term) or not math.isnan(value), _UNDEFINED)
        function = f"Ext.{_OPERATIONS[operation]} {_value_text(value)}"
        return Evaluated(value, f"step2 {function} {a.proof} {b.proof} {reason}")
