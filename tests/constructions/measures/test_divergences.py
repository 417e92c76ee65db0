import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    INFINITY,
    ConvexFunction,
    Distribution,
    FloatError,
    InputError,
    Space,
    SpaceMismatchError,
    bernoulli,
    chi_squared,
    dirac,
    exp,
    f_divergence,
    hockey_stick,
    iid,
    kl,
    log,
    renyi,
    sqrt,
    squared_hellinger,
    total_variation,
    uniform,
)
from tests.strategies import laws_on

laws = st.one_of(laws_on(Space(3), 4), laws_on(Space(3), 10**30))
small_laws = laws_on(Space(3), 4)


def with_real_masses(p):
    return Distribution.normalized([mass * sqrt(2) for mass in p])


@given(laws, laws, st.fractions(0, 3))
def test_total_variation_and_hockey_stick_are_maxima_over_events(p, q, gamma):
    events = list(p.space.events())
    assert total_variation(p, q) == max(p(A) - q(A) for A in events)
    assert hockey_stick(p, q, gamma) == max(p(A) - gamma * q(A) for A in events)
    assert hockey_stick(p, q, exp(1)) == max(p(A) - exp(1) * q(A) for A in events)
    assert hockey_stick(p, q, INFINITY) == p(~q.support)


@given(laws, laws)
def test_definitions(p, q):
    assert squared_hellinger(p, q) == sum((sqrt(p[x]) - sqrt(q[x])) ** 2 for x in p.space) / 2
    if p.support <= q.support:
        assert kl(p, q) == sum(p[x] * log(p[x] / q[x]) for x in p.support)
        assert chi_squared(p, q) == sum((p[x] - q[x]) ** 2 / q[x] for x in q.support)
    else:
        assert kl(p, q) is chi_squared(p, q) is INFINITY


@given(small_laws, small_laws)
def test_real_masses_give_the_same_values(p, q):
    for divergence in (total_variation, kl, chi_squared, squared_hellinger):
        assert divergence(with_real_masses(p), q) == divergence(p, q)


@given(small_laws, small_laws)
def test_renyi_at_its_special_orders(p, q):
    assert renyi(p, q, 0) == -log(q(p.support))
    assert renyi(p, q, "1/2") == -2 * log(1 - squared_hellinger(p, q))
    assert renyi(p, q, 1) == kl(p, q)
    assert renyi(p, q, 2) == log(1 + chi_squared(p, q))
    assert renyi(p, q, INFINITY) == max(log(p[x]) - log(q[x]) for x in p.support)


@given(small_laws, small_laws, st.sampled_from([F(1, 3), F(653, 168), sqrt(2)]))
def test_renyi_adds_over_products(p, q, order):
    assert renyi(iid(p, 2), iid(q, 2), order) == 2 * renyi(p, q, order)


def test_renyi_at_a_general_order():
    p, q = bernoulli("1/2"), bernoulli("1/4")
    expected = math.log(0.5**2.5 * (0.25**-1.5 + 0.75**-1.5)) / 1.5
    assert float(renyi(p, q, "5/2")) == pytest.approx(expected)
    assert kl(p, q) < renyi(p, q, 10**12) < log(2)


@given(laws, laws)
def test_f_divergences_include_the_named_ones(p, q):
    half = F(1, 2)
    assert f_divergence(p, q, ConvexFunction([(half, -half), (-half, half)])) == total_variation(
        p, q
    )
    assert f_divergence(p, q, lambda t: t * log(t), INFINITY) == kl(p, q)
    assert f_divergence(p, q, lambda t: -log(t), 0) == kl(q, p)
    assert f_divergence(p, q, lambda t: 1 - sqrt(t), 0) == squared_hellinger(p, q)


@given(laws, laws, st.lists(st.tuples(st.fractions(), st.fractions()), min_size=1, max_size=4))
def test_the_integer_kernel_of_f_divergences_follows_the_definition(p, q, lines):
    at_one = max(a + b for a, b in lines)
    f = ConvexFunction((a, b - at_one) for a, b in lines)
    steepest = max(a for a, _ in lines)
    assert f_divergence(p, q, f) == f_divergence(p, q, lambda t: f(t), steepest)


def test_huge_denominators():
    p, q = uniform(2), bernoulli(F(1, 2) + F(1, 10**10_000))
    assert 2 * total_variation(p, q) ** 2 < kl(p, q) < chi_squared(p, q)
    assert kl(iid(p, 2), iid(q, 2)) == 2 * kl(p, q)


@pytest.mark.parametrize("divergence", [kl, total_variation, chi_squared, squared_hellinger])
def test_bad_arguments(divergence):
    with pytest.raises(SpaceMismatchError):
        divergence(uniform(2), uniform("ab"))
    with pytest.raises(InputError, match="Distribution"):
        divergence([1, 0], uniform(2))


def test_bad_parameters():
    p, q = uniform(2), dirac(0, 2)
    for divergence in (renyi, hockey_stick):
        with pytest.raises(InputError, match="negative"):
            divergence(p, q, -1)
    with pytest.raises(InputError, match="zero_at=1"):
        f_divergence(p, q, lambda t: t * t)
    with pytest.raises(InputError, match="slope_at_infinity"):
        f_divergence(p, q, lambda t: t * t - 1)
    with pytest.raises(FloatError):
        f_divergence(p, p, lambda t: t * math.log(t))
    for lines in ([], [1, 2], [(1, 2, 3)]):
        with pytest.raises(InputError, match="convex function"):
            ConvexFunction(lines)
