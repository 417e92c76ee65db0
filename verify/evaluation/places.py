"""A line of a user's file."""

import linecache
from pathlib import Path
from typing import NamedTuple, TypeVar

E = TypeVar("E", bound=BaseException)


class SourceLine(NamedTuple):
    file: str
    line: int

    def shown(self) -> tuple[str, str]:
        """The place in words, and the text of its line."""
        return f"{Path(self.file).name}, line {self.line}", linecache.getline(*self).strip()


def placed(error: E, place: SourceLine | None) -> E:
    """The error, to be reported at a line that is not on its stack."""
    vars(error)["place"] = place
    return error
