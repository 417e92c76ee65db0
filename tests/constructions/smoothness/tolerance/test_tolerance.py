from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    Distribution,
    Family,
    InputError,
    SpaceMismatchError,
    TooLargeError,
    UndecidedError,
)
from constructions.exact.reals.functions import sqrt
from constructions.exact.strict import strict, strict_arithmetic
from constructions.measures.constrained import SmoothFamily
from constructions.measures.distribution import uniform
from constructions.smoothness import event_fronts, pareto
from constructions.smoothness.tolerance import violations
from constructions.smoothness.tolerance.bounds import (
    best_sigma,
    concave_majorant,
    least_well_behaved_tolerance,
    linear_tolerance,
    piecewise_linear_tolerance,
    power_tolerance,
    small_sets_stay_small,
    smoothest_base,
    smoothness_violation,
    step_tolerance,
    tightest_tolerance,
    tolerance_bounds,
)
from tests.constructions.smoothness.families import (
    concave_tolerances,
    families_with_bases,
    levels,
    random_family,
    rising_pairs,
)
from tests.strategies import scales

tolerances = st.one_of(
    concave_tolerances(),
    scales.map(linear_tolerance),
    rising_pairs().map(lambda pairs: step_tolerance([(z / 2, 2 * y) for z, y in pairs])),
)


def pairs_of(family, base):
    return [(base(A), family.envelope(A)) for A in family.space.events()]


@given(families_with_bases(), levels)
def test_the_tightest_tolerance_is_the_maximum_over_events(instance, z):
    rho, pairs = tightest_tolerance(*instance), pairs_of(*instance)
    for at in {z, *dict(pairs)}:
        assert rho(at) == max(mass for base_mass, mass in pairs if base_mass <= at)
    assert smoothness_violation(*instance, rho) is None


@given(families_with_bases(), scales)
def test_the_least_well_behaved_tolerance_follows_its_formula(instance, z):
    pairs = pairs_of(*instance)
    if any(mass > 0 == base_mass for base_mass, mass in pairs):
        with pytest.raises(InputError, match="μ0 has none"):
            least_well_behaved_tolerance(*instance)
        return
    rho = least_well_behaved_tolerance(*instance)
    assert rho.is_well_behaved
    assert rho(z) == max(mass * min(1, z / base_mass) for base_mass, mass in pairs if base_mass)


@given(families_with_bases(), tolerances)
def test_a_violation_is_found_exactly_when_there_is_one(instance, rho):
    family, base = instance
    violation = smoothness_violation(family, base, rho)
    assert (violation is None) == all(mass <= rho(z) for z, mass in pairs_of(family, base))
    if violation:
        assert violation.member in family
        assert violation.mass == violation.member(violation.event) > rho(base(violation.event))


@given(families_with_bases(6), st.data())
def test_small_sets_stay_small_follows_its_definition(instance, data):
    pairs = pairs_of(*instance)
    epsilon = data.draw(st.sampled_from([z for z, _ in pairs]) | levels)
    largest = max(mass for z, mass in pairs if z <= epsilon)
    with strict_arithmetic():
        assert small_sets_stay_small(*instance, strict(epsilon), strict(largest))
        assert not small_sets_stay_small(*instance, epsilon, largest - Fraction(1, 10**60))


@pytest.mark.parametrize("seed", range(4))
def test_small_sets_stay_small_on_many_points_and_at_the_ends(seed):
    base, *members = random_family(9, 2 + seed, seed=seed, scale=30)
    family = Family(members)
    pairs = pairs_of(family, base)
    for epsilon, eta in product([Fraction(k, 12) for k in range(-1, 14)], repeat=2):
        expected = all(mass <= eta for z, mass in pairs if z <= epsilon)
        assert small_sets_stay_small(family, base, epsilon, eta) is expected


@given(families_with_bases())
def test_the_best_sigma_and_the_best_base(instance):
    family, base = instance
    assert best_sigma(family, base) == min(z / mass for z, mass in pairs_of(*instance) if mass)
    best = best_sigma(family, smoothest_base(family))
    assert best_sigma(family, base) <= best == 1 / sum(family.envelope([x]) for x in base.space)


