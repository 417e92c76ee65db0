from fractions import Fraction
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Distribution, Family, uniform
from constructions.errors import InputError, TooLargeError
from constructions.measures.named import diracs
from constructions.smoothness.conflict_graph import conflict_graph, separated_sets
from constructions.smoothness.independent_sets import maximum_independent_set
from constructions.smoothness.packing.fragmentation import fragmentation_number
from tests.constructions.smoothness.classes_of_laws import listed_or_constrained
from tests.constructions.smoothness.picks import random_picks
from tests.strategies import laws_on, scales, spaces


@given(spaces(), scales, st.booleans(), st.data())
def test_edges_follow_the_definition(space, delta, strict, data):
    members = [data.draw(laws_on(space, 3)) for _ in space]
    graph = conflict_graph([[x] for x in space], members, delta, strict=strict)
    assert list(graph) == list(space)
    for i, j in combinations(space, 2):
        spill = max(members[i][j], members[j][i])
        assert graph.has_edge(i, j) == (spill > delta if strict else spill >= delta)


@given(listed_or_constrained(7), scales, scales, st.booleans(), random_picks)
def test_separated_sets_meet_the_guarantee(family, epsilon, delta, largest, pick):
    epsilon /= 3
    result = separated_sets(family, epsilon, delta, largest=largest, pick=pick)
    assert len(result) >= result.guarantee == fragmentation_number(family, epsilon) * delta / 2
    pairs = list(zip(result.sets, result.members, strict=True))
    assert all(mu in family and mu(A) >= epsilon for A, mu in pairs)
    assert all(A.isdisjoint(B) and mu(B) <= delta for (A, mu), (B, _) in permutations(pairs, 2))


def test_maximizing_members_recover_what_arbitrary_ones_lose():
    # Each member puts δ on the next two points of a 5-cycle, so the graph is complete.
    rows = ([[1, 9, 9, 0, 0][(x - k) % 5] for x in range(5)] for k in range(5))
    family, delta = Family(map(Distribution.normalized, rows)), Fraction(9, 19)
    points = [[x] for x in range(5)]
    assert len(maximum_independent_set(conflict_graph(points, family, delta))) == 1 < 5 * delta / 2
    result = separated_sets(family, "1/19", delta, points)
    assert len(result) == 5
    assert "5 of 5 sets" in result._repr_html_()


def test_bad_input_is_named():
    with pytest.raises(InputError, match="disjoint"):
        conflict_graph([[0], [0, 1]], diracs(2), 1)
    with pytest.raises(InputError, match="one member"):
        conflict_graph([[0]], diracs(2), 1)
    with pytest.raises(InputError, match="below ε"):
        separated_sets(Family([["1/4", "3/4"]]), "1/2", 1, [[0], [1]])


@pytest.mark.parametrize("strict", [False, True])
def test_many_sets_get_the_edges_of_the_definition(strict):
    members = [
        Distribution.normalized([(i * x) % 7 * (x % 11 == i % 11) + (x == i) for x in range(100)])
        for i in range(45)
    ]
    sets, delta = [[2 * j, 2 * j + 1] for j in range(45)], members[1]([22, 23])
    spills = {
        (i, j): max(members[i](sets[j]), members[j](sets[i])) for i, j in combinations(range(45), 2)
    }
    expected = {
        pair for pair, mass in spills.items() if mass > delta or (mass == delta and not strict)
    }
    assert delta in spills.values()
    assert set(conflict_graph(sets, members, delta, strict=strict).edges) == expected


def test_a_large_graph_is_built_if_sparse_and_refused_if_dense():
    sets, members = [[x] for x in range(19_000)], [uniform(19_000)] * 19_000
    assert conflict_graph(sets, members, "1/2").number_of_edges() == 0
    with pytest.raises(TooLargeError, match="larger δ"):
        conflict_graph(sets, members, "1/19000")
