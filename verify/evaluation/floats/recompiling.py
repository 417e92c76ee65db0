"""Recompiles a claim's functions with a check on each operation that could mislead.

Strict numbers see only what touches them. ``1 / len(A)`` and ``math.log(n) <= 2`` never do, and a
cache can hide a float from them.
"""

import ast
from collections import Counter
from types import CodeType, FunctionType
from typing import Any, ClassVar
from weakref import WeakSet

from verify.evaluation.floats import checks
from verify.evaluation.floats.sources import Rewrite, is_recompiled, recompiled, settle_origin
from verify.evaluation.floats.unread import unread_values

# Stands for the module `checks` until the code is compiled; a name would need a global.
_PLACEHOLDER = "\0guards"
_GUARDED_OPERATORS = {ast.Div: "divide", ast.Pow: "raise_to"}
_UNGUARDED_FIELDS = ("annotation", "returns", "pattern")
_DISPLAYS = (ast.Call, ast.List, ast.Tuple, ast.ListComp, ast.GeneratorExp)
_FRACTION = ("Fraction", "F")
_FLOAT_MAKERS = ("float", "pow", "truediv")
_NUMERICAL_CALLS = frozenset(
    {
        *("sum", "prod", "cumsum", "cumprod", "add", "subtract", "multiply", "negative", "diff"),
        *("power", "pow", "square", "left_shift", "lcm", "reduce", "accumulate", "polyval"),
        *("dot", "vdot", "matmul", "inner", "outer", "kron", "cross", "einsum", "tensordot"),
        *("trace", "convolve", "correlate", "matrix_power", "multi_dot", "vander"),
        *("isclose", "allclose", "approx", "matrix_rank"),
    }
)
_cached: WeakSet[FunctionType] = WeakSet()


def _guard(name: str, *arguments: ast.expr | str, at: ast.AST) -> ast.expr:
    function = ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())
    nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    return ast.fix_missing_locations(ast.copy_location(ast.Call(function, nodes, []), at))


def _is_float(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, float | complex)


def _is_literal(node: ast.expr) -> bool:
    parts = (node.left, node.right) if isinstance(node, ast.BinOp) else (node,)
    return all(isinstance(part, ast.Constant) for part in parts)


