"""A question as the text of a claims file. Only names, numbers and quoted text of it get there."""

import builtins
import keyword
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import constructions
import verify
from verify.reading.formulas.constant_parts import rational_value
from verify.reading.formulas.expressions import Part
from verify.reading.formulas.functions import MEANINGS
from verify.reading.formulas.indices import entries, offset
from verify.reading.formulas.notation import ATOM, POWER, PRODUCT, SUM, groups_of, shown, statement
from verify.reading.formulas.question import Question, Range

_STANDARD = {"Fraction": "fractions", "comb": "math", "factorial": "math", "prod": "math"}
_RELATIONS = {"≤": "le", "<": "lt", "≥": "ge", ">": "gt", "=": "eq", "≲": "lesssim", "≳": "gtrsim"}
_INFORMATION = {"I": "mutual_information", "⊥": "are_independent"}
_DOCSTRING: dict[str, Any] = {"width": 100, "break_long_words": False, "break_on_hyphens": False}
_DOCSTRING |= dict.fromkeys(("initial_indent", "subsequent_indent"), "    ")
_JOINT = "joint"
_TAKEN = {
    *keyword.kwlist,
    *dir(builtins),
    *_STANDARD,
    *dir(constructions),
    *dir(verify),
    _JOINT,
}


def _name(name: str) -> str:
    return f"{name}_" if name.rstrip("_") in _TAKEN else name


def _shifted(text: str, shift: int) -> str:
    return f"{text} {'+-'[shift < 0]} {abs(shift)}" if shift else text


