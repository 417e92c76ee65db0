import itertools
import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError
from constructions.learning.classes import thresholds
from constructions.measures.distribution import Distribution, dirac, uniform
from constructions.measures.space import Space
from constructions.privacy.accuracy import failure_probability, labelled
from constructions.privacy.audits import audit_privacy, audit_pure_privacy
from constructions.privacy.exponential import exponential_learner
from constructions.privacy.reduction import threshold_reduction
from tests.constructions.privacy import naive
from tests.strategies import laws_on

X = Space(3)


@st.composite
def reductions(draw):
    sets = draw(st.sampled_from([[[0]], [[0], [1]], [[0, 2], [1]], [[2], [0], [1]]]))
    members = [draw(laws_on(X).filter(lambda mu, A=A: mu(A) > 0)) for A in sets]
    rest = ~X.event().union(*sets)
    return threshold_reduction(sets, members, rest if draw(st.booleans()) else ())


def draws(reduction, indices):
    for points in itertools.product(X, repeat=len(indices)):
        pairs = list(zip(indices, points, strict=True))
        yield pairs, math.prod(reduction.members[a][x] for a, x in pairs)


@given(reductions(), naive.learners_on(X), st.data())
def test_the_outer_learner_follows_the_definition(reduction, inner, data):
    outer, A, mu = reduction.learner(inner), reduction.sets, reduction.members
    dataset = data.draw(st.sampled_from(naive.datasets(outer)))
    expected = dict.fromkeys(outer.outputs, 0)
    for pairs, chance in draws(reduction, [a for a, _ in dataset]):
        replaced = [
            (x, int((y == 1 and x in A[a]) or x in reduction.always_one))
            for (a, x), (_, y) in zip(pairs, dataset, strict=True)
        ]
        for h, mass in inner(replaced).items():
            ones = (a for a in reduction.indices if mu[a](h & A[a]) / mu[a](A[a]) >= Fraction(1, 2))
            expected[reduction.indices.event(ones)] += chance * mass
    assert dict(outer(dataset).items()) == expected


@given(reductions(), naive.learners_on(X, max_size=1), naive.ratios)
def test_privacy_is_kept_for_any_inner_learner(reduction, inner, ratio):
    assert audit_privacy(reduction.learner(inner), ratio).beta <= audit_privacy(inner, ratio).beta


@given(reductions(), st.integers(0, 2), st.data())
def test_the_collision_probability_follows_the_definition(reduction, size, data):
    nu, A = data.draw(laws_on(reduction.indices)), reduction.sets
    expected = sum(
        math.prod(nu[a] for a in indices) * chance
        for indices in itertools.product(reduction.indices, repeat=size)
        for pairs, chance in draws(reduction, indices)
        if any(x in A[j] for a, x in pairs for j in reduction.indices if j != a)
    )
    assert reduction.collision_probability(nu, size) == expected


@given(reductions())
def test_rounding_undoes_lifting(reduction):
    outer_class = thresholds(reduction.indices)
    assert list(reduction.functions) == [reduction.lift(g) for g in outer_class]
    assert all(reduction.rounded(reduction.lift(g)) == g for g in outer_class)


def test_end_to_end_with_the_exponential_mechanism():
    members = [Distribution(["3/4", "1/1000", "249/1000"]), Distribution([0, "3/4", "1/4"])]
    reduction = threshold_reduction([[0], [1]], members)
    outer = reduction.learner(exponential_learner(reduction.functions, 12, 2))
    F = thresholds(2)
    assert 0 < failure_probability(outer, F, labelled(uniform(2), F[1]), "1/4") < Fraction(1, 4)
    small = reduction.learner(exponential_learner(reduction.functions, 4, 2))
    assert 1 < audit_pure_privacy(small).ratio <= 4
    assert "1/1000" in reduction._repr_html_()


def test_bad_input_names_its_cause():
    with pytest.raises(InputError, match="disjoint"):
        threshold_reduction([[0], [0, 1]], [uniform(2)] * 2)
    with pytest.raises(InputError, match="no mass on its own set"):
        threshold_reduction([[0]], [dirac(1, 2)])
    with pytest.raises(InputError, match="2 sets for 1"):
        threshold_reduction([[0], [1]], [uniform(2)])
    with pytest.raises(InputError, match="at least one"):
        threshold_reduction([], [])
    reduction = threshold_reduction([[0]], [uniform(2)])
    with pytest.raises(SpaceMismatchError, match="inner learner"):
        reduction.learner(exponential_learner(thresholds(3), 1, 2))
    with pytest.raises(InputError, match="0 or 1"):
        reduction.example_law((0, 2))
