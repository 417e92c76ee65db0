"""Where the results go in the picture of what rests on what: in columns, from left to right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean
from typing import TypeAlias

import networkx as nx

BOX_WIDTH, BOX_HEIGHT = 150, 52
_COLUMN, _ROW, _LANE, _MARGIN = 196, 62, 16, 4
_LEAST_COLUMNS = 5
_SWEEPS = 8

Edge: TypeAlias = tuple[str, str]
# A result, or the lane by which an edge crosses a column.
_Slot: TypeAlias = str | tuple[str, str, int]
_Route: TypeAlias = list[_Slot]


@dataclass(frozen=True)
class Layout:
    """The top left corner of each box, and an SVG path for each edge."""

    boxes: dict[str, tuple[int, int]]
    paths: dict[Edge, str]
    width: int
    height: int


def _columns(graph: "nx.DiGraph[str]") -> dict[str, int]:
    """Results in a cycle share a column. One that uses nothing stands just before its users."""
    condensed = nx.condensation(graph)
    depth = {
        name: number
        for number, generation in enumerate(nx.topological_generations(condensed))
        for group in generation
        for name in condensed.nodes[group]["members"]
    }
    return {
        name: depth[name] if graph.in_degree(name) else min(depth[v] for v in graph[name]) - 1
        for name in graph
    }


def _crossings(layers: list[list[_Slot]], links: list[tuple[_Slot, _Slot]]) -> int:
    place = {slot: (c, r) for c, layer in enumerate(layers) for r, slot in enumerate(layer)}
    return sum(
        place[a][0] == place[c][0] and (place[a] < place[c]) != (place[b] < place[d])
        for (a, b), (c, d) in combinations(links, 2)
        if a != c and b != d
    )


def _untangled(layers: list[list[_Slot]], links: list[tuple[_Slot, _Slot]]) -> list[list[_Slot]]:
    """The best of some sweeps that put each slot near its neighbours in the column before."""
    forward = nx.DiGraph(links)
    tried = [layers]
    for sweep in range(_SWEEPS):
        layers, neighbours = list(layers), forward.succ if sweep % 2 else forward.pred
        order = range(len(layers))[:: -1 if sweep % 2 else 1]
        for before, column in pairwise(order):
            rows = {slot: row for row, slot in enumerate(layers[before])}
            wanted = {
                slot: fmean([rows[other] for other in neighbours.get(slot, ())] or [row])
                for row, slot in enumerate(layers[column])
            }
            layers[column] = sorted(layers[column], key=wanted.__getitem__)
        tried.append(layers)
    return min(tried, key=lambda candidate: _crossings(candidate, links))


def _height(slot: _Slot) -> int:
    return _ROW if isinstance(slot, str) else _LANE


def _path(route: _Route, centres: Mapping[_Slot, tuple[int, int]]) -> str:
    (x, y), *rest = (centres[slot] for slot in route)
    half, bend = BOX_WIDTH // 2, (_COLUMN - BOX_WIDTH) // 2
    path = f"M{x + half} {y}"
    if rest[0][0] == x:
        return (
            f"{path}C{x + half + bend} {y} {x + half + bend} {rest[0][1]} {x + half} {rest[0][1]}"
        )
    for number, (x, next_y) in enumerate(rest, 1):
        path += f"C{x - half - bend} {y} {x - half - bend} {next_y} {x - half - 6} {next_y}"
        path += f"H{x + half if number < len(rest) else x - half}"
        y = next_y
    return path


def _place_component(
    graph: "nx.DiGraph[str]", top: int
) -> tuple[dict[_Slot, tuple[int, int]], dict[Edge, _Route], int]:
    """The centres of the slots, the slots along each edge, and the height taken."""
    column = _columns(graph)
    layers: list[list[_Slot]] = [
        [name for name in graph if column[name] == c] for c in range(max(column.values()) + 1)
    ]
    routes: dict[Edge, _Route] = {}
    for u, v in graph.edges:
        lanes = [(u, v, c) for c in range(column[u] + 1, column[v])]
        routes[u, v] = [u, *lanes, v]
        for lane in lanes:
            layers[lane[2]].append(lane)
    links = [link for (u, v), r in routes.items() if column[u] < column[v] for link in pairwise(r)]
    height = max(sum(map(_height, layer)) for layer in layers)
    centres = {}
    for c, layer in enumerate(_untangled(layers, links)):
        y = top + (height - sum(map(_height, layer))) // 2
        for slot in layer:
            centres[slot] = (_MARGIN + c * _COLUMN + BOX_WIDTH // 2, y + _height(slot) // 2)
            y += _height(slot)
    return centres, routes, height


def lay_out(uses: Mapping[str, Sequence[str]]) -> Layout:
    """Connected groups from top to bottom, and then a grid of the results that stand alone."""
    edges = [(used, name) for name in uses for used in uses[name] if used in uses and used != name]
    whole = nx.DiGraph(edges)
    centres: dict[_Slot, tuple[int, int]] = {}
    paths: dict[Edge, str] = {}
    top = 0
    for members in nx.weakly_connected_components(whole):
        # Built in the paper's order, as a subgraph's order would vary from run to run.
        component: nx.DiGraph[str] = nx.DiGraph()
        component.add_nodes_from(name for name in uses if name in members)
        component.add_edges_from(edge for edge in edges if edge[0] in members)
        placed, routes, height = _place_component(component, top)
        centres |= placed
        paths |= {edge: _path(route, placed) for edge, route in routes.items()}
        top += height + _LANE
    for number, name in enumerate(name for name in uses if name not in whole):
        row, c = divmod(number, _LEAST_COLUMNS)
        centres[name] = (_MARGIN + c * _COLUMN + BOX_WIDTH // 2, top + row * _ROW + _ROW // 2)
    boxes = {
        name: (centres[name][0] - BOX_WIDTH // 2, centres[name][1] - BOX_HEIGHT // 2)
        for name in uses
    }
    width = max((x for x, _ in boxes.values()), default=0) + BOX_WIDTH + _LANE + _MARGIN
    height = max((y for _, y in centres.values()), default=0) + _ROW // 2
    return Layout(boxes, paths, width, height)
