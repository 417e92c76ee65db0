"""smoothcheck game: solve the online game under one family."""

from pathlib import Path
from typing import Annotated

import typer

from constructions.errors import InputError
from verify.cli import result_options as results
from verify.cli.family_options import FamilyFile, FamilyOptions, describe, with_family_options
from verify.cli.output import print_json


@with_family_options
def game(
    file: FamilyFile,
    horizon: Annotated[int, typer.Option(metavar="T", min=1, help="The number of rounds.")],
    functions: Annotated[
        str,
        typer.Option(
            "--class",
            metavar="CLASS",
            help=f"{results.CLASS_NAMES}; or a file with a row of 0s and 1s for each function.",
        ),
    ] = "thresholds",
    learners: Annotated[bool, typer.Option(help="Whether to add ERM and Hedge.")] = True,
    as_json: results.AsJson = False,
    csv: results.CsvFile = None,
    latex: results.LatexFile = None,
    *,
    options: FamilyOptions,
) -> None:
    """The exact minimax regret of a class under a family, beside ERM's and Hedge's."""
    from constructions.files.hypotheses import read_class
    from constructions.learning.regret_comparison import compare_regrets
    from verify.report.exports.profile_json import comparison_json, family_json

    table_file, named = Path(functions), results.named_class(functions)
    if named is None and not (table_file.suffix or table_file.exists()):
        raise InputError(f"{functions!r} is no file and no class; name {results.CLASS_NAMES}")
    results.check_outputs([file] if named else [file, table_file], {"--csv": csv, "--latex": latex})
    with results.shown_progress() as progress:
        family = options.load(file)
        if named is None:
            chosen = read_class(table_file, family.space, **options.for_companion(table_file))
        else:
            chosen = named(family.space)
        found = compare_regrets(chosen, family, horizon, with_learners=learners, progress=progress)
    if as_json:
        print_json({**comparison_json(found), **family_json(family)})
    else:
        results.show(f"{file}: {describe(family)}; class: {functions}", [found.table()])
    results.export([found.table()], csv, latex)
