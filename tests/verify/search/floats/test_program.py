from fractions import Fraction
from itertools import accumulate
from random import Random

import numpy as np
import pytest

from constructions.exact.rationals import approximate
from verify.search.floats.operations import NotCompilableError
from verify.search.floats.program import Program
from verify.symbolic.terms import Term, number, variable
from verify.symbolic.valuations import Valuation

NAMES = [f"x{i}" for i in range(12)]
X = [variable(name) for name in NAMES]


def random_roots(random):
    """Terms that share their parts, and are defined at positive values."""
    pool = [*X, number(Fraction(3, 7)), number(2)]

    def some(count):
        return [random.choice(pool) for _ in range(count)]

    def log1p(term):
        return Term("log", Term("+", number(1), term))

    makers = [
        lambda: [Term(random.choice(["+", "min", "max"]), *some(random.randint(2, 6)))],
        lambda: [Term(random.choice("*/"), *some(2))],
        lambda: [Term("*", *random.sample(X, 3))],
        lambda: [Term("power", *some(1), random.choice([number(Fraction(1, 2)), number(2), X[0]]))],
        lambda: [log1p(*some(1)), Term("exp", Term("-", *random.sample(X, 2)))],
        lambda: [Term("abs", Term("-", *(Term("*", X[1], log1p(x)) for x in X[2:4])))],
        lambda: [Term("if", Term("<", *random.sample(X, 2)), *some(2))],
        lambda: [Term("ranked", k, *X[:5]) for k in (1, 3)],
        lambda: list(accumulate(some(6), lambda a, b: Term("+", a, b))),
        lambda: [
            Term("+", *(Term("*", a, X[k + i]) for i, a in enumerate(X[:3]))) for k in range(9)
        ],
        lambda: [Term("call", random.choice(["normal_cdf", "erf", "gamma"]), random.choice(X))],
    ]
    for _ in range(25):
        pool += random.choice(makers)()
    return random.sample(pool, 25)


@pytest.mark.parametrize("seed", range(12))
def test_values_error_bounds_and_gradients_agree_with_exact_arithmetic(seed):
    roots = random_roots(Random(seed))
    program, random = Program(roots, NAMES), np.random.default_rng(seed)
    points = random.uniform(0.5, 1.5, (len(NAMES), 701))
    exact = Valuation(dict(zip(NAMES, map(Fraction, points[:, -1]), strict=True)))
    expected = [approximate(exact(root)) for root in roots]
    assert program.values(points)[:, -1] == pytest.approx(expected, rel=1e-9)

    point, weights = points[:, -1:], random.random((len(roots), 1))
    done = program.forward(point)
    gradient = program.gradient(done, weights)[:, 0]
    assert (np.abs(done.values[:, 0] - expected) <= 4 * done.errors[:, 0]).all()
    steps = 1e-6 * np.eye(len(NAMES))
    above, below = ((weights * program.values(point + s)).sum(axis=0) for s in (steps, -steps))
    assert gradient == pytest.approx((above - below) / 2e-6, rel=1e-4, abs=1e-5)


def test_cancellation_shows_in_the_error_bound():
    lost = Term("-", Term("+", number(1), X[0]), number(1))
    done = Program([lost, X[0]], NAMES[:1]).forward(np.array([[1e-20]]))
    assert done.values[0, 0] == 0
    assert done.errors[0, 0] > 1e-20 > 1e10 * done.errors[1, 0]


def test_a_branch_that_is_not_taken_may_be_undefined():
    root = Term("if", Term("<", number(0), X[0]), Term("power", X[0], number(Fraction(1, 2))), X[0])
    program = Program([root], NAMES[:1])
    with np.errstate(all="ignore"):
        done = program.forward(np.array([[-3.0]]))
        assert program.gradient(done, np.ones((1, 1))) == 1
    assert np.isfinite(done.errors).all()


def test_a_softened_maximum_lies_above_and_has_its_own_gradient():
    program, point = Program([Term("max", *X)], NAMES), np.linspace(1, 1.1, 12)[:, None]
    done = program.forward(point, softness=0.05)
    gradient = program.gradient(done, np.ones((1, 1)))[:, 0]
    moved = program.forward(point + 1e-7 * np.eye(12), softness=0.05).values[0]
    assert done.values[0, 0] > 1.1
    assert gradient == pytest.approx((moved - done.values[0]) / 1e-7, abs=1e-5)


def test_partial_sums_take_few_steps():
    many = [variable(f"y{i}") for i in range(200)]
    sums = accumulate(many, lambda a, b: Term("+", a, b))
    program = Program([Term("+", *(Term("log", s) for s in sums))], [f"y{i}" for i in range(200)])
    assert program.steps < 10


def test_an_unknown_function_is_declined():
    with pytest.raises(NotCompilableError):
        Program([Term("call", "zeta", X[0])], NAMES)
