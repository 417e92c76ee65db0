import pickle
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Distribution, Family, InputError, TooLargeError, UndecidedError
from constructions.exact.reals.functions import sqrt
from constructions.exact.strict import strict, strict_arithmetic
from constructions.measures.distribution import uniform
from constructions.measures.space import are_disjoint
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.packing import breakpoints, pricing, solve, subsets
from constructions.smoothness.packing import fragmentation as fragmentation_module
from constructions.smoothness.packing.breakpoints import fragmentation_breakpoints
from constructions.smoothness.packing.fragmentation import fragmentation, fragmentation_number
from constructions.smoothness.packing.reduction import as_covering
from constructions.smoothness.packing.subsets import most_covers
from tests.constructions.smoothness.families import any_families, random_family
from tests.strategies import scales

TINY = Fraction(1, 10**90)


def naive(family, epsilon):
    large = [frozenset(A) for A in family.space.events() if A and family.envelope(A) >= epsilon]

    @cache
    def most(free):
        return max((1 + most(free - A) for A in large if free.issuperset(A)), default=0)

    return most(frozenset(family.space))


def assert_sets_are_valid(result):
    assert are_disjoint(result.sets)
    for A, member in zip(result.sets, result.members, strict=True):
        assert member in result.family
        assert member(A) >= result.epsilon


@settings(max_examples=100)
@given(any_families(7), scales)
def test_it_agrees_with_the_definition(family, epsilon):
    with strict_arithmetic():
        result = fragmentation(family, strict(epsilon))
    assert result.lower == result.upper == naive(family, epsilon)
    assert_sets_are_valid(result)


@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from([4, 100, 10**12, 10**25]), scales)
def test_the_search_and_the_table_of_subsets_agree(seed, members, scale, epsilon):
    family = random_family(11, members, seed, scale)
    result = fragmentation(family, epsilon)
    covers = most_covers(as_covering(family, epsilon), 11)
    sets = [family.space.event(x for x in range(11) if cover >> x & 1) for cover in covers]
    assert len(sets) == result.lower == result.upper
    assert are_disjoint(sets)
    assert all(family.envelope(A) >= epsilon for A in sets)


@pytest.mark.parametrize("scale", [5, 100, 10**25])
def test_branch_and_price_agrees_with_the_search(scale, monkeypatch):
    cases = [
        (random_family(14, 1 + seed % 4, seed, scale), Fraction(1, 3 + seed % 3))
        for seed in range(20)
    ]
    expected = [fragmentation_number(*case) for case in cases]
    for name in ("EXACT_POINTS", "_SEARCH_POINTS", "_LP_POINTS"):
        monkeypatch.setattr(solve, name, 0)
    monkeypatch.setattr(solve, "greedy_covers", lambda problem: [])
    monkeypatch.setattr(solve, "_ALLOTMENT_WIDTHS", ())
    monkeypatch.setattr(pricing, "_ENDGAME_POINTS", 0)
    for case, number in zip(cases, expected, strict=True):
        result = fragmentation(*case)
        assert result.lower == result.upper == number
        assert_sets_are_valid(result)


def test_twenty_points_are_exact_when_every_shortcut_fails(monkeypatch):
    family = random_family(20, 2, seed=0)
    expected = fragmentation_number(family, "1/3")
    monkeypatch.setattr(solve, "greedy_covers", lambda problem: [])
    monkeypatch.setattr(solve, "_SEARCH_WORK", 0)
    monkeypatch.setattr(solve, "_LP_WORK_BEFORE_SUBSETS", 0)
    monkeypatch.setattr(subsets, "_TABLE_ENTRIES_KEPT", 1 << 20)
    result = fragmentation(family, "1/3", effort=0)
    assert result.lower == result.upper == expected
    assert_sets_are_valid(result)


@pytest.mark.parametrize("scale", [100, 10**25])
def test_large_families_close_repeatably_and_report_progress(scale):
    family, seen = random_family(40, 4, seed=0, scale=scale), []
    result = fragmentation(family, "1/5", progress=lambda *bounds: seen.append(bounds))
    assert result.is_exact
    assert_sets_are_valid(result)
    assert seen[0] != seen[-1] == (result.lower, result.upper)
    assert pickle.loads(pickle.dumps(result)) == fragmentation(family, "1/5")


def test_an_interval_is_never_shown_as_a_value(monkeypatch):
    family = random_family(40, 4, seed=0)
    result = fragmentation(family, "1/5", effort=0)
    assert result.lower <= fragmentation_number(family, "1/5") <= result.upper
    assert str(result) == f"{result.lower} ≤ N(1/5) ≤ {result.upper}"
    assert str(result) in result._repr_html_()
    monkeypatch.setattr(fragmentation_module, "FULL_WORK", 0)
    with pytest.raises(UndecidedError, match="≤ N"):
        fragmentation_number(family, "1/5")


def test_irrational_scales_and_masses():
    assert fragmentation_number(Family([uniform(12)]), sqrt(Fraction(1, 15))) == 3
    root = sqrt(Fraction(1, 8))
    family = Family([Distribution([root, root, 1 - 2 * root])])
    assert [fragmentation_number(family, e) for e in ("1/4", root, "2/5")] == [3, 2, 1]
    with pytest.raises(InputError, match="rational"):
        fragmentation(family, "1/4").certificate()


@pytest.mark.parametrize("epsilon", [0, 2, "-1/2"])
def test_the_scale_must_be_a_probability(epsilon):
    with pytest.raises(InputError, match="ε must lie"):
        fragmentation(Family([uniform(2)]), epsilon)


@given(any_families(6))
def test_breakpoints_are_where_the_number_changes(family):
    found = fragmentation_breakpoints(family)
    assert found[0].epsilon == 1
    for result, floor in zip(found, [*(r.epsilon for r in found[1:]), 0], strict=True):
        assert result.lower == naive(family, result.epsilon) == naive(family, floor + TINY)
    assert len({result.lower for result in found}) == len(found)


def test_breakpoints_past_twenty_points(monkeypatch):
    found = fragmentation_breakpoints(LADDERS["square-root"](25))
    assert [result.lower for result in found] == [1, 2, 3, 4, 5, 6, 8, 12, 25]
    assert found[-2].epsilon == sqrt(Fraction(2, 25))
    monkeypatch.setattr(breakpoints, "_WORK_PAST_EXACT", 1000)
    with pytest.raises(TooLargeError, match="chosen scales"):
        fragmentation_breakpoints(random_family(60, 4, seed=1))


@pytest.mark.parametrize(
    ("name", "at_a_tenth", "at_a_half"),
    [
        ("diracs", 200, 200),
        ("single", 10, 2),
        ("smooth", 20, 4),
        ("spike", 200, 1),
        ("fading-spike", 10, 2),
        ("total-variation", 200, 2),
        ("square-root", 100, 4),
    ],
)
def test_ladders(name, at_a_tenth, at_a_half):
    assert [len(LADDERS[name](n).space) for n in (1, 2, 7)] == [1, 2, 7]
    family = LADDERS[name](200)
    assert [fragmentation_number(family, e) for e in ("1/10", "1/2")] == [at_a_tenth, at_a_half]
