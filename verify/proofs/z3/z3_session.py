"""A fresh z3 context in another process, which can hang or crash without taking us with it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from verify.processes.pool import Child, ChildDied, Pool
from verify.symbolic.obstacles import Exhausted

# A backstop only: the resource limit ends a query long before, unless z3 overlooks it.
QUERY_CPU_SECONDS = 8.0

_pool = Pool("verify.proofs.z3.z3_worker")


@dataclass(frozen=True)
class Reply:
    """`values` holds, for each name asked for, a rational and whether it is exact or only near."""

    status: Literal["sat", "unsat", "unknown"]
    cost: int
    values: tuple[tuple[Fraction, bool], ...]


class Session:
    """It starts with the first query. `close` leaves its process for the next session to use."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def ask(self, definitions: str, facts: str, check: str, limit: int, wanted: list[str]) -> Reply:
        """Add the definitions, and run `check` on the facts, within a resource limit.

        Raises Exhausted if z3 fails. The next query then starts afresh, with no definitions.
        """
        request = {
            "fresh": self._child is None,
            "definitions": definitions,
            "facts": facts,
            "check": check,
            "limit": limit,
            "wanted": wanted,
            "seconds": QUERY_CPU_SECONDS,
        }
        child, self._child = self._child or _started(), None
        try:
            reply = _exchange(child, request)
        except BaseException:
            _pool.discard(child)
            raise
        self._child = child
        return Reply(reply["status"], reply["cost"], tuple(reply.get("values", ())))

    def close(self) -> None:
        if self._child is not None:
            _pool.give_back(self._child)
        self._child = None


def _started() -> Child:
    try:
        return _pool.take()
    except OSError as error:
        raise Exhausted(f"z3's process could not be started: {error}") from None


def _exchange(child: Child, request: dict[str, Any]) -> Any:
    child.send(request)
    try:
        reply = child.receive()
    except ChildDied:
        raise Exhausted("z3 overran its resource limit or crashed, and was stopped") from None
    if "failure" in reply:
        raise Exhausted(reply["failure"])
    return reply
