"""smoothcheck ladder: measure a sequence of families as it grows."""

import re
from pathlib import Path
from typing import Annotated

import typer

from constructions.errors import InputError, TooLargeError
from verify.cli import result_options as results
from verify.cli.output import print_json

MAX_SIZE = 1_000

_SIZES = re.compile(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?")


def ladder(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[LADDER]",
            help="A name, or FILE.py:function for your own. Leave it out to list the names.",
        ),
    ] = None,
    sizes: Annotated[
        str, typer.Option(metavar="N,N-N", help="The values of n, such as 2-8,16.")
    ] = "2,4,8,16,32,64",
    epsilon: Annotated[
        list[str] | None,
        typer.Option(metavar="E", help="A scale ε; may be repeated. By default, 1/4 and 1/10."),
    ] = None,
    horizon: Annotated[
        int, typer.Option(metavar="T", min=0, help="The rounds of the game; 0 leaves it out.")
    ] = 4,
    functions: Annotated[
        str, typer.Option("--class", metavar="CLASS", help=f"{results.CLASS_NAMES}.")
    ] = "thresholds",
    normalize: Annotated[
        bool, typer.Option("--normalize", help="Rescale the rows that your function returns.")
    ] = False,
    as_json: results.AsJson = False,
    plot: results.PlotFile = None,
    csv: results.CsvFile = None,
    latex: results.LatexFile = None,
) -> None:
    """Tabulate N(ε), the best σ and the minimax regret along a ladder n ↦ U_n."""
    from constructions.learning.ladder_profiles import DEFAULT_SCALES, ladder_profile
    from verify.cli.ladder_sources import find_ladder, list_ladders
    from verify.report.exports.profile_json import ladder_json

    if name is None:
        list_ladders(as_json)
        return
    named = results.named_class(functions)
    if named is None:
        raise InputError(f"{functions!r} is no class that grows with n; name {results.CLASS_NAMES}")
    scales, values = results.scales(epsilon) or DEFAULT_SCALES, _sizes(sizes)
    source = Path(name.rpartition(":")[0] or name)
    results.check_outputs([source], {"--plot": plot, "--csv": csv, "--latex": latex})
    families = find_ladder(name, normalize)
    with results.shown_progress() as progress:
        profile = ladder_profile(families, values, scales, horizon, named, progress=progress)
    if as_json:
        print_json({"ladder": name, "class": functions, **ladder_json(profile)})
    else:
        results.show(f"{name}; class: {functions}" if horizon else name, [profile.table()])
    results.export([profile.table()], csv, latex)
    if plot is not None:
        from verify.report.plots.profile_plots import plot_ladder_profile, save_figure

        save_figure(plot_ladder_profile(profile, name), plot)
        results.announce(plot)


def _sizes(text: str) -> list[int]:
    sizes: list[int] = []
    for part in text.replace(",", " ").split():
        ends = _SIZES.fullmatch(part)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]):
            raise InputError(f"--sizes takes numbers from 1 and ranges, as in 2-8,16, not {part!r}")
        if int(ends[2] or ends[1]) > MAX_SIZE:
            raise TooLargeError(f"--sizes has the limit {MAX_SIZE:,}; ladder_profile has none")
        sizes += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return sizes
