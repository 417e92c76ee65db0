"""The value of a term on a region. Each operation is shown to be defined before it is done.

A value equals the term at every point of the region. It is a quotient, which is defined on the
whole box, or an infinity, held as a float. The conventions are log 0 = −∞, 0·∞ = 0, x/∞ = 0 and
x⁰ = 1.
"""

from collections.abc import Mapping
from functools import cmp_to_key, reduce
from typing import TypeAlias

from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import (
    INFINITY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    sign_of,
)
from verify.proofs.kernel.errors import Rejected, need
from verify.proofs.kernel.quotients import ONE, ZERO, Quotient, constant, unknown
from verify.proofs.kernel.regions import OpenSign, Region
from verify.proofs.kernel.statements import COMPARISONS, PROPOSITIONS, Node, read_number
from verify.proofs.kernel.work import spend

Extended: TypeAlias = Quotient | float
# A proposition that is defined, but not decided, stands as the first sign that it waits for.
Verdict: TypeAlias = bool | OpenSign

# The signs of b − a for which a comparison of a with b holds.
HOLDS = {"<=": NONNEGATIVE, "<": POSITIVE, "=": NULL, "!=": NONZERO}
_MAX_EXPANDED_POWER = 32


class NotDefined(Rejected):
    """A term is undefined at every point of the region."""


class WrongFloor(Rejected):
    """At no point of the region is the variable that stands for a floor equal to it."""


