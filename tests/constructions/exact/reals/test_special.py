"""Special functions against mpmath, their ties and their far tails."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import flint
import mpmath
import pytest

from constructions import (
    INFINITY,
    PI,
    FloatError,
    InputError,
    chi_squared_cdf,
    cosh,
    erf,
    exp,
    floor,
    gamma,
    lambert_w,
    log,
    normal_cdf,
    sinh,
    sqrt,
    tanh,
)

PAIRS = [
    (normal_cdf, mpmath.ncdf),
    (erf, mpmath.erf),
    (gamma, mpmath.gamma),
    (sinh, mpmath.sinh),
    (cosh, mpmath.cosh),
    (tanh, mpmath.tanh),
    (lambda x: lambert_w(x * x), lambda x: mpmath.lambertw(x * x)),
    (
        lambda x: lambert_w(-exp(-1 - x * x), -1),
        lambda x: mpmath.lambertw(-mpmath.exp(-1 - x * x), -1),
    ),
    *(
        (
            lambda x, k=k: chi_squared_cdf(x * x, k),
            lambda x, k=k: mpmath.gammainc(k / 2, 0, x * x / 2, regularized=True),
        )
        for k in (1, 2, 3, 10)
    ),
]


@pytest.mark.parametrize("x", [F(-7, 2), F(-1, 3), F(1, 100), F(1, 2), F(7, 3), F(9)])
def test_values_agree_with_mpmath(x):
    for ours, theirs in PAIRS:
        expected = float(mpmath.re(theirs(mpmath.mpf(x.numerator) / x.denominator)))
        assert float(ours(x)) == pytest.approx(expected, rel=1e-10)


def test_ties_are_decided():
    x = F(5, 7)
    assert normal_cdf(x) + normal_cdf(-x) == 1
    assert normal_cdf(sqrt(8)) == normal_cdf(2 * sqrt(2))
    assert erf(x) == -erf(-x) == 2 * normal_cdf(sqrt(2) * x) - 1
    assert chi_squared_cdf(x * x, 1) == normal_cdf(x) - normal_cdf(-x)
    assert gamma(x + 1) == x * gamma(x)
    assert gamma(F(1, 2)) ** 2 == PI
    assert lambert_w(x) + log(lambert_w(x)) == log(x)
    assert lambert_w(-2 * exp(-2), -1) == -2 != lambert_w(-2 * exp(-2))
    lower = lambert_w(F(-1, 5), -1)
    assert lower * exp(lower) == F(-1, 5)
    assert lower < -1 < lambert_w(F(-1, 5))


@pytest.mark.parametrize("x", [100, 10**4, 10**8])
def test_a_far_tail_lies_between_the_mills_bounds(x):
    density = exp(F(-x * x, 2)) / sqrt(2 * PI)
    assert density * x / (x * x + 1) < 1 - normal_cdf(x) < density / x
    assert normal_cdf(x) < normal_cdf(x + 1) < 1
    assert 0 < 1 - erf(x) < exp(-x * x)
    assert 0 < 1 - chi_squared_cdf(x * x, 5) < exp(F(-x * x, 3))
    assert float(log(1 - normal_cdf(x))) == pytest.approx(-x * x / 2, rel=1e-2)


def test_limits():
    assert (normal_cdf(-INFINITY), normal_cdf(INFINITY)) == (0, 1)
    assert (erf(-INFINITY), tanh(-INFINITY), tanh(INFINITY)) == (-1, -1, 1)
    assert (chi_squared_cdf(-1, 3), chi_squared_cdf(INFINITY, 3)) == (0, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: gamma(0),
        lambda: gamma(-log(8) / log(2)),
        lambda: lambert_w(F(-37, 100)),
        lambda: lambert_w(1, -1),
        lambda: chi_squared_cdf(1, 0),
    ],
)
def test_outside_the_domain(call):
    with pytest.raises(InputError):
        call()


def test_a_float_is_refused():
    with pytest.raises(FloatError):
        normal_cdf(0.5)


def test_formulas_are_shown_and_pickled():
    value = PI * (1 - chi_squared_cdf(9, 3)) + lambert_w(2)
    assert str(value) == "PI*(1 - chi_squared_cdf(9, 3)) + lambert_w(2)"
    assert value.latex().startswith(r"\pi")
    assert pickle.loads(pickle.dumps(value)) == value


def test_a_coefficient_may_have_any_number_of_digits():
    big = 10**5000
    assert big * log(6) - big * log(3) == big * log(2)
    assert len(str(big * log(2))) > 5000
    assert big // 2 < floor(big * log(2)) < big


def test_threads_leave_the_precision_as_it_was():
    before = flint.ctx.prec

    def is_close_below(k):
        tiny = F(1, 10 ** (100 + k))
        return log(1 + tiny) < tiny

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(is_close_below, range(300)))
    assert flint.ctx.prec == before
