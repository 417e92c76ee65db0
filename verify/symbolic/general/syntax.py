"""The syntax tree of a user's function."""

import ast
import copy
from collections.abc import Iterable, Iterator
from types import FunctionType

from verify.evaluation.floats.sources import recompiled

FunctionNode = ast.FunctionDef | ast.Lambda

_SCOPES = (ast.Lambda, ast.FunctionDef, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


class _Tagging(ast.NodeTransformer):
    """Puts the tree of each function among the constants of its code."""

    def __init__(self) -> None:
        self.constants: dict[str, object] = {}

    def _tag(self, node: FunctionNode) -> ast.expr:
        self.constants[placeholder := f"\0tree {len(self.constants)}"] = copy.deepcopy(node)
        self.generic_visit(node)
        return ast.Attribute(ast.Constant(placeholder), "tree", ast.Load())

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        tag = self._tag(node)
        node.body.insert(0, ast.copy_location(ast.Expr(tag), node))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        tag = self._tag(node)
        node.body = ast.copy_location(ast.Call(tag, [node.body], []), node.body)
        return node


def tree_of(function: FunctionType) -> FunctionNode | None:
    """None unless its source is at hand, and is still what it was made from."""
    code = recompiled(function, _Tagging)
    trees = (c for c in code.co_consts if isinstance(c, FunctionNode)) if code else iter(())
    return next(trees, None)


def own_nodes(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one scope, without those of the functions and comprehensions inside it."""
    for node in body:
        yield node
        if not isinstance(node, _SCOPES):
            yield from own_nodes(ast.iter_child_nodes(node))


def names_written(body: Iterable[ast.AST]) -> list[str]:
    names = (
        node.name if isinstance(node, ast.FunctionDef) else node.id
        for node in own_nodes(body)
        if isinstance(node, ast.FunctionDef)
        or (isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    )
    return list(dict.fromkeys(names))


def scope_changes(node: FunctionNode) -> list[ast.stmt]:
    """The statements that change what a name means in all of a function, even if they never run."""
    kinds = (ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.ClassDef)
    body = node.body if isinstance(node, ast.FunctionDef) else []
    return [part for part in own_nodes(body) if isinstance(part, kinds)]


def is_generator(node: FunctionNode) -> bool:
    body = node.body if isinstance(node, ast.FunctionDef) else [node.body]
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(body))
