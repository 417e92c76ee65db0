"""One run at a time in a folder. The system frees the lock of a run that is killed."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from constructions.errors import InputError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            _take(folder, held)
        except (BlockingIOError, FileExistsError):
            raise InputError(
                f"another run is writing to {folder}; wait for it, or choose another folder"
            ) from None
        except OSError:
            # Some network disks have no locks, and are still good to write to.
            pass
        yield


def _take(folder: Path, held: ExitStack) -> None:
    if sys.platform == "win32":
        flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        held.callback(os.close, os.open(folder / ".smoothcheck.lock", flags))
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # A forked process would otherwise go on holding it.
        held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
