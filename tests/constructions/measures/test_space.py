import operator
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import InputError, Space, SpaceMismatchError, TooLargeError
from constructions.measures.space import are_disjoint

LETTERS = Space("edcba")
subsets = st.frozensets(st.sampled_from("abcde"))


@given(subsets, subsets)
def test_events_behave_as_sets(a, b):
    A, B = LETTERS.event(a), LETTERS.event(b)
    for name in ("or_", "and_", "xor", "sub", "le", "lt", "ge", "gt", "eq", "ne"):
        operation = getattr(operator, name)
        assert operation(A, B) == operation(A, b) == operation(a, B) == operation(a, b)
    assert set(~A) == set("abcde") - a
    assert list(A) == sorted(a, reverse=True)
    assert (len(A), hash(A), A.union(B, "a")) == (len(a), hash(a), a | b | {"a"})
    assert A.isdisjoint(B) == are_disjoint([A, B]) == a.isdisjoint(b)
    assert pickle.loads(pickle.dumps(A)) == A


@given(subsets)
def test_every_subset_is_listed_once(a):
    listed = list(LETTERS.event(a).subsets())
    assert len(set(listed)) == len(listed) == 2 ** len(a)
    assert all(event <= a for event in listed)


def test_spaces_are_told_apart_by_points_order_and_name():
    assert Space(2) == Space([0, 1])
    assert len({Space(2), Space([1, 0]), Space(2, "Y"), Space(2)}) == 3
    for mix in (operator.or_, operator.le):
        with pytest.raises(SpaceMismatchError):
            mix(Space(2).whole, Space(2, "Y").whole)
    with pytest.raises(SpaceMismatchError, match="not a point"):
        Space(2).event([2])


@pytest.mark.parametrize("points", [0, -1, [], "aba", [[0], [1]], 2.5, None])
def test_bad_spaces(points):
    with pytest.raises(InputError):
        Space(points)


def test_limits():
    with pytest.raises(TooLargeError, match="22"):
        Space(23).events()
    with pytest.raises(TooLargeError, match="points"):
        Space(10**12)
    assert list(Space(500).event([499, 3])) == [3, 499]


def test_a_space_equals_the_set_of_all_its_points():
    space = Space("abc")
    assert space.whole == space
    assert set("abc") == space
    assert space.event("ab") != space


def test_events_have_the_methods_of_sets():
    A, B = Space(4).event([0, 1]), {1, 2}
    for method in ("issubset", "issuperset", "intersection", "difference", "symmetric_difference"):
        for other in (B, {0}, {0, 1, 3}):
            assert getattr(A, method)(other) == getattr(set(A), method)(other)
