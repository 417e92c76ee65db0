"""The values of a formula as exact Python, in the forms that the provers follow."""

import builtins
import keyword
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

import constructions
import verify
from verify.reading.formulas.constant_parts import rational_value
from verify.reading.formulas.expressions import BIG, Part
from verify.reading.formulas.functions import ANY_POSITION, MEANINGS
from verify.reading.formulas.indices import offset
from verify.reading.formulas.notation import ATOM, POWER, PRODUCT, SUM, groups_of
from verify.reading.formulas.question import Question

_STANDARD = {"Fraction": "fractions", "comb": "math", "factorial": "math", "prod": "math"}
_COMPARISONS = {"≤": "<=", "<": "<", "≥": ">=", ">": ">", "=": "==", "≠": "!="}
_INFORMATION = {"I": "mutual_information", "⊥": "are_independent"}
JOINT = "joint"
_TAKEN = {
    *keyword.kwlist,
    *dir(builtins),
    *_STANDARD,
    *dir(constructions),
    *dir(verify),
    JOINT,
}


def python_name(name: str) -> str:
    return f"{name}_" if name.rstrip("_") in _TAKEN else name


def shifted(text: str, shift: int) -> str:
    return f"{text} {'+-'[shift < 0]} {abs(shift)}" if shift else text


class ValueWriter:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._used = {"claim"}
        self._from_zero: frozenset[str] = frozenset()
        ranges = question.scalars | question.sequences
        self._integers = {question.length, *(n for n, span in ranges.items() if span.is_integer)}
        self._integers |= {p.value for p in question.parts() if p.kind in BIG}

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
            case "call", "floor" | "ceil" | "factorial" | "binom" | "indicator":
                return True
            case "sum" | "product" | "max" | "min", _:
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
        first, second = (*part.parts, part, part)[:2]
        match part.kind:
            case "number":
                return self._number(part.value), ATOM
            case "constant":
                is_e = part.value == "e"
                return f"{self._use('exp')}(1)" if is_e else self._use(part.value.upper()), ATOM
            case "name" if part.parts:
                return self._entry(part), ATOM
            case "name":
                return python_name(part.value), ATOM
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
            case "sum" | "product" | "max" | "min":
                return self._big(part), ATOM
            case "information":
                return self._information(part), ATOM
            case "call":
                return self._call(part), ATOM
        raise part.place.mistake("a set cannot be compared with a number")

    def _entry(self, part: Part) -> str:
        assert self._question.positions is not None
        index, shift = offset(part.parts[0])
        if index not in self._from_zero:
            shift -= self._question.positions.first
        return (
            f"{python_name(part.value)}[{shifted(python_name(index), shift) if index else shift}]"
        )

    def _loop_over_points(self, index: str, within: Part) -> str:
        """Empty unless the index only picks masses. The prover follows no arithmetic on a point."""
        question, parts = self._question, list(within.walk())
        picks = [part for part in parts if part.is_entry and part.parts[0].value == index]
        uses = sum(part.is_variable and part.value == index for part in parts)
        if not question.laws or uses > len(picks):
            return ""
        return f" for {python_name(index)} in range(len({python_name(question.laws[0])}))"

    def _big(self, part: Part) -> str:
        terms, low, high = part.parts
        if not (self._is_int(low) and self._is_int(high)):
            raise part.place.mistake("the limits must be whole numbers; write floor(…)")
        function, positions = self._use(part.kind.removesuffix("uct")), self._question.positions
        is_over_all = (
            positions is not None
            and rational_value(low) == positions.first
            and high.is_variable
            and (high.value, 0) == positions.last
        )
        is_bare = terms.is_entry and terms.parts[0].value == part.value
        if is_over_all and is_bare and part.kind in ("max", "min"):
            return f"{function}({python_name(terms.value)})"
        over_points = self._loop_over_points(part.value, terms) if is_over_all else ""
        span = f"range({self.value(low)}, {self.value(high)} + 1)"
        with self._counting(part.value, from_zero=bool(over_points)):
            loop = over_points or f" for {python_name(part.value)} in {span}"
            return f"{function}({self._term(terms)}{loop})"

    def _term(self, term: Part) -> str:
        """Where a mass is 0, so is p·log(…), as in an entropy or a divergence."""
        factors = term.parts if term.kind == "*" else ()
        masses = [f for f in factors if f.is_entry and f.value in self._question.laws]
        logarithms = [p for p in term.walk() if p.kind == "call" and p.value == "log"]
        for mass in masses:
            if any(mass in logarithm.walk() for logarithm in logarithms):
                return f"({self.value(term)} if {self.value(mass)} > 0 else 0)"
        return self.value(term)

    @contextmanager
    def _counting(self, index: str, from_zero: bool) -> Iterator[None]:
        outside = self._from_zero
        self._from_zero = outside | {index} if from_zero else outside - {index}
        yield
        self._from_zero = outside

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
        is_norm = base.kind == "call" and base.parts[0].value == ANY_POSITION
        if is_norm and (base.value, exponent.value) == ("sqrt", 2):
            return self._value(base.parts[0])
        if _is_whole_power(part):
            return f"{self.value(base, ATOM)} ** {exponent.value}", POWER
        if rational_value(exponent) == Fraction(1, 2):
            return f"{self._use('sqrt')}({self.value(base)})", ATOM
        return f"{self._use('power')}({self.value(base)}, {self.value(exponent)})", ATOM

    def _call(self, part: Part) -> str:
        argument, variables = part.parts[0], self._question.random_variables
        if part.value == "indicator":
            left, right = map(self.value, argument.parts)
            if (comparison := _COMPARISONS.get(argument.value[0])) is None:
                raise argument.place.mistake("an indicator takes a comparison of two numbers")
            return f"{self._use('if_else')}({left} {comparison} {right}, 1, 0)"
        if part.value == "abs" and argument.kind == "name" and not argument.parts:
            # |X| is the size of an alphabet.
            if argument.value in variables:
                return f"{self._use('Fraction')}(len({self._marginal([argument.value])}.space))"
            if argument.value in self._question.laws:
                return f"{self._use('Fraction')}(len({python_name(argument.value)}))"
        if not (function := MEANINGS[part.value].python):
            raise part.place.mistake("O, Ω and Θ can be read only on the right, as in f = g + O(h)")
        if function in ("comb", "factorial") and not all(map(self._is_int, part.parts)):
            raise part.place.mistake("this needs whole numbers; write floor(…) or Γ(…)")
        return f"{self._use(function)}({', '.join(map(self.value, part.parts))})"

    def _coordinates(self, names: Sequence[str]) -> str:
        positions = tuple(dict.fromkeys(map(self._question.random_variables.index, names)))
        return str(positions[0] if len(positions) == 1 else positions)

    def _marginal(self, names: Sequence[str]) -> str:
        return f"{self._use('marginal')}({JOINT}, {self._coordinates(names)})"

    def _information(self, part: Part) -> str:
        name, groups = part.value[0], groups_of(part)
        if name == "H" and len(groups) == 1:
            return f"{self._use('entropy')}({self._marginal(groups[0])})"
        count = 1 if name == "H" else 2
        arguments = [JOINT, *map(self._coordinates, groups[:count])]
        arguments += [f"given={self._coordinates(group)}" for group in groups[count:] if group]
        return f"{self._use(_INFORMATION.get(name, 'conditional_entropy'))}({', '.join(arguments)})"


def _is_whole_power(part: Part) -> bool:
    if part.kind != "^":
        return False
    exponent = part.parts[1]
    return exponent.kind == "number" and exponent.value.denominator == 1
