"""Showing how far a run has come."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from verify.engine.scheduling import Watcher
from verify.report.typeset.text import printable

_LOG_EVERY_SECONDS = 5


class ClaimProgress(Watcher):
    """A bar on a terminal; in a log, a line every few seconds. A refutation shows at once."""

    def __init__(self, console: Console, total: int) -> None:
        columns = (BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
        self._bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
        self._console, self._total = console, total
        self._claims = self._instances = 0
        self._task = self._bar.add_task(self._state(), total=total if total > 1 else None)
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def _state(self) -> str:
        return f"{self._claims} of {self._total} claims, {self._instances:,} instances"

    def _show(self) -> None:
        self._bar.update(self._task, completed=self._claims, description=self._state())
        if not self._console.is_terminal and time.monotonic() - self._logged > _LOG_EVERY_SECONDS:
            self._logged = time.monotonic()
            self._console.print(self._state())

    def add_instances(self, count: int) -> None:
        self._instances += count
        self._show()

    def add_refutation(self, name: str) -> None:
        line = f"{printable(name)} is refuted; looking for a smaller witness"
        self._console.print(line, style="dim", soft_wrap=True)

    def add_claim(self) -> None:
        self._claims += 1
        self._show()
