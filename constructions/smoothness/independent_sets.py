"""Independent sets of a graph: one that meets Turán's bound, and a largest one."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from constructions.arguments import expect
from constructions.errors import InputError, TooLargeError
from constructions.picks import Pick, first_admissible, pick_one

if TYPE_CHECKING:
    import networkx as nx

Vertex = TypeVar("Vertex", bound=Hashable)

MAX_COMPONENT_VERTICES = 64


def average_degree(graph: nx.Graph[Vertex]) -> Fraction:
    """Twice the edges over the vertices, and 0 for a graph with no vertex."""
    _check_simple(graph)
    return Fraction(2 * graph.number_of_edges(), max(len(graph), 1))


def turan_bound(graph: nx.Graph[Vertex]) -> Fraction:
    """N/(1 + D), for N vertices of average degree D. Some independent set is this large.

    >>> import networkx as nx
    >>> turan_bound(nx.cycle_graph(5))
    Fraction(5, 3)
    """
    degree = average_degree(graph)
    return len(graph) / (1 + degree)


def greedy_independent_set(
    graph: nx.Graph[Vertex], *, pick: Pick = first_admissible
) -> tuple[Vertex, ...]:
    """An independent set of at least `turan_bound` vertices, in the order they were taken.

    Each step takes a vertex of least degree and deletes it with its neighbours. That lowers
    Σ 1/(1 + degree) by at most 1, and by convexity the sum starts at N/(1 + D) or more. `pick`
    breaks the ties. Raises InputError unless the graph is simple and undirected.

    >>> import networkx as nx
    >>> greedy_independent_set(nx.star_graph(3))
    (1, 2, 3)
    """
    _check_simple(graph)
    rest = graph.copy()
    taken: list[Vertex] = []
    while rest:
        least = min(degree for _, degree in rest.degree)
        ties = [vertex for vertex, degree in rest.degree if degree == least]
        vertex = pick_one(pick, f"vertex {len(taken) + 1}", ties)
        taken.append(vertex)
        rest.remove_nodes_from([vertex, *rest[vertex]])
    return tuple(taken)


def maximum_independent_set(graph: nx.Graph[Vertex]) -> tuple[Vertex, ...]:
    """A largest independent set, in the graph's order of vertices.

    Raises TooLargeError if a connected component has more than 64 vertices, and InputError
    unless the graph is simple and undirected.

    >>> import networkx as nx
    >>> len(maximum_independent_set(nx.petersen_graph()))
    4
    """
    import networkx as nx

    _check_simple(graph)
    components = list(nx.connected_components(graph))
    largest = max(map(len, components), default=0)
    if largest > MAX_COMPONENT_VERTICES:
        raise TooLargeError(
            f"a connected component has {largest} vertices, and the limit for a largest "
            f"independent set is {MAX_COMPONENT_VERTICES}; use greedy_independent_set"
        )
    taken: set[Vertex] = set()
    for component in components:
        # Listed in the graph's order, so that the result does not depend on hashing.
        vertices = [vertex for vertex in graph if vertex in component]
        complement: nx.Graph[Vertex] = nx.Graph()
        complement.add_nodes_from(vertices)
        complement.add_edges_from(
            (u, v) for k, u in enumerate(vertices) for v in vertices[:k] if v not in graph[u]
        )
        taken.update(nx.max_weight_clique(complement, weight=None)[0])
    return tuple(vertex for vertex in graph if vertex in taken)


def _check_simple(graph: nx.Graph[Vertex]) -> None:
    import networkx as nx

    expect(graph, nx.Graph, "a networkx Graph")
    if graph.is_directed() or graph.is_multigraph() or any(v in graph[v] for v in graph):
        raise InputError("the graph must be undirected, with no loop and no repeated edge")