@pytest.mark.parametrize("scale", [3, 100, 10**30])
def test_the_array_kernel_agrees_with_enumeration(scale, monkeypatch):
    monkeypatch.setattr(violations, "_PACKED_POINTS", 0)
    base, *members = random_family(10, 3, seed=1, scale=scale)
    family = Family(members)
    rho, best = tightest_tolerance(family, base), 0
    for z, mass in sorted(pairs_of(family, base), key=lambda pair: (pair[0], -pair[1])):
        best = max(best, mass)
        assert rho(z) == best
    third, shave = Fraction(1, 3), 1 - Fraction(1, 10**70)
    assert small_sets_stay_small(family, base, third, rho(third))
    assert not small_sets_stay_small(family, base, third, rho(third) * shave)
    dented = smoothness_violation(family, base, lambda z: rho(z) * (shave if z > third else 1))
    assert dented.mass == rho(base(dented.event))


def test_two_hundred_points():
    base, *members = random_family(200, 3, seed=2, scale=50)
    family = Family(members)
    rho = tightest_tolerance(family, base)
    assert smoothness_violation(family, base, rho) is None
    assert smoothness_violation(family, base, concave_majorant(rho)) is None
    middle, hair = rho("1/2"), Fraction(1, 10**9)
    violation = smoothness_violation(family, base, lambda z: rho(z) - hair * (rho(z) == middle))
    assert violation.mass == middle


@pytest.mark.parametrize("scale", [10**6, 10**30])
def test_long_fronts_are_refused_or_bounded(scale, monkeypatch):
    base = random_family(12, 1, seed=3, scale=scale)[0]
    family = SmoothFamily(base, "1/2")
    exact = tightest_tolerance(family, base)
    monkeypatch.setattr(pareto, "MAX_FRONT_LENGTH", 100)
    monkeypatch.setattr(pareto, "_THINNED_LENGTH", 200)
    with pytest.raises(TooLargeError, match="tolerance_bounds"):
        tightest_tolerance(family, base)
    below, above = tolerance_bounds(family, base)
    for z in {z for z, _ in exact.corners + below.corners + above.corners}:
        assert below(z) <= exact(z) <= above(z) <= below(z) + Fraction(1, 5)
    assert smoothness_violation(family, base, linear_tolerance("1/2")) is None
    assert smoothness_violation(family, base, lambda z: 2 * z + Fraction(1, 5)) is None
    violation = smoothness_violation(family, base, lambda z: 3 * z / 2)
    assert violation.mass > 3 * base(violation.event) / 2
    with pytest.raises(UndecidedError):
        smoothness_violation(family, base, exact)


def test_too_many_steps_are_refused_but_can_still_be_tested(monkeypatch):
    base = random_family(10, 1, seed=3, scale=10**6)[0]
    monkeypatch.setattr(event_fronts, "MAX_STEPS", 100)
    with pytest.raises(TooLargeError, match="too many steps"):
        tightest_tolerance(Family([base]), base)
    assert smoothness_violation(Family([base]), base, lambda z: z) is None


def test_irrational_masses_and_bounds():
    root = sqrt(Fraction(1, 2))
    family = Family([Distribution([root, 1 - root])])
    assert tightest_tolerance(family, uniform(2))("1/2") == root
    assert smoothness_violation(family, uniform(2), power_tolerance("1/2")) is None
    assert smoothness_violation(family, uniform(2), power_tolerance("2/3")).event == {0}
    assert small_sets_stay_small(family, uniform(2), "1/2", root)
    assert not small_sets_stay_small(family, uniform(2), "1/2", "7/10")


def test_mismatched_arguments_are_named():
    rho = piecewise_linear_tolerance([(1, 1)])
    with pytest.raises(SpaceMismatchError):
        smoothness_violation(Family([uniform(2)]), uniform(3), rho)
    with pytest.raises(InputError, match="Family"):
        tightest_tolerance([uniform(2)], uniform(2))
    with pytest.raises(InputError, match="Distribution"):
        best_sigma(Family([uniform(2)]), ["1/2", "1/2"])
