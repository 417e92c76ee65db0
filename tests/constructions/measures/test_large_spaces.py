"""Past 64 points, masks are read and written another way, which must agree with the definitions."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    Distribution,
    Family,
    HypothesisClass,
    SmoothFamily,
    best_sigma,
    family_profile,
    single,
    uniform,
)


@st.composite
def weights_and_points(draw):
    size, source = draw(st.sampled_from([3, 64, 65, 300])), draw(st.randoms(use_true_random=True))
    rows = [[1] + [source.randrange(4) for _ in range(size - 1)] for _ in range(3)]
    return rows, source.choices(range(size), k=draw(st.sampled_from([0, 1, 5, size])))


@given(weights_and_points())
def test_events_and_their_masses(case):
    [weights, *_], points = case
    p = Distribution.normalized(weights)
    assert list(p.space.event(points)) == sorted(set(points))
    assert p(points) == Fraction(sum(weights[x] for x in set(points)), sum(weights))
    assert list(p.support) == [x for x, weight in enumerate(weights) if weight]


@given(weights_and_points())
def test_point_envelopes_are_those_of_the_singletons(case):
    listed = Family(map(Distribution.normalized, case[0]))
    for family in (listed, SmoothFamily(listed[0], "1/3")):
        assert list(family.point_envelopes()) == [family.envelope([x]) for x in family.space]


@given(weights_and_points())
def test_a_class_drops_repeats_and_keeps_its_columns(case):
    rows = [tuple(weight % 2 for weight in row) for row in case[0]]
    functions, distinct = HypothesisClass.from_table(rows * 2), list(dict.fromkeys(rows))
    assert list(functions.table()) == distinct
    columns = zip(*distinct, strict=True)
    assert list(functions.columns()) == [sum(y << j for j, y in enumerate(c)) for c in columns]


def test_the_best_sigma_of_a_wide_family():
    n = 20_000
    family = Family([uniform(n), Distribution.normalized([1, 0] * (n // 2))])
    assert best_sigma(family, uniform(n)) == Fraction(1, 2)
    assert family_profile(single(uniform(5_000)), [1]).bases[0].sigma == 1
