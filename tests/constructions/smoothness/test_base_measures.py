import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Distribution, Family
from constructions.errors import InputError
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.measures.distribution import dirac, uniform
from constructions.measures.named import diracs
from constructions.smoothness.base_measures import (
    mix_scales,
    mixture_base_measure,
    scale_base_measure,
)
from constructions.smoothness.packing.fragmentation import fragmentation_number
from constructions.smoothness.tolerance.bounds import small_sets_stay_small, smoothness_violation
from tests.constructions.smoothness.classes_of_laws import listed_or_constrained
from tests.constructions.smoothness.picks import random_picks
from tests.strategies import scales


@given(listed_or_constrained(4, max_weight=2000), st.none() | random_picks)
def test_the_family_is_smooth_for_its_mixture(family, pick):
    base = mixture_base_measure(family, pick=pick)
    assert base.tolerance.tends_to_zero
    for A in family.space.events():
        assert family.envelope(A) <= base.tolerance(base.measure(A))
        assert base.measure(A) == sum(s.weight * s.distribution(A) for s in base.levels)


def test_a_mixture_worked_by_hand():
    levels = [("1/2", 4, dirac(0, 3)), ("1/4", 2, dirac(1, 3)), ("1/8", 8, dirac(2, 3))]
    base = mix_scales(levels)
    assert base.measure == Distribution(["1/2", "1/4", "1/4"])
    assert [1 / level.delta for level in base.levels] == [16, 64, 512]
    values = [base.tolerance(Fraction(1, k)) for k in (1, 15, 16, 63, 64, 511, 512, 1023, 1024)]
    assert [4 * value for value in values] == [8, 8, 4, 4, 2, 2, 1, 1, 0]
    assert base._repr_html_().count("<tr>") == 4


def test_a_tiny_mass_takes_few_scales():
    base = mixture_base_measure(Family([Distribution.normalized([1, 10**1000])]))
    assert len(base.levels) < 20


@given(listed_or_constrained(), scales, st.none() | random_picks)
def test_the_measure_of_one_scale_follows_its_definition(family, epsilon, pick):
    epsilon /= 2
    run, count = (
        scale_base_measure(family, epsilon, pick=pick),
        fragmentation_number(family, epsilon),
    )
    assert 1 <= len(run) <= run.fragments == count
    for i, (A, mu) in enumerate(zip(run.sets, run.members, strict=True)):
        assert mu(A) >= 2 * epsilon
        assert sum(earlier(A) for earlier in run.members[:i]) <= epsilon / count
    for A in family.space.events():
        total = sum(mu(A) for mu in run.members)
        assert run.measure(A) == total / len(run)
        assert total > epsilon / count or family.envelope(A) < 2 * epsilon
        assert run.measure(A) > run.threshold or family.envelope(A) <= 2 * epsilon


def test_above_one_half_there_is_no_step_but_still_a_measure():
    run = scale_base_measure(diracs(2), "2/3")
    assert len(run) == 0
    assert run.measure in diracs(2)
    assert "N = 2" in run._repr_html_()


def skewed_law(seed, points):
    generator = random.Random(seed)
    return Distribution.normalized([generator.randrange(1, 5) ** 5 for _ in range(points)])


@pytest.mark.parametrize(
    "family",
    [
        Family(skewed_law(seed, 30) for seed in range(8)),
        SmoothFamily(skewed_law(0, 30), "1/10"),
        TotalVariationBall(skewed_law(0, 30), "1/10"),
        diracs(30),
    ],
    ids=["listed", "smooth", "ball", "diracs"],
)
def test_thirty_points(family):
    base = mixture_base_measure(family)
    assert smoothness_violation(family, base.measure, base.tolerance) is None
    run = scale_base_measure(family, "1/8")
    assert small_sets_stay_small(family, run.measure, run.threshold, "1/4")


def test_bad_input_is_named():
    with pytest.raises(InputError, match="must go below 1/3"):
        mixture_base_measure(Family([uniform(3)]), ["1/2", "1/3"])
    with pytest.raises(InputError, match="must decrease"):
        mixture_base_measure(Family([uniform(3)]), ["1/2", "1/2", "1/4"])
    with pytest.raises(InputError, match="must be positive"):
        mix_scales([(1, 0, uniform(2))])
    with pytest.raises(InputError, match="at least 1"):
        scale_base_measure(diracs(2), "1/2", fragments=0)
