"""The process in which z3 runs.

z3 does not always heed its resource limit, so this process ends itself if a query runs long.
"""

import os
import re
import sys
import threading
import time
from fractions import Fraction
from typing import Any

from verify.processes.parent import Parent

_TICK_SECONDS = 0.2
_MEMORY_MEGABYTES = 2000
_TOKEN = re.compile(r"[()]|[^\s()]+")


def _parsed(text: str) -> Any:
    stack: list[list[Any]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0][0]


def _number(expression: Any) -> Fraction:
    if isinstance(expression, str):
        return Fraction(expression.removesuffix("?"))
    first, *rest = map(_number, expression[1:])
    return first / rest[0] if expression[0] == "/" else -first


class _Worker:
    def __init__(self) -> None:
        import z3

        z3.set_param("memory_max_size", _MEMORY_MEGABYTES)
        self._z3 = z3
        self._context: Any = None
        self._count = 0
        self._deadline: float | None = None

    def serve(self, parent: Parent) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        for request in parent.requests():
            self._deadline = time.process_time() + request.pop("seconds")
            try:
                reply = self._answer(**request)
            except (self._z3.Z3Exception, ValueError) as error:
                reply = {"failure": f"z3 failed: {error}"}
            self._deadline = None
            parent.send(reply)

    def _watch(self) -> None:
        while (deadline := self._deadline) is None or time.process_time() < deadline:
            time.sleep(_TICK_SECONDS)
        os._exit(1)

    def _run(self, commands: str) -> str:
        return str(self._z3.Z3_eval_smtlib2_string(self._context.ref(), commands))

    def _answer(
        self, fresh: bool, definitions: str, facts: str, check: str, limit: int, wanted: list[str]
    ) -> dict[str, Any]:
        if fresh:
            self._z3.set_param("rlimit", 0)
            self._context, self._count = self._z3.Context(), 0
        status, count = self._run(
            f"{definitions}(push){facts}(set-option :rlimit {limit}){check}"
            "(set-option :rlimit 0)(get-info :rlimit)"
        ).splitlines()[-2:]
        if status not in ("sat", "unsat", "unknown"):
            raise ValueError(status)
        before, self._count = self._count, int(_parsed(count)[1])
        reply: dict[str, Any] = {"status": status, "cost": self._count - before}
        if status == "sat" and wanted:
            reply["values"] = self._values(wanted)
        self._run("(pop)")
        return reply

    def _values(self, names: list[str]) -> list[tuple[Fraction, bool]]:
        """For each name, a rational, and whether it is exact."""
        values = []
        for name, value in _parsed(self._run(f"(get-value ({' '.join(names)}))")):
            if not (exact := value[0] != "root-obj"):
                decimal = f"(set-option :pp.decimal true)(get-value ({name}))"
                [[_, value]] = _parsed(self._run(f"{decimal}(set-option :pp.decimal false)"))
            values.append((_number(value), exact))
        return values


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    parent = Parent()
    _Worker().serve(parent)
