"""The pace of the garbage collector while a stage runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Searches make few cycles, and looking for them at the usual pace takes a twentieth of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """A collector that is slower already, or off, is left alone, so threads can overlap."""
    usual = gc.get_threshold()[0]
    if not 0 < usual < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(usual)
