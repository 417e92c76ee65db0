"""Pictures and tables for notebooks. Each picture is a matplotlib Figure, and shows itself."""

from collections.abc import Iterable

from constructions.arguments import as_tuple
from constructions.errors import InputError
from constructions.result_tables import ResultTable
from verify.report.plots.construction_plots import plot_bisection, plot_conflict_graph, plot_sets
from verify.report.plots.curve_plots import plot_curves, plot_regrets, plot_tolerances
from verify.report.plots.profile_plots import plot_family_profile, plot_ladder_profile

__all__ = [
    "plot_bisection",
    "plot_conflict_graph",
    "plot_curves",
    "plot_family_profile",
    "plot_ladder_profile",
    "plot_regrets",
    "plot_sets",
    "plot_tolerances",
    "table",
]


def table(header: Iterable[str], rows: Iterable[Iterable[object]], title: str = "") -> ResultTable:
    """A table that shows itself. A long exact number is rounded, and marked with ≈.

    >>> from fractions import Fraction
    >>> "<td>1/3</td>" in table(["n", "1/n"], [[3, Fraction(1, 3)]])._repr_html_()
    True
    """
    names = as_tuple(header, "column names")
    cells = [as_tuple(row, "cells") for row in as_tuple(rows, "rows")]
    for number, row in enumerate(cells, 1):
        if len(row) != len(names):
            raise InputError(f"row {number} has {len(row)} cells for {len(names)} columns")
    return ResultTable(title, names, cells)
