from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Distribution, InputError, Space
from constructions.exact.reals.functions import sqrt
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.measures.distribution import uniform
from constructions.smoothness.tolerance.bounds import (
    piecewise_linear_tolerance,
    power_tolerance,
    step_tolerance,
)
from constructions.smoothness.tolerance.family import ToleranceFamily
from tests.constructions.smoothness.families import constrained_on

SPACE = Space(3)
GRID = [Distribution.normalized(row, SPACE) for row in product(range(9), repeat=3) if sum(row) == 8]


def belongs(family, p):
    if isinstance(family, SmoothFamily):
        return all(p[x] * family.sigma <= family.base[x] for x in p.space)
    if isinstance(family, TotalVariationBall):
        return sum(abs(p[x] - family.base[x]) for x in p.space) / 2 <= family.radius
    return all(p(A) <= family.rho(family.base(A)) for A in p.space.events())


@given(constrained_on(SPACE))
def test_membership_follows_the_definition(family):
    assert [p in family for p in GRID] == [belongs(family, p) for p in GRID]


@given(constrained_on(SPACE))
def test_the_envelope_is_attained_and_never_exceeded(family):
    members = [p for p in GRID if belongs(family, p)]
    for A in SPACE.events():
        best = family.maximizer(A)
        assert belongs(family, Distribution(best.masses))
        assert best(A) == family.envelope(A) >= max((p(A) for p in members), default=0)


@given(constrained_on(SPACE), st.lists(st.integers(-3, 3), min_size=3, max_size=3))
def test_no_member_beats_the_best_response(family, values):
    def mean(p):
        return sum(mass * value for mass, value in zip(p, values, strict=True))

    best = family.best_response(values)
    assert belongs(family, Distribution(best.masses))
    assert all(mean(p) <= mean(best) for p in GRID if belongs(family, p))
    assert family.best_response(dict(enumerate(values))) == best


def test_a_power_law_gives_irrational_members():
    family = ToleranceFamily(uniform(2), power_tolerance("1/2"))
    best = family.maximizer([1])
    assert best[1] == sqrt(Fraction(1, 2))
    assert best in family


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: SmoothFamily(uniform(2), 0), "σ must lie"),
        (lambda: TotalVariationBall(uniform(2), -1), "radius"),
        (lambda: SmoothFamily(uniform(2), 1).best_response([1]), "1 values for 2 points"),
        (lambda: ToleranceFamily(uniform(2), power_tolerance(2)), "not concave"),
        (lambda: ToleranceFamily(uniform(2), step_tolerance([("1/2", 1)])), "not concave"),
        (lambda: ToleranceFamily(uniform(2), power_tolerance(1, "1/2")), "no distribution"),
        (lambda: ToleranceFamily(uniform(2), piecewise_linear_tolerance([(0, 1)])), "tend to 0"),
        (lambda: ToleranceFamily(uniform(2), lambda z: z), "power_tolerance"),
    ],
)
def test_bad_constraints_are_refused_in_words(build, cause):
    with pytest.raises(InputError, match=cause):
        build()
