"""Curves side by side: tolerance functions, regrets, and any exact values. Floats only draw."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from constructions.arguments import expect
from constructions.errors import InputError
from constructions.exact.rationals import approximate, rational
from constructions.learning.simulation import RegretEstimate
from constructions.smoothness.tolerance.functions import PiecewiseTolerance, Tolerance
from verify.report.plots.figures import line_styles, new_figure, plain

_WIDE_PANEL = (6.0, 3.6)
_SAMPLES = 300
_MOST_MARKS = 40


def plot_curves(
    curves: Mapping[str, Mapping[Any, Any]],
    xlabel: str = "",
    ylabel: str = "",
    title: str = "",
    *,
    levels: Mapping[str, Any] | None = None,
    log: bool = False,
) -> Figure:
    """Named curves, each a dict from x to y. `levels` are horizontal lines, and `log` is for y.

    >>> figure = plot_curves({"squares": {n: n * n for n in range(4)}}, "n", levels={"5": 5})
    >>> len(figure.axes[0].lines)
    2
    """
    _check_named(curves, Mapping, "a dict from x to y")
    figure, [panel] = new_figure(1, title, _WIDE_PANEL)
    marked = max(map(len, curves.values())) <= _MOST_MARKS
    for (name, curve), style in zip(curves.items(), line_styles(marked), strict=False):
        points = sorted((_place(x), _place(y)) for x, y in curve.items())
        panel.plot([x for x, _ in points], [y for _, y in points], label=plain(name), **style)
    for name, level in (levels or {}).items():
        panel.axhline(_place(level), color="grey", ls=":", label=plain(name))
    if all(isinstance(x, int) for curve in curves.values() for x in curve):
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.set(xlabel=plain(xlabel), ylabel=plain(ylabel), yscale="log" if log else "linear")
    if not log:
        panel.set_ylim(bottom=min(0, panel.get_ylim()[0]))
    panel.legend(frameon=False)
    return figure


def plot_regrets(estimates: Mapping[str, RegretEstimate], title: str = "") -> Figure:
    """Named results of `simulate`: the mean regret by round, and the interval at the last.

    >>> from constructions import ERM, iid_adversary, simulate, thresholds, uniform
    >>> F = thresholds(3)
    >>> figure = plot_regrets({"ERM": simulate(ERM(F), iid_adversary(uniform(3), F[1]), F, 9)})
    >>> len(figure.axes[0].lines[0].get_xdata())
    10
    """
    _check_named(estimates, RegretEstimate, "a result of simulate")
    figure, [panel] = new_figure(1, title, _WIDE_PANEL)
    for (name, estimate), style in zip(estimates.items(), line_styles(), strict=False):
        panel.plot([0, *estimate.curve], label=plain(name), **style)
        margin = estimate.high - estimate.mean
        panel.errorbar(len(estimate.curve), estimate.mean, margin, color=style["color"], capsize=4)
    panel.set(xlabel="round", ylabel="mean regret (simulated)")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.legend(frameon=False)
    return figure


def plot_tolerances(
    tolerances: Mapping[str, Tolerance], title: str = "", *, log: bool = False
) -> Figure:
    """Named tolerance functions. With `log`, z runs on a logarithmic axis, past every corner.

    >>> from constructions import linear_tolerance
    >>> plot_tolerances({"z/σ": linear_tolerance("1/2")}).axes[0].get_ylabel()
    'ρ(z)'
    """
    _check_named(tolerances, Tolerance, "a tolerance function, such as linear_tolerance('1/2')")
    corners = {name: _corners(rho) for name, rho in tolerances.items()}
    least = min((z for each in corners.values() for z, _ in each if z > 0), default=1.0)
    left = min(least / 4, 0.01) if log else 0.0
    steps = (k / _SAMPLES for k in range(_SAMPLES + 1))
    grid = [math.pow(left, 1 - step) if log else step for step in steps]
    figure, [panel] = new_figure(1, title, _WIDE_PANEL)
    for (name, rho), style in zip(tolerances.items(), line_styles(), strict=False):
        # A straight piece bends on a logarithmic axis, so it is sampled between its corners.
        between = set(grid).difference(z for z, _ in corners[name])
        samples = [(z, approximate(rho(Fraction(z)))) for z in between]
        points = sorted(point for point in corners[name] + samples if point[0] >= left)
        panel.plot(*zip(*points, strict=True), label=plain(name), **style)
    panel.set(xlabel="base mass z", ylabel="ρ(z)", xscale="log" if log else "linear")
    panel.legend(frameon=False)
    return figure


def _corners(rho: Tolerance) -> list[tuple[float, float]]:
    corners = rho.corners if isinstance(rho, PiecewiseTolerance) else ()
    return [(approximate(z), approximate(value)) for z, value in corners]


def _place(value: object) -> float:
    try:
        return approximate(rational(value) if isinstance(value, str) else value)
    except TypeError:
        raise InputError(f"only numbers can be plotted, not {value!r}") from None


def _check_named(series: Mapping[str, object], kind: type, wanted: str) -> None:
    if not isinstance(series, Mapping) or not series:
        raise InputError(f"give a dict from one or more names, each to {wanted}")
    for value in series.values():
        expect(value, kind, wanted)
