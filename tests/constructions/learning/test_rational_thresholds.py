from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import FloatError, InputError
from constructions.learning.rational_thresholds import (
    OUTSIDE,
    IndexedFamily,
    rational_at,
    rational_index,
    spilling_family,
)


def test_the_first_indices_round_trip():
    assert all(rational_index(rational_at(index)) == index for index in range(1, 10_000))


@given(st.integers(1, 10**60), st.fractions())
def test_the_two_directions_are_inverse(index, q):
    assert rational_index(rational_at(index)) == index
    assert rational_index(q) >= 1
    assert rational_at(rational_index(q)) == q


@pytest.mark.parametrize("numerator", [1, 2**1000 // 3, 2**1000 - 1, 3**600])
def test_deep_bisection_points_have_short_indices(numerator):
    q = Fraction(numerator, 2**1000)
    assert rational_index(q).bit_length() < 4000
    assert rational_at(rational_index(q)) == q


@given(st.fractions(-2, 2, max_denominator=6), st.fractions(-2, 2, max_denominator=6))
def test_a_threshold_holds_the_sets_at_positions_up_to_it(q, r):
    pairs = IndexedFamily(lambda i: [{(i, 0): "1/2", (i, 1): "1/2"}], index=lambda x: x[0])
    assert pairs.threshold(r)((rational_index(q), 1)) == (q <= r)
    assert pairs.mass_at(pairs.members_at(q)[0], r) == (q == r)
    assert spilling_family().threshold(r)(OUTSIDE) == 0


def test_spills_that_land_together_add_up():
    family = spilling_family("1/2", [(0, "1/8"), (1, "1/8"), (1, "1/4")])
    (member,) = family.members_at("1/3")
    masses = {family.position(x): mass for x, mass in member.items()}
    assert masses == {Fraction(1, 3): Fraction(5, 8), Fraction(2, 3): Fraction(3, 8)}


def test_bad_input_is_named():
    with pytest.raises(InputError, match="at least 1"):
        rational_at(0)
    with pytest.raises(FloatError):
        rational_index(0.5)
    with pytest.raises(InputError, match="at most 1"):
        spilling_family("3/4", [(1, "1/2")])
    with pytest.raises(InputError, match="list of members"):
        IndexedFamily(lambda i: {i: 1}).members_at(0)
