"""The choices that settle how a table is read, when it does not settle them itself."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from constructions.errors import InputError

_DELIMITER_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "comma": ",",
    "semicolon": ";",
}


class ReaderOptions(TypedDict, total=False):
    """The keywords of the readers; `read_family` describes them."""

    header: bool | None
    names: bool | None
    normalize: bool
    transpose: bool
    delimiter: str | None
    decimal: str | None
    encoding: str | None
    skip: int
    long: str | Sequence[str | int] | None
    columns: str | Sequence[str | int] | None
    notify: Callable[[str], None]
    command_line: bool


@dataclass(frozen=True)
class Reading:
    """The options in force. None means "decide from the table, or refuse"."""

    header: bool | None = None
    names: bool | None = None
    normalize: bool = False
    transpose: bool = False
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int = 0
    long: str | Sequence[str | int] | None = None
    columns: str | Sequence[str | int] | None = None
    notify: Callable[[str], None] = lambda note: None
    command_line: bool = False
    # What the caller expects: the family's points, and whether cells may be TRUE and FALSE.
    known_labels: frozenset[str] = frozenset()
    truth_values: bool = False

    def __post_init__(self) -> None:
        if self.delimiter is not None:
            character = _DELIMITER_NAMES.get(self.delimiter, self.delimiter)
            if len(character) != 1 or character.isalnum() or character in '"\r\n\0./':
                raise InputError(
                    f"the delimiter must be one character such as ';', or tab or space, "
                    f"not {self.delimiter!r}"
                )
            object.__setattr__(self, "delimiter", character)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark must be '.' or ',', not {self.decimal!r}")
        if self.skip < 0:
            raise InputError(f"the number of lines to skip cannot be {self.skip}")
        if self.long is not None and self.columns is not None:
            raise InputError("long and columns both say where the masses are; give one of them")
        if self.long is not None and len(self.chosen) != 3:
            raise InputError(
                "a long table is read by three columns, those of the member, the point and the "
                f"mass, as in {self.spell('long', 'region,size,count')}"
            )
        if (self.long, self.columns) != (None, None) and not (self.chosen and all(self.chosen)):
            raise InputError("name each column by its heading, or by its number from 1")

    @property
    def chosen(self) -> list[str]:
        """The columns that `long` or `columns` names."""
        names = self.columns if self.long is None else self.long
        if isinstance(names, str):
            names = next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])
        return [str(name).strip() for name in names] if isinstance(names, Iterable) else []

    def spell(self, option: str, value: bool | int | str = True) -> str:
        """How the user would write an option: as a flag, or as a keyword."""
        if not self.command_line:
            return f"{option}={value!r}"
        if isinstance(value, bool):
            return f"--{option}" if value else f"--no-{option}"
        return f"--{option} {value!r}"
