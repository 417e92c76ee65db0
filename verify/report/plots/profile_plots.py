"""Plots of a family's profile and of ladders'. Floats only place the marks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from constructions.arguments import expect
from constructions.errors import InputError
from constructions.exact.rationals import approximate
from constructions.learning.ladder_profiles import LadderProfile
from constructions.result_tables import Skipped, cell_text
from constructions.smoothness.packing.fragmentation import Fragmentation
from constructions.smoothness.profiles import FamilyProfile
from verify.report.exports.files import write_atomically
from verify.report.exports.profile_json import thinned_steps
from verify.report.plots.figures import (
    COLOURS,
    line_styles,
    mark_sizes,
    new_figure,
    plain,
    rendered,
)


def plot_family_profile(profile: FamilyProfile, title: str = "") -> Figure:
    """N(ε) against ε, and the tightest tolerance function of each base measure."""
    expect(profile, FamilyProfile, "the result of family_profile")
    curves = [base for base in profile.bases if not isinstance(base.tolerance, Skipped)]
    figure, panels = new_figure(2 if curves else 1, title)
    _draw_fragmentation(panels[0], profile)
    if curves:
        _draw_tolerances(panels[1], profile)
    return figure


def plot_ladder_profile(
    profile: LadderProfile | Mapping[str, LadderProfile], title: str = ""
) -> Figure:
    """N(ε), the best σ and the minimax regret, against n. A dict compares named ladders."""
    ladders = profile if isinstance(profile, Mapping) else {"": profile}
    for ladder in ladders.values():
        expect(ladder, LadderProfile, "the result of ladder_profile")
    if len(horizons := {ladder.horizon for ladder in ladders.values()}) != 1:
        raise InputError("give one or more ladders, all with the same horizon")
    rungs = [rung for ladder in ladders.values() for rung in ladder.rungs]
    any_solved = any(not isinstance(rung.regret, Skipped | None) for rung in rungs)
    figure, panels = new_figure(3 if any_solved else 2, title)
    _draw_growth(panels[0], ladders)
    for (name, ladder), style in zip(ladders.items(), line_styles(marked=True), strict=False):
        sigmas = {rung.n: approximate(rung.sigma) for rung in ladder.rungs}
        regrets = {
            rung.n: approximate(rung.regret)
            for rung in ladder.rungs
            if not isinstance(rung.regret, Skipped | None)
        }
        for panel, values in zip(panels[1:], (sigmas, regrets), strict=False):
            panel.plot(list(values), list(values.values()), label=plain(name), **style)
    panels[1].set(title="Best σ over all base measures", ylabel="σ", ylim=(0, 1.05))
    if any(ladders):
        panels[1].legend(frameon=False)
    if any_solved:
        [horizon] = horizons
        panels[2].axhline(horizon / 2, color="grey", ls=":", label="T/2: guessing")
        panels[2].set(title=f"Minimax regret at T = {horizon}", ylabel="regret")
        panels[2].legend(frameon=False, loc="lower right")
    for panel in panels:
        mark_sizes(panel, sorted({rung.n for rung in rungs}))
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """Writes PNG, SVG or PDF, by the suffix."""
    write_atomically(path, rendered(figure, path.suffix.lower()[1:], dpi=150))


def _draw_growth(panel: Axes, ladders: Mapping[str, LadderProfile]) -> None:
    styles = line_styles(marked=True)
    for name, ladder in ladders.items():
        sizes = [rung.n for rung in ladder.rungs]
        for (position, epsilon), style in zip(enumerate(ladder.epsilons), styles, strict=False):
            results = [rung.fragmentation[position] for rung in ladder.rungs]
            exact = [r.lower if r.is_exact else float("nan") for r in results]
            label = f"{plain(name)}, " * bool(name) + f"ε = {cell_text(epsilon)}"
            panel.plot(sizes, exact, label=label, **style)
            _draw_intervals(panel, sizes, results, style["color"])
    panel.set(title="Fragmentation", ylabel="N(ε)")
    panel.yaxis.set_major_locator(MaxNLocator(integer=True))
    panel.legend(frameon=False)


def _draw_fragmentation(panel: Axes, profile: FamilyProfile) -> None:
    results = profile.fragmentation
    scales = [approximate(result.epsilon) for result in results]
    if profile.at_breakpoints is True:
        # Each value holds on (the next ε, its own ε].
        panel.hlines([r.lower for r in results], [*scales[1:], 0], scales, color=COLOURS[0])
    exact = [r.lower if r.is_exact else float("nan") for r in results]
    panel.plot(scales, exact, "o", color=COLOURS[0], markersize=4)
    if _draw_intervals(panel, scales, results, COLOURS[0]):
        panel.legend(frameon=False)
    top = max(result.upper for result in results)
    panel.set(title="Fragmentation", xlabel="ε", ylabel="N(ε)")
    panel.set(xlim=(0, 1.03 * max(scales) or 1), ylim=(0, 1.08 * top))
    panel.yaxis.set_major_locator(MaxNLocator(integer=True))


def _draw_intervals(
    panel: Axes, places: Sequence[float], results: Sequence[Fragmentation], colour: str
) -> bool:
    """An open interval is a bar with no mark on it. Says whether there was one."""
    bars = [(x, r.lower, r.upper) for x, r in zip(places, results, strict=True) if not r.is_exact]
    if bars:
        xs, lowers, uppers = zip(*bars, strict=True)
        spans = [
            [0] * len(bars),
            [upper - lower for lower, upper in zip(lowers, uppers, strict=True)],
        ]
        panel.errorbar(xs, lowers, spans, fmt="none", color=colour, capsize=4, label="an interval")
    return bool(bars)


def _draw_tolerances(panel: Axes, profile: FamilyProfile) -> None:
    for base, style in zip(profile.bases, line_styles(), strict=False):
        if isinstance(base.tolerance, Skipped):
            continue
        below, above = base.tolerance
        label = base.name if below is above else f"{base.name} (bounds)"
        for rho in [below] if below is above else [below, above]:
            steps = thinned_steps(rho, upwards=rho is not below, limit=4000)
            zs, values = ([approximate(x) for x in part] for part in zip(*steps, strict=True))
            shown = label if rho is below else None
            panel.step([*zs, 1], [*values, values[-1]], where="post", label=shown, **style)
    panel.set(title="Tightest tolerance function", xlabel="base mass z", ylabel="ρ(z)")
    panel.set(xlim=(-0.01, 1.01), ylim=(-0.02, 1.05))
    panel.legend(frameon=False, loc="lower right")
