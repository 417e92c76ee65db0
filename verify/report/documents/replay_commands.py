"""Commands that replay a report's files, in the report's folder, with no path of this machine."""

import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from verify.evaluation.trust import LOADED_PREFIX, is_users_file
from verify.outcomes.origin import Origin

COPIES = "claims"
COPY_MARK = b"\n# A copy made by smoothcheck, for the replay commands of its report.\n"


class ClaimsFiles:
    """How a shell in `folder` names each claim's file: by a relative path, or else by a copy."""

    def __init__(self, folder: Path, files: Mapping[str, Path]) -> None:
        self.copies: dict[str, Path] = {}
        """By their paths in the folder."""
        self._rooms: dict[Path, str] = {}
        named = {file: self._name(file, folder.resolve()) for file in dict.fromkeys(files.values())}
        self.names = {claim_id: named[file] for claim_id, file in files.items()}

    def _name(self, file: Path, folder: Path) -> str:
        if relative := _discreet_path(file, folder):
            return relative
        room = self._rooms.setdefault(file.parent, f"{COPIES}/{len(self._rooms) + 1}")
        for source in (file, *_imported_from(file.parent)):
            self.copies[f"{room}/{source.relative_to(file.parent).as_posix()}"] = source
        return f"{room}/{file.name}"


def _discreet_path(file: Path, folder: Path) -> str | None:
    """None where the way there would spell out an absolute path, or the user's name."""
    try:
        common = Path(os.path.commonpath([file, folder]))
    except ValueError:
        return None
    with suppress(RuntimeError):
        if file.is_relative_to(home := Path.home()) and not common.is_relative_to(home):
            return None
    return None if common == common.parent else Path(os.path.relpath(file, folder)).as_posix()


def _imported_from(folder: Path) -> Iterator[Path]:
    """The user's modules that were found through this folder."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not name.startswith(LOADED_PREFIX) and is_users_file(file):
            stem = folder.joinpath(*name.split("."))
            if Path(file) in (stem.parent / f"{stem.name}.py", stem / "__init__.py"):
                yield Path(file)


def replay_command(path: str, origin: Origin, claims_file: str | None) -> str:
    """A claim that stands in no file can be replayed only from Python."""
    if origin.built_in:
        return shlex.join(["smoothcheck", "replay", path])
    if claims_file is None:
        return f"verify.replay({path!r}, claim)"
    return shlex.join(["smoothcheck", "replay", path, "--claims", claims_file])
