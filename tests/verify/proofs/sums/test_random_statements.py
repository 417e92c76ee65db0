"""Seeded random statements, many of them false or undefined, against brute force."""

import random
from fractions import Fraction
from itertools import product

import pytest

from constructions import Distribution, SmoothcheckError, UndecidedError, log, sqrt
from tests.verify.proofs.sums.attempts import is_proved
from tests.verify.proofs.sums.statements import LAW, NON_NEGATIVE
from verify import claim, le, sequences
from verify.symbolic.obstacles import Obstacle

SUMMANDS = [
    lambda a, b: abs(a - b),
    lambda a, b: a * b,
    lambda a, b: a * a,
    lambda a, b: min(a, b),
    lambda a, b: sqrt(a * b),
    lambda a, b: a if b == 0 else 0,
    lambda a, b: a / (1 + b),
    lambda a, b: a * a / b,
    lambda a, b: a * log(a) - a * log(b),
    lambda a, b: -a * log(a),
]
SHAPES = [
    lambda s: s,
    lambda s: s * s,
    lambda s: 2 * s,
    lambda s: 1 + s,
    lambda s: log(1 + s),
    lambda s: Fraction(1),
    lambda s: 1 - s,
]


@claim(p=LAW, q=LAW)
def on_a_space(p, q, f=None, g=None, left=None, right=None):
    return le(left(sum(map(f, p, q))), right(sum(map(g, p, q))))


@claim(a=sequences(NON_NEGATIVE))
def on_a_sequence(a, f=None, g=None, left=None, right=None):
    first = second = running = Fraction(0)
    for x in a:
        running += x
        first, second = first + f(x, running), second + g(x, running)
    return le(left(first), right(second))


def laws():
    for size, total in ((1, 1), (2, 10), (3, 3)):
        rows = [row for row in product(range(total + 1), repeat=size) if sum(row) == total]
        yield from product(map(Distribution.normalized, rows), repeat=2)


def rows():
    values = [Fraction(0), Fraction(1, 5), Fraction(1), Fraction(7)]
    yield from ((row,) for size in (1, 2, 3) for row in product(values, repeat=size))
    yield from (((value,) * 30,) for value in values)


def holds(statement, instance):
    try:
        return bool(statement(*instance))
    except UndecidedError:
        return True
    except (ArithmeticError, SmoothcheckError):
        return False


@pytest.mark.slow
@pytest.mark.parametrize(("template", "instances"), [(on_a_space, laws), (on_a_sequence, rows)])
def test_whatever_is_proved_survives_brute_force(template, instances):
    chance, proved, false = random.Random(1), 0, 0
    for _ in range(25):
        f, g = chance.choices(SUMMANDS, k=2)
        left, right = chance.choices(SHAPES, k=2)
        statement = template.variant(f=f, g=g, left=left, right=right)
        is_true = all(holds(statement, instance) for instance in instances())
        try:
            has_proof = is_proved(statement, work=40_000)
        except Obstacle:
            has_proof = False
        assert is_true or not has_proof
        proved, false = proved + has_proof, false + (not is_true)
    assert proved >= 2
    assert false >= 5
