"""What all plots share: the figure, its panels, and the styles that tell series apart."""

import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from verify.report.typeset.text import printable

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"
_PANEL_INCHES = (4.6, 3.8)


class Picture(Figure):
    """A figure that shows itself in a notebook, with no backend chosen."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png", dpi=80)


def rendered(figure: Figure, kind: str, dpi: int) -> bytes:
    """The figure as PNG, SVG or PDF. The same figure gives the same bytes."""
    image = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with mpl.rc_context({"svg.hashsalt": "smoothcheck"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=kind, dpi=dpi, metadata=undated)
    return image.getvalue()


def new_figure(
    count: int, title: str, inches: tuple[float, float] = _PANEL_INCHES
) -> tuple[Figure, list[Axes]]:
    """A row of `count` panels, each of this size."""
    figure = Picture(figsize=(inches[0] * count, inches[1]), layout="constrained")
    if title:
        figure.suptitle(printable(title), parse_math=False, usetex=False)
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, panels


def line_styles(marked: bool = False) -> Iterator[dict[str, Any]]:
    """Keywords for one series after another. They differ in dashes as well as in colour."""
    for colour, dashes, marker in zip(cycle(COLOURS), cycle(_DASHES), cycle(_MARKERS)):
        yield {"color": colour, "ls": dashes, "marker": marker if marked else "", "mfc": "none"}


def plain(label: object) -> str:
    """A user's label, which matplotlib must neither read as mathematics nor leave out."""
    text = printable(str(label)).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def mark_sizes(panel: Axes, sizes: Sequence[int]) -> None:
    """An axis for the increasing sizes n of a ladder: logarithmic if they are few and far apart."""
    panel.set_xlabel("n")
    panel.set_ylim(bottom=0)
    if sizes[-1] >= 8 * sizes[0] and len(sizes) <= 12 < sizes[-1]:
        panel.set_xscale("log")
        panel.set_xticks(sizes, map(str, sizes))
        panel.xaxis.set_minor_locator(NullLocator())
    else:
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