class _Writer:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._used = {"claim"}
        ranges = question.scalars | question.sequences
        self._integers = {question.length, *(n for n, span in ranges.items() if span.is_integer)}
        self._integers |= {p.value for p in question.parts() if p.kind in ("sum", "product")}

    def _use(self, name: str) -> str:
        self._used.add(name)
        return name

    def imports(self) -> list[str]:
        modules = defaultdict(list)
        for name in sorted(self._used - set(dir(builtins)), key=lambda n: (not n.isupper(), n)):
            ours = "verify" if name in dir(verify) else "constructions"
            modules[_STANDARD.get(name, ours)].append(name)
        lines = {m: f"from {m} import {', '.join(names)}" for m, names in sorted(modules.items())}
        standard = [lines.pop(module) for module in ("fractions", "math") if module in lines]
        return [*standard, *[""] * bool(standard), *lines.values()]

    def _number(self, value: Fraction) -> str:
        if value.denominator == 1:
            return str(value)
        return f"{self._use('Fraction')}({value.numerator}, {value.denominator})"

    def _is_int(self, part: Part) -> bool | None:
        """Whether Python has an int here, or None if that depends. Two ints divide to a float."""
        inner = {self._is_int(p) for p in part.parts}
        match part.kind, part.value:
            case "number", value:
                return bool(value.denominator == 1)
            case "name", name:
                return None if name in self._question.definitions else name in self._integers
            case "call", "floor" | "ceil" | "factorial" | "binom":
                return True
            case "sum" | "product", _:
                # With no terms it is the int 0 or 1.
                return self._is_int(part.parts[0]) or None
            case "call", "min" | "max" | "abs":
                return inner.pop() if len(inner) == 1 else None
            case "+" | "*" | "negative", _:
                return False if False in inner else None if None in inner else True
            case "^", _ if _is_whole_power(part):
                return self._is_int(part.parts[0])
        return False

    def value(self, part: Part, at_least: int = SUM) -> str:
        text, strength = self._value(part)
        return text if strength >= at_least else f"({text})"

    def _value(self, part: Part) -> tuple[str, int]:
        first, second, third = (*part.parts, part, part, part)[:3]
        match part.kind:
            case "number":
                return self._number(part.value), ATOM
            case "constant":
                is_e = part.value == "e"
                return f"{self._use('exp')}(1)" if is_e else self._use(part.value.upper()), ATOM
            case "name" if part.parts and self._question.positions:
                index, shift = offset(first)
                shift -= self._question.positions.first
                return (
                    f"{_name(part.value)}[{_shifted(_name(index), shift) if index else shift}]",
                    ATOM,
                )
            case "name":
                return _name(part.value), ATOM
            case "negative":
                return f"-{self.value(first, PRODUCT)}", SUM
            case "+":
                rest = (
                    f" - {self.value(p.parts[0], PRODUCT)}"
                    if p.kind == "negative"
                    else f" + {self.value(p, PRODUCT)}"
                    for p in part.parts[1:]
                )
                return self.value(first) + "".join(rest), SUM
            case "*":
                factors = (self.value(p, PRODUCT if p is first else POWER) for p in part.parts)
                return " * ".join(factors), PRODUCT
            case "/":
                return self._quotient(first, second)
            case "^":
                return self._power(part)
            case "sum" | "product":
                if not (self._is_int(second) and self._is_int(third)):
                    raise part.place.mistake("the limits must be whole numbers; write floor(…)")
                span = f"range({self.value(second)}, {self.value(third)} + 1)"
                function = self._use(part.kind.removesuffix("uct"))
                return f"{function}({self.value(first)} for {_name(part.value)} in {span})", ATOM
            case "information":
                return self._information(part), ATOM
            case "call":
                return self._call(part), ATOM
        raise part.place.mistake("a set cannot be compared with a number")

    def _quotient(self, above: Part, below: Part) -> tuple[str, int]:
        kinds = self._is_int(above), self._is_int(below)
        top, bottom = self.value(above, PRODUCT), self.value(below, POWER)
        if False in kinds:
            return f"{top} / {bottom}", PRODUCT
        fraction = self._use("Fraction")
        if kinds == (True, True):
            return f"{fraction}({self.value(above)}, {self.value(below)})", ATOM
        if kinds[1]:
            return f"{top} / {fraction}({self.value(below)})", PRODUCT
        return f"{fraction}(1) * {top} / {bottom}", PRODUCT

    def _power(self, part: Part) -> tuple[str, int]:
        base, exponent = part.parts
        if (base.kind, base.value) == ("constant", "e"):
            return f"{self._use('exp')}({self.value(exponent)})", ATOM
        if _is_whole_power(part):
            return f"{self.value(base, ATOM)} ** {exponent.value}", POWER
        if rational_value(exponent) == Fraction(1, 2):
            return f"{self._use('sqrt')}({self.value(base)})", ATOM
        return f"{self._use('power')}({self.value(base)}, {self.value(exponent)})", ATOM

    def _call(self, part: Part) -> str:
        argument, variables = part.parts[0], self._question.random_variables
        if part.value == "abs" and argument.kind == "name" and not argument.parts:
            # |X| is the size of an alphabet.
            if argument.value in variables:
                return f"{self._use('Fraction')}(len({self._marginal([argument.value])}.space))"
            if argument.value in self._question.laws:
                return f"{self._use('Fraction')}(len({_name(argument.value)}))"
        if not (function := MEANINGS[part.value].python):
            raise part.place.mistake("O and Ω can be read only on the right, as in f = g + O(h)")
        if function in ("comb", "factorial") and not all(map(self._is_int, part.parts)):
            raise part.place.mistake("this needs whole numbers; write floor(…) or Γ(…)")
        return f"{self._use(function)}({', '.join(map(self.value, part.parts))})"

    def _coordinates(self, names: Sequence[str]) -> str:
        positions = tuple(dict.fromkeys(map(self._question.random_variables.index, names)))
        return str(positions[0] if len(positions) == 1 else positions)

    def _marginal(self, names: Sequence[str]) -> str:
        return f"{self._use('marginal')}({_JOINT}, {self._coordinates(names)})"

    def _information(self, part: Part) -> str:
        name, groups = part.value[0], groups_of(part)
        if name == "H" and len(groups) == 1:
            return f"{self._use('entropy')}({self._marginal(groups[0])})"
        count = 1 if name == "H" else 2
        arguments = [_JOINT, *map(self._coordinates, groups[:count])]
        arguments += [f"given={self._coordinates(group)}" for group in groups[count:] if group]
        return f"{self._use(_INFORMATION.get(name, 'conditional_entropy'))}({', '.join(arguments)})"

    def relation(self, link: Part, name: str = "") -> str:
        if link.kind == "information":
            return self._information(link)
        (left, right), (symbol,) = link.parts, link.value
        if symbol == "≠":
            return f"{self.value(left)} != {self.value(right)}"
        if symbol not in _RELATIONS:
            raise link.place.mistake("only a condition can say that a variable lies in a set")
        options = f", {name!r}" if name else ""
        *plus, last = right.parts if right.kind == "+" else (right,)
        if last.kind == "call" and (last.value, symbol) in (("O", "="), ("O", "≤")):
            added = self.value(Part("+", right.place, tuple(plus))) if plus else ""
            symbol, right, options = "≲", last.parts[0], options + f", plus={added}" * bool(plus)
        elif right.kind == "call" and right.value == "Omega" and symbol in "=≥":
            symbol, right = "≳", right.parts[0]
        return f"{self._use(_RELATIONS[symbol])}({self.value(left)}, {self.value(right)}{options})"

    def _loop(self, premise: Part) -> str:
        index, positions = self._question.running_index(premise), self._question.positions
        if not index or positions is None:
            return ""
        self._integers.add(index)
        offsets = [offset(entry.parts[0]) for entry in entries(premise)]
        shifts = [shift for name, shift in offsets if name == index]
        end = positions.last.shift - max(shifts) + 1
        stop = _shifted(_name(positions.last.name), end) if positions.last.name else end
        return f" for {_name(index)} in range({positions.first - min(shifts)}, {stop})"

    def premise(self, premise: Part) -> str:
        if premise.kind == "chain" and premise.value[0] in "≲≳":
            raise premise.place.mistake("a condition cannot have a hidden constant")
        loop, condition = self._loop(premise), self.relation(premise)
        condition = f"({condition}{loop})" if loop else condition
        return f"{self._use('require')}({shown(premise)!r}, {condition})"

    def _domain(self, span: Range) -> str:
        low, high = (None if end is None else self._number(end) for end in (span.low, span.high))
        if span.is_integer:
            return f"{self._use('integers')}({low}{f', {high}' if high else ''})"
        flags = "".join(
            f", {flag}=True" for flag in ("open_low", "open_high") if getattr(span, flag)
        )
        return f"{self._use('rationals')}({low}, {high}{flags})"

    def domains(self) -> Iterator[tuple[str, str]]:
        question = self._question
        yield from ((_name(name), self._domain(span)) for name, span in question.scalars.items())
        yield from ((_name(name), f"{self._use('distributions')}()") for name in question.laws)
        if question.random_variables:
            spaces = ", ".join(map(repr, question.random_variables))
            yield _JOINT, f"{self._use('joint_distributions')}({spaces})"
        first = ""
        for name, span in question.sequences.items():
            assert question.positions is not None
            shortest, opening = (
                question.positions.shortest,
                f"{self._use('sequences')}({self._domain(span)}",
            )
            if not question.length:
                count = question.positions.last.shift - question.positions.first + 1
                yield _name(name), f"{opening}, length={count})"
            elif first:
                yield _name(name), f"lambda {first}: {opening}, length=len({first}))"
            else:
                first = _name(name)
                yield first, f"{opening}{f', min_length={shortest}' * (shortest > 1)})"

    def preamble(self) -> Iterator[str]:
        """The length, the premises and the definitions, each before what uses it."""
        question = self._question
        if question.length and (positions := question.positions):
            counted = f"len({_name(next(iter([*question.sequences, *question.laws])))})"
            shift = positions.first - 1 - positions.last.shift
            yield f"{_name(question.length)} = {_shifted(counted, shift)}"
        late = [p for p in question.premises if p.names() & question.definitions.keys()]
        yield from (self.premise(premise) for premise in question.premises if premise not in late)
        yield from (f"{_name(n)} = {self.value(v)}" for n, v in question.definitions.items())
        yield from map(self.premise, late)


def _is_whole_power(part: Part) -> bool:
    if part.kind != "^":
        return False
    exponent = part.parts[1]
    return exponent.kind == "number" and exponent.value.denominator == 1


def claim_source(question: Question, name: str = "formula", claim_id: str = "") -> str:
    """A claims file with the one claim."""
    writer, goals = _Writer(question), question.goals
    domains: Mapping[str, str] = dict(writer.domains())
    body = list(writer.preamble())
    if len(goals) == 1:
        body.append(f"return {writer.relation(goals[0])}")
    else:
        body += (f"yield {writer.relation(goal, shown(goal))}" for goal in goals)
    arguments = [f"{input_name}={domain}" for input_name, domain in domains.items()]
    arguments += [f'id="{claim_id}"'] * bool(claim_id)
    lines = [
        *writer.imports(),
        "",
        "",
        "@claim(",
        *(f"    {argument}," for argument in arguments),
        ")",
        f"def {name}({', '.join(domains)}):",
        *textwrap.wrap(f'"""{statement(question)}"""', **_DOCSTRING),
        *(f"    {line}" for line in body),
    ]
    return "\n".join(lines) + "\n"
