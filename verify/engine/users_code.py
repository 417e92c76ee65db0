"""Telling a user's code from ours and from libraries'."""

import os
import sysconfig
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_NOT_THE_USERS = (
    *(f"{_ROOT / package}{os.sep}" for package in ("constructions", "verify")),
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    "<frozen",
    "<string",
)


def is_users_file(file: str) -> bool:
    return not file.startswith(_NOT_THE_USERS)


def is_claims_file(file: str) -> bool:
    """Whether a line of the file is worth showing: it is a user's, or the built-in paper's."""
    return is_users_file(file) or file.startswith(str(_ROOT / "verify" / "paper"))
