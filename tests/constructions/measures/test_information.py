from fractions import Fraction as F

import pytest
from hypothesis import given

from constructions import (
    Distribution,
    InputError,
    are_independent,
    bernoulli,
    binary_entropy,
    conditional_entropy,
    entropy,
    exp,
    kl,
    log,
    marginal,
    mutual_information,
    product,
    product_space,
    uniform,
)
from tests.strategies import laws_on

joints = laws_on(product_space(2, "abc", 2), 3)


def H(joint, *coordinates):
    return -sum(mass * log(mass) for mass in marginal(joint, coordinates))


@given(joints)
def test_every_quantity_is_a_sum_of_entropies(joint):
    assert entropy(joint) == H(joint, 0, 1, 2)
    assert conditional_entropy(joint) == H(joint, 0, 1) - H(joint, 1)
    assert conditional_entropy(joint, 2, given=(1, 0)) == H(joint, 0, 1, 2) - H(joint, 0, 1)
    assert mutual_information(joint, 0, 0) == H(joint, 0)
    assert mutual_information(joint, (0, 2), 1) == H(joint, 0, 2) + H(joint, 1) - entropy(joint)
    expected = H(joint, 0, 2) + H(joint, 1, 2) - entropy(joint) - H(joint, 2)
    assert mutual_information(joint, given=2) == expected
    assert mutual_information(joint, given=2, base=2) == expected / log(2)
    assert are_independent(joint, given=2) == (expected == 0)


@given(joints)
def test_mutual_information_is_the_divergence_from_the_product(joint):
    independent = product(marginal(joint, 0), marginal(joint, 1))
    assert mutual_information(joint) == kl(marginal(joint, (0, 1)), independent)
    assert are_independent(independent)


def test_independence_looks_at_absent_points_too():
    assert not are_independent(Distribution({(0, 0): "1/2", (1, 1): "1/2"}))


def test_known_values():
    assert entropy(uniform(8), base=2) == 3
    assert binary_entropy(0) == binary_entropy(1) == 0
    assert binary_entropy(F(1, 4)) == log(4) - 3 * log(3) / 4


def test_real_masses():
    p = bernoulli(1 / (1 + exp(1)))
    assert entropy(p) == log(1 + exp(1)) - p[0]
    assert mutual_information(product(p, p)) == 0
    assert conditional_entropy(product(p, p)) == entropy(p)


def test_bad_arguments():
    with pytest.raises(InputError, match="tuples"):
        mutual_information(uniform(4))
    with pytest.raises(InputError, match="0 to 1"):
        mutual_information(uniform(product_space(2, 2)), given=2)
    with pytest.raises(InputError, match="base"):
        entropy(uniform(2), base=1)
