import itertools
import operator
from fractions import Fraction
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.learning import set_search
from constructions.learning.classes import all_functions, thresholds
from constructions.learning.covers import (
    covering_radius,
    greedy_packing,
    greedy_uniform_cover,
    is_uniform_cover,
    maximum_packing,
    minimum_uniform_cover,
)
from constructions.measures.constrained import SmoothFamily
from constructions.measures.distribution import uniform
from constructions.measures.named import diracs
from tests.constructions.learning.naive import games

radii = st.fractions(0, 1, max_denominator=6)


def subsets(items):
    return (c for k in range(1, len(items) + 1) for c in itertools.combinations(items, k))


def naive_covers(centres, functions, family, epsilon, per_member):
    if per_member:
        return all(any(m(f ^ g) <= epsilon for g in centres) for m in family for f in functions)
    return all(any(all(m(f ^ g) <= epsilon for m in family) for g in centres) for f in functions)


def naive_packs(chosen, family, epsilon, per_member):
    pairs = list(itertools.combinations(chosen, 2))
    if per_member:
        return any(all(m(f ^ g) > epsilon for f, g in pairs) for m in family)
    return all(any(m(f ^ g) > epsilon for m in family) for f, g in pairs)


@given(games(max_points=4, max_functions=7), radii, st.booleans())
def test_covers_agree_with_a_search_of_all_subsets(game, epsilon, per_member):
    functions, family = game
    covers = [c for c in subsets(functions) if naive_covers(c, *game, epsilon, per_member)]
    for centres in subsets(functions[:4]):
        expected = centres in covers
        assert is_uniform_cover(centres, *game, epsilon, per_member=per_member) == expected
        assert (covering_radius(centres, *game, per_member=per_member) <= epsilon) == expected
    smallest = minimum_uniform_cover(functions, family, epsilon, per_member=per_member)
    assert smallest.members in covers
    assert len(smallest) == len(covers[0])
    assert smallest.radius <= epsilon
    assert greedy_uniform_cover(functions, family, epsilon, per_member=per_member).members in covers


@given(games(max_points=4, max_functions=7), radii, st.booleans())
def test_packings_agree_with_a_search_of_all_subsets(game, epsilon, per_member):
    functions, family = game
    packings = [c for c in subsets(functions) if naive_packs(c, family, epsilon, per_member)]
    largest = maximum_packing(functions, family, epsilon, per_member=per_member)
    assert largest.members in packings
    assert len(largest) == len(packings[-1])
    assert len(largest) <= len(
        minimum_uniform_cover(functions, family, epsilon / 2, per_member=per_member)
    )
    greedy = greedy_packing(functions, family, epsilon, per_member=per_member)
    assert greedy.members in packings
    assert per_member or is_uniform_cover(greedy, functions, family, epsilon)


@given(st.lists(st.integers(1, 2**10 - 1), min_size=1, max_size=9))
def test_the_smallest_set_cover_is_smallest(sets):
    everything = reduce(operator.or_, sets)
    chosen = [sets[j] for j in set_search.smallest_set_cover(sets)]
    assert reduce(operator.or_, chosen) == everything
    assert len(chosen) == next(
        len(c) for c in subsets(sets) if reduce(operator.or_, c) == everything
    )


def test_known_codes():
    assert len(minimum_uniform_cover(all_functions(5), uniform(5), "1/5")) == 7
    assert len(greedy_uniform_cover(all_functions(5), uniform(5), "1/5")) == 8
    assert len(maximum_packing(all_functions(6), uniform(6), "1/3")) == 8


def test_the_order_of_the_quantifiers_matters():
    assert len(minimum_uniform_cover(thresholds(9), diracs(9), "1/2")) == 10
    assert len(minimum_uniform_cover(thresholds(9), diracs(9), "1/2", per_member=True)) == 2


def test_a_smooth_family_is_covered_through_its_envelope():
    smooth = SmoothFamily(uniform(20), "1/2")
    cover = minimum_uniform_cover(thresholds(20), smooth, "1/5")
    assert len(cover) == len(minimum_uniform_cover(thresholds(20), uniform(20), "1/10")) == 5
    with pytest.raises(InputError, match="listed family"):
        minimum_uniform_cover(thresholds(20), smooth, "1/5", per_member=True)


def test_a_centre_must_belong_to_the_class():
    assert not is_uniform_cover([[0]], thresholds(2), uniform(2), 1)
    assert not is_uniform_cover([], thresholds(2), uniform(2), 1)


def test_a_pick_steers_the_packing():
    def last(name, options, admissible=None):
        return list(options)[-1]

    assert list(greedy_packing(thresholds(2), uniform(2), 1, pick=last)) == [set()]


def test_bad_and_huge_input_is_refused(monkeypatch):
    with pytest.raises(InputError, match="negative"):
        greedy_uniform_cover(thresholds(2), uniform(2), -1)
    with pytest.raises(SpaceMismatchError):
        greedy_uniform_cover(thresholds(2), uniform(3), 1)
    with pytest.raises(TooLargeError, match="greedy_packing"):
        greedy_uniform_cover(all_functions(11), uniform(11), Fraction(1, 4))
    monkeypatch.setattr(set_search, "MAX_STEPS", 100)
    with pytest.raises(TooLargeError, match="greedy_uniform_cover"):
        minimum_uniform_cover(all_functions(5), uniform(5), "1/5")