class _Guarding(ast.NodeTransformer):
    constants: ClassVar = {_PLACEHOLDER: checks}

    def visit_Module(self, node: ast.Module) -> Any:
        self._unread = unread_values(node)
        self._locals = {
            part.arg if isinstance(part, ast.arg) else part.id
            for function in ast.walk(node)
            if isinstance(function, ast.FunctionDef | ast.Lambda)
            for part in ast.walk(function)
            if isinstance(part, ast.arg)
            or (isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
        }
        return self.generic_visit(node)

    def visit(self, node: ast.AST) -> Any:
        visited = super().visit(node)
        if node in self._unread:
            return _guard("discarded", visited, self._unread[node], at=node)
        return visited

    def generic_visit(self, node: ast.AST) -> Any:
        kept = {name: getattr(node, name) for name in _UNGUARDED_FIELDS if hasattr(node, name)}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        return node

    def _checked(self, node: ast.expr, check: str = "operand") -> ast.expr:
        if isinstance(node, ast.Constant) and not _is_float(node):
            return node
        text, visited = ast.unparse(node), self.visit(node)
        return visited if isinstance(node, ast.Starred) else _guard(check, visited, text, at=node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        is_minus = isinstance(node.op, ast.USub)
        node.operand = self._checked(node.operand) if is_minus else self.visit(node.operand)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.left, ast.Constant) and isinstance(node.left.value, str):
            return node
        if isinstance(node.op, ast.Pow) and _is_literal(node.right):
            # x**(1/2) needs the advice for a power, and not that for a quotient.
            left, right = self._checked(node.left), node.right
        else:
            left, right = self._checked(node.left), self._checked(node.right)
        if name := _GUARDED_OPERATORS.get(type(node.op)):
            return _guard(name, left, right, at=node)
        return ast.copy_location(ast.BinOp(left, node.op, right), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | list[ast.AST]:
        node.value = self._checked(node.value)
        if not isinstance(node.target, ast.Name):
            node.target = self.visit(node.target)
            return node
        old = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
        value = self._checked(old)
        if name := _GUARDED_OPERATORS.get(type(node.op)):
            value = _guard(name, value, node.value, at=node)
        assignment = ast.copy_location(ast.Assign([node.target], value), node)
        return assignment if name else [assignment, node]

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _guard("target", node.value, at=node)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            return self.generic_visit(node)
        is_order = isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        node.left = self._checked(node.left, "ordered" if is_order else "compared")
        node.comparators = [
            self._checked(side, "argument" if _is_named_container(op, side) else "compared")
            for op, side in zip(node.ops, node.comparators, strict=True)
        ]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        *firsts, last = node.values
        # `first and second` loses a list of relations, but `steps and all(steps)` does not.
        names = Counter(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        is_lost = [
            isinstance(node.op, ast.And)
            and (isinstance(v, _DISPLAYS) or (isinstance(v, ast.Name) and names[v.id] == 1))
            for v in firsts
        ]
        node.values = [
            _guard("tested", self.visit(value), at=value) if lost else self.visit(value)
            for value, lost in zip([*firsts, last], [*is_lost, False], strict=True)
        ]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        callee = ast.unparse(node.func)
        name = callee.rpartition(".")[2]
        if callee == "print":
            return node
        if name in _FRACTION:
            node.args = [self._checked(argument, "whole") for argument in node.args]
            return node
        given = list(node.args)
        mapped = [ast.unparse(part) for part in given] if name in ("map", "starmap") else []
        is_quantifier = callee in ("all", "any") and len(given) == 1
        element = getattr(given[0], "elt", None) if is_quantifier else None
        self.generic_visit(node)
        if isinstance(element, (*_DISPLAYS, ast.Name)):
            given[0].elt = _guard("tested", given[0].elt, at=element)  # type: ignore[attr-defined]
        elif is_quantifier and isinstance(given[0], ast.Name | ast.Call | ast.List | ast.Tuple):
            node.args[0] = _guard("each_tested", node.args[0], at=node)
        for position, argument in enumerate(given):
            if self._may_be_a_float(argument) and name not in ("note", "sleep"):
                text = ast.unparse(argument)
                node.args[position] = _guard("argument", node.args[position], text, at=argument)
        if len(mapped) == 2 and mapped[0] in _FRACTION and name == "map":
            node.args[1] = _guard("each_whole", node.args[1], mapped[1], at=node)
        elif mapped and (isinstance(given[0], ast.Attribute) or mapped[0] in _FLOAT_MAKERS):
            return _guard("each_returned", node, mapped[0], at=node)
        if name in _NUMERICAL_CALLS:
            node.func = _guard("called", node.func, callee, at=node.func)
        return _guard("returned", node, callee, at=node)

    def _may_be_a_float(self, node: ast.expr) -> bool:
        """Whether it is a constant, which no check has seen being made."""
        root = node.value if isinstance(node, ast.Attribute) else node
        return _is_float(node) or (isinstance(root, ast.Name) and root.id not in self._locals)


def _is_named_container(operator: ast.cmpop, side: ast.expr) -> bool:
    return isinstance(operator, ast.In | ast.NotIn) and not isinstance(side, ast.List | ast.Tuple)


class _Keeping(ast.NodeTransformer):
    """Shows what each function returns to `checks.kept`, but not what those inside it return."""

    def __init__(self, name: str) -> None:
        self._name, self._is_inside = name, False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._is_inside = self._is_inside, node.name == self._name
        self.generic_visit(node)
        self._is_inside = outer
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if self._is_inside and node.value is not None:
            node.value = _guard("kept", node.value, self._name, at=node)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        if self._name == "<lambda>":
            node.body = _guard("kept", node.body, "a lambda", at=node)
        return node


def guarded_code(function: FunctionType, *rewrites: Rewrite) -> CodeType | None:
    """The function's code after the rewrites, and with the checks. None without its source."""
    return recompiled(function, *rewrites, _Guarding)


def guard_function(function: FunctionType, cache: Any = None) -> bool:
    """Put the checks in, if they are not there yet. False where that cannot be done."""
    code = None
    if cache is not None and function not in _cached:
        _cached.add(function)
        code = recompiled(function, _Guarding, lambda: _Keeping(function.__code__.co_name))
        # What it holds was made with no check.
        getattr(cache, "cache_clear", tuple)()
    elif not is_recompiled(function):
        code = guarded_code(function)
    if code is not None:
        function.__code__ = code
    settle_origin(function)
    return is_recompiled(function)
