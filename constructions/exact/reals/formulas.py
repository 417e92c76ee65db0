"""A formula as text or as LaTeX."""

from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from constructions.exact.rationals import format_rational
from constructions.exact.reals.expressions import LEAVES, SPECIAL_FUNCTIONS, Program

# A formula that reuses its parts can be exponentially longer than its program.
MAX_LENGTH = 1_000_000

_SUM, _PRODUCT, _POWER, _ATOM = range(4)

_LATEX_NAMES = {
    "pi": r"\pi",
    "normal_cdf": r"\Phi",
    "chi_squared_cdf": r"F_{\chi^2}",
    "gamma": r"\Gamma",
    "lambert_w": "W",
    "root": r"\operatorname{root}",
}


class _Text(NamedTuple):
    """`body`, after a minus sign if `negative`. `binding` says when it needs brackets."""

    body: str
    binding: int
    negative: bool = False

    def __str__(self) -> str:
        return "-" + self.body if self.negative else self.body


def format_program(program: Program, latex: bool = False) -> str:
    """The formula, with no more brackets than it needs."""
    writer = _LatexWriter() if latex else _Writer()
    texts: dict[int, _Text] = {}
    last_use = {i: at for at, step in enumerate(program) if step[0] not in LEAVES for i in step[1:]}
    for position, (operation, *operands) in enumerate(program):
        if operation == "rational":
            text = writer.rational(Fraction(*operands))
        elif operation == "logs":
            text = writer.logs(*operands)
        elif operation == "root":
            text = writer.root(*operands)
        elif operation in SPECIAL_FUNCTIONS:
            text = writer.special(operation, *(texts[operand] for operand in operands))
        elif operation == "^" and program[operands[1]] == ("rational", 1, 2):
            text = writer.call("sqrt", texts[operands[0]])
        else:
            text = writer.apply(operation, *(texts[operand] for operand in operands))
        texts[position] = text if len(text.body) <= MAX_LENGTH else _Text(writer.omitted, _ATOM)
        if operation not in LEAVES:
            for operand in set(operands):
                if last_use[operand] == position:
                    del texts[operand]
    return str(texts[len(program) - 1])


class _Writer:
    times, omitted = "*", "..."

    def bracket(self, body: str) -> str:
        return f"({body})"

    def call(self, function: str, argument: _Text) -> _Text:
        return _Text(f"{function}({argument})", _ATOM)

    def named(self, function: str, *arguments: object) -> _Text:
        listed = ", ".join(map(str, arguments))
        return _Text(f"{function}({listed})" if arguments else function.upper(), _ATOM)

    def special(self, function: str, *arguments: _Text) -> _Text:
        if function != "chi_squared_tail":
            return self.named(function, *arguments)
        return self.apply("-", _Text("1", _ATOM), self.named("chi_squared_cdf", *arguments))

    def root(self, coefficients: tuple[int, ...], index: int) -> _Text:
        x = _Text("x", _ATOM)
        terms = []
        for degree, coefficient in reversed(list(enumerate(coefficients))):
            term = self.rational(Fraction(coefficient))
            raised = self.apply("^", x, _Text(str(degree), _ATOM)) if degree > 1 else x
            if coefficient:
                terms.append(self.apply("*", term, raised) if degree else term)
        return self.named("root", reduce(partial(self.apply, "+"), terms), index)

    def quotient(self, top: _Text, bottom: _Text) -> str:
        return f"{self.bound(top, _PRODUCT)}/{self.bound(bottom, _POWER)}"

    def power(self, base: _Text, exponent: _Text) -> str:
        return f"{self.signed(base)}**{self.signed(exponent)}"

    def bound(self, text: _Text, binding: int) -> str:
        return text.body if text.binding >= binding else self.bracket(text.body)

    def signed(self, text: _Text) -> str:
        return text.body if text.binding == _ATOM and not text.negative else self.bracket(str(text))

    def rational(self, value: Fraction) -> _Text:
        top = _Text(format_rational(abs(value.numerator)), _ATOM, value < 0)
        if value.denominator == 1:
            return top
        return self.apply("/", top, self.rational(Fraction(value.denominator)))

    def logs(self, terms: tuple[tuple[int, int, int], ...], scale: int) -> _Text:
        total = None
        for weight, numerator, denominator in terms:
            top, bottom = Fraction(weight, scale).as_integer_ratio()
            term = self.call("log", self.rational(Fraction(numerator, denominator)))
            term = self.apply("*", self.rational(Fraction(top)), term)
            if bottom != 1:
                term = self.apply("/", term, self.rational(Fraction(bottom)))
            total = term if total is None else self.apply("+", total, term)
        return total or _Text("0", _ATOM)

    def apply(self, operation: str, *operands: _Text) -> _Text:
        first, last = operands[0], operands[-1]
        if operation in ("log", "exp"):
            return self.call(operation, first)
        if operation == "neg":
            body = self.bound(first, _PRODUCT)
            return _Text(
                body, _ATOM if first.binding == _SUM else first.binding, not first.negative
            )
        if operation == "^":
            return _Text(self.power(first, last), _POWER)
        if operation in ("+", "-"):
            last = self.apply("neg", last) if operation == "-" else last
            if last.body.startswith("-"):
                return _Text(f"{first} - {last.body[1:]}", _SUM)
            return _Text(f"{first} {'-' if last.negative else '+'} {last.body}", _SUM)
        negative = first.negative != last.negative
        if operation == "/":
            return _Text(self.quotient(first, last), _PRODUCT, negative)
        if first.body == "1" and last.binding != _SUM:
            return last._replace(negative=negative)
        factors = (self.bound(text, _PRODUCT) for text in operands)
        return _Text(self.times.join(factors), _PRODUCT, negative)


class _LatexWriter(_Writer):
    times, omitted = r" \cdot ", r"\ldots"

    def bracket(self, body: str) -> str:
        return rf"\left({body}\right)"

    def call(self, function: str, argument: _Text) -> _Text:
        if function == "sqrt":
            return _Text(rf"\sqrt{{{argument}}}", _POWER)
        return _Text(rf"\{function}{self.bracket(str(argument))}", _POWER)

    def named(self, function: str, *arguments: object) -> _Text:
        name = _LATEX_NAMES[function]
        listed = ", ".join(map(str, arguments))
        return _Text(name + self.bracket(listed), _POWER) if arguments else _Text(name, _ATOM)

    def quotient(self, top: _Text, bottom: _Text) -> str:
        return rf"\frac{{{top.body}}}{{{bottom.body}}}"

    def power(self, base: _Text, exponent: _Text) -> str:
        return f"{self.signed(base)}^{{{exponent}}}"
