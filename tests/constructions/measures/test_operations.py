import math
import pickle
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    INFINITY,
    Channel,
    Distribution,
    FloatError,
    InputError,
    Space,
    SpaceMismatchError,
    TooLargeError,
    bernoulli,
    binomial,
    conditional,
    covariance,
    dirac,
    expectation,
    iid,
    log,
    marginal,
    markov_chain,
    probability,
    product,
    product_space,
    push_forward,
    sqrt,
    uniform,
    variance,
)
from tests.strategies import events_on, laws_on

X, Y = Space(3, "X"), Space("ab")


def any_laws_on(space):
    """Small, huge and real masses, as each takes its own route."""
    real = laws_on(space).map(lambda p: Distribution.normalized([m * sqrt(2) for m in p], space))
    return st.one_of(laws_on(space), laws_on(space, 10**30), real)


def channels(source, target):
    rows = st.lists(any_laws_on(target), min_size=len(source), max_size=len(source))
    return rows.map(lambda listed: Channel(listed, source))


values = st.lists(st.fractions(-3, 3), min_size=3, max_size=3)


@given(any_laws_on(X), any_laws_on(Y))
def test_products_and_marginals(p, q):
    joint = product(p, q)
    assert dict(joint.items()) == {(x, y): p[x] * q[y] for x in X for y in Y}
    assert (marginal(joint, 0), marginal(joint, 1)) == (p, q)
    assert marginal(joint, (1, 0)) == product(q, p)
    assert marginal(pickle.loads(pickle.dumps(joint)), 0) == p
    assert iid(q, 3) == product(q, q, q)


def test_joint_laws_may_be_written_as_dicts():
    joint = Distribution({("b", 0): "1/4", ("a", 0): "1/4", ("a", 1): "1/2"})
    assert marginal(joint, 0) == Distribution({"b": "1/4", "a": "3/4"})


def test_no_draws_give_the_empty_tuple():
    assert iid(uniform(2), 0) == dirac((), [()])


@given(any_laws_on(X), st.lists(st.sampled_from("ab"), min_size=3, max_size=3))
def test_push_forward(p, images):
    expected = Distribution([p(x for x in X if images[x] == y) for y in Y], Y)
    for f in (images, dict(enumerate(images)), images.__getitem__):
        assert push_forward(p, f, Y) == expected
    assert push_forward(p, images).space == push_forward(uniform(X), images).space


@given(any_laws_on(X), events_on(X))
def test_conditioning(p, event):
    if p(event) == 0:
        with pytest.raises(InputError, match="probability 0"):
            conditional(p, event)
    else:
        assert list(conditional(p, event)) == [p(event & {x}) / p(event) for x in X]
        assert conditional(p, lambda x: x in event) == conditional(p, event)


@given(st.integers(0, 5), st.one_of(st.fractions(0, 1), st.just(log(2))))
def test_binomial(n, p):
    law = binomial(n, p)
    assert list(law) == [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    assert law == push_forward(iid(bernoulli(p), n), sum)
    assert (expectation(law), variance(law)) == (n * p, n * p * (1 - p))


@given(any_laws_on(X), values, values)
def test_moments(p, f, g):
    mean_f, mean_g = (sum(p[x] * h[x] for x in X) for h in (f, g))
    assert expectation(p, f) == mean_f
    assert covariance(p, f, g) == sum(p[x] * (f[x] - mean_f) * (g[x] - mean_g) for x in X)
    assert probability(p, lambda x: f[x] > 0) == p(x for x in X if f[x] > 0)


def test_a_null_point_hides_an_infinite_value():
    assert expectation(dirac(0, 2), [log(2), INFINITY]) == log(2)
    assert expectation(uniform(2), [0, INFINITY]) is INFINITY
    assert variance(dirac(0, 2), [1, INFINITY]) == 0


@given(any_laws_on(X), channels(X, Y), channels(Y, X))
def test_channels(p, K, L):
    assert list(K(p)) == [sum(p[x] * K[x][y] for x in X) for y in Y]
    assert K.then(L)(p) == L(K(p))
    chain = markov_chain(p, K, L)
    assert all(chain[x, y, z] == p[x] * K[x][y] * L[y][z] for x, y, z in chain.space)
    assert marginal(chain, (0, 1)) == K.joint(p)


def test_channels_from_dicts():
    K = Channel({"a": [1, 0], "b": ["1/2", "1/2"]})
    assert Channel([[1, 0], uniform(2)], "ab") == K
    assert str(K) == "{'a' ↦ (1, 0), 'b' ↦ (1/2, 1/2)}"


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: iid(uniform(2), 10**12), TooLargeError),
        (lambda: iid(uniform(1), 10**12), TooLargeError),
        (lambda: binomial(10**9, F(1, 3)), TooLargeError),
        (lambda: binomial(-1, 0), InputError),
        (lambda: binomial(2, 2), InputError),
        (lambda: bernoulli(0.5), FloatError),
        (lambda: expectation(uniform(2), lambda x: x / 2), FloatError),
        (lambda: expectation(uniform(2), [1]), InputError),
        (lambda: expectation(uniform(2), {0: 1}), InputError),
        (lambda: expectation(uniform("ab")), InputError),
        (lambda: push_forward(uniform(2), lambda x: x / 2), FloatError),
        (lambda: push_forward(uniform(2), lambda x: [x]), InputError),
        (lambda: push_forward(uniform(2), [0, 5], 2), SpaceMismatchError),
        (lambda: Channel([[1], [1]])(uniform(3)), SpaceMismatchError),
        (lambda: Channel([[1], [1]], 3), InputError),
        (lambda: markov_chain(uniform(3), Channel([[1], [1]])), SpaceMismatchError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()


def test_a_product_keeps_labels_that_are_equal_but_differ_in_type():
    assert repr(product_space([0, 1], 1).points) == "((0, 0), (1, 0))"
    assert repr(product_space([False, True], 1).points) == "((False, 0), (True, 0))"
