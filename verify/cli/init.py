"""``smoothcheck init``."""

from pathlib import Path
from typing import Annotated

import typer

from constructions.errors import InputError
from verify.cli.output import console
from verify.report.typeset.text import printable


def init(
    main: Annotated[Path, typer.Argument(metavar="MAIN.tex", help="The draft's main file.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.py", help="The new file.  [default: paper.py]"),
    ] = None,
) -> None:
    """Write a paper file for `review`, with a result for each theorem of a LaTeX draft.

    No TeX is run, and an existing file is never replaced.
    """
    from verify.reading.claims_files import write_new_file
    from verify.reading.drafts.paper_file import paper_source
    from verify.reading.drafts.structure import read_structure

    out = out or Path("paper.py")
    structure = read_structure(main)
    for note in structure.notes:
        console(stderr=True).print(printable(f"note: {note}"), soft_wrap=True)
    if not structure.results:
        raise InputError(f"{main} has no theorem-like environment; is it the draft's main file?")
    write_new_file(out, paper_source(structure, main.name))
    count = len(structure.results)
    console().print(
        printable(
            f"Wrote {count} result{'s' * (count != 1)} to {out}, each unchecked until you write "
            f"its claim. `smoothcheck review {out}` shows how much is covered."
        ),
        soft_wrap=True,
    )
