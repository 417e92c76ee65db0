"""What a parsed formula means: what each function, sum and slash reaches over."""

import re
from collections import deque
from fractions import Fraction
from typing import Any

from verify.reading.formulas import functions
from verify.reading.formulas.expressions import Doubt, Kind, Part, Place
from verify.reading.formulas.grammar import Branch
from verify.reading.formulas.tokens import MAX_NESTING

_CONSTANTS = {"e": "e", "π": "pi", "∞": "infinity"}
_ENCLOSING = {"()": "", "[]": "", "{}": "", "||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}
_MOST_DIGITS = 1000


def _head(factor: Any) -> Any:
    """The token or bracket that a factor starts with; an operator is its own."""
    return factor.children[0] if factor.kind == "scripted" else factor


def _only(branch: Any) -> Any:
    """What is left of a branch without the rules that hold nothing else."""
    while isinstance(branch, Branch) and len(branch.children) == 1:
        branch = branch.children[0]
    return branch


def _joined(kind: Kind, parts: list[Part]) -> Part:
    whole = Part(kind, parts[0].place.to(parts[-1].place), tuple(parts))
    return parts[0] if len(parts) == 1 else whole


def _negative(sign: Any, value: Part) -> Part:
    place = sign.place.to(value.place)
    return Part("negative", place, (value,)) if sign.value == "-" else value


class Reader:
    """Reads clauses, and keeps the places at which it had to choose."""

    def __init__(self) -> None:
        self.doubts: list[Doubt] = []
        self._depth = 0

    def _doubt(self, place: Place, taken: Part, advice: str = "") -> None:
        self.doubts.append(Doubt(place.typed, taken, advice))

    def clause(self, branch: Branch) -> Part:
        """A chain of relations, or a lone value."""
        relations = [token.value for token in branch.children[1::2]]
        sides = [
            self._set(side) if relation == "∈" else self._sum(side)
            for side, relation in zip(branch.children[::2], ["", *relations], strict=True)
        ]
        if not relations:
            return sides[0]
        return Part("chain", branch.place, tuple(sides), tuple(relations))

    def _value(self, branch: Branch) -> Part:
        if len(branch.children) > 1:
            raise branch.children[1].place.mistake("a relation cannot stand inside a value")
        return self.clause(branch)

    def _set(self, branch: Branch) -> Part:
        inner = _only(branch)
        if inner.kind == "group":
            ends = [self._value(clause) for clause in inner.children[1::2]]
            brackets = inner.children[0].value + inner.children[-1].value
            if len(ends) == 2 and brackets in ("()", "(]", "[)", "[]"):
                is_open = (brackets[0] == "(", brackets[1] == ")")
                return Part("interval", branch.place, tuple(ends), is_open)
        elif inner.kind == "NAME" and inner.value in ("N", "Z", "R"):
            return Part("set", branch.place, (), inner.value)
        raise branch.place.mistake("give an interval such as (0, 1], or one of N, Z and R")

    def _sum(self, branch: Branch) -> Part:
        terms, signs = [], []
        for child in branch.children:
            if child.kind == "SIGN":
                signs += [child] * (child.value == "-")
            else:
                term = self._product(deque(child.children))
                terms.append(_negative(signs[0], term) if len(signs) % 2 else term)
                signs = []
        return _joined("+", terms)

    def _product(self, rest: deque[Any]) -> Part:
        factors, slashes = [self._factor(rest)], 0
        while rest:
            operator = rest.popleft() if rest[0].kind == "OPERATOR" else None
            if operator is None and _head(rest[0]).kind == "NUMBER" == factors[-1].kind.upper():
                raise rest[0].place.mistake("an operator is missing between two numbers")
            factor = self._factor(rest)
            if operator is None or operator.value == "*":
                factors.append(factor)
                continue
            if (slashes := slashes + 1) > MAX_NESTING:
                raise operator.place.mistake("this is nested too deeply")
            below = [factor]
            while rest and rest[0].kind == "scripted" and not rest[0].follows_space:
                below.append(self._factor(rest))
            factors = [_joined("/", [_joined("*", factors), _joined("*", below)])]
            if len(below) > 1:
                self._doubt(factors[0].place, factors[0])
            elif rest and rest[0].kind == "scripted":
                whole = _joined("*", [*factors, self._factor(rest)])
                self._doubt(whole.place, whole)
                factors = list(whole.parts)
        return _joined("*", factors)

    def _factor(self, rest: deque[Any]) -> Part:
        first = rest.popleft()
        if self._depth > 3 * MAX_NESTING:
            raise first.place.mistake("this is nested too deeply")
        self._depth += 1
        head = _head(first)
        if head.kind == "SIGN":
            factor = _negative(head, self._factor(rest))
        elif head.kind == "BIG":
            factor = self._big(first, rest)
        elif head.kind == "FUNCTION":
            factor = self._application(first, rest)
        elif named := self._named_function(first, rest):
            factor = named
        else:
            factor = self._scripted(first.children)
            if rest and head.kind == "NAME" and head.value in "fg" and self._is_bracket(rest[0]):
                raise head.place.mistake(
                    f"{head.value} has no definition; write it out, or {head.value}*(…) to multiply"
                )
        self._depth -= 1
        return factor

    @staticmethod
    def _is_bracket(factor: Any) -> bool:
        head = _head(factor)
        return bool(head.kind == "group" and head.children[0].value in "([")

    def _scripted(self, children: list[Any]) -> Part:
        head, *scripts = children
        if head.kind == "group" and head.children[0].value == "‖" and scripts:
            distance = functions.norm(self._arguments(head), scripts[0].place, head.place)
            return self._raised(distance, scripts[1:])
        subscripts = [s for s in scripts if s.kind == "script" and s.children[0].value == "_"]
        if not subscripts:
            return self._raised(self._primary(head), scripts)
        if head.kind != "NAME" or len(subscripts) > 1:
            raise subscripts[-1].place.mistake("only a variable takes a subscript, and only one")
        subscript = self._script(subscripts[0])
        name = Part("name", head.place.to(subscripts[0].place), (subscript,), head.value)
        return self._raised(name, [script for script in scripts if script is not subscripts[0]])

    def _script(self, script: Branch) -> Part:
        _, *signs, operand = script.children
        value = self._primary(operand)
        return _negative(signs[0], value) if signs else value

    def _raised(self, base: Part, scripts: list[Any]) -> Part:
        """The base under its exponents and factorials. A tower is read from the top."""
        tower, signs = [base], {}
        for script in scripts:
            if script.kind == "BANG":
                tower[-1] = functions.call("factorial", [tower[-1]], base.place.to(script.place))
            elif script.children[0].value == "_":
                raise script.place.mistake("only a variable takes a subscript")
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
        if item.kind == "NAME":
            kind: Kind = "constant" if item.value in _CONSTANTS else "name"
            return Part(kind, item.place, (), _CONSTANTS.get(item.value, item.value))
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
        opening, *inside, closing = item.children
        if (function := _ENCLOSING.get(opening.value + closing.value)) is None:
            raise closing.place.mistake(
                "a norm can be read only as ‖p − q‖_1 or ‖p − q‖_TV"
                if opening.value == "‖"
                else f"this does not close the {opening.value!r} before it"
            )
        if len(inside) > 1:
            raise inside[1].place.mistake("only a function takes several arguments")
        value = self._value(inside[0])
        if function:
            return functions.call(function, [value], item.place)
        return Part(value.kind, item.place, value.parts, value.value)

    def _number(self, typed: str, place: Place) -> Part:
        digits, _, exponent = typed.lower().partition("e")
        if len(typed) > _MOST_DIGITS or abs(int(exponent or 0)) > _MOST_DIGITS:
            raise place.mistake(f"a number may have up to {_MOST_DIGITS:,} digits")
        number = Part("number", place, (), Fraction(typed))
        if exponent and digits != "1":
            self._doubt(place, number)
        return number

    def _arguments(self, group: Branch) -> list[Part]:
        opening, closing = group.children[0], group.children[-1]
        inner = _only(group.children[1])
        if opening.value == "{" and len(group.children) == 3 and inner.kind == "group":
            return self._arguments(inner)
        if opening.value + closing.value not in ("()", "[]", "{}", "‖‖"):
            return [self._primary(group)]
        return [self._value(clause) for clause in group.children[1::2]]

    def _application(self, first: Branch, rest: deque[Any]) -> Part:
        """A function with scripts or with no bracket: log_2 x, log²(x), ln 2x."""
        name, *scripts = first.children
        if not rest or rest[0].kind != "scripted":
            raise first.place.mistake(f"{name.value} needs an argument")
        if _head(rest[0]).kind == "group":
            group, *after = rest.popleft().children
            arguments, end, is_plain = self._arguments(group), group.place, True
        else:
            argument, is_plain = self._bare_argument(name.value, rest)
            arguments, end, after = [argument], argument.place, []
        below = [s for s in scripts if s.kind == "script" and s.children[0].value == "_"]
        if below and (name.value not in ("log", "ln") or len(below) > 1):
            raise below[-1].place.mistake("only log takes a subscript, for its base")
        applied = functions.call(
            name.value, [*arguments, *map(self._script, below)], name.place.to(end)
        )
        above = [script for script in scripts if script not in below]
        power = self._raised(applied, above)
        power = Part(power.kind, applied.place, power.parts, power.value)
        if not is_plain or any("-" in script.place.typed for script in above):
            self._doubt(power.place, power)
        elif rest and _head(rest[0]).kind == "OPERATOR" and end.typed[-1] not in ")]}":
            self._doubt(power.place.to(rest[1].place), power, "and nothing more is inside")
        return self._raised(power, after)

    def _bare_argument(self, function: str, rest: deque[Any]) -> tuple[Part, bool]:
        """What a function with no bracket applies to, and whether that is beyond doubt."""
        is_nested = _head(rest[0]).kind in ("FUNCTION", "call")
        factors = [self._factor(rest)]
        while rest and function not in ("sqrt", "cbrt") and not is_nested:
            if _head(rest[0]).kind != "NAME":
                break
            if rest[0].follows_space:
                self._doubt(factors[0].place.to(rest[0].place), factors[0], "alone is the argument")
                break
            factors.append(self._factor(rest))
        argument = _joined("*", factors)
        # Nobody writes log 1 for 0.
        if argument.value == 1 and rest and getattr(rest[0], "value", "") == "/":
            rest.popleft()
            return _joined("/", [argument, self._factor(rest)]), False
        return argument, len(factors) == 1

    def _named_function(self, first: Branch, rest: deque[Any]) -> Part | None:
        """A letter that is a function only before a bracket: H(X | Y), D_KL(p ‖ q), Φ(x)."""
        if _head(first).kind != "NAME" or not rest or not self._is_bracket(rest[0]):
            return None
        decoration = "".join(script.place.typed for script in first.children[1:])
        plain = re.sub(r"\\(math\w\w|text\w*|operatorname|rm)|[\s{}]", "", decoration)
        group, *after = rest[0].children
        separators = "".join(token.value for token in group.children[2:-1:2])
        name = functions.NAMED.get(_head(first).value + plain.replace("²", "^2"))
        if name is None or (name in ("KL", "TV", "chi2", "hellinger") and not separators):
            return None
        rest.popleft()
        place = first.place.to(group.place)
        if name in ("H", "I"):
            applied = functions.information(name, self._arguments(group), separators, place)
        else:
            applied = functions.call(name, self._arguments(group), place)
        return self._raised(applied, after)

    def _big(self, first: Branch, rest: deque[Any]) -> Part:
        """Σ_{t=1}^T reaches to the end of its product. In plain text it is sum(1/t, t, 1, T)."""
        head, *scripts = first.children
        if not rest or rest[0].kind == "OPERATOR":
            raise first.place.mistake("the terms are missing")
        after: list[Any] = []
        if scripts:
            index, low, high = self._limits(first)
            summand = self._product(rest)
            place = head.place.to(summand.place)
        else:
            group, *after = rest.popleft().children
            parts = self._arguments(group) if group.kind == "group" else []
            if len(parts) != 4:
                raise head.place.mistake("give the limits: sum_{t=1}^T 1/t, or sum(1/t, t, 1, T)")
            (summand, index, low, high), place = parts, head.place.to(group.place)
        if index.kind != "name" or index.parts:
            raise index.place.mistake("the index must be a plain variable")
        return self._raised(Part(head.value, place, (summand, low, high), index.value), after)

    def _limits(self, big: Branch) -> tuple[Part, Part, Part]:
        scripts = {s.children[0].value: s for s in big.children[1:] if s.kind == "script"}
        if "_" not in scripts or len(scripts) != len(big.children) - 1:
            raise big.place.mistake("give the limits, as in sum_{t=1}^T")
        operand = scripts["_"].children[-1]
        is_clause = operand.kind == "group" and len(operand.children) == 3
        lower = self.clause(operand.children[1]) if is_clause else self._primary(operand)
        one = Part("number", lower.place, (), Fraction(1))
        relations = lower.value if lower.kind == "chain" else ()
        if "^" in scripts and relations == ("=",):
            return lower.parts[0], lower.parts[1], self._script(scripts["^"])
        if "^" not in scripts and relations in (("≤",), ("<",), ("≤", "≤"), ("≤", "<")):
            *start, index, end = lower.parts
            if relations[-1] == "<":
                end = Part("+", end.place, (end, Part("negative", end.place, (one,))))
            return index, (start or [one])[0], end
        if relations:
            raise lower.place.mistake("only a finite sum can be read, such as sum_{t=1}^T")
        length = Part("name", lower.place, (), "n")
        return lower, one, self._script(scripts["^"]) if "^" in scripts else length
