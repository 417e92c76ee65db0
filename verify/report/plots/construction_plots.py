"""Pictures of what a proof builds: its sets, its bisection and its conflict graph."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from constructions.arguments import as_tuple, expect
from constructions.errors import InputError
from constructions.exact.rationals import approximate
from constructions.learning.bisection import Bisection
from constructions.measures.space import Event, same_space
from constructions.result_tables import cell_text
from verify.report.plots.figures import COLOURS, new_figure, plain

if TYPE_CHECKING:
    import networkx as nx

_MOST_LABELS = 30


def plot_sets(groups: Mapping[str, Iterable[Event]], title: str = "") -> Figure:
    """Named sequences of events, one row each: ``{"A": sets}`` draws A1, A2, … over the points.

    >>> from constructions import thresholds
    >>> [label.get_text() for label in plot_sets({"f": thresholds(1)}).axes[0].get_yticklabels()]
    ['f1', 'f2']
    """
    expect(groups, Mapping, 'a dict from names to lists of events, such as {"A": sets}')
    rows = [
        (plain(f"{name}{number}"), event, COLOURS[group % len(COLOURS)])
        for group, (name, events) in enumerate(groups.items())
        for number, event in enumerate(as_tuple(events, "events"), 1)
    ]
    if not rows or not all(isinstance(event, Event) for _, event, _ in rows):
        raise InputError("give one or more events, each such as X.event([0])")
    space = same_space(*(event for _, event, _ in rows))
    figure, [panel] = new_figure(1, title, (6.0, min(0.9 + 0.2 * len(rows), 12)))
    for row, (_, event, colour) in enumerate(rows):
        cells = [(position - 0.45, 0.9) for position in event.positions()]
        panel.broken_barh(cells, (row - 0.35, 0.7), color=colour, linewidth=0)
    panel.set_yticks(range(len(rows)), [name for name, _, _ in rows])
    shown = range(0, len(space), -(-len(space) // _MOST_LABELS))
    panel.set_xticks(shown, [plain(space[position]) for position in shown])
    panel.set(xlabel="point", xlim=(-0.6, len(space) - 0.4), ylim=(len(rows) - 0.4, -0.6))
    panel.grid(visible=False)
    return figure


def plot_bisection(play: Bisection, title: str = "") -> Figure:
    """Each interval of `bisection_adversary` inside the one before, and the mistakes forced.

    >>> from constructions import bisection_adversary, spilling_family
    >>> len(plot_bisection(bisection_adversary(spilling_family(), lambda past, x: 1, 1, 3)).axes)
    2
    """
    expect(play, Bisection, "the result of bisection_adversary")
    figure, (intervals, mistakes) = new_figure(2, title)
    _draw_intervals(intervals, play)
    totals = [0, *map(approximate, accumulate(step.mistake for step in play.rounds))]
    bound = [approximate(play.epsilon * t / 8) for t in range(len(totals))]
    mistakes.plot(totals, "o-", color=COLOURS[0], label="expected mistakes")
    mistakes.plot(bound, "--", color=COLOURS[1], label=f"εt/8, at ε = {cell_text(play.epsilon)}")
    mistakes.set(title="Against the final threshold", xlabel="round t")
    mistakes.xaxis.set_major_locator(MaxNLocator(integer=True))
    mistakes.legend(frameon=False)
    return figure


def _draw_intervals(panel: Axes, play: Bisection) -> None:
    low, width = Fraction(0), Fraction(1)
    for t, step in enumerate(play.rounds, 1):
        a, b, r = (approximate((q - low) / width) for q in (*step.interval, play.target.r))
        panel.plot([0, 1], [t, t], color="grey", linewidth=1)
        panel.barh(t, b - a, 0.24, a, color=COLOURS[0], zorder=2, label="next interval" * (t == 1))
        panel.plot(r, t, "*", color=COLOURS[4], ms=9, label="final threshold" * (t == 1))
        if t < len(play.rounds):
            zoom = [t + 0.12, t + 1]
            panel.fill_betweenx(zoom, [a, 0], [b, 1], color=COLOURS[0], alpha=0.12, linewidth=0)
        low, width = step.interval[0], step.interval[1] - step.interval[0]
    panel.set_xticks([0, 0.5, 1], ["$a_{t-1}$", "$c_t$", "$b_{t-1}$"])
    panel.set(title="Each row magnifies the interval above", ylabel="round t")
    panel.set_ylim(len(play.rounds) + 0.5, 0.5 - len(play.rounds) / 8)
    panel.set_yticks(range(1, len(play.rounds) + 1, -(-len(play.rounds) // 15)))
    panel.grid(visible=False, axis="y")
    panel.legend(frameon=False, ncols=2, loc="upper center")


def plot_conflict_graph(
    graph: "nx.Graph[Any]", kept: Iterable[Hashable] = (), title: str = ""
) -> Figure:
    """A graph with its vertices on a circle. Those `kept`, an independent set, are filled.

    >>> from constructions import diracs, separated_sets
    >>> found = separated_sets(diracs(3), 1, "1/2")
    >>> len(plot_conflict_graph(found.graph, found.kept).axes[0].texts)
    3
    """
    import networkx as nx

    expect(graph, nx.Graph, "a networkx Graph, such as conflict_graph gives")
    chosen = as_tuple(kept, "vertices")
    if strays := [vertex for vertex in chosen if vertex not in graph]:
        raise InputError(f"{strays[0]!r} is not a vertex of the graph")
    side = 2.4 if len(graph) <= 5 else 3.8
    figure, [panel] = new_figure(1, title, (side + 0.6, side))
    places = nx.circular_layout(graph)
    nx.draw_networkx_edges(graph, places, ax=panel, edge_color="grey")
    for vertex, (x, y) in places.items():
        fill, ink = (COLOURS[0], "white") if vertex in chosen else ("white", "black")
        panel.plot(x, y, "o", ms=min(22, 500 / len(graph)), mfc=fill, mec=COLOURS[0])
        if len(graph) <= _MOST_LABELS:
            panel.text(x, y, plain(vertex), ha="center", va="center_baseline", color=ink)
    panel.set(aspect="equal", xlim=(-1.25, 1.25), ylim=(-1.25, 1.25))
    panel.set_axis_off()
    return figure
