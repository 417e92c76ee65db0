from fractions import Fraction
from random import Random

import pytest

from constructions import exp, log
from verify.search.rates.limits import Limits
from verify.search.rates.series import Series, Unsettled
from verify.symbolic.terms import Term, number, variable
from verify.symbolic.valuations import UNDEFINED, Valuation

L, LOG = Series.iterated_log(0), Series.iterated_log(1)
ONE, TWO, HALF = map(Series.constant, (1, 2, Fraction(1, 2)))


@pytest.mark.parametrize(
    ("series", "limit"),
    [
        (((L + ONE) ** HALF - L**HALF) * L**HALF, Fraction(1, 2)),
        ((ONE - ONE / L) ** L, exp(-1)),
        (((ONE + ONE / L).log() - ONE / L) * L * L, Fraction(-1, 2)),
        ((TWO**L + L).log() / L, log(2)),
        ((L / TWO).floor() / L, Fraction(1, 2)),
        ((ONE - ONE / L).floor() + TWO, 2),
    ],
)
def test_known_limits(series, limit):
    assert series.terms[0] == ((), limit)


def test_scales_are_ordered_however_late_they_cross():
    assert (L ** Series.constant(Fraction(1, 1000)) - LOG ** Series.constant(1000)).sign() == 1
    assert ((LOG**HALF).exp() - L ** Series.constant(Fraction(1, 1000))).sign() == -1


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: ((L / TWO).floor() - L / TWO).sign(),
        lambda: ((L + ONE) ** HALF * (L + ONE) ** HALF - L - ONE).sign(),
        lambda: (-L).log(),
        lambda: ONE / (L - L),
        lambda: LOG.floor().exp(),
    ],
)
def test_what_the_terms_do_not_show_is_not_guessed(attempt):
    with pytest.raises(Unsettled):
        attempt()


def random_term(random, depth):
    if depth == 0:
        return random.choice(
            [variable("L"), variable("L"), number(1), number(random.randint(2, 3))]
        )
    a, b = (random_term(random, depth - 1) for _ in range(2))
    operation = random.choice(["+", "-", "-", "*", "/", "/", "max", "min", "log", "power", "floor"])
    if operation == "power":
        return Term("power", a, number(Fraction(random.choice([-1, 1, 3]), 2)))
    return Term(operation, a) if operation in ("log", "floor") else Term(operation, a, b)


def test_signs_agree_with_exact_values_far_out():
    random, compared = Random(0), 0
    for _ in range(400):
        term = random_term(random, 3)
        try:
            sign = Limits({"L": L})(term).sign()
        except Unsettled:
            continue
        value = Valuation({"L": 10**40 + 1})(term)
        try:
            assert (value > 0) - (value < 0) == sign
        except UNDEFINED:
            continue
        compared += 1
    assert compared > 250
