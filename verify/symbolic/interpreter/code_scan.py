"""Reads a function's bytecode for what could tell a symbol from a number without asking it."""

import dis
import numbers
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from random import Random
from types import CodeType, FrameType, ModuleType

from constructions.exact.logic import Formula
from constructions.exact.rationals import NonRational
from constructions.exact.reals.functions import Symbolic
from constructions.exact.strict import is_strict
from verify.symbolic.interpreter.stand_ins import StandIn

_SOURCES_OF_CHANGE = frozenset(
    {"datetime", "inspect", "numpy.random", "os", "random", "secrets", "sys", "time", "uuid"}
)
_REVEALING = (
    *(type, id, dir, vars, hasattr, getattr, operator.attrgetter, operator.is_, operator.is_not),
    *(NonRational, Symbolic, Formula, is_strict),
)
_REVEALING_ATTRIBUTES = frozenset(
    {"is_rational", "__class__", "__dict__", "__slots__", "_denominator", "_weights", "dtype"}
)
_COMMON_NON_NUMBERS = ("None", "<built-in function", "<class", "tuple", "list", "set", "frozenset")
_ANY_VALUE = object()
_IGNORED = ("EXTENDED_ARG", "NOP", "NOT_TAKEN")


@dataclass(frozen=True)
class Scan:
    """`objection` is the first reason not to trust a run of the code, with its line.

    `shared` holds the global values that it names.
    """

    objection: tuple[str, int] | None
    shared: tuple[object, ...]


@lru_cache(maxsize=4096)
def _instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(step for step in dis.get_instructions(code) if step.opname not in _IGNORED)


def scan(frame: FrameType) -> Scan:
    """Read the code of a frame that is about to start."""
    steps = _instructions(frame.f_code)
    loaded = list(_loaded_values(frame, steps))
    objection = None
    for position, step in enumerate(steps):
        if reason := _objection(steps, position, loaded):
            line = step.positions.lineno if step.positions else None
            objection = reason, line or frame.f_code.co_firstlineno
            break
    outside = (
        value for step, value in zip(steps, loaded, strict=True) if not _loads_a_variable(step)
    )
    return Scan(objection, tuple(outside))


def is_last_read(frame: FrameType, name: str) -> bool:
    """Whether a local has been read at the one place where it is, straight after being set."""
    code = frame.f_code
    if name in (*code.co_cellvars, *code.co_freevars):
        return False
    reads, is_straight = [], True
    for step in _instructions(code):
        is_straight &= not step.is_jump_target
        named = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if "_FAST" in step.opname and name in named:
            if "LOAD" in step.opname:
                reads += [is_straight and step.offset < frame.f_lasti] * named.count(name)
            else:
                is_straight = True
    return reads == [True]


def _loaded_values(frame: FrameType, steps: tuple[dis.Instruction, ...]) -> Iterator[object]:
    """What each instruction loads, as far as that is known before the code runs."""
    outer = {**frame.f_builtins, **frame.f_globals}
    given = dict(frame.f_locals)
    value: object = _ANY_VALUE
    for step in steps:
        if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
            value = step.argval
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            value = outer.get(step.argval, _ANY_VALUE)
        elif _loads_a_variable(step):
            # From Python 3.13, one instruction may load two variables.
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            values = [given.get(name, _ANY_VALUE) for name in names]
            value = next(filter(_is_suspect, values), values[-1])
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and _is_a(value, ModuleType, type):
            value = getattr(value, step.argval, _ANY_VALUE)
        else:
            value = _ANY_VALUE
        yield value


def _loads_a_variable(step: dis.Instruction) -> bool:
    return "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF"


def _is_suspect(value: object) -> bool:
    return any(value is other for other in (*_REVEALING, BaseException)) or _can_change(value)


def _is_a(value: object, *kinds: type) -> bool:
    # Unlike isinstance, this asks nothing of the value, which may be a symbol.
    return issubclass(type(value), kinds)


def _objection(steps: tuple[dis.Instruction, ...], at: int, loaded: list[object]) -> str | None:
    step, value = steps[at], loaded[at]
    if any(value is revealing for revealing in _REVEALING):
        return f"it uses {step.argval}, which can tell an unknown from a number"
    if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _REVEALING_ATTRIBUTES:
        return f"it reads .{step.argval}, which can tell an unknown from a number"
    if step.opname == "IS_OP" and not _is_no_number(steps, at, loaded):
        return "it compares with `is`, which can tell an unknown from a number"
    if value is BaseException or (
        step.opname == "PUSH_EXC_INFO" and steps[at + 1].opname == "POP_TOP"
    ):
        return "it catches every exception, even those that end a run"
    if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
        return f"it changes the global {step.argval}"
    imported = step.argval if step.opname == "IMPORT_NAME" else None
    if imported in _SOURCES_OF_CHANGE or _can_change(value):
        return f"it uses {step.argval}, so it may depend on more than its inputs"
    return None


def _is_no_number(steps: tuple[dis.Instruction, ...], at: int, loaded: list[object]) -> bool:
    """Whether the right side of an `is` is a constant, such as None, that no number can be."""
    right, value = steps[at - 1], loaded[at - 1]
    if steps[at].is_jump_target or _loads_a_variable(right):
        return False
    if right.opname == "LOAD_COMMON_CONSTANT":
        # From Python 3.14, all(…) and any(…) first ask whether the name is still the builtin.
        return right.argrepr.startswith(_COMMON_NON_NUMBERS)
    if _is_a(value, StandIn) or any(value is builtin for builtin in (max, min, sorted, all, any)):
        return False
    if _is_a(value, Enum):
        return True
    return value is not _ANY_VALUE and not _is_a(value, numbers.Number, NonRational, Formula)


def _can_change(value: object) -> bool:
    if _is_a(value, NonRational, Formula):
        return False
    if _is_a(value, ModuleType):
        return value.__name__ in _SOURCES_OF_CHANGE  # type: ignore[attr-defined]
    if type(value).__module__.startswith("numpy.random") or _is_a(value, Random):
        return True
    if not callable(value):
        return False
    owner = getattr(value, "__self__", None)
    return _is_a(owner, Random) or getattr(value, "__module__", None) in _SOURCES_OF_CHANGE
