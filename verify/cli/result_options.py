"""What `analyze`, `game` and `ladder` share: scales, classes, progress and output files."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from constructions.errors import InputError
from verify.cli.output import console
from verify.report.typeset.text import printable

if TYPE_CHECKING:
    from constructions.learning.classes import HypothesisClass
    from constructions.measures.space import Space
    from constructions.result_tables import ResultTable

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PlotFile = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw to a .png, .svg or .pdf file.")
]
CsvFile = Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Save as CSV.")]
LatexFile = Annotated[Path | None, typer.Option("--latex", metavar="FILE", help="Save as LaTeX.")]

CLASS_NAMES = "thresholds, intervals, singletons, all, or thresholds:K for a product of K"

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_SECONDS_BETWEEN_LINES = 3


def scales(texts: Sequence[str] | None) -> list[Fraction]:
    """The values of --epsilon."""
    from constructions.exact.rationals import unit_scale
    from constructions.files.cells import read_number

    return [unit_scale(read_number(text, "--epsilon"), "--epsilon") for text in texts or ()]


def named_class(name: str) -> "Callable[[Space], HypothesisClass] | None":
    """What builds the class of this name on a space, if it is one of `CLASS_NAMES`."""
    from constructions.learning import classes

    kind, _, blocks = name.partition(":")
    if kind == "thresholds" and blocks.isdecimal() and len(blocks) < 10:
        return lambda space: classes.product_of_thresholds(space, int(blocks))
    named: dict[str, Callable[[Space], HypothesisClass]] = {
        "thresholds": classes.thresholds,
        "intervals": classes.intervals,
        "singletons": classes.singletons,
        "all": classes.all_functions,
    }
    return named.get(name)


def check_outputs(inputs: Sequence[Path], outputs: Mapping[str, Path | None]) -> None:
    """Refuses, before the work starts, an output that would replace an input or another output."""
    taken = {path.resolve(): "an input" for path in inputs}
    for flag, path in outputs.items():
        if path is None:
            continue
        if flag == "--plot" and path.suffix.lower() not in _PLOT_SUFFIXES:
            raise InputError(f"--plot needs a file that ends in .png, .svg or .pdf, not {path}")
        if path.is_dir():
            raise InputError(f"{flag} needs a file, and {path} is a folder")
        owner = taken.setdefault(path.resolve(), f"the file of {flag}")
        if owner != f"the file of {flag}":
            raise InputError(f"{flag} would overwrite {path}, which is {owner}")


def save(path: Path, content: str) -> None:
    """Writes a file, and says so on standard error."""
    from verify.report.exports.files import write_atomically

    write_atomically(path, content)
    announce(path)


def announce(path: Path) -> None:
    print(printable(f"wrote {path}"), file=sys.stderr)


def export(
    tables: Sequence["ResultTable"], csv: Path | None, latex: Path | None, chosen: int = 0
) -> None:
    """Saves the `chosen` table as CSV, and all of them as LaTeX."""
    from verify.report.exports.tables import table_as_csv, tables_as_latex

    if csv is not None:
        text = table_as_csv(tables[chosen])
        # Without a byte-order mark, Excel reads the file in the system's own encoding.
        save(csv, text if text.isascii() else f"\ufeff{text}")
    if latex is not None:
        save(latex, tables_as_latex(tables))


def show(heading: str, tables: Sequence["ResultTable"]) -> None:
    """Prints a line and the tables on standard output."""
    from verify.report.terminal.tables import print_table

    out = console()
    out.print(printable(heading), soft_wrap=True)
    for table in tables:
        out.print()
        print_table(out, table)


@contextmanager
def shown_progress() -> Iterator[Callable[[str], None]]:
    """Shows the current step on standard error: as a spinner, or a line now and then in a log."""
    if sys.stderr.isatty():
        from rich.text import Text

        with console(stderr=True).status("working on the input") as status:
            yield lambda step: status.update(Text(f"working on {step}"))
        return
    steps, finished, start = ["the input"], threading.Event(), time.monotonic()

    def log() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LINES):
            print(f"[{time.monotonic() - start:.0f} s] working on {steps[0]}", file=sys.stderr)

    threading.Thread(target=log, daemon=True).start()
    try:
        yield lambda step: steps.__setitem__(0, step)
    finally:
        finished.set()
