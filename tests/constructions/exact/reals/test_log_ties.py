from fractions import Fraction
from math import prod
from random import Random

import pytest

from constructions import exp, log, sqrt
from constructions.exact.reals.expressions import compile_program
from constructions.exact.reals.log_ties import logs_cancel
from constructions.exact.reals.number import leaf


def logs_of(*terms, scale=1):
    return leaf("logs", terms, scale)


def combination(random, most):
    """A number with shared parts, and the rational whose log is 6 times that number."""
    parts = []
    for _ in range(3):
        terms = [
            (random.randint(-2, 2), random.randint(1, most), random.randint(1, most))
            for _ in range(2)
        ]
        scale = random.choice((1, 2, 3))
        power = prod(Fraction(n, d) ** (w * 6 // scale) for w, n, d in terms)
        parts.append((logs_of(*terms, scale=scale), power))
    for _ in range(4):
        (x, a), (y, b) = random.choice(parts), random.choice(parts)
        parts.append(random.choice([(x + y, a * b), (x - y, a / b), (-x, 1 / a)]))
    return parts[-1]


@pytest.mark.parametrize("seed", range(4))
def test_logs_cancel_exactly_when_the_product_is_one(seed):
    random, seen = Random(seed), set()
    for _ in range(300):
        value, power = combination(random, most=4)
        seen.add(power == 1)
        assert logs_cancel(compile_program(value)) == (power == 1)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(20))
def test_a_tie_of_long_numbers_is_told_from_a_near_miss(seed):
    value, power = combination(Random(seed), most=10**25)
    top, bottom = power.as_integer_ratio()
    assert value == logs_of((1, top, bottom), scale=6)
    above = logs_of((1, top * 10**80 + 1, bottom * 10**80), scale=6)
    assert not logs_cancel(compile_program(value - above))
    assert value < above


@pytest.mark.parametrize("rest", [Fraction(1, 10**90), exp(-200), sqrt(2) / 10**90])
def test_a_term_that_is_no_log_is_not_overlooked(rest):
    assert log(2) + log(3) + rest > log(6)
