"""Where commands write: results on standard output, everything else on standard error."""

import json
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

JSON_FORMAT = 1


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup, so that users' labels stay text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(document: Mapping[str, object]) -> None:
    """Print one JSON object, with its format version."""
    json.dump({"format": JSON_FORMAT, **document}, sys.stdout, indent=2, allow_nan=False)
    sys.stdout.write("\n")
