"""Finding the source that a function was made from, and compiling it again with changes.

Recompiled code carries its `Provenance` among its constants, so the source goes wherever the
function is sent.
"""

import __future__

import ast
import dis
import inspect
import linecache
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

from verify.evaluation.trust import DYNAMIC_FILE

Rewrite: TypeAlias = Callable[[], ast.NodeTransformer]
_Address: TypeAlias = tuple[str, int, int]
"""A function's name and first line, and how many such come before it, as lambdas may."""

_FUTURE = __future__.annotations.compiler_flag
_PADDING = ("PUSH_NULL", "EXTENDED_ARG", "NOP", "NOT_TAKEN")
_NAMING = {*dis.hasconst, *dis.hasname, *dis.hascompare, dis.opmap["BINARY_OP"]}


@dataclass(frozen=True, eq=False)
class Provenance:
    """`source` is None where the function's source is not at hand."""

    file: str
    source: str | None = None
    position: int = 0


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _carried(code: CodeType) -> Provenance | None:
    return next((c for c in reversed(code.co_consts) if type(c) is Provenance), None)


def file_of(function: FunctionType) -> str:
    code = function.__code__
    if code.co_filename != DYNAMIC_FILE:
        return code.co_filename
    origin = _carried(code)
    return origin.file if origin else function.__globals__.get("__file__") or DYNAMIC_FILE


def is_recompiled(function: FunctionType) -> bool:
    origin = _carried(function.__code__)
    return origin is not None and origin.source is not None


def settle_origin(function: FunctionType) -> None:
    """Let the function keep its file through pickling, or give the file back after it."""
    code, origin = function.__code__, _carried(function.__code__)
    if origin is None:
        function.__code__ = code.replace(co_consts=(*code.co_consts, Provenance(file_of(function))))
    elif code.co_filename != origin.file:
        function.__code__ = _in_file(code, origin.file)
        if origin.source is not None:
            lines = origin.source.splitlines(keepends=True)
            linecache.cache[origin.file] = (len(origin.source), None, lines, origin.file)


def _in_file(code: CodeType, file: str) -> CodeType:
    constants = (_in_file(c, file) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=file, co_consts=tuple(constants))


def recompiled(function: FunctionType, *rewrites: Rewrite) -> CodeType | None:
    """The function's code after these changes to its file, in this order.

    None unless its source is at hand, and is still what it was made from.
    """
    code = function.__code__
    flags = code.co_flags & _FUTURE | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        origin = _carried(code) or _traced(function, flags)
        if origin is None or origin.source is None:
            return None
        functions = _compiled(origin.file, origin.source, flags, rewrites)
    except (SyntaxError, ValueError, RecursionError):
        return None
    found = functions.get((code.co_qualname, code.co_firstlineno, origin.position))
    return found if found and found.co_freevars == code.co_freevars else None


def _traced(function: FunctionType, flags: int) -> Provenance | None:
    code, file = function.__code__, file_of(function)
    for _ in range(2):
        source = "".join(linecache.getlines(file, function.__globals__))
        for (name, line, _), plain in _compiled(file, source, flags, ()).items():
            is_namesake = (name, line) == (code.co_qualname, code.co_firstlineno)
            if is_namesake and _is_made_from(code, plain, source):
                return _carried(plain)
        # The module may have been edited and loaded again since its lines were read.
        linecache.checkcache(file)
    return None


@lru_cache(maxsize=256)
def _compiled(
    file: str, source: str, flags: int, rewrites: tuple[Rewrite, ...]
) -> dict[_Address, CodeType]:
    tree = ast.parse(source)
    constants: dict[str, object] = {}
    for rewrite in rewrites:
        tree = ast.fix_missing_locations((transformer := rewrite()).visit(tree))
        constants |= getattr(transformer, "constants", {})
    functions: dict[_Address, CodeType] = {}
    namesakes: Counter[tuple[str, int]] = Counter()

    def bound(value: object) -> object:
        if not isinstance(value, CodeType):
            return constants.get(value, value) if type(value) is str else value
        name = (value.co_qualname, value.co_firstlineno)
        origin = Provenance(file, source, namesakes[name])
        namesakes[name] += 1
        code = value.replace(co_consts=(*map(bound, value.co_consts), origin))
        functions[*name, origin.position] = code
        return code

    bound(compile(tree, file, "exec", flags, dont_inherit=True))
    return functions


def _is_made_from(code: CodeType, plain: CodeType, source: str) -> bool:
    if not any("@pytest_ar" in part.co_names for part in nested(code)):
        return _meaning(code) == _meaning(plain)
    # pytest has rewritten the assert statements, so the other lines are compared.
    asserts = {
        line
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Assert)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
    return _words_by_line(code, asserts) == _words_by_line(plain, asserts)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    for part in nested(code):
        yield from (step for step in dis.get_instructions(part) if step.opname not in _PADDING)


def _argument(step: dis.Instruction) -> object:
    if step.opcode in dis.hasjrel or inspect.iscode(step.argval):
        return None
    return type(step.argval), step.argval


def _meaning(code: CodeType) -> list[object]:
    """What the code does, apart from the details that depend on what was compiled beside it."""
    return [(s.opname.replace("LOAD_METHOD", "LOAD_ATTR"), _argument(s)) for s in _steps(code)]


def _words_by_line(code: CodeType, left_out: set[int]) -> set[object]:
    return {
        (line, _argument(step))
        for step in _steps(code)
        if step.opcode in _NAMING or step.opname == "LOAD_SMALL_INT"
        if step.argval is not None
        if (line := step.positions and step.positions.lineno) and line not in left_out
    }
