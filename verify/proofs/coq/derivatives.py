"""The derivative of a real term at a point, with a proof that follows the term's form."""

from typing import NamedTuple

from verify.proofs.coq.normal_forms import Normalizer
from verify.proofs.coq.reals import exponent_of, minus, product, raised, substituted, text
from verify.symbolic.terms import ONE, ZERO, Term, in_order, number


class Derivative(NamedTuple):
    value: Term
    proof: str


def function_text(term: Term, x: Term) -> str:
    return f"(fun {text(x)} : R => {text(term)})"


def derivative(prover: Normalizer, root: Term, x: Term, point: Term) -> Derivative:
    """Raises NotExportable unless each denominator and log is seen to be defined at the point."""
    found: dict[Term, Derivative] = {x: Derivative(ONE, f"(der_id {text(point)})")}

    def of(term: Term) -> Derivative:
        return found.get(term) or Derivative(ZERO, f"(der_const {text(term)} {text(point)})")

    for term in in_order([root]):
        if any(part in found for part in term.parts):
            values = [substituted(part, {x: point}) for part in term.parts]
            found[term] = _step(prover, term, values, [of(part) for part in term.parts])
    value, proof = of(root)
    kind = f"der {function_text(root, x)} {text(point)} {text(value)}"
    return Derivative(value, prover.draft.named(f"{proof} : {kind}"))


def _step(prover: Normalizer, term: Term, at: list[Term], parts: list[Derivative]) -> Derivative:
    f, (a, first) = at[0], parts[0]
    if term.operation == "exp":
        return Derivative(product([Term("exp", f), a]), f"(der_exp {first})")
    if term.operation == "log":
        return Derivative(Term("/", a, f), f"(der_log {first} {prover.positive(f)})")
    if term.operation == "power":
        k = exponent_of(term)
        value = product([number(k), raised(f, k - 1), a])
        return Derivative(value, f"(der_pow {first} {k - 1} {k} eq_refl)")
    g, (b, second) = at[1], parts[1]
    if term.operation == "*":
        return Derivative(
            Term("+", product([a, g]), product([f, b])), f"(der_mul {first} {second})"
        )
    if term.operation == "/":
        value = Term("/", minus(product([a, g]), product([b, f])), product([g, g]))
        return Derivative(value, f"(der_div {first} {second} {prover.sign(g).nonzero()})")
    lemma = "der_add" if term.operation == "+" else "der_sub"
    return Derivative(Term(term.operation, a, b), f"({lemma} {first} {second})")
