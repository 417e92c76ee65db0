"""Whose code is this: ours, a library's, or a user's? Every such decision is made here."""

import os
import sys
import sysconfig
from pathlib import Path
from types import FrameType

ROOT = Path(__file__).parents[2]
LOADED_PREFIX = "_claims_"
"""Starts the module name of each claims file that we have run."""

_PACKAGES = ("constructions", "verify")
_PAPER = "verify.paper"
_STANDARD = (str(Path(os.__file__).parent), "<frozen")
# They compute with numbers through their operators, which unknowns answer or refuse.
_LIBRARIES = frozenset({"flint", "lazy_loader", "networkx", "numpy"})
_NOT_USERS = (
    *(f"{ROOT / package}{os.sep}" for package in _PACKAGES),
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    "<frozen",
    "<string",
)


def is_ours(module: str) -> bool:
    """Whether the module is written to run on unknowns. The paper's claims count as a user's."""
    package, dot, _ = module.partition(".")
    return bool(dot) and package in _PACKAGES and not f"{module}.".startswith(f"{_PAPER}.")


def is_trusted(frame: FrameType) -> bool:
    """Whether the frame's code may run on unknowns without being read first."""
    module, code = frame.f_globals.get("__name__") or "", frame.f_code
    if is_ours(module) or module.startswith("namedtuple_"):
        return True
    if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__."):
        # A method that `dataclass` wrote.
        return True
    package = module.partition(".")[0]
    # A user's own file may well be called statistics.py.
    is_standard = package in sys.stdlib_module_names and code.co_filename.startswith(_STANDARD)
    return is_standard or package in _LIBRARIES


def is_importable_anywhere(module: str) -> bool:
    """Whether every process of ours can find the module by its name."""
    return module.startswith(("verify.", LOADED_PREFIX))


def is_users_file(file: str) -> bool:
    return not file.startswith(_NOT_USERS)


def is_claims_file(file: str) -> bool:
    """Whether an error should be shown at this file's line: the user's, or the paper's."""
    return is_users_file(file) or file.startswith(str(ROOT.joinpath(*_PAPER.split("."))))
