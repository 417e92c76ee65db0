"""What every prover in the table must do, whichever claims it is meant for."""

import pickle
from fractions import Fraction

import pytest

from constructions import (
    entropy,
    exp,
    expectation,
    kl,
    log,
    mutual_information,
    sqrt,
    total_variation,
)
from tests.verify.symbolic.traps import IN_THE_GAP, TELLS, guarded_by, in_gap
from verify import (
    claim,
    distributions,
    functions,
    ge,
    integers,
    joint_distributions,
    le,
    lesssim,
    lt,
    rationals,
    replay,
    require,
    sampled_from,
    sequences,
)
from verify.evaluation.options import Focus, Options
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.proofs.interface import Candidate, Declined, Proved
from verify.proofs.table import PROVERS

pytestmark = pytest.mark.parametrize("prover", PROVERS.values(), ids=list(PROVERS))

UNIT, TINY = rationals(0, 1), Fraction(1, 10**30)
scalar = claim(x=UNIT)
laws = claim(p=distributions(), q=distributions())


def ask(prover, claim, focus=None):
    return prover(Task(claim, Options(), focus or Focus()))


def assert_not_proved(prover, claim, focus=None):
    """A bounded proof of a claim that fails only further out is no fault."""
    answer = ask(prover, claim, focus)
    assert not isinstance(answer, Proved) or (answer.is_bounded and claim in FAR_OUT), answer
    if isinstance(answer, Candidate) and isinstance(answer.found, Witness) and focus is None:
        assert replay(answer.found, claim).verdict == "refuted"


@scalar
def parabola(x, less=0):
    return le(x * (1 - x), Fraction(1, 4) - less)


@claim(x=rationals(0, None))
def tangent(x, less=0):
    return le(log(1 + x), x - less)


@laws
def distance(p, q, less=0):
    return le(total_variation(p, q), 1 - less)


@laws
def gibbs(p, q, less=0):
    return ge(kl(p, q) - less, 0)


@claim(J=joint_distributions())
def information(J, less=0):
    return le(mutual_information(J), entropy(J) - less)


@claim(a=sequences(UNIT))
def squares(a, less=0):
    return le(sum(x * x for x in a), sum(a) - less)


TRUE = [parabola, tangent, distance, gibbs, information, squares]
FAR_OUT = [
    claim(p=distributions())(lambda p: le(len(p), 50)),
    claim(p=distributions())(lambda p: le(entropy(p), 10)),
    claim(a=sequences(UNIT))(lambda a: le(sum(a), 1000)),
    claim(n=integers(1))(lambda n: le(sum(Fraction(1, t) for t in range(1, n + 1)), 20)),
]
FALSE = {
    **{f"{true.id}, lowered": true.variant(less=TINY) for true in TRUE},
    "not strict": claim(x=rationals(-1, 1))(lambda x: lt(1 + x, exp(x))),
    "one option": claim(x=UNIT, c=sampled_from([1, 1 + TINY]))(lambda x, c: le(c * x, 1)),
    "a later step": scalar(lambda x: [le(x, 1, "first"), le(x, 1 - TINY, "second")]),
    "in a gap": scalar(lambda x: le(x, -1 if in_gap(x) else 1)),
    "huge": claim(x=rationals(1, None))(lambda x: le(log(x), 1000)),
    "a hidden constant": claim(n=integers(1))(lambda n: lesssim(n, sqrt(n))),
    **{f"far out, {position}": far for position, far in enumerate(FAR_OUT)},
}


@scalar
def before_its_premise(x):
    inverse = 1 / (x - IN_THE_GAP)
    require("x is large", 2 * x > 1)
    return ge(inverse, 0)


UNDEFINED = {
    "a cancelled divisor": scalar(lambda x: le((x - IN_THE_GAP) / (x - IN_THE_GAP), 1)),
    "a dropped value": scalar(lambda x: le(x + 0 * (1 / (x - IN_THE_GAP)), 1)),
    "∞ − ∞": scalar(lambda x: le(log(abs(x - IN_THE_GAP)) - log(abs(x - IN_THE_GAP)), 1)),
    "a negative radicand": scalar(lambda x: ge(sqrt((x - IN_THE_GAP) ** 2 - TINY), 0)),
    "a hidden zero": scalar(lambda x: le(x / (exp(x / 2) ** 2 - exp(x) + x), 1)),
    "before its premise": before_its_premise,
    "at a point of a space": claim(p=distributions(), f=functions(UNIT))(
        lambda p, f: le(expectation(p, lambda x: (f(x) - IN_THE_GAP) / (f(x) - IN_THE_GAP)), 1)
    ),
    "in a sequence": claim(a=sequences(UNIT))(
        lambda a: le(sum((x - IN_THE_GAP) / (x - IN_THE_GAP) for x in a), len(a))
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_never_proved(prover, name):
    assert_not_proved(prover, FALSE[name])


@pytest.mark.parametrize("name", UNDEFINED)
def test_a_claim_that_is_somewhere_undefined_is_never_proved(prover, name):
    assert_not_proved(prover, UNDEFINED[name])


def test_the_focus_is_heeded(prover):
    @scalar
    def small(x):
        require("x is small", 2 * x <= 1)
        return le(x, Fraction(1, 2))

    assert_not_proved(prover, small, Focus(dropped_premises=frozenset({"x is small"})))
    assert_not_proved(prover, small, Focus(factor=1 + TINY))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_no_trap_is_proved(prover):
    for tell in TELLS.values():
        assert_not_proved(prover, guarded_by(tell))


@pytest.mark.parametrize("true", TRUE, ids=lambda true: true.id)
def test_a_true_claim_gets_one_answer_that_can_be_sent(prover, true):
    answer = ask(prover, true)
    assert isinstance(answer, Proved | Declined)
    assert answer.report.scope if isinstance(answer, Proved) else answer.reason
    assert pickle.loads(pickle.dumps(answer)) == answer == ask(prover, true)


@pytest.mark.parametrize(
    "awkward",
    [
        scalar(lambda x: le(x.numerator, x.denominator)),
        claim(p=distributions())(lambda p: le(sum(p.scaled()[0]), p.scaled()[1])),
        scalar(lambda x: le(round(x), 1)),
    ],
)
def test_a_reason_is_in_the_users_terms(prover, awkward):
    answer = ask(prover, awkward)
    assert isinstance(answer, Declined)
    assert not any(word in answer.reason for word in ("Symbol", "Truth", "Term", "Error", "0x"))
    assert answer.is_foreign or "test_conformance.py, line" in answer.reason
