from fractions import Fraction

import networkx as nx
import pytest

import constructions as c
from verify import plots


def points(line):
    return [tuple(point) for point in line.get_xydata().tolist()]


def test_curves_are_sorted_and_take_exact_numbers():
    figure = plots.plot_curves({"f": {2: c.sqrt(4), 1: "1/4"}}, levels={"half": Fraction(1, 2)})
    curve, level = figure.axes[0].lines
    assert points(curve) == [(1, 0.25), (2, 2)]
    assert list(level.get_ydata()) == [0.5, 0.5]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_jump_of_a_tolerance_function_is_vertical(side, log):
    rho = c.step_tolerance([("1/4", "1/2"), ("1/2", 1)], side)
    drawn = points(plots.plot_tolerances({"ρ": rho}, log=log).axes[0].lines[0])
    assert [y for z, y in drawn if z == 0.25] == ([0.5, 1] if side == "left" else [0, 0.5])
    assert all(y == rho(Fraction(z)) for z, y in drawn if z not in (0, 0.25, 0.5))


def test_a_regret_curve_ends_at_the_estimate():
    F = c.thresholds(3)
    estimate = c.simulate(c.ERM(F), c.iid_adversary(c.uniform(3), "1/2"), F, 12)
    drawn = points(plots.plot_regrets({"ERM": estimate}).axes[0].lines[0])
    assert (drawn[0], drawn[-1]) == ((0, 0), (12, pytest.approx(estimate.mean)))


def test_the_threshold_lies_in_each_drawn_interval_however_short():
    play = c.bisection_adversary(c.spilling_family(), lambda past, x: len(past) % 2, 1, 40)
    intervals, mistakes = plots.plot_bisection(play).axes
    stars = [line.get_xdata()[0] for line in intervals.lines if line.get_marker() == "*"]
    for bar, star in zip(intervals.patches, stars, strict=True):
        assert 0 < bar.get_x() < star < bar.get_x() + bar.get_width() < 1
    assert points(mistakes.lines[0])[-1] == (40, play.expected_mistakes)


def test_only_the_kept_vertices_are_filled():
    panel = plots.plot_conflict_graph(nx.path_graph(3), [0, 2]).axes[0]
    assert [line.get_markerfacecolor() != "white" for line in panel.lines] == [True, False, True]


def test_a_set_has_one_cell_for_each_point():
    panel = plots.plot_sets({"f": c.thresholds(3)}).axes[0]
    assert [len(row.get_paths()) for row in panel.collections] == [3, 2, 1, 0]


def test_ladders_are_compared_on_shared_panels():
    ladders = {n: c.ladder_profile(c.LADDERS[n], [2, 4], ["1/2"], 2) for n in ("diracs", "single")}
    growth, sigma, _ = plots.plot_ladder_profile(ladders).axes
    assert list(map(points, growth.lines)) == [[(2, 2), (4, 4)], [(2, 2), (4, 2)]]
    assert [text.get_text() for text in sigma.get_legend().texts] == ["diracs", "single"]


def test_labels_stay_text_and_a_figure_shows_itself():
    figure = plots.plot_curves({r"$\nope$": {0: 1}, "_x": {0: 2}}, r"$\nope$", title=r"$\nope$")
    assert len(figure.axes[0].get_legend().texts) == 2
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert "&lt;b&gt;" in plots.table(["<b>"], [[1]])._repr_html_()


def test_formulas_and_instances_show_themselves():
    assert c.power_tolerance("1/2", "3/2")._repr_latex_() == (
        r"$\rho(z) = \frac{3}{2} \cdot z^{1/2}$"
    )
    hard = c.hard_instance(c.diracs(3), [[0], [1], [2]], 1, epsilon=1, horizon=10)
    assert "<td>3</td><td>4</td><td>2</td><td>5</td>" in hard._repr_html_()


@pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"table"}))
@pytest.mark.parametrize("wrong", [None, [1], {}, {"a": 1}, {"a": {1: None}}, c.uniform(2)])
def test_a_wrong_argument_gets_a_typed_error(name, wrong):
    with pytest.raises(c.InputError):
        getattr(plots, name)(wrong)


def test_stray_vertices_and_ragged_tables_are_refused():
    with pytest.raises(c.InputError, match="7 is not a vertex"):
        plots.plot_conflict_graph(nx.path_graph(3), [7])
    with pytest.raises(c.InputError, match="row 2 has 1 cells"):
        plots.table(["a", "b"], [[1, 2], [3]])
