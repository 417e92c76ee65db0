"""Output that may lose its reader, as in ``smoothcheck review | head``."""

import contextlib
import errno
import os
from typing import Any, TextIO

# Windows reports a closed pipe as an invalid argument.
_READER_GONE = (errno.EPIPE, errno.EINVAL)


class ForgivingStream:
    """Drops what is written once the reader has gone, so that the work can still be saved."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.lost_its_reader = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if error.errno not in _READER_GONE:
            raise error
        self.lost_its_reader = True
        # Python flushes the stream once more as it exits.
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._stream.fileno())
