"""The sign of a constant, by Coq's `interval` at a precision that is sure to be enough."""

from typing import Any

from flint import arb, ctx, fmpq

from verify.proofs.coq.drafts import need
from verify.proofs.coq.facts import SignFact
from verify.proofs.coq.reals import exponent_of, text
from verify.proofs.kernel.boxes import NEGATIVE, POSITIVE
from verify.symbolic.terms import Term, in_order

_PRECISIONS = (32, 64, 128, 256, 512, 1024, 2048)
# Interval adds two numbers by lining up their digits, so their sizes must be bounded.
_MAX_EXPONENT = 200_000
# Each of Interval's operations may be this many bits worse than Arb's.
_SPARE_BITS = 48
_TOO_EXTREME = "a value is too large or too small for Coq's intervals"


def enclosure(root: Term, precision: int) -> Any:
    """A ball, computed as Interval will: operation by operation, with each one rounded."""
    balls: dict[Term, Any] = {}
    with ctx.workprec(precision):
        blur, largest = arb(1, (1, -precision)), arb(2) ** _MAX_EXPONENT
        for term in in_order([root]):
            balls[term] = ball = _ball(term, [balls[part] for part in term.parts]) * blur
            is_extreme = abs(ball) > largest or (abs(ball) < 1 / largest and not ball.is_zero())
            need(not is_extreme, _TOO_EXTREME)
            if not abs(ball) < largest:
                return arb.nan()
    return balls[root]


def _ball(term: Term, parts: list[Any]) -> Any:
    match term.operation:
        case "number":
            return arb(fmpq(*term.operands[0].as_integer_ratio()))
        case "call":
            return arb.pi()
        case "log":
            return parts[0].log()
        case "exp":
            is_bounded = abs(parts[0]) < 2 * _MAX_EXPONENT
            need(not abs(parts[0]) > _MAX_EXPONENT, _TOO_EXTREME)
            return parts[0].exp() if is_bounded else arb.nan()
        case "power":
            return parts[0] ** exponent_of(term)
        case "+":
            return parts[0] + parts[1]
        case "-":
            return parts[0] - parts[1]
        case "*":
            return parts[0] * parts[1]
    return parts[0] / parts[1]


def constant_fact(term: Term) -> SignFact | None:
    """None if the term is zero, or too close to it."""
    for precision in _PRECISIONS:
        ball = enclosure(term, precision)
        if ball > 0 or ball < 0:
            lemma, signs = ("has_pos", POSITIVE) if ball > 0 else ("has_neg", NEGATIVE)
            tactic = f"clear; interval with (i_prec {precision + _SPARE_BITS})"
            return SignFact(term, signs, f"({lemma} {text(term)} ltac:({tactic}))")
    return None
