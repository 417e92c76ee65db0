"""Recompiles a claim's functions with a check on each operation that could make a float.

Strict numbers see only what touches them. ``1 / len(A)`` and ``math.log(n) <= 2`` never do, and a
cache can hide a float from them.
"""

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakSet

from verify.claims.claim import Claim
from verify.evaluation.floats import checks
from verify.evaluation.trust import is_users_file

# Stands for the module `checks` until the code is compiled; a name would need a global.
_PLACEHOLDER = "\0guards"
_GUARDED_OPERATORS = {ast.Div: "divide", ast.Pow: "raise_to"}
_UNGUARDED_FIELDS = ("annotation", "returns", "pattern")
_done: WeakSet[Claim] = WeakSet()


def _guard(name: str, *arguments: ast.expr | str, at: ast.AST) -> ast.expr:
    function = ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())
    nodes = [ast.Constant(a) if isinstance(a, str) else a for a in arguments]
    return ast.fix_missing_locations(ast.copy_location(ast.Call(function, nodes, []), at))


class _Guarding(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        kept = {name: getattr(node, name) for name in _UNGUARDED_FIELDS if hasattr(node, name)}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        return node

    def _operand(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred) or (
            isinstance(node, ast.Constant) and not isinstance(node.value, float | complex)
        ):
            return node
        text = ast.unparse(node)
        return _guard("operand", self.visit(node), text, at=node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.left, ast.Constant) and isinstance(node.left.value, str):
            return node
        if isinstance(node.op, ast.Pow) and _is_literal(node.right):
            # x**(1/2) needs the advice for a power, and not that for a quotient.
            left, right = self._operand(node.left), node.right
        else:
            left, right = self._operand(node.left), self._operand(node.right)
        if name := _GUARDED_OPERATORS.get(type(node.op)):
            return _guard(name, left, right, at=node)
        return ast.copy_location(ast.BinOp(left, node.op, right), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        node.value = self._operand(node.value)
        name = _GUARDED_OPERATORS.get(type(node.op))
        if name is None or not isinstance(node.target, ast.Name):
            return node
        value = _guard(name, ast.Name(node.target.id, ast.Load()), node.value, at=node)
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            return self.generic_visit(node)
        node.left, *node.comparators = map(self._operand, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        callee = ast.unparse(node.func)
        if callee == "print":
            return node
        if callee.rpartition(".")[2] in ("Fraction", "F"):
            node.args = list(map(self._operand, node.args))
            return node
        return _guard("returned", _as_expression(self.generic_visit(node)), callee, at=node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_call = isinstance(node.value, ast.Call)
        is_note = is_call and ast.unparse(node.value).startswith(("note(", "verify.note("))
        node.value = self.visit(node.value)
        if is_call and not is_note:
            node.value = _guard("discarded", node.value, at=node)
        return node


def _as_expression(node: ast.AST) -> ast.expr:
    assert isinstance(node, ast.expr)
    return node


def _is_literal(node: ast.expr) -> bool:
    parts = (node.left, node.right) if isinstance(node, ast.BinOp) else (node,)
    return all(isinstance(part, ast.Constant) for part in parts)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _bound(code: CodeType) -> CodeType:
    constants = (
        _bound(c) if isinstance(c, CodeType) else checks if _is_placeholder(c) else c
        for c in code.co_consts
    )
    return code.replace(co_consts=tuple(constants))


def _is_placeholder(constant: object) -> bool:
    return isinstance(constant, str) and constant == _PLACEHOLDER


@lru_cache(maxsize=256)
def _compiled(file: str, source: str) -> tuple[CodeType, CodeType]:
    """The source as it stands, and with checks."""
    guarded = _Guarding().visit(ast.parse(source))
    return (
        compile(source, file, "exec", dont_inherit=True),
        _bound(compile(guarded, file, "exec", dont_inherit=True)),
    )


def _meaning(code: CodeType) -> list[object]:
    """What the code does, apart from the details that depend on what was compiled beside it."""
    return [
        (
            step.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            None if step.opcode in dis.hasjrel or inspect.iscode(step.argval) else step.argval,
        )
        for part in _nested(code)
        for step in dis.get_instructions(part)
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")
    ]


def _counterpart(code: CodeType, module: CodeType) -> CodeType | None:
    place = (code.co_qualname, code.co_firstlineno, code.co_freevars)
    found = [
        c for c in _nested(module) if (c.co_qualname, c.co_firstlineno, c.co_freevars) == place
    ]
    return found[0] if len(found) == 1 else None


def _guard_function(function: FunctionType) -> None:
    """Leave the function alone unless its source is at hand, and is still what it was made from."""
    code = function.__code__
    if any(constant is checks for part in _nested(code) for constant in part.co_consts):
        return
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    try:
        plain, guarded = (_counterpart(code, m) for m in _compiled(code.co_filename, source))
    except (SyntaxError, ValueError, RecursionError):
        return
    if plain and guarded and _meaning(plain) == _meaning(code):
        function.__code__ = guarded


def _mentioned(function: FunctionType) -> Iterator[object]:
    names = {name for part in _nested(function.__code__) for name in part.co_names}
    for name in names & function.__globals__.keys():
        yield (value := function.__globals__[name])
        if isinstance(value, ModuleType):
            yield from (vars(value).get(attribute) for attribute in names)
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            continue


def instrument(claim: Claim) -> None:
    """Guard the claim's body, and the user's own functions and classes that it reaches."""
    if claim in _done or not isinstance(claim.body, FunctionType):
        return
    _done.add(claim)
    own_file = claim.body.__code__.co_filename
    pending: list[Any] = [claim.body, *claim.settings.values()]
    seen: set[int] = set()
    for value in pending:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, FunctionType):
            file = value.__code__.co_filename
            if file == own_file or is_users_file(file):
                pending.extend(_mentioned(value))
                _guard_function(value)
        elif isinstance(value, type):
            file = getattr(sys.modules.get(value.__module__), "__file__", None) or "<cell>"
            if value.__module__ != "builtins" and is_users_file(file):
                pending.extend(vars(value).values())
        if callable(value) or isinstance(value, property):
            wrappers = ("__wrapped__", "fget", "func", "body")
            pending.extend(getattr(value, name, None) for name in wrappers)
