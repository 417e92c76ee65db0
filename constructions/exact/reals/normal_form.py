"""Rewriting a formula as a polynomial in independent atoms, where a tie becomes 0."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial

from constructions.exact.reals.algebraic import standard_root
from constructions.exact.reals.coprime_base import CoprimeBase
from constructions.exact.reals.expressions import (
    LEAVES,
    SPECIAL_FUNCTIONS,
    Ball,
    Program,
    ball_sign,
    enclose,
    precisions,
)
from constructions.exact.reals.log_ties import factored_logs, logs_cancel
from constructions.exact.reals.ordered_ring import OrderedRing
from constructions.exact.reals.polynomials import (
    Exponents,
    NoNormalForm,
    Polynomial,
    Rational,
    add_into,
)

_ATTEMPTS = 4
_LARGEST_EXPANDED_POWER = 4


def exact_sign(program: Program) -> int | None:
    """The sign of the program's value, or None if rewriting does not reveal it."""
    if logs_cancel(program):
        return 0
    base = CoprimeBase()
    for _ in range(_ATTEMPTS):
        rewriting = _Rewriting(program, base)
        splits = base.splits
        polynomial = rewriting.run()
        # After a factor was split, the older atoms are no longer independent: start again.
        if base.splits == splits or not polynomial:
            with suppress(NoNormalForm):
                return rewriting.ring.sign(polynomial)
            if base.splits == splits:
                break
    return None


def constant_value(program: Program) -> Fraction | None:
    """The program's value, if rewriting leaves a rational number."""
    polynomial = _Rewriting(program, CoprimeBase()).run()
    return None if any(polynomial) else Fraction(polynomial.get((), 0))


class _Rewriting:
    def __init__(self, program: Program, base: CoprimeBase) -> None:
        self.program = program
        self.ring = OrderedRing(base, precisions(program))
        self.forms: list[Polynomial] = []
        self.uses = Counter(i for step in program if step[0] not in LEAVES for i in step[1:])
        self.balls = cache(partial(enclose, program))
        self.calls: dict[Hashable, Polynomial] = {}
        self.factored = cache(lambda position: self.ring.factor(self.forms[position]))

    def run(self) -> Polynomial:
        for position, (operation, *operands) in enumerate(self.program):
            try:
                if operation == "root":
                    form = self._root(position, *operands)
                elif operation in SPECIAL_FUNCTIONS:
                    form = self._call(position, operation, *operands)
                else:
                    form = self._rewrite(operation, *operands)
            except NoNormalForm:
                # The step still cancels against other uses of itself.
                atom = self.ring.atom("opaque", partial(self._ball, position), positive=False)
                form = {((atom, 1),): 1}
            self.forms.append(form)
        return self.forms[-1]

    def _ball(self, position: int, precision: int) -> Ball:
        return self.balls(precision)[position]

    def _ball_sign(self, position: int) -> int:
        for precision in self.ring.precisions:
            if sign := ball_sign(self._ball(position, precision)):
                return sign
        raise NoNormalForm

    def _root(self, position: int, coefficients: tuple[int, ...], index: int) -> Polynomial:
        sign = self._ball_sign(position)
        # The eigenvalues of A and of c·A share their atoms.
        coefficients, index, _, scale = standard_root(coefficients, index, shift=False)
        side = sign if scale > 0 else -sign
        return {((self.ring.atom("root", (coefficients, index, side)), 1),): scale * side}

    def _call(self, position: int, function: str, *operands: int) -> Polynomial:
        """One positive atom for each function and arguments, however those were written."""
        key = function, tuple(frozenset(self.forms[operand].items()) for operand in operands)
        if key not in self.calls:
            sign = self._ball_sign(position)
            argument = self._factor(operands[0]) if function == "lambert_w" else None
            atom = self.ring.atom("opaque", lambda bits: abs(self._ball(position, bits)))
            if argument is not None:
                self.ring.lambert[atom] = argument
            self.calls[key] = {((atom, 1),): sign}
        return dict(self.calls[key])

    def _rewrite(self, operation: str, *operands: int) -> Polynomial:
        ring, forms = self.ring, self.forms
        if operation == "rational":
            return {(): Fraction(*operands)} if operands[0] else {}
        if operation == "logs":
            return self._logs(*operands)  # type: ignore[arg-type]
        first, last = operands[0], operands[-1]
        if operation in ("+", "-"):
            # Reusing a partial sum that nothing else needs keeps a long sum linear in time.
            total = forms[first] if self.uses[first] == 1 else dict(forms[first])
            return add_into(total, forms[last], 1 if operation == "+" else -1)
        if operation == "neg":
            return add_into({}, forms[first], -1)
        if operation == "*":
            return ring.multiply(forms[first], forms[last])
        if operation == "/":
            return ring.multiply(forms[first], self._power(last, -1))
        if operation == "log":
            return ring.log(self._factor(first)[1])
        if operation == "exp":
            return ring.exp(forms[first])
        if (exponent := self._constant(last)) is not None:
            return self._power(first, exponent)
        return ring.exp(ring.multiply(forms[last], ring.log(self._factor(first)[1])))

    def _logs(self, terms: Sequence[tuple[int, int, int]], scale: int) -> Polynomial:
        totals = factored_logs(terms, self.ring.base)
        return self.ring.log(
            {self.ring.atom("integer", b): Fraction(w, scale) for b, w in totals.items() if w}
        )

    def _constant(self, position: int) -> Rational | None:
        form = self.forms[position]
        return None if any(form) else form.get((), 0)

    def _power(self, position: int, exponent: Rational) -> Polynomial:
        if exponent.denominator == 1 and 0 <= exponent <= _LARGEST_EXPANDED_POWER:
            return self.ring.power(self.forms[position], int(exponent))
        if exponent == -1 and (constant := self._constant(position)):
            return {(): 1 / Fraction(constant)}
        sign, exponents = self._factor(position)
        if sign == 0:
            return {}
        return self.ring.term(
            add_into({}, exponents, exponent), sign if exponent.numerator % 2 else 1
        )

    def _factor(self, position: int) -> tuple[int, Exponents]:
        """Like `ring.factor`, but a product is factored as it was written, not multiplied out."""
        sign = 1
        exponents: Exponents = {}
        pending: dict[int, int] = {position: 1}
        while pending:
            position = max(pending)
            times = pending.pop(position)
            operation, *operands = self.program[position]
            power = self._constant(operands[1]) if operation == "^" else None
            if operation in ("*", "/"):
                parts = [(operands[0], 1), (operands[1], 1 if operation == "*" else -1)]
            elif power is not None and power.denominator == 1 and power:
                parts = [(operands[0], int(power))]
            else:
                parts = []
                factor_sign, factors = self.factored(position)
                if factor_sign == 0:
                    return 0, {}
                sign *= factor_sign if times % 2 else 1
                add_into(exponents, factors, times)
            for operand, multiple in parts:
                pending[operand] = pending.get(operand, 0) + multiple * times
        return sign, exponents
