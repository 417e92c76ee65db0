"""Sums of draws against brute force, and unbounded laws against scipy."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import constructions as c
from constructions import Distribution, sum_of_draws

LAWS = [
    Distribution({-1: "1/6", 0: 0, 3: "5/6"}),
    Distribution({F(1, 2): "1/3", F(7, 2): "1/3", F(-5, 2): "1/3"}),
    Distribution({F(1, 9973): "1/2", F(1, 7): "1/4", 10**9: "1/4"}),
    Distribution({c.sqrt(2): "1/3", 1: "2/3"}),
    Distribution.normalized([1, c.exp(1), 2]),
    Distribution({5: 1}),
]


@pytest.mark.parametrize("n", [0, 1, 4])
@pytest.mark.parametrize("p", LAWS)
def test_a_sum_has_the_law_of_brute_force(p, n):
    law = sum_of_draws(p, n)
    assert dict(law.items()) == dict(c.push_forward(c.iid(p, n), sum).items())
    assert list(law.space) == sorted(law.space)


def test_thousands_of_draws():
    assert sum_of_draws(c.bernoulli("1/3"), 3000) == c.binomial(3000, "1/3")
    dice = sum_of_draws(c.uniform(6), 2000)
    assert c.probability(dice, lambda s: s >= 9999) == F(2001, 6**2000)


def test_a_sum_past_the_limits_is_refused():
    for p, n in [(c.uniform(6), 10**6), (LAWS[2], 5000), (c.uniform(2), 10**30)]:
        with pytest.raises(c.TooLargeError):
            sum_of_draws(p, n)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (c.geometric("1/3"), stats.geom(1 / 3)),
        (c.poisson("7/2"), stats.poisson(3.5)),
        (c.poisson(90), stats.poisson(90)),
        (c.laplace(2, mean=1), stats.laplace(1, 2)),
        (c.discrete_laplace(2, mean=1), stats.dlaplace(1 / 2, 1)),
    ],
)
def test_unbounded_laws_agree_with_scipy(ours, theirs):
    is_discrete = hasattr(theirs.dist, "pmf")
    for x in [-2, F(-1, 2), 0, 1, F(5, 2), 3, 20, 80]:
        mass = theirs.pmf(float(x)) if is_discrete else 0
        assert float(ours.at_most(x)) == pytest.approx(theirs.cdf(float(x)))
        assert float(ours.at_least(x)) == pytest.approx(theirs.sf(float(x)) + mass)
        if is_discrete:
            assert float(ours[x]) == pytest.approx(mass)
        else:
            assert float(ours.density(x)) == pytest.approx(theirs.pdf(float(x)))
    assert (float(ours.mean), float(ours.variance)) == pytest.approx(theirs.stats())
    grid = np.arange(-400, 400, 1 if is_discrete else 1 / 512)
    weights = theirs.pmf(grid) if is_discrete else theirs.pdf(grid) / 512
    assert float(c.mgf(ours, F(1, 10))) == pytest.approx(weights @ np.exp(grid / 10), rel=1e-5)


def test_tails_are_exact_and_never_cut_off():
    law = c.poisson(3)
    assert sum(law[k] for k in range(8)) == law.at_most(7)
    assert law[10**4] < law.at_least(10**4) < 2 * law[10**4]
    noise = c.discrete_laplace(1)
    assert noise.at_least(10**6) == c.exp(1) * noise.at_least(10**6 + 1)
    assert c.mgf(c.geometric("1/2"), c.log(2)) == c.INFINITY


def test_a_table_is_a_joint_law():
    joint = Distribution(np.array([[0.125, 0.125, 0.25], [0.125, 0.125, 0.25]]))
    assert joint == c.product(c.uniform(2), Distribution(["1/4", "1/4", "1/2"]))
    assert Distribution.normalized([[[1, 0]], [[0, 3]]])[1, 0, 1] == F(3, 4)
    with pytest.raises(c.InputError, match="one length"):
        Distribution([["1/2"], ["1/4", "1/4"]])
