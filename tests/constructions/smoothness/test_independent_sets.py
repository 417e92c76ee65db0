from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, TooLargeError
from constructions.smoothness.independent_sets import (
    greedy_independent_set,
    maximum_independent_set,
    turan_bound,
)
from tests.constructions.smoothness.picks import random_picks

graphs = st.builds(nx.gnm_random_graph, st.integers(0, 9), st.integers(0, 24), st.integers(0, 99))


def independent(graph, vertices):
    return not any(u == v or graph.has_edge(u, v) for u, v in combinations(vertices, 2))


@given(graphs, random_picks)
def test_the_greedy_set_meets_the_bound(graph, pick):
    taken = greedy_independent_set(graph, pick=pick)
    assert independent(graph, taken)
    assert len(taken) >= sum(Fraction(1, 1 + d) for _, d in graph.degree) >= turan_bound(graph)


@given(graphs)
def test_no_independent_set_is_larger_than_the_maximum(graph):
    taken = maximum_independent_set(graph)
    assert independent(graph, taken)
    assert not any(independent(graph, more) for more in combinations(graph, len(taken) + 1))


def test_equal_cliques_attain_the_bound():
    graph = nx.disjoint_union_all([nx.complete_graph(4)] * 30)
    assert turan_bound(graph) == len(maximum_independent_set(graph)) == 30


def test_refusals():
    with pytest.raises(TooLargeError, match="greedy_independent_set"):
        maximum_independent_set(nx.path_graph(65))
    for graph in nx.DiGraph([(0, 1)]), nx.Graph([(0, 0)]):
        with pytest.raises(InputError, match="undirected, with no loop"):
            greedy_independent_set(graph)
