"""Lemmas as a user types them, from the claim's body to the kernel."""

from fractions import Fraction

import pytest

from constructions import bernoulli, binary_entropy, cosh, exp, kl, log, power, sqrt, tanh
from verify import claim, ge, integers, le, rationals, require
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.interface import Proved
from verify.proofs.table import PROVERS

UNIT, INNER = rationals(0, 1), rationals(0, 1, open_low=True, open_high=True)
REAL, POSITIVE = rationals(None, None), rationals(0, None, open_low=True)


@claim(p=UNIT, q=UNIT)
def pinsker(p, q):
    return ge(kl(bernoulli(p), bernoulli(q)), 2 * (p - q) ** 2)


@claim(p=INNER, q=INNER)
def relative_pinsker(p, q):
    require("ordered", p <= q)
    return ge(kl(bernoulli(p), bernoulli(q)), (p - q) ** 2 / (2 * q))


@claim(p=UNIT)
def entropy_from_above(p):
    return le(binary_entropy(p), 2 * log(2) * sqrt(p * (1 - p)))


@claim(p=UNIT)
def entropy_in_bits(p):
    return ge(binary_entropy(p, base=2), 4 * p * (1 - p))


@claim(x=REAL)
def hyperbolic(x):
    return le(cosh(x), exp(x**2 / 2)), le(abs(tanh(x)), abs(x))


@claim(a=POSITIVE, x=POSITIVE, b=REAL)
def below_a_log(a, x, b):
    require("below", x <= a * log(x) + b)
    return le(x, 2 * a * log(2 * a) + 2 * b - 2 * a)


@claim(p=UNIT, n=integers(0))
def no_success(p, n):
    return le((1 - p) ** n, exp(-p * n))


@claim(x=POSITIVE)
def compound_interest(x):
    return le(power(1 + 1 / x, x), exp(1))


@claim(x=rationals(Fraction(-1, 2), 2))
def by_branches(x):
    if x < 0:
        return ge(log(1 + x), 2 * x)
    return ge(log(1 + x), min(x / 2, Fraction(1, 2)))


@pytest.mark.parametrize(
    "lemma",
    [
        pinsker,
        relative_pinsker,
        entropy_from_above,
        entropy_in_bits,
        hyperbolic,
        below_a_log,
        no_success,
        compound_interest,
        by_branches,
    ],
)
def test_it_is_proved_from_its_body(lemma):
    answer = PROVERS["scalars"](Task(lemma, Options()))
    assert isinstance(answer, Proved), answer
    assert not answer.is_bounded
