"""Writing output files."""

import contextlib
import os
from pathlib import Path

from constructions.errors import InputError


def write_atomically(path: Path | str, content: str | bytes) -> None:
    """Write the file whole or not at all, making its folder if need be."""
    path = Path(path)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    temporary = path.parent / f".{os.getpid()}-{os.urandom(4).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(data)
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
