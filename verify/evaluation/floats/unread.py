"""The expressions of a file whose values nothing reads. A relation among them is never judged."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

_COLLECTING = ("append", "extend", "add", "insert")
# These hand back a value that is kept elsewhere, or is being thrown away on purpose.
_BY_THE_WAY = ("note", "pop", "popleft", "setdefault", "next")
_QUANTIFIERS = ("for_all", "exists", "implies")


def unread_values(module: ast.Module) -> dict[ast.AST, str]:
    """Each with its form: a bare "condition", another "statement", or a value that is "stored"."""
    unread: dict[ast.AST, str] = {}
    attempts = {s for node in ast.walk(module) if isinstance(node, ast.Try) for s in node.body}
    for node in ast.walk(module):
        if isinstance(node, ast.Expr):
            value = node.value.values[-1] if isinstance(node.value, ast.BoolOp) else node.value
            is_silent = isinstance(value, ast.Constant | ast.Yield | ast.YieldFrom | ast.Name)
            if not is_silent and _callee(value) not in _BY_THE_WAY:
                is_condition = isinstance(value, ast.Compare) or _callee(value) in _QUANTIFIERS
                unread[value] = (
                    "condition" if is_condition and node not in attempts else "statement"
                )
        elif isinstance(node, ast.FunctionDef):
            values = (*_never_read(node), *_overwritten(node), *_replaced(node))
            unread |= {value: "stored" for value in values if _callee(value) not in _BY_THE_WAY}
    return unread


def _callee(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _reads(node: ast.AST) -> Counter[str]:
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return Counter(name.id for name in names if not isinstance(name.ctx, ast.Store))


def _never_read(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """What is put in a local variable, or in a list of the function's own, that is never read."""
    reads = _reads(function)
    stored: list[tuple[str, ast.expr]] = []
    made_here: set[str] = set()
    outer = {"_"}
    for node in ast.walk(function):
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                outer.update(names)
            case ast.ClassDef():
                return
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                stored.extend(
                    (target.id, value)
                    for target, value in zip(targets, values, strict=True)
                    if isinstance(target, ast.Name) and isinstance(value, ast.Call)
                )
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if isinstance(value, ast.List | ast.ListComp | ast.Dict):
                    made_here.add(name)
                if value is not None and not isinstance(value, ast.Name | ast.Subscript):
                    stored.append((name, value))
    for node in ast.walk(function):
        match node:
            case ast.AugAssign(ast.Name(name), _, value) if name in made_here:
                stored.append((name, value))
            case ast.Assign([ast.Subscript(ast.Name(name))], value) if name in made_here:
                reads[name] -= 1
                stored.append((name, value))
            case ast.Call(ast.Attribute(ast.Name(name), method), [*_, value]) if (
                method in _COLLECTING and name in made_here and not isinstance(value, ast.Starred)
            ):
                reads[name] -= 1
                stored.append((name, value))
    if not reads["locals"] and not reads["vars"]:
        yield from (value for name, value in stored if not reads[name] and name not in outer)


def _overwritten(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """What each turn of a loop computes afresh into a variable that the loop never reads."""
    for loop in ast.walk(function):
        if not isinstance(loop, ast.For) or any(
            isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop)
        ):
            continue
        reads = _reads(loop)
        for statement in loop.body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Call() as value) if not reads[name]:
                    yield value


def _replaced(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """What is put in a variable that the very next statement fills again, without reading it."""
    for node in ast.walk(function):
        body = getattr(node, "body", None)
        for pair in pairwise(body if isinstance(body, list) else ()):
            match pair:
                case ast.Assign([ast.Name(name)], ast.Call() as value), ast.Assign(
                    [ast.Name(again)], later
                ) if name == again != "_" and not _reads(later)[name]:
                    yield value