class TermReader:
    """`values` gives the variables, by default the box's own; `floors` names one for each floor."""

    def __init__(
        self,
        region: Region,
        values: Mapping[str, Quotient] | None = None,
        floors: Mapping[Node, str] | None = None,
    ) -> None:
        self.region, self.floors = region, floors or {}
        self.values = {name: unknown(name) for name, _ in region.box} if values is None else values
        self.numbers: dict[Node, Extended] = {}
        self.verdicts: dict[Node, Verdict] = {}

    def define(self, node: Node) -> None:
        if node.operation in PROPOSITIONS:
            self.verdict(node)
        else:
            self.number(node)

    def holds(self, node: Node) -> bool:
        return _decided(self.verdict(node))

    def finite(self, node: Node) -> Quotient:
        return _finite(self.number(node))

    def verdict(self, node: Node) -> Verdict:
        if node not in self.verdicts:
            spend(1 + len(node.parts))
            self.verdicts[node] = self._verdict(node)
        return self.verdicts[node]

    def number(self, node: Node) -> Extended:
        if node not in self.numbers:
            spend(1 + len(node.parts))
            self.numbers[node] = self._number(node)
        return self.numbers[node]

    def _verdict(self, node: Node) -> Verdict:
        if node.operation in COMPARISONS:
            a, b = map(self.number, node.parts)
            return self._compare(a, b, HOLDS[node.operation])
        need(node.operation in ("and", "or"), f"{node.operation} is no scalar proposition")
        # All parts must be defined, even where one of them settles the whole.
        parts = [self.verdict(part) for part in node.parts]
        settling = node.operation == "or"
        if any(part is settling for part in parts):
            return settling
        return next((part for part in parts if isinstance(part, OpenSign)), not settling)

    def _compare(self, a: Extended, b: Extended, signs: Signs) -> Verdict:
        if isinstance(a, float) or isinstance(b, float):
            left, right = (value if isinstance(value, float) else 0 for value in (a, b))
            return (right > left) - (right < left) in signs
        gap = b - a
        possible = self.region.signs(gap)
        if possible <= signs or not possible & signs:
            return possible <= signs
        return OpenSign(gap, signs)

    def _sign(self, a: Extended) -> int:
        if isinstance(a, float):
            return sign_of(a)
        if _decided(self._compare(ZERO, a, POSITIVE)):
            return 1
        return 0 if _decided(self._compare(ZERO, a, NULL)) else -1

    def _is_at_most(self, a: Extended, b: Extended) -> bool:
        """Either answer serves where a = b."""
        if self._compare(b, a, NONNEGATIVE) is True:
            return False
        return _decided(self._compare(a, b, NONNEGATIVE))

    def _sign_for_division(self, a: Quotient) -> int:
        """A sign that holds on the whole box; or 0 if `a` is zero on the region."""
        if self.region.signs(a) == NULL:
            return 0
        if len(signs := self.region.signs_on_box(a)) != 1:
            raise OpenSign(a, NONZERO, all_of_the_box=True)
        return min(signs)

    def _number(self, node: Node) -> Extended:
        operation = node.operation
        if operation == "number":
            return constant(read_number(node.texts[0]))
        if operation == "variable":
            need(node.texts[0] in self.values, "a variable is not declared")
            return self.values[node.texts[0]]
        if operation == "if":
            return self.number(node.parts[1 if self.holds(node.parts[0]) else 2])
        need(operation not in (*PROPOSITIONS, "at", "sum", "entropy"), f"{operation} is no scalar")
        parts = [self.number(part) for part in node.parts]
        match operation:
            case "infinity":
                return INFINITY
            case "+":
                return reduce(_add, [ZERO, *parts])
            case "-":
                return _add(parts[0], -parts[1])
            case "*":
                return reduce(self._multiply, [ONE, *parts])
            case "/":
                return self._divide(*parts)
            case "power":
                return self._power(*parts)
            case "log":
                return self._log(parts[0])
            case "exp":
                return _exp(parts[0])
            case "abs":
                return parts[0] if self._is_at_most(ZERO, parts[0]) else -parts[0]
            case "min":
                return reduce(lambda a, b: a if self._is_at_most(a, b) else b, parts)
            case "max":
                return reduce(lambda a, b: b if self._is_at_most(a, b) else a, parts)
            case "ranked":
                rank = read_number(node.texts[0])
                need(rank in range(len(parts)), "a rank is out of range")
                order = cmp_to_key(lambda a, b: -1 if self._is_at_most(a, b) else 1)  # type: ignore[arg-type]
                return sorted(parts, key=order)[int(rank)]
            case "floor":
                return self._floor(node, _finite(parts[0]))
        return _call(node.texts[0], [_finite(part) for part in parts])

    def _multiply(self, a: Extended, b: Extended) -> Extended:
        if isinstance(a, Quotient) and isinstance(b, Quotient):
            return a * b
        sign = self._sign(a) * self._sign(b)
        return sign * INFINITY if sign else ZERO

    def _divide(self, a: Extended, b: Extended) -> Extended:
        if isinstance(b, float):
            if isinstance(a, float):
                raise NotDefined("∞/∞ is undefined")
            return ZERO
        if not (sign := self._sign_for_division(b)):
            raise NotDefined("a division by zero is undefined")
        return a * sign if isinstance(a, float) else a / b

    def _log(self, a: Extended) -> Extended:
        if isinstance(a, float):
            sign = sign_of(a)
        else:
            sign = -1 if self.region.signs(a) == NEGATIVE else self._sign_for_division(a)
        if sign < 0:
            raise NotDefined("the log or a real power of a negative number is undefined")
        if not sign:
            return -INFINITY
        return a if isinstance(a, float) else functions.log(a, self.region.box)

    def _power(self, a: Extended, b: Extended) -> Extended:
        exponent = _finite(b).rational
        if exponent == 0:
            return ONE
        if isinstance(a, Quotient) and exponent is not None and exponent.denominator == 1:
            k = abs(int(exponent))
            if k <= _MAX_EXPANDED_POWER or a.rational is not None:
                return a**k if exponent > 0 else self._divide(ONE, a**k)
            if self._sign_for_division(a) < 0:
                return self._multiply(self._power(-a, b), -ONE if k % 2 else ONE)
        logarithm = self._log(a)
        if logarithm == -INFINITY and self._sign(b) < 0:
            raise NotDefined("a negative power of zero is undefined")
        return _exp(self._multiply(logarithm, b))

    def _floor(self, node: Node, a: Quotient) -> Quotient:
        if a.rational is not None:
            return constant(a.rational // 1)
        need(node in self.floors, "a floor stands outside the statement")
        whole = self.values[self.floors[node]]
        for low, high, signs in ((whole, a, NONNEGATIVE), (a, whole + 1, POSITIVE)):
            if not _decided(self._compare(low, high, signs)):
                raise WrongFloor("a floor has the wrong value")
        return whole


def _decided(verdict: Verdict) -> bool:
    if isinstance(verdict, OpenSign):
        raise verdict
    return verdict


def _finite(a: Extended) -> Quotient:
    if isinstance(a, float):
        raise Rejected("a term is infinite where only a finite one is known")
    return a


def _add(a: Extended, b: Extended) -> Extended:
    if isinstance(a, Quotient):
        return a + b if isinstance(b, Quotient) else b
    if isinstance(b, float) and a != b:
        raise NotDefined("∞ − ∞ is undefined")
    return a


def _exp(a: Extended) -> Extended:
    if isinstance(a, Quotient):
        return functions.exp(a)
    return a if a > 0 else ZERO


def _call(name: str, parts: list[Quotient]) -> Quotient:
    if (name, len(parts)) == ("pi", 0):
        return functions.PI
    is_known = name in ("erf", "normal_cdf") and len(parts) == 1
    need(is_known, f"the function {name[:40]} is not one that proofs can use")
    if name == "normal_cdf":
        return functions.normal_cdf(parts[0])
    return functions.normal_cdf(parts[0] * functions.power(constant(2), functions.HALF, ())) * 2 - 1
