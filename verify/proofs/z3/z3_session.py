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
from typing import Any, Literal

from verify.symbolic.obstacles import Exhausted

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

    def ask(self, definitions: str, facts: str, check: str, limit: int, wanted: list[str]) -> Reply:
        """Add the definitions, and run `check` on the facts, within a resource limit.

        Raises Exhausted if z3 fails. The next query then starts afresh, with no definitions.
        """
        request = {
            "fresh": self._process is None,
            "definitions": definitions,
            "facts": facts,
            "check": check,
            "limit": limit,
            "wanted": wanted,
            "seconds": QUERY_CPU_SECONDS,
        }
        process, self._process = self._process or _idle_or_new(), None
        try:
            reply = _exchange(process, request)
        except BaseException:
            _end(process)
            raise
        self._process = process
        values = tuple((Fraction(n, d), exact) for n, d, exact in reply.get("values", ()))
        return Reply(reply["status"], reply["cost"], values)

    def close(self) -> None:
        if self._process is not None:
            _idle[os.getpid()].append(self._process)
        self._process = None


def _exchange(process: subprocess.Popen[str], request: dict[str, Any]) -> Any:
    assert process.stdin is not None
    assert process.stdout is not None
    try:
        process.stdin.write(json.dumps(request) + "\n")
        process.stdin.flush()
        reply = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        raise Exhausted("z3 overran its resource limit or crashed, and was stopped") from None
    if "failure" in reply:
        raise Exhausted(reply["failure"])
    return reply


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
