"""The statements and functions of a body that runs on unknown sizes."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from constructions.exact.logic import Formula
from verify.claims.claim import Claim
from verify.claims.hints import check_hint, hint
from verify.claims.relations import Assertion, Chain, Relation
from verify.evaluation.evaluator import focused
from verify.evaluation.floats.sources import file_of
from verify.evaluation.options import Focus
from verify.symbolic.general.evaluating import ExpressionWalker, Names
from verify.symbolic.general.general_paths import GeneralPath, merged
from verify.symbolic.general.library_forms import KnownIterator, Library
from verify.symbolic.general.loops import run_loop
from verify.symbolic.general.rows import Rows, all_of, choose_truth
from verify.symbolic.general.syntax import (
    FunctionNode,
    is_generator,
    names_written,
    scope_changes,
    tree_of,
)
from verify.symbolic.obligations import Condition, Hint
from verify.symbolic.obstacles import Refusal
from verify.symbolic.symbols import are_numbers, proposition, term_of
from verify.symbolic.terms import TRUE, Term, joined, variable


class _Returned(BaseException):
    def __init__(self, value: Any) -> None:
        self.value = value


class _Continued(BaseException):
    pass


class _Broken(BaseException):
    pass


class WalkedFunction:
    def __init__(
        self, walker: BodyWalker, node: FunctionNode, names: Names, defaults: dict[str, Any]
    ) -> None:
        given = node.args
        if given.vararg or given.kwarg:
            walker.unsupported(node)
        for statement in scope_changes(node):
            walker.path.location = f"{names.file}, line {statement.lineno}"
            walker.unsupported(statement)
        self._walker, self._node, self._names = walker, node, names
        self.is_generator = is_generator(node)
        kinds = inspect.Parameter
        self.signature = inspect.Signature(
            [
                kinds(argument.arg, kind, default=defaults.get(argument.arg, kinds.empty))
                for group, kind in (
                    (given.posonlyargs, kinds.POSITIONAL_ONLY),
                    (given.args, kinds.POSITIONAL_OR_KEYWORD),
                    (given.kwonlyargs, kinds.KEYWORD_ONLY),
                )
                for argument in group
            ]
        )

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        if self.is_generator:
            self._walker.path.refuse("it calls a generator function other than by `yield from`")
        return self.run(*arguments, **named)

    def run(self, /, *arguments: Any, **named: Any) -> Any:
        """What it returns. What it yields is asserted."""
        (bound := self.signature.bind(*arguments, **named)).apply_defaults()
        body = self._node.body
        names = self._names.inner(
            [*bound.arguments, *names_written(body if type(body) is list else [])]
        )
        names.values.update(bound.arguments)
        if not isinstance(body, list):
            return self._walker.visit(body, names)
        try:
            self._walker.execute(body, names)
        except _Returned as returned:
            return returned.value
        return None


class WalkedClaim:
    def __init__(self, walker: BodyWalker, claim: Claim) -> None:
        admitted = walker.library.admitted
        self.claim, self.body = claim, admitted(claim.body, claim.id)
        self.settings = {name: admitted(value, name) for name, value in claim.settings.items()}
        if type(self.body) is not WalkedFunction:
            walker.path.refuse(f"the body of {claim.id} is not a plain function")

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        given = self.body.signature.bind_partial(*arguments, **named).arguments
        return self.body(**self.settings | given)


def _defaults(given: ast.arguments, positional: list[Any], named: dict[str, Any]) -> dict[str, Any]:
    parameters = [argument.arg for argument in (*given.posonlyargs, *given.args)]
    return dict(zip(reversed(parameters), reversed(positional), strict=False)) | named


class BodyWalker(ExpressionWalker):
    def __init__(self, path: GeneralPath, focus: Focus) -> None:
        super().__init__(path)
        self.library = Library(path, self._interpreted, {hint: self._hint})
        self._focus = focus
        self.goals: list[Condition] = []
        self.is_itemised = True

    def _interpreted(self, function: FunctionType | Claim) -> WalkedFunction | WalkedClaim:
        if isinstance(function, Claim):
            return WalkedClaim(self, function)
        node = tree_of(function) or self.path.refuse(f"{function.__name__} has no source to read")
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

        def outside(name: str) -> Any:
            if name in cells:
                return self.library.admitted(cells[name].cell_contents, name)
            for namespace in (function.__globals__, getattr(function, "__builtins__", {})):
                if name in namespace:
                    return self.library.admitted(namespace[name], name)
            raise NameError(f"name {name!r} is not defined")

        given = _defaults(
            node.args, list(function.__defaults__ or ()), function.__kwdefaults__ or {}
        )
        defaults = {name: self.library.admitted(value, name) for name, value in given.items()}
        names = Names((), outside, Path(file_of(function)).name)
        return WalkedFunction(self, node, names, defaults)

    def closure(self, node: FunctionNode, names: Names) -> WalkedFunction:
        given = node.args
        keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
        positional = self.values_of(given.defaults, names)
        named = {name.arg: self.visit(value, names) for name, value in keywords if value}
        return WalkedFunction(self, node, names, _defaults(given, positional, named))

    def run_claim(self, claim: WalkedClaim, values: dict[str, Any]) -> None:
        returned = claim.body.run(**claim.settings | values)
        if returned is not None or not claim.body.is_generator:
            self._assert(returned)

    def _assert(self, value: Any) -> None:
        (self.path.cases[-1].goals if self.path.cases else self.goals).extend(self._goals_in(value))

    def _goals_in(self, value: Any) -> Iterator[Condition]:
        kind = type(value)
        if kind is bool or issubclass(kind, Formula):
            yield from self._goals_in(Assertion(None, value))
        elif kind in (Relation, Assertion):
            for statement in focused([value], self._focus):
                yield Condition(proposition(statement.condition()), statement.name or "")
        elif issubclass(kind, Rows):
            self.is_itemised &= bool(self.path.cases)
            yield Condition(all_of(value, self._conjunction))
        elif issubclass(kind, Chain | Iterator | list | tuple):
            for part in value:
                yield from self._goals_in(part)
        else:
            self.path.refuse(f"it asserts a value of type {kind.__name__}")

    def _conjunction(self, value: Any) -> Term:
        return joined("and", [goal.term for goal in self._goals_in(value)])

    def _hint(self, lemma: Any = None, /, *, let: Any = None, **inputs: Any) -> None:
        """What a hint computes is not owed, as the kernel sees to that if the hint is used."""
        check_hint(lemma.claim if type(lemma) is WalkedClaim else lemma, let, inputs)
        path = self.path
        hints = path.cases[-1].hints if path.cases else path.hints
        if are_numbers([let]):
            hints.append(Hint("let", (term_of(path, let),)))
        if lemma is None:
            return
        if type(lemma) is KnownIterator:
            lemma = lemma.given_up()
        elif issubclass(type(lemma), Rows):
            lemma = lemma.opened()

        def state() -> None:
            if type(lemma) is WalkedClaim:
                self.run_claim(lemma, inputs)
            else:
                self._assert(lemma() if callable(lemma) else lemma)

        focus, self._focus = self._focus, Focus()
        try:
            cases = path.explore(state, takes_premises=True)
        except (Refusal, Exception) as error:
            path.stop = None
            hints.append(Hint("unread", (variable(str(error)),)))
            return
        finally:
            self._focus = focus
        hints.extend(dict.fromkeys(inner for case in cases for inner in case.hints))
        stated = merged(
            cases,
            lambda case: TRUE if case.is_unmet else joined("and", (g.term for g in case.goals)),
            choose_truth,
        )
        hints.append(Hint("lemma", (stated,)))

    def execute(self, body: list[ast.stmt], names: Names) -> None:
        for statement in body:
            self.visit(statement, names)

    def _on_Pass(self, node: ast.Pass, names: Names) -> None:
        pass

    def _on_Expr(self, node: ast.Expr, names: Names) -> None:
        value = node.value
        if isinstance(value, ast.Yield) and value.value:
            self._assert(self.visit(value.value, names))
        elif isinstance(value, ast.YieldFrom):
            self._yield_from(value.value, names)
        else:
            self.visit(value, names)

    def _yield_from(self, node: ast.expr, names: Names) -> None:
        if not isinstance(node, ast.Call):
            return self._assert(self.visit(node, names))
        function = self.visit(node.func, names)
        arguments, named = self.arguments_of(node, names)
        if type(function) is WalkedFunction and function.is_generator:
            function.run(*arguments, **named)
            return None
        return self._assert(self.checked(function(*arguments, **named)))

    def _on_Assign(self, node: ast.Assign, names: Names) -> None:
        value = self.visit(node.value, names)
        for target in node.targets:
            self.assign(target, value, names)

    def _on_AnnAssign(self, node: ast.AnnAssign, names: Names) -> None:
        if node.value is not None:
            self.assign(node.target, self.visit(node.value, names), names)

    def _on_AugAssign(self, node: ast.AugAssign, names: Names) -> None:
        if not isinstance(node.target, ast.Name) or not are_numbers([names.read(node.target.id)]):
            self.unsupported(node)
        value = self.operate(node, names.read(node.target.id), self.visit(node.value, names))
        self.assign(node.target, value, names)

    def _on_FunctionDef(self, node: ast.FunctionDef, names: Names) -> None:
        if node.decorator_list:
            self.unsupported(node)
        self.assign(ast.Name(node.name), self.closure(node, names), names)

    def _on_Return(self, node: ast.Return, names: Names) -> None:
        raise _Returned(node.value and self.visit(node.value, names))

    def _on_If(self, node: ast.If, names: Names) -> None:
        self.execute(node.body if self.visit(node.test, names) else node.orelse, names)

    def _on_Continue(self, node: ast.Continue, names: Names) -> None:
        raise _Continued

    def _on_Break(self, node: ast.Break, names: Names) -> None:
        raise _Broken

    def _on_For(self, node: ast.For, names: Names) -> None:
        source = self.visit(node.iter, names)
        if node.orelse:
            self.unsupported(node)

        def one_round(item: Any) -> None:
            self.assign(node.target, item, names)
            with suppress(_Continued):
                self.execute(node.body, names)

        if issubclass(type(source), Rows):
            return self._general_loop(node, names, source, one_round)
        with suppress(_Broken):
            for item in source:
                one_round(item)
        return None

    def _general_loop(
        self, node: ast.For, names: Names, rows: Rows, one_round: Callable[[Any], None]
    ) -> None:
        path, written = self.path, names_written([node.target, *node.body])
        for name in names_written([node.target]):
            names.values.pop(name, None)
        try:
            goals, hints = run_loop(rows, names.values, written, one_round)
        except (_Returned, _Broken):
            path.refuse("it leaves a loop of unknown length early")
        (path.cases[-1].goals if path.cases else self.goals).extend(goals)
        (path.cases[-1].hints if path.cases else path.hints).extend(hints)
        self.is_itemised &= bool(path.cases) or not goals
