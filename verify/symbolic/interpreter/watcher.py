"""Watches the claim's own code while it runs on symbols."""

import gc
import operator
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import CellType, CodeType, FrameType
from typing import Any, NoReturn

from constructions.exact import logic
from verify.claims.claim import Claim
from verify.claims.run import PremiseNotMet
from verify.evaluation import activity
from verify.evaluation.trust import is_claims_file, is_trusted
from verify.symbolic.interpreter.code_scan import scan
from verify.symbolic.interpreter.frames import located
from verify.symbolic.interpreter.reading_on import QuantifiedState
from verify.symbolic.interpreter.stand_ins import BuiltinStandIns
from verify.symbolic.obstacles import DeadPath, Obstacle, Refusal
from verify.symbolic.paths import CURRENT_PATH, SymbolicPath

# A backstop against a loop that touches no symbol, and so spends none of the budget.
MAX_STEPS_PER_RUN = 3_000_000

_QUANTIFY = logic._quantify.__code__
_STEPS_PER_BEAT = 50_000
_MUTABLE = (list, dict, set, CellType)
# These arise on symbols exactly where they would on numbers.
_FAITHFUL = (ZeroDivisionError, StopIteration, GeneratorExit, PremiseNotMet)


class CodeWatcher:
    """Reads each function of the claim as it is first called, and sees every exception in it."""

    def __init__(self, claim: Claim) -> None:
        # By identity, since equal code can belong to two modules. The code is kept alive.
        self._is_watched: dict[int, bool] = {}
        self._seen: list[CodeType] = []
        self._shared: dict[int, tuple[Any, list[object]]] = {}
        self._path: SymbolicPath
        self._stand_ins = BuiltinStandIns()
        self._steps = 0
        self._importing = False
        self.exception: BaseException | None = None
        """The first exception of this run that numbers might not have raised."""
        cells = getattr(claim.body, "__closure__", None) or ()
        enclosed = (value for cell in cells for value in _contents(cell))
        self._share([*cells, *enclosed, *claim.settings.values()])

    @contextmanager
    def watching(self, path: SymbolicPath) -> Iterator[None]:
        self._path, self._steps, self._importing, self.exception = path, 0, False, None
        earlier, token = sys.gettrace(), CURRENT_PATH.set(path)
        # A collection would run other code's callbacks and finalizers as if they were the claim's.
        collects = gc.isenabled()
        gc.disable()
        self._stand_ins.install(path.joined_builtins)
        sys.settrace(self._on_call)
        try:
            yield
            if sys.gettrace() != self._on_call:
                path.stop = path.stop or Obstacle("it could not be watched to its end")
        finally:
            sys.settrace(earlier)
            self._stand_ins.remove()
            CURRENT_PATH.reset(token)
            if collects:
                gc.enable()

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if self._importing:
            return None
        self._steps += 1
        if not self._steps % _STEPS_PER_BEAT:
            self._beat()
        if frame.f_code is _QUANTIFY:
            frame.f_trace_lines = False
            return partial(self._on_quantifier, QuantifiedState(frame.f_locals["conditions"]))
        watched = self._is_watched.get(id(frame.f_code))
        if watched is None:
            if frame.f_code.co_name == "_find_and_load":
                self._importing = True
                return self._on_import
            watched = self._is_watched[id(frame.f_code)] = self._admit(frame)
            self._seen.append(frame.f_code)
        return self._on_step if watched else None

    def _on_quantifier(
        self, state: QuantifiedState, frame: FrameType, event: str, argument: object
    ) -> Any:
        has_read_on = event == "return" and frame.f_locals.get("formulas")
        if has_read_on and (objection := state.objection(frame)):
            self._path.halt(Refusal(located(objection)))
        return frame.f_trace

    def _on_import(self, frame: FrameType, event: str, argument: object) -> Any:
        self._importing = event != "return"
        return self._on_import

    def _on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._steps += 1
        if not self._steps % _STEPS_PER_BEAT:
            self._beat()
        if event == "exception":
            error = argument[1]
            if isinstance(error, Obstacle | DeadPath):
                self._path.stop = self._path.stop or error
            elif not issubclass(argument[0], _FAITHFUL):
                self.exception = self.exception or error
        return self._on_step

    def _beat(self) -> None:
        activity.begin()
        if self._steps >= MAX_STEPS_PER_RUN:
            self._path.halt(Obstacle(f"one run took over {MAX_STEPS_PER_RUN:,} steps"))

    def _admit(self, frame: FrameType) -> bool:
        if is_trusted(frame):
            return False
        found = scan(frame)
        if found.objection is not None:
            self._object(frame.f_code, *found.objection)
        self._share(found.shared)
        self._stand_ins.include(frame.f_globals)
        return True

    def _share(self, values: Iterable[object]) -> None:
        for value in values:
            if issubclass(type(value), _MUTABLE) and id(value) not in self._shared:
                self._shared[id(value)] = value, _contents(value)

    def _object(self, code: CodeType, reason: str, line: int) -> NoReturn:
        place = f"{Path(code.co_filename).name}, line {line}"
        if is_claims_file(code.co_filename):
            self._path.halt(Refusal(f"{reason} ({place})"))
        self._path.halt(Refusal(located(f"it calls a library, and at {place}, {reason}")))

    def check_shared_state(self) -> None:
        for container, before in self._shared.values():
            now = _contents(container)
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                kind = "variable" if type(container) is CellType else type(container).__name__
                raise Refusal(f"it changes a {kind} that outlives one evaluation")


def _contents(container: Any) -> list[object]:
    if type(container) is CellType:
        return [] if container == CellType() else [container.cell_contents]
    return [*container, *container.values()] if isinstance(container, dict) else list(container)
