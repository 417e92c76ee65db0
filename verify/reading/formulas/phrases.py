"""What a parsed formula means: what each slash, exponent and subscript reaches over."""

import re
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from verify.reading.formulas import functions
from verify.reading.formulas.arrangement import MAX_NESTING
from verify.reading.formulas.expressions import Doubt, Kind, Part, Place
from verify.reading.formulas.grammar import Branch, brackets_of, head_of, innermost

_CONSTANTS = {"e": "e", "π": "pi", "∞": "infinity"}
_ENCLOSING = {"()": "", "[]": "", "{}": "", "||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}
_SUPERSCRIPT_INDEX = re.compile(r"\^\{\((\w|[tk][-+]1)\)\}|⁽.⁾")
_MOST_DIGITS = 1000


def joined(kind: Kind, parts: list[Part]) -> Part:
    whole = Part(kind, parts[0].place.to(parts[-1].place), tuple(parts))
    return parts[0] if len(parts) == 1 else whole


def _negative(sign: Any, value: Part) -> Part:
    if sign.value == "±":
        raise sign.place.mistake("ask about each sign by itself")
    if sign.value in ("min", "max"):
        raise sign.place.mistake(f"{sign.place.typed!r} was not expected here")
    place = sign.place.to(value.place)
    return Part("negative", place, (value,)) if sign.value == "-" else value


def name_of(token: Any) -> str:
    if not token.value.isidentifier():
        raise token.place.mistake(f"{token.place.typed!r} was not expected here")
    return str(token.value)


def is_stuck_on(factor: Any) -> bool:
    return bool(factor.kind == "scripted" and not factor.follows_space)


def _stays_below(divisor: Part, factor: Any) -> bool:
    """1/2x has all of 2x below, but 1/n Σ and 1/2 log x have not, however they are spaced."""
    head = head_of(factor)
    name = head.children[0].value if head.kind == "call" else getattr(head, "value", "")
    is_coefficient = divisor.kind == "number" and name in ("log", "ln")
    return is_stuck_on(factor) and head.kind != "BIG" and not is_coefficient


def _exponent_may_reach(power: Part, following: Any) -> bool:
    """Whether e^-2x, x^1/2 or x^T y may be meant otherwise."""
    if power.kind != "^" or power.place.typed[-1] in ")}]":
        return False
    base, exponent = power.parts
    is_slash = getattr(following, "value", "") == "/" and not following.follows_space
    if exponent.value == "T":
        return bool(following.kind == "scripted" and base.kind == "name")
    is_open = base.kind == "constant" or exponent.kind == "negative" or exponent.value == 1
    return is_open and (is_slash or is_stuck_on(following))


class ValueReader(ABC):
    """Reads arithmetic, and keeps the places at which it had to choose."""

    def __init__(self) -> None:
        self.doubts: list[Doubt] = []
        self._depth = 0

    def _doubt(self, place: Place, taken: Part) -> None:
        self.doubts.append(Doubt(place.typed, taken))

    def _doubt_the_reach(self, taken: Part, left_out: Any, where: str) -> None:
        typed = taken.place.to(left_out.place).typed
        remark = f", with {left_out.place.typed} outside {where}{Doubt.advice}"
        self.doubts.append(Doubt(typed, taken, remark))

    @abstractmethod
    def _operation(self, first: Branch, rest: deque[Any]) -> Part | None:
        """The function or the sum that starts here, if one does, taken off `rest`."""

    def value(self, clause: Branch) -> Part:
        if len(clause.children) > 1:
            raise clause.children[1].place.mistake("a relation cannot stand inside a value")
        return self._sum(clause.children[0])

    def _sum(self, branch: Branch) -> Part:
        """As is usual, ∧ and ∨ bind more loosely than a product or a sum."""
        marks = [c for c in branch.children if c.kind == "SIGN" and c.value in ("min", "max")]
        if not marks:
            return self._terms(branch.children)
        groups = [
            list(g) for is_mark, g in groupby(branch.children, marks.__contains__) if not is_mark
        ]
        is_complete = len(groups) > len(marks) and all(g[-1].kind != "SIGN" for g in groups)
        if not is_complete or len({mark.value for mark in marks}) > 1:
            raise marks[-1].place.mistake("this needs brackets around it and its two sides")
        extreme = functions.call(marks[0].value, list(map(self._terms, groups)), branch.place)
        if any(len(g) > 1 or len(g[0].children) > 1 for g in groups):
            self._doubt(branch.place, extreme)
        return extreme

    def _terms(self, children: list[Any]) -> Part:
        terms, signs = [], []
        for child in children:
            if child.kind == "SIGN":
                signs += [child] * (child.value != "+")
            else:
                term = self._product(deque(child.children))
                terms.append(_negative(signs[-1], term) if len(signs) % 2 else term)
                signs = []
        return joined("+", terms)

    def _product(self, rest: deque[Any]) -> Part:
        factors, slashes = [self._factor(rest)], 0
        while rest:
            operator = rest.popleft() if rest[0].kind == "OPERATOR" else None
            if operator is None and head_of(rest[0]).kind == "NUMBER" == factors[-1].kind.upper():
                raise rest[0].place.mistake("an operator is missing between two numbers")
            factor = self._factor(rest)
            if operator is None or operator.value == "*":
                factors.append(factor)
                continue
            if operator.value == "⊤":
                if rest and rest[0].kind == "scripted":
                    raise rest[0].place.mistake("a matrix cannot be read; bracket an inner product")
                place = factors[-1].place.to(factor.place)
                factors.append(functions.inner_product([factors.pop(), factor], place))
                continue
            if (slashes := slashes + 1) > MAX_NESTING:
                raise operator.place.mistake("this is nested too deeply")
            below = [factor]
            while rest and _stays_below(factor, rest[0]):
                below.append(self._factor(rest))
            factors = [joined("/", [joined("*", factors), joined("*", below)])]
            if len(below) > 1:
                self._doubt(factors[0].place, factors[0])
            elif rest and rest[0].kind == "scripted":
                whole = joined("*", [*factors, self._factor(rest)])
                self._doubt(whole.place, whole)
                factors = list(whole.parts)
        return joined("*", factors)

    def _factor(self, rest: deque[Any]) -> Part:
        first = rest.popleft()
        if self._depth > 3 * MAX_NESTING:
            raise first.place.mistake("this is nested too deeply")
        self._depth += 1
        head = head_of(first)
        if head.kind == "SIGN":
            factor = _negative(head, self._factor(rest))
        else:
            factor = self._operation(first, rest) or self._scripted(first.children)
            if rest and _exponent_may_reach(factor, rest[0]):
                following = rest[1] if rest[0].kind == "OPERATOR" else rest[0]
                self._doubt_the_reach(factor, following, "the exponent")
        self._depth -= 1
        return factor

    def _scripted(self, children: list[Any]) -> Part:
        head, *scripts = children
        if brackets_of(head) == "{}" and len(head.children) == 3:
            # Converters write {x}_{1}.
            head = inner if (inner := innermost(head.children[1])).kind == "NAME" else head
        subscripts = [s for s in scripts if s.kind == "script" and s.children[0].value == "_"]
        others = [script for script in scripts if script not in subscripts[:1]]
        is_macro = head.kind == "call" and head.children[0].value == "norm"
        bars = head.children[1] if is_macro else head
        if (is_macro or brackets_of(head) == "‖‖") and len(bars.children) == 3:
            order = self._script(subscripts[0]) if subscripts else None
            place = head.place.to((subscripts or [head])[0].place)
            return self._raised(functions.norm(self.value(bars.children[1]), order, place), others)
        if not subscripts:
            return self._raised(self._primary(head), scripts)
        if getattr(subscripts[0].children[-1], "value", "") == "+":
            place = head.place.to(subscripts[0].place)
            return self._raised(functions.positive_part(self._primary(head), place), others)
        if head.kind != "NAME" or len(subscripts) > 1:
            raise subscripts[-1].place.mistake("only a variable takes a subscript, and only one")
        subscript = self._script(subscripts[0])
        name = Part("name", head.place.to(subscripts[0].place), (subscript,), name_of(head))
        if re.fullmatch("[A-Za-z]2", name.place.typed) and f"{head.value}1" not in name.place.text:
            self.doubts.append(Doubt(name.place.typed, name, f"; its square is {head.value}^2"))
        return self._raised(name, others)

    def _script(self, script: Branch) -> Part:
        _, *signs, operand = script.children
        value = self._primary(operand)
        return _negative(signs[0], value) if signs else value

    def _raised(self, base: Part, scripts: list[Any]) -> Part:
        """The base under its exponents and factorials. A tower is read from the top."""
        tower, signs = [base], {}
        for script in scripts:
            if script.kind == "BANG":
                if script.place.text.startswith("!!", script.place.start):
                    raise script.place.mistake("a double factorial cannot be read")
                tower[-1] = functions.call("factorial", [tower[-1]], base.place.to(script.place))
            elif script.children[0].value == "_":
                raise script.place.mistake("only a variable takes a subscript")
            elif base.kind == "name" and _SUPERSCRIPT_INDEX.fullmatch(script.place.typed):
                raise script.place.mistake("write a subscript for an index, or x^2 for a power")
            else:
                signs[len(tower)] = script.children[1:-1]
                tower.append(self._primary(script.children[-1]))
        power = tower.pop()
        while tower:
            for sign in signs[len(tower)]:
                power = _negative(sign, power)
            place = tower[-1].place.to(scripts[-1].place)
            power = Part("^", place, (tower.pop(), power))
        if scripts and base.value == "log" and base.place.end <= scripts[0].place.start:
            self._doubt(power.place, power)
        return power

    def _primary(self, item: Any) -> Part:
        if item.kind == "NUMBER":
            return self._number(item.value, item.place)
        if item.kind == "NAME" and item.value == "…":
            return Part("dots", item.place)
        if item.kind == "NAME" and item.value in _CONSTANTS:
            return Part("constant", item.place, (), _CONSTANTS[item.value])
        if item.kind == "NAME":
            return Part("name", item.place, (), name_of(item))
        if item.kind == "call":
            name, group = item.children
            return functions.call(name.value, self._arguments(group), item.place)
        if item.kind == "pair":
            name, *operands = item.children
            first, second = map(self._primary, operands)
            if name.value == "/":
                return Part("/", item.place, (first, second))
            return functions.call(name.value.replace("sqrt", "root"), [first, second], item.place)
        if item.kind != "group":
            raise item.place.mistake("this needs its argument, in brackets")
        return self._enclosed(item)

    def _enclosed(self, item: Branch) -> Part:
        opening, *inside, closing = item.children
        if brackets_of(item) == "⟨⟩":
            return functions.inner_product([self.value(v) for v in inside[::2]], item.place)
        if brackets_of(item) == "‖‖" and len(inside) == 1:
            return functions.norm(self.value(inside[0]), None, item.place)
        if (function := _ENCLOSING.get(brackets_of(item))) is None:
            raise closing.place.mistake(f"this does not close the {opening.value!r} before it")
        if len(inside) > 1:
            raise inside[1].place.mistake("only a function takes several arguments")
        value = self.value(inside[0])
        if function:
            return functions.call(function, [value], item.place)
        return replace(value, place=item.place)

    def _number(self, typed: str, place: Place) -> Part:
        digits, _, exponent = typed.lower().partition("e")
        if len(typed) > _MOST_DIGITS or abs(int(exponent or 0)) > _MOST_DIGITS:
            raise place.mistake(f"a number may have up to {_MOST_DIGITS:,} digits")
        number = Part("number", place, (), Fraction(typed))
        if exponent and digits != "1":
            self._doubt(place, number)
        return number

    def _arguments(self, group: Branch) -> list[Part]:
        opening = group.children[0]
        inner = innermost(group.children[1])
        if opening.value == "{" and len(group.children) == 3 and inner.kind == "group":
            return self._arguments(inner)
        if brackets_of(group) not in ("()", "[]", "{}"):
            return [self._primary(group)]
        return [self.value(clause) for clause in group.children[1::2]]
