import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.learning.classes import (
    HypothesisClass,
    all_functions,
    intervals,
    is_generalized_threshold,
    product_of_thresholds,
    singletons,
    suffix_unions,
    threshold_preorder,
    thresholds,
)
from constructions.measures.space import Space
from tests.constructions.learning.naive import small_classes


def as_sets(functions):
    return {frozenset(f) for f in functions}


@pytest.mark.parametrize("n", range(1, 6))
def test_named_classes_match_their_definitions(n):
    assert [set(f) for f in thresholds(n)] == [set(range(i, n)) for i in range(n + 1)]
    ends = itertools.product(range(n + 1), repeat=2)
    assert as_sets(intervals(n)) == {frozenset(range(a, b)) for a, b in ends}
    assert as_sets(singletons(n)) == {frozenset([x]) for x in range(n)}
    assert len(all_functions(n)) == 2**n


def test_a_product_takes_one_suffix_from_each_block():
    cuts = itertools.product(range(3), range(2, 6))
    expected = {frozenset([*range(a, 2), *range(b, 5)]) for a, b in cuts}
    assert as_sets(product_of_thresholds(5, 2)) == expected


def test_thresholds_follow_the_order_of_labelled_points():
    assert [list(f) for f in thresholds("ba")] == [["b", "a"], ["a"], []]


@given(small_classes())
def test_tables_and_columns_hold_the_values(functions):
    assert HypothesisClass.from_table(functions.table(), functions.space) == functions
    for x, column in enumerate(functions.columns()):
        assert column == sum(1 << j for j, f in enumerate(functions) if x in f)


@given(small_classes(), st.data())
def test_restriction_keeps_the_patterns(functions, data):
    points = data.draw(st.sets(st.sampled_from(functions.space.points), min_size=1))
    restricted = functions.restrict(points)
    assert list(restricted.space) == sorted(points)
    assert as_sets(restricted) == {frozenset(f) & points for f in functions}


@given(small_classes(max_points=4, max_functions=4))
def test_generalized_thresholds_agree_with_a_search_of_all_preorders(functions):
    points = functions.space.points

    def down_sets(rank):
        return {frozenset(x for x in points if rank[x] <= rank[top]) for top in points}

    ranks = itertools.product(points, repeat=len(points))
    expected = any(as_sets(functions) <= down_sets(rank) for rank in ranks)
    assert is_generalized_threshold(functions) == expected
    assert functions.is_chain == all(f <= g or g <= f for f in functions for g in functions)
    if expected:
        levels = threshold_preorder(functions)
        rank = {x: level for level, tied in enumerate(levels) for x in tied}
        assert as_sets(functions) <= down_sets(rank)


def test_a_union_has_no_repeats_and_needs_one_space():
    both = thresholds(2) | singletons(2)
    assert len(both) == 4
    assert both == all_functions(2)
    assert thresholds(2) <= both
    assert {0} in both
    assert {0} not in thresholds(2)
    with pytest.raises(SpaceMismatchError):
        thresholds(2) | thresholds(3)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: HypothesisClass([], 2), "at least one function"),
        (lambda: HypothesisClass([[0]]), "give the space"),
        (lambda: HypothesisClass([[5]], 2), "not a point"),
        (lambda: HypothesisClass.from_table([[0, 1], [1]]), "row 2 has 1 values"),
        (lambda: HypothesisClass.from_table([[0, 2]]), "must be 0 or 1"),
        (lambda: product_of_thresholds(3, 4), "from 1 to 3 blocks"),
        (lambda: suffix_unions([Space(2).whole, Space(2).event([0])]), "disjoint"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_huge_classes_are_refused():
    with pytest.raises(TooLargeError):
        all_functions(64)
    with pytest.raises(TooLargeError):
        product_of_thresholds(100, 20)


def test_labels_are_escaped_in_html():
    assert "<b>" not in thresholds(["<b>"])._repr_html_()
