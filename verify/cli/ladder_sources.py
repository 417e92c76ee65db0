"""Where a ladder comes from: a name, or a function in the user's Python file."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from constructions.errors import InputError, SmoothcheckError
from constructions.files.families import read_family
from constructions.measures.family import DistributionClass
from constructions.result_tables import ResultTable
from constructions.smoothness.ladders import LADDERS, Ladder
from verify.cli.output import print_json
from verify.cli.result_options import show


def list_ladders(as_json: bool) -> None:
    """Prints the named ladders."""
    described = {name: ladder.__doc__ or "" for name, ladder in LADDERS.items()}
    if as_json:
        print_json({"ladders": described})
    else:
        table = ResultTable("Named ladders", ["name", "U_n"], list(described.items()))
        show("Give one of these names, or FILE.py:function.", [table])


def find_ladder(name: str, normalize: bool) -> Ladder:
    """The ladder of that name, or the function that FILE.py:function names, which is run."""
    if name in LADDERS:
        return LADDERS[name]
    file, _, attribute = name.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(
            f"{name!r} is no ladder; name one of {', '.join(LADDERS)}, or give FILE.py:function"
        )
    path = Path(file)
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))
    with _users_code(path, "while loading"):
        function = runpy.run_path(str(path), run_name=path.stem).get(attribute)
    if not callable(function):
        raise InputError(f"{path} defines no function {attribute!r}")

    def ladder(n: int) -> DistributionClass:
        with _users_code(path, f"in {attribute}({n})"):
            return read_family(function(n), normalize=normalize, command_line=True)

    return ladder


@contextmanager
def _users_code(path: Path, when: str) -> Iterator[None]:
    """A failure here is the input's, and whatever is printed is not part of the result."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else str(path)
        kind = "" if isinstance(error, SmoothcheckError) else f"{type(error).__name__}: "
        raise InputError(f"{where}, {when}: {kind}{error}") from None
