from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import FloatError, InputError
from constructions.exact.reals.functions import sqrt
from constructions.smoothness.tolerance.bounds import (
    concave_majorant,
    linear_tolerance,
    piecewise_linear_tolerance,
    power_tolerance,
    step_tolerance,
)
from tests.constructions.smoothness.families import levels, rising_pairs

TINY = Fraction(1, 10**9)

piecewise = st.one_of(
    rising_pairs().map(piecewise_linear_tolerance),
    st.builds(step_tolerance, rising_pairs(), st.sampled_from(["left", "right"])),
)


def probes(rho):
    near = {z + shift for z, _ in rho.corners for shift in (-TINY, 0, TINY)}
    return sorted(z for z in near if 0 <= z <= 1)


@given(rising_pairs(), levels)
def test_steps_take_the_documented_values(pairs, z):
    assert step_tolerance(pairs)(z) == max((y for at, y in pairs if at <= z), default=0)
    from_left = next((y for at, y in pairs if at >= z), pairs[-1][1])
    assert step_tolerance(pairs, "left")(z) == (from_left if z else dict(pairs).get(0, 0))


@given(rising_pairs())
def test_a_broken_line_joins_its_points(pairs):
    rho = piecewise_linear_tolerance(pairs)
    assert all(rho(z) == y for z, y in [*pairs, (1, pairs[-1][1])])
    assert all(rho((2 * a + b) / 3) == (2 * u + v) / 3 for (a, u), (b, v) in pairwise(pairs))


@given(piecewise, levels)
def test_the_inverse_is_the_supremum(rho, epsilon):
    z = rho.inverse(epsilon)
    assert z == 0 or rho(z - TINY) <= epsilon
    assert z == 1 or rho(z + TINY) > epsilon


@given(piecewise)
def test_shape_tests_follow_their_definitions(rho):
    zs = probes(rho)
    vanishes = rho(TINY) < Fraction(1, 1000)
    slopes = [(rho(b) - rho(a)) / (b - a) for a, b in pairwise(zs)]
    assert rho.tends_to_zero == vanishes
    assert rho.is_concave == (slopes == sorted(slopes, reverse=True))
    falling = all(rho(a) / a >= rho(b) / b for a, b in pairwise(zs[1:]))
    assert rho.is_well_behaved == (vanishes and falling)


@given(piecewise, levels)
def test_the_concave_majorant_is_the_best_chord(rho, z):
    chords = [
        u + (v - u) * (z - a) / (b - a)
        for (a, u), (b, v) in combinations(rho.corners, 2)
        if a <= z <= b and a < b
    ]
    majorant = concave_majorant(rho)
    assert majorant.is_concave
    assert majorant(z) == (max(chords) if z else rho(0))


def test_powers_are_exact():
    root, square = power_tolerance("1/2", 2), power_tolerance(2, 3)
    assert root("1/2") == sqrt(2)
    assert (root.inverse(1), root.inverse(5), root.inverse(0)) == (Fraction(1, 4), 1, 0)
    assert square.inverse(1) == sqrt(Fraction(1, 3))
    assert root.is_well_behaved
    assert not square.is_well_behaved
    assert concave_majorant(square) == linear_tolerance("1/3")
    assert concave_majorant(root) == root


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: step_tolerance([]), "at least one"),
        (lambda: step_tolerance([1, 2]), "pairs"),
        (lambda: step_tolerance([(2, 1)]), "must lie in"),
        (lambda: step_tolerance([(1, 1)], "up"), "left"),
        (lambda: step_tolerance([(1, 1), ("1/2", 1)]), "must increase"),
        (lambda: piecewise_linear_tolerance({"1/2": 1, 1: 0}), "must not decrease"),
        (lambda: power_tolerance(0), "positive"),
        (lambda: linear_tolerance(1)(2), r"defined on \[0, 1\]"),
        (lambda: linear_tolerance(1).inverse(-1), "negative"),
        (lambda: concave_majorant(lambda z: z), "needs a power"),
    ],
)
def test_bad_input_is_named(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_floats_are_refused():
    with pytest.raises(FloatError):
        linear_tolerance(1)(0.5)
