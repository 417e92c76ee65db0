"""The expressions that a body may use on unknown sizes. None has a side effect."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from verify.symbolic.general.general_paths import GeneralPath
from verify.symbolic.general.library_forms import KnownIterator, Library, holds_general
from verify.symbolic.general.measures import GeneralEvent, GeneralLaw
from verify.symbolic.general.rows import LEFT_OUT, OneShot, Rows, condition_of, listed, truth_of
from verify.symbolic.general.syntax import FunctionNode, names_written
from verify.symbolic.symbols import Truth
from verify.symbolic.terms import Term, negated

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_NODE_COST = 5


class Names:
    """One scope. A name in `own` that has no value yet is not looked for outside."""

    def __init__(self, own: Iterable[str], outside: Callable[[str], Any], file: str) -> None:
        self.values: dict[str, Any] = {}
        self.file, self._own, self._outside = file, set(own), outside

    def inner(self, own: Iterable[str]) -> Names:
        return Names(own, self.read, self.file)

    def read(self, name: str) -> Any:
        if name not in self._own:
            return self._outside(name)
        if name not in self.values:
            raise NameError(f"{name} has no value that holds for every length")
        return self.values[name]


class ExpressionWalker:
    library: Library

    def __init__(self, path: GeneralPath) -> None:
        self.path = path

    def closure(self, node: FunctionNode, names: Names) -> Any:
        raise NotImplementedError

    def unsupported(self, node: ast.AST) -> NoReturn:
        code = ast.unparse(node).partition("\n")[0][:60]
        self.path.refuse(f"`{code}` is not followed on unknown sizes")

    def visit(self, node: ast.expr | ast.stmt, names: Names) -> Any:
        self.path.budget.spend(_NODE_COST)
        self.path.location = f"{names.file}, line {node.lineno}"
        method = getattr(self, f"_on_{type(node).__name__}", None) or self.unsupported(node)
        return method(node, names)

    def checked(self, value: Any) -> Any:
        if type(value) in (float, complex):
            self.path.refuse("it makes a float")
        is_iterator = issubclass(type(value), Iterator) and type(value) is not KnownIterator
        return KnownIterator(self.path, value) if is_iterator else value

    def assign(self, target: ast.expr, value: Any, names: Names) -> None:
        if isinstance(target, ast.Name):
            self.path.rebindings += target.id in names.values
            names.values[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in zip(target.elts, list(value), strict=True):
                self.assign(part, item, names)
        else:
            self.unsupported(target)

    def values_of(self, nodes: list[ast.expr], names: Names) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            is_starred = isinstance(node, ast.Starred)
            values += self.visit(node.value, names) if is_starred else [self.visit(node, names)]  # type: ignore[attr-defined]
        return values

    def arguments_of(self, node: ast.Call, names: Names) -> tuple[list[Any], dict[str, Any]]:
        arguments = self.values_of(node.args, names)
        named = {k.arg or self.unsupported(k): self.visit(k.value, names) for k in node.keywords}
        self.path.location = f"{names.file}, line {node.lineno}"
        return arguments, named

    def _on_Constant(self, node: ast.Constant, names: Names) -> Any:
        return self.checked(node.value)

    def _on_JoinedStr(self, node: ast.JoinedStr, names: Names) -> str:
        return "".join(self.visit(part, names) for part in node.values)

    def _on_FormattedValue(self, node: ast.FormattedValue, names: Names) -> str:
        if node.conversion != -1 or node.format_spec:
            self.unsupported(node)
        return format(self.visit(node.value, names))

    def _on_Name(self, node: ast.Name, names: Names) -> Any:
        return names.read(node.id)

    def _on_Tuple(self, node: ast.Tuple, names: Names) -> tuple[Any, ...]:
        return tuple(self.values_of(node.elts, names))

    def _on_List(self, node: ast.List, names: Names) -> list[Any]:
        return self.values_of(node.elts, names)

    def _on_Lambda(self, node: ast.Lambda, names: Names) -> Any:
        return self.closure(node, names)

    def _on_Attribute(self, node: ast.Attribute, names: Names) -> Any:
        return self.checked(self.library.attribute(self.visit(node.value, names), node.attr))

    def _on_Slice(self, node: ast.Slice, names: Names) -> slice:
        return slice(
            *(end and self.visit(end, names) for end in (node.lower, node.upper, node.step))
        )

    def _on_Subscript(self, node: ast.Subscript, names: Names) -> Any:
        owner, key = self.visit(node.value, names), self.visit(node.slice, names)
        return owner.at(key) if issubclass(type(owner), Rows) else owner[key]

    def _on_Call(self, node: ast.Call, names: Names) -> Any:
        function = self.visit(node.func, names)
        arguments, named = self.arguments_of(node, names)
        return self.checked(function(*arguments, **named))

    def _on_BinOp(self, node: ast.BinOp, names: Names) -> Any:
        left, right = self.visit(node.left, names), self.visit(node.right, names)
        return self.operate(node, left, right)

    def operate(self, node: ast.BinOp | ast.AugAssign, left: Any, right: Any) -> Any:
        are_events = type(left) is type(right) is GeneralEvent
        is_general = any(type(v) not in (tuple, list) and holds_general(v) for v in (left, right))
        if type(node.op) not in OPERATORS or (is_general and not are_events) or type(left) is str:
            self.unsupported(node)
        return self.checked(OPERATORS[type(node.op)](left, right))

    def _on_UnaryOp(self, node: ast.UnaryOp, names: Names) -> Any:
        value = self.visit(node.operand, names)
        if isinstance(node.op, ast.Not):
            return self._opposite(value)
        if isinstance(node.op, ast.Invert):
            return self.unsupported(node) if type(value) is Truth else ~value
        return OPERATORS[type(node.op)](value)

    def _opposite(self, value: Any) -> Any:
        return truth_of(self.path, negated(condition_of(self.path, value)))

    def _on_BoolOp(self, node: ast.BoolOp, names: Names) -> Any:
        is_decisive = isinstance(node.op, ast.Or)
        for part in node.values[:-1]:
            if bool(value := self.visit(part, names)) is is_decisive:
                return is_decisive if type(value) is Truth else value
        return self.visit(node.values[-1], names)

    def _on_IfExp(self, node: ast.IfExp, names: Names) -> Any:
        return self.visit(node.body if self.visit(node.test, names) else node.orelse, names)

    def _on_Compare(self, node: ast.Compare, names: Names) -> Any:
        left, result = self.visit(node.left, names), True
        for relation, side in zip(node.ops, node.comparators, strict=True):
            if not result:
                return False
            right = self.visit(side, names)
            left, result = right, self._compared(node, relation, left, right)
        return result

    def _compared(self, node: ast.Compare, relation: ast.cmpop, left: Any, right: Any) -> Any:
        if isinstance(relation, ast.Is | ast.IsNot):
            if left is not None and right is not None:
                self.unsupported(node)
            return (left is right) == isinstance(relation, ast.Is)
        is_general = holds_general([left, right])
        if isinstance(relation, ast.In | ast.NotIn):
            if callable(left) or (is_general and type(right) is not GeneralEvent):
                self.unsupported(node)
            is_in = right.contains(left) if is_general else left in right
            return is_in if isinstance(relation, ast.In) else self._opposite(is_in)
        is_alike = type(left) is type(right) and type(left) in (GeneralEvent, GeneralLaw)
        if (is_general or callable(left) or callable(right)) and not is_alike:
            self.unsupported(node)
        return OPERATORS[type(relation)](left, right)

    def _on_GeneratorExp(self, node: ast.GeneratorExp, names: Names) -> Any:
        items = self._comprehension(node, names)
        return OneShot(items) if type(items) is Rows else KnownIterator(self.path, items)

    def _on_ListComp(self, node: ast.ListComp, names: Names) -> Any:
        items = self._comprehension(node, names)
        return listed(items) if type(items) is Rows else list(items)

    def _on_SetComp(self, node: ast.SetComp, names: Names) -> Any:
        items = self._comprehension(node, names)
        if type(items) is not Rows or not items.extent.space:
            self.unsupported(node)
        return self.path.spaces[items.extent.space].event(items)

    def _comprehension(self, node: Any, names: Names) -> Any:
        first, *later = node.generators
        source = self.visit(first.iter, names)
        own = names_written(clause.target for clause in node.generators)
        if not issubclass(type(source), Rows):
            return self._known_items(node, node.generators, iter(source), names.inner(own))
        if later:
            self.unsupported(node)
        rows = source.opened()

        def item(position: Term) -> Any:
            if (value := rows.item(position)) is LEFT_OUT:
                return LEFT_OUT
            self.assign(first.target, value, inner := names.inner(own))
            is_kept = all(self.visit(test, inner) for test in first.ifs)
            return self.visit(node.elt, inner) if is_kept else LEFT_OUT

        return Rows(self.path, rows.extent, item, rows.is_filtered or bool(first.ifs))

    def _known_items(
        self, node: Any, clauses: list[ast.comprehension], source: Iterator[Any], names: Names
    ) -> Iterator[Any]:
        for value in source:
            self.assign(clauses[0].target, value, names)
            if not all(self.visit(test, names) for test in clauses[0].ifs):
                continue
            if clauses[1:]:
                inner = iter(self.visit(clauses[1].iter, names))
                yield from self._known_items(node, clauses[1:], inner, names)
            else:
                yield self.visit(node.elt, names)
