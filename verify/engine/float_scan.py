"""Finds the floats that strict numbers cannot see, by reading a claim's source.

``0.5 * n`` and ``math.log(n)`` treat a strict integer as a plain one, so nothing is raised.
"""

import ast
import inspect
import math
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from constructions.exact.rationals import exact_spelling
from verify.engine.outcome import ErrorReport

_REPLACEMENTS: dict[Any, str] = {
    math.log: "log(x)",
    math.log2: "log(x, 2)",
    math.log10: "log(x, 10)",
    math.log1p: "log(1 + x)",
    math.exp: "exp(x)",
    math.expm1: "exp(x) - 1",
    math.sqrt: "sqrt(x)",
    math.pow: "power(x, y)",
}


def written_float(body: Callable[..., Any]) -> ErrorReport | None:
    """The first float in the arithmetic of the function, or of those beside it that it calls."""
    functions = [body]
    for function in functions:
        try:
            lines, first = inspect.getsourcelines(function)
            definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
        except (OSError, SyntaxError):
            continue
        if not isinstance(definition, ast.FunctionDef):
            continue
        shadowed = _local_names(definition)
        scope = {k: v for k, v in function.__globals__.items() if k not in shadowed}
        for node in _arithmetic(definition.body):
            if advice := _advice(node, scope):
                place = (
                    f"{Path(function.__code__.co_filename).name}, line {first + node.lineno - 1}"
                )
                return ErrorReport(f"FloatError: {advice}", place, lines[node.lineno - 1].strip())
            called = _named(node.func, scope) if isinstance(node, ast.Call) else None
            beside = getattr(called, "__globals__", None) is body.__globals__
            if beside and inspect.isfunction(called) and called not in functions:
                functions.append(called)
    return None


def _local_names(definition: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(definition))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in nodes if isinstance(n, ast.arg)}


def _arithmetic(nodes: Any) -> Iterator[ast.expr]:
    """The expressions under these nodes, other than those that are only printed."""
    for node in nodes:
        printed = isinstance(node, ast.Call) and getattr(node.func, "id", None) == "print"
        if not printed and not isinstance(node, ast.JoinedStr):
            if isinstance(node, ast.expr):
                yield node
            yield from _arithmetic(ast.iter_child_nodes(node))


def _named(node: ast.expr, scope: dict[str, Any]) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return scope.get(node.id)
    if isinstance(node, ast.Attribute) and inspect.ismodule(owner := _named(node.value, scope)):
        return getattr(owner, node.attr, None)
    return None


def _advice(node: ast.expr, scope: dict[str, Any]) -> str | None:
    if isinstance(node, ast.Call):
        called = _named(node.func, scope)
        if inspect.isbuiltin(called) and called in _REPLACEMENTS:
            exact = _REPLACEMENTS[called]
            name = exact.partition("(")[0]
            return f"math.{called.__name__} gives a float; write {exact} with constructions.{name}"
        if getattr(called, "__name__", None) == "Fraction" and node.args:
            return _float_advice(node.args[0], scope)
        return None
    if isinstance(node, ast.BinOp):
        if isinstance(node.op, ast.Pow) and _float_advice(node.right, scope):
            return f"{ast.unparse(node)} is a float; write sqrt(x), or power(x, Fraction(a, b))"
        operands = [node, node.left, node.right]
    elif isinstance(node, ast.Compare):
        operands = [node.left, *node.comparators]
    else:
        return None
    return next(filter(None, (_float_advice(operand, scope) for operand in operands)), None)


def _float_advice(node: ast.expr, scope: dict[str, Any]) -> str | None:
    value = _named(node, scope)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        top, bottom = _named(node.left, scope), _named(node.right, scope)
        if type(top) is type(bottom) is int and bottom:
            return f"{top}/{bottom} between integers is a float; write Fraction({top}, {bottom})"
    if isinstance(value, float):
        advice = "write exp(1) with constructions.exp" if value == math.e else exact_spelling(value)
        return f"{ast.unparse(node)} is a float; {advice}"
    return None
