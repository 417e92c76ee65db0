"""smoothcheck analyze: measure one family."""

import json
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from constructions.errors import InputError
from verify.cli import result_options as results
from verify.cli.family_options import FamilyFile, FamilyOptions, describe, with_family_options
from verify.cli.output import print_json

if TYPE_CHECKING:
    from constructions.smoothness.packing.fragmentation import Fragmentation


class TableName(StrEnum):
    """In the order of a profile's tables."""

    FRAGMENTATION = "fragmentation"
    TOLERANCE = "tolerance"
    BASES = "bases"


@with_family_options
def analyze(
    file: FamilyFile,
    epsilon: Annotated[
        list[str] | None,
        typer.Option(metavar="E", help="A scale ε; may be repeated. By default, the breakpoints."),
    ] = None,
    base: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own base measure μ0, or the word uniform."),
    ] = None,
    bases: Annotated[bool, typer.Option(help="Whether to compare base measures.")] = True,
    effort: Annotated[
        int, typer.Option(metavar="K", min=0, help="Multiplies the work on an interval for N(ε).")
    ] = 1,
    as_json: results.AsJson = False,
    plot: results.PlotFile = None,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the certificate of N(ε); numbered, if several."),
    ] = None,
    csv: results.CsvFile = None,
    table: Annotated[
        TableName, typer.Option(help="The table for --csv.")
    ] = TableName.FRAGMENTATION,
    latex: results.LatexFile = None,
    *,
    options: FamilyOptions,
) -> None:
    """Measure a family: N(ε), base measures and their tolerance functions."""
    from constructions.files.families import read_distribution
    from constructions.measures.distribution import uniform
    from constructions.smoothness.profiles import family_profile
    from verify.report.exports.profile_json import profile_json

    if not bases and (base is not None or table != TableName.FRAGMENTATION):
        raise InputError("--no-bases leaves out what --base or --table asks for")
    scales = results.scales(epsilon)
    inputs = [file] if base is None else [file, base]
    outputs = {"--plot": plot, "--csv": csv, "--latex": latex}
    results.check_outputs(inputs, {**outputs, "--certificate": certificate})
    with results.shown_progress() as progress:
        family, own = options.load(file), None
        if base == Path("uniform"):
            own = uniform(family.space)
        elif base is not None:
            own = read_distribution(base, family.space, **options.for_companion(base))
        profile = family_profile(
            family, scales, own, with_bases=bases, effort=effort, progress=progress
        )
    tables = profile.tables()
    if as_json:
        print_json(profile_json(profile))
    else:
        results.show(f"{file}: {describe(family)}", tables)
    results.export(tables, csv, latex, list(TableName).index(table))
    if plot is not None:
        from verify.report.plots.profile_plots import plot_family_profile, save_figure

        save_figure(plot_family_profile(profile, file.name), plot)
        results.announce(plot)
    if certificate is not None:
        _save_certificates(
            profile.fragmentation, certificate, [*inputs, *filter(None, [csv, latex])]
        )


def _save_certificates(found: Sequence["Fragmentation"], path: Path, kept: Sequence[Path]) -> None:
    for number, result in enumerate(found, 1):
        target = path if len(found) == 1 else path.with_stem(f"{path.stem}-{number}")
        results.check_outputs(kept, {"--certificate": target})
        with results.shown_progress() as progress:
            progress("a certificate")
            document = result.certificate()
        results.save(target, json.dumps(document) + "\n")
        if "unproved" in document:
            print(f"note: {document['unproved']['note']}", file=sys.stderr)
