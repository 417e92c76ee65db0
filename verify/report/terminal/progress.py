"""Showing how far a run has come."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_LOG_EVERY_SECONDS = 5


class ClaimProgress:
    """A bar on a terminal; in a log, a line every few seconds."""

    def __init__(self, bar: Progress, total: int) -> None:
        self._bar, self._total = bar, total
        self._claims = self._instances = 0
        self._task = bar.add_task(self._state(), total=total if total > 1 else None)
        self._logged = time.monotonic()

    def _state(self) -> str:
        return f"{self._claims} of {self._total} claims, {self._instances:,} instances"

    def _show(self) -> None:
        self._bar.update(self._task, completed=self._claims, description=self._state())
        if self._bar.disable and time.monotonic() - self._logged > _LOG_EVERY_SECONDS:
            self._logged = time.monotonic()
            self._bar.console.print(self._state())

    def add_instances(self, count: int) -> None:
        self._instances += count
        self._show()

    def add_claim(self) -> None:
        self._claims += 1
        self._show()


@contextmanager
def claim_progress(console: Console, total: int) -> Iterator[ClaimProgress]:
    columns = (BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield ClaimProgress(bar, total)
