"""The options that say how a family's file is read, for every command that takes one."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from verify.report.typeset.text import printable

if TYPE_CHECKING:
    from constructions.files.options import ReaderOptions
    from constructions.measures.family import DistributionClass

FamilyFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="The family, as CSV or JSON: one member a row.")
]


def _option(flag: str, help_text: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=help_text, metavar=metavar, show_default=False)


class FamilyOptions(NamedTuple):
    """What the user said about the file. `with_family_options` turns each field into an option."""

    sigma: Annotated[
        str | None, _option("--sigma", "The file is a base measure: take its σ-smooth family.", "σ")
    ] = None
    radius: Annotated[
        str | None,
        _option("--radius", "The file is a base measure: take its total-variation ball.", "R"),
    ] = None
    tolerance: Annotated[
        str | None,
        _option(
            "--tolerance",
            "The file is a base measure: take all that a concave ρ allows. Give its corners, "
            "as in 1/4:1/2,1:1, or a power, as in 2*z^1/2.",
            "ρ",
        ),
    ] = None
    normalize: Annotated[
        bool, _option("--normalize", "Rescale each member to sum to 1: for counts and rounding.")
    ] = False
    transpose: Annotated[bool, _option("--transpose", "Each column is a member.")] = False
    header: Annotated[
        bool | None, _option("--header/--no-header", "Whether the first row holds labels.")
    ] = None
    names: Annotated[
        bool | None, _option("--names/--no-names", "Whether the first column holds names.")
    ] = None
    delimiter: Annotated[
        str | None, _option("--delimiter", "One character, or tab or space.", "MARK")
    ] = None
    decimal: Annotated[str | None, _option("--decimal", "The decimal mark: . or ,", "MARK")] = None
    encoding: Annotated[str | None, _option("--encoding", "Such as cp1251.", "NAME")] = None
    skip: Annotated[int, _option("--skip", "Pass over this many lines at the top.", "LINES")] = 0
    long: Annotated[
        str | None,
        _option("--long", "Each row holds one mass: name these columns.", "MEMBER,POINT,MASS"),
    ] = None
    columns: Annotated[
        str | None, _option("--columns", "Only these columns hold masses.", "NAME,…")
    ] = None

    def load(self, path: Path) -> "DistributionClass":
        """The family in the file, or the one that a constraint allows around its distribution."""
        from constructions.files.constraints import constrained_family, tolerance_in_words
        from constructions.files.families import read_distribution, read_family

        options: ReaderOptions = {
            **self.for_companion(path),
            "transpose": self.transpose,
            "header": self.header,
            "names": self.names,
            "delimiter": self.delimiter,
            "skip": self.skip,
            "long": self.long,
            "columns": self.columns,
        }
        given = {
            "sigma": self.sigma,
            "radius": self.radius,
            "tolerance": None if self.tolerance is None else tolerance_in_words(self.tolerance),
        }
        constraint = {key: value for key, value in given.items() if value is not None}
        if constraint:
            return constrained_family(read_distribution(path, **options), constraint)
        return read_family(path, **options)

    def for_companion(self, path: Path) -> "ReaderOptions":
        """The options that also hold for a file that goes with the family, such as its base."""
        return {
            "normalize": self.normalize,
            "decimal": self.decimal,
            "encoding": self.encoding,
            "command_line": True,
            "notify": lambda note: print(printable(f"note: {path}: {note}"), file=sys.stderr),
        }


def with_family_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer every field of `FamilyOptions` in place of the command's `options` parameter."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    added = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
        )
        for (name, annotation), default in zip(
            FamilyOptions.__annotations__.items(), FamilyOptions(), strict=True
        )
    ]

    @functools.wraps(command)
    def expanded(**arguments: Any) -> None:
        options = FamilyOptions(*(arguments.pop(name) for name in FamilyOptions._fields))
        command(**arguments, options=options)

    expanded.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    expanded.__annotations__ = {p.name: p.annotation for p in (*own, *added)}
    return expanded


def describe(family: "DistributionClass") -> str:
    """One line on what was read, so that a misunderstanding shows at once."""
    from constructions.measures.constrained import ConstrainedFamily
    from constructions.measures.family import Family

    points = _counted(len(family.space), "point")
    if isinstance(family, Family):
        return f"{_counted(len(family), 'member')} on {points}"
    if isinstance(family, ConstrainedFamily):
        return f"{str(family).partition(' around ')[0]} around a base measure on {points}"
    return f"a family on {points}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
