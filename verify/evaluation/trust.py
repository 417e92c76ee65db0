"""Whose code is this: ours, a library's, or a user's? Every such decision is made here."""

import os
import sys
import sysconfig
from pathlib import Path
from types import CodeType, FrameType, SimpleNamespace

ROOT = Path(__file__).parents[2]
LOADED_PREFIX = "_claims_"
"""Starts the module name of each claims file that we have run."""

_PACKAGES = ("constructions", "verify")
_PAPER = "verify.paper"
_WRITTEN_IN_PYTHON = 1 << 9  # Py_TPFLAGS_HEAPTYPE

DYNAMIC_FILE = "<dynamic-code>"
"""What cloudpickle calls the file of a function that it sends whole."""


def _spellings(*folders: str | Path) -> tuple[str, ...]:
    """Each folder as it is named and as it really is, since Homebrew and Nix link to theirs."""
    both = (f"{path}{os.sep}" for folder in folders for path in (folder, Path(folder).resolve()))
    return tuple(dict.fromkeys(both))


# The standard library is where its modules are, which need not be under `sys.base_prefix`.
_STANDARD = (*_spellings(Path(os.__file__).parent, Path(sysconfig.__file__).parent), "<frozen")
# They compute with numbers through their operators, which unknowns answer or refuse.
_LIBRARIES = frozenset({"flint", "lazy_loader", "networkx", "numpy"})
_OURS = _spellings(*(ROOT / package for package in _PACKAGES))
_NOT_USERS = (
    *_OURS,
    *_STANDARD,
    *_spellings(*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib"))),
    "<string",
)
# Packages may also be installed for one user, or in an environment that this one inherits.
_INSTALLED = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")


def is_ours(module: str) -> bool:
    """Whether the module is written to run on unknowns. The paper's claims count as a user's."""
    package, dot, _ = module.partition(".")
    return bool(dot) and package in _PACKAGES and not is_built_in(module)


def is_built_in(module: str) -> bool:
    """Whether the module is part of the paper that comes with the package."""
    return f"{module}.".startswith(f"{_PAPER}.")


def is_generated(code: CodeType, module: str) -> bool:
    """Whether this is a method that `namedtuple` or `dataclass` wrote."""
    return module.startswith("namedtuple_") or (
        code.co_filename in ("<string>", DYNAMIC_FILE)
        and code.co_qualname.startswith("__create_fn__.")
    )


def is_trusted(frame: FrameType) -> bool:
    """Whether the frame's code may run on unknowns without being read first."""
    module, code = frame.f_globals.get("__name__") or "", frame.f_code
    if is_ours(module) or is_generated(code, module):
        return True
    package = module.partition(".")[0]
    # A user's own file may well be called statistics.py.
    is_standard = package in sys.stdlib_module_names and code.co_filename.startswith(_STANDARD)
    return is_standard or package in _LIBRARIES


def is_importable_anywhere(module: str) -> bool:
    """Whether every process of ours can find the module by its name."""
    return module.startswith(("verify.", LOADED_PREFIX))


def is_users_file(file: str) -> bool:
    is_installed = file.endswith(".pyx") or any(part in file for part in _INSTALLED)
    return not (is_installed or file.startswith(_NOT_USERS))


def is_claims_file(file: str) -> bool:
    """Whether an error should be shown at this file's line: the user's, or the paper's."""
    return is_users_file(file) or file.startswith(str(ROOT.joinpath(*_PAPER.split("."))))


def belongs_with(file: str, module: str, claims_file: str, claims_module: str) -> bool:
    """Whether code is the work of a claim's writer, who may have installed it as a package."""
    if file.startswith(_OURS):
        return file == claims_file and is_claims_file(file)
    if is_users_file(file) or file.startswith("<string"):
        return True
    return file == claims_file or module.partition(".")[0] == claims_module.partition(".")[0]


def is_users_class(kind: type, claims_file: str = "", claims_module: str = "") -> bool:
    module = str(kind.__module__)
    file = getattr(sys.modules.get(module), "__file__", None)
    if module == "__main__" or file is None:
        # A notebook's classes have no file, and nor have those that are built in.
        return bool(kind.__flags__ & _WRITTEN_IN_PYTHON) and module not in sys.stdlib_module_names
    return belongs_with(file, module, claims_file, claims_module)


def is_our_class(kind: type) -> bool:
    """Whether its values are ours, and so never change."""
    return str(kind.__module__).partition(".")[0] in _PACKAGES


def is_record_class(kind: type) -> bool:
    """Whether its values keep all their state in attributes, where it can be saved."""
    is_graph = str(kind.__module__).startswith("networkx.")
    return is_graph or kind is SimpleNamespace or is_users_class(kind)


def library_of(value: object) -> str:
    """The top-level package of a module, or of a value's class."""
    name = vars(value).get("__name__") if type(value) is type(sys) else type(value).__module__
    return str(name).partition(".")[0]


def is_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and issubclass(type(value), numpy.ndarray)
