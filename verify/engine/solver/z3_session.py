"""A fresh z3 context in another process, which can hang or crash without taking us with it."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal

from verify.engine.solver.obstacles import Exhausted

# A backstop only: the resource limit ends a query long before, unless z3 overlooks it.
QUERY_CPU_SECONDS = 8.0

# By owner, since a forked process must not share its parent's pipes.
_idle: defaultdict[int, list[subprocess.Popen[str]]] = defaultdict(list)


@dataclass(frozen=True)
class Reply:
    """`values` holds, for each name asked for, a rational and whether it is exact or only near."""

    status: Literal["sat", "unsat", "unknown"]
    cost: int
    values: tuple[tuple[Fraction, bool], ...]


class Session:
    """It starts with the first query. `close` leaves its process for the next session to use."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._failure = ""

    def ask(self, definitions: str, facts: str, check: str, limit: int, wanted: list[str]) -> Reply:
        """Add the definitions for good, and run `check` on the facts, within a resource limit."""
        if self._failure:
            raise Exhausted(self._failure)
        fresh = self._process is None
        process = self._process = self._process or _idle_or_new()
        assert process.stdin is not None
        assert process.stdout is not None
        request = {
            "fresh": fresh,
            "definitions": definitions,
            "facts": facts,
            "check": check,
            "limit": limit,
            "wanted": wanted,
            "seconds": QUERY_CPU_SECONDS,
        }
        # This stands if anything interrupts the exchange, so the process is never used again.
        self._failure = "z3 overran its resource limit or crashed, and was stopped"
        try:
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            raise Exhausted(self._failure) from None
        self._failure = reply.get("failure", "")
        if self._failure:
            raise Exhausted(self._failure)
        values = tuple((Fraction(n, d), exact) for n, d, exact in reply.get("values", ()))
        return Reply(reply["status"], reply["cost"], values)

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None and self._failure:
            _end(process)
        elif process is not None:
            _idle[os.getpid()].append(process)


def _idle_or_new() -> subprocess.Popen[str]:
    with contextlib.suppress(IndexError):
        while (process := _idle[os.getpid()].pop()).poll() is not None:
            _end(process)
        return process
    command = [sys.executable, "-P", str(Path(__file__).with_name("z3_worker.py"))]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    except OSError as error:
        raise Exhausted(f"z3's process could not be started: {error}") from None


def _end(process: subprocess.Popen[str]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with contextlib.suppress(OSError):
            pipe.close()


@atexit.register
def end_idle_processes() -> None:
    for process in _idle.pop(os.getpid(), []):
        _end(process)
