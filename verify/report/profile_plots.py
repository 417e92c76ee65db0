"""Plots of a family's profile and of a ladder's. Floats only place the marks."""

import io
import warnings
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from constructions.exact.rationals import approximate
from constructions.result_tables import Skipped, cell_text
from verify.report.files import write_atomically
from verify.report.profile_json import thinned_steps
from verify.report.text import printable

if TYPE_CHECKING:
    from constructions.learning.ladder_profiles import LadderProfile
    from constructions.smoothness.fragmentation import Fragmentation
    from constructions.smoothness.profiles import FamilyProfile

# Okabe and Ito's colours, which stay distinct under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"
_PANEL_INCHES = (4.6, 3.8)


def plot_family_profile(profile: "FamilyProfile", title: str = "") -> Figure:
    """N(ε) against ε, and the tightest tolerance function of each base measure."""
    curves = [base for base in profile.bases if not isinstance(base.tolerance, Skipped)]
    figure, panels = _figure(2 if curves else 1, title)
    _draw_fragmentation(panels[0], profile)
    if curves:
        _draw_tolerances(panels[1], profile)
    return figure


def plot_ladder_profile(profile: "LadderProfile", title: str = "") -> Figure:
    """N(ε), the best σ and the minimax regret, against n."""
    rungs = profile.rungs
    sizes = [rung.n for rung in rungs]
    solved = [rung for rung in rungs if not isinstance(rung.regret, Skipped | None)]
    figure, panels = _figure(3 if solved else 2, title)
    for (position, epsilon), colour, marker, dashes in zip(
        enumerate(profile.epsilons), cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES)
    ):
        results = [rung.fragmentation[position] for rung in rungs]
        exact = [r.lower if r.is_exact else float("nan") for r in results]
        label = f"ε = {cell_text(epsilon)}"
        panels[0].plot(
            sizes, exact, color=colour, marker=marker, ls=dashes, label=label, mfc="none"
        )
        _draw_intervals(panels[0], sizes, results, colour)
    panels[0].set(title="Fragmentation", ylabel="N(ε)")
    panels[0].yaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0].legend(frameon=False)
    panels[1].plot(sizes, [approximate(rung.sigma) for rung in rungs], "o-", color=_COLOURS[0])
    panels[1].set(title="Best σ over all base measures", ylabel="σ", ylim=(0, 1.05))
    if solved:
        regrets = [approximate(rung.regret) for rung in solved]
        panels[2].plot([rung.n for rung in solved], regrets, "o-", color=_COLOURS[0])
        panels[2].axhline(profile.horizon / 2, color="grey", ls=":", label="T/2: guessing")
        panels[2].set(title=f"Minimax regret at T = {profile.horizon}", ylabel="regret")
        panels[2].legend(frameon=False, loc="lower right")
    for panel in panels:
        panel.set_xlabel("n")
        panel.set_ylim(bottom=0)
        if sizes[-1] >= 8 * sizes[0] and len(sizes) <= 12 < sizes[-1]:
            panel.set_xscale("log")
            panel.set_xticks(sizes, map(str, sizes))
            panel.xaxis.set_minor_locator(NullLocator())
        else:
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """Writes PNG, SVG or PDF, by the suffix. The same figure gives the same bytes."""
    kind, image = path.suffix.lower()[1:], io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with mpl.rc_context({"svg.hashsalt": "smoothcheck"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=kind, dpi=150, metadata=undated)
    write_atomically(path, image.getvalue())


def _figure(count: int, title: str) -> tuple[Figure, list[Axes]]:
    width, height = _PANEL_INCHES
    figure = Figure(figsize=(width * count, height), layout="constrained")
    if title:
        figure.suptitle(printable(title), parse_math=False, usetex=False)
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, panels


def _draw_fragmentation(panel: Axes, profile: "FamilyProfile") -> None:
    results = profile.fragmentation
    scales = [approximate(result.epsilon) for result in results]
    if profile.at_breakpoints is True:
        # Each value holds on (the next ε, its own ε].
        panel.hlines([r.lower for r in results], [*scales[1:], 0], scales, color=_COLOURS[0])
    exact = [r.lower if r.is_exact else float("nan") for r in results]
    panel.plot(scales, exact, "o", color=_COLOURS[0], markersize=4)
    if _draw_intervals(panel, scales, results, _COLOURS[0]):
        panel.legend(frameon=False)
    top = max(result.upper for result in results)
    panel.set(title="Fragmentation", xlabel="ε", ylabel="N(ε)")
    panel.set(xlim=(0, 1.03 * max(scales) or 1), ylim=(0, 1.08 * top))
    panel.yaxis.set_major_locator(MaxNLocator(integer=True))


def _draw_intervals(
    panel: Axes, places: Sequence[float], results: Sequence["Fragmentation"], colour: str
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


def _draw_tolerances(panel: Axes, profile: "FamilyProfile") -> None:
    for base, colour, dashes in zip(profile.bases, cycle(_COLOURS), cycle(_DASHES)):
        if isinstance(base.tolerance, Skipped):
            continue
        below, above = base.tolerance
        label = base.name if below is above else f"{base.name} (bounds)"
        for rho in [below] if below is above else [below, above]:
            steps = thinned_steps(rho, upwards=rho is not below, limit=4000)
            zs, values = ([approximate(x) for x in part] for part in zip(*steps, strict=True))
            shown = label if rho is below else None
            panel.step(
                [*zs, 1], [*values, values[-1]], where="post", color=colour, ls=dashes, label=shown
            )
    panel.set(title="Tightest tolerance function", xlabel="base mass z", ylabel="ρ(z)")
    panel.set(xlim=(-0.01, 1.01), ylim=(-0.02, 1.05))
    panel.legend(frameon=False, loc="lower right")
