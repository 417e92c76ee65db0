"""Floats that screen a goal before any work is spent on proving it. They decide nothing."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np

from verify.proofs.kernel.sums.expressions import COMPARISONS, Expression, make
from verify.proofs.kernel.sums.sequents import Sequent, Unknown
from verify.proofs.kernel.sums.statements import is_atom
from verify.proofs.sums.algebra import outer_parts, value_of

Floats: TypeAlias = Any

SIZE = 1500
TOLERANCE = 1e-11
_LARGEST_EXPONENT = 300
_WORK_OF_A_DRAW, _WORK_OF_A_COMPARISON, _WORK_OF_A_TERM = 30, 5, 3


def is_unknown(term: Expression) -> bool:
    return is_atom(term) or term.operation == "variable"


def unknowns_in(terms: Sequence[Expression]) -> list[Expression]:
    return [part for part in outer_parts(terms) if is_unknown(part)]


def is_plain_bound(fact: Expression) -> bool:
    """Whether the fact compares one unknown with a number."""
    if fact.operation not in ("<=", "<"):
        return False
    return any(is_unknown(a) and value_of(b) is not None for a, b in (fact.parts, fact.parts[::-1]))


@lru_cache(maxsize=64)
def _noise(column: int, size: int) -> tuple[Floats, Floats, Floats, Floats]:
    """A share of a range, a distance from an end, and two uniform draws that choose a style."""
    random = np.random.default_rng(column)
    style, other, share = random.random((3, size))
    # In some rows most unknowns are at an end, as thin cases need several there at once.
    style[::6] = np.where(style[::6] < 0.7, style[::6] * 0.13 / 0.7, 1)
    near = 10 ** random.uniform(-3.5, -0.5, size)
    share = np.select(
        [style < 0.08, style < 0.13, style < 0.25, style < 0.33], [0, 1, near, 1 - near], share
    )
    distance = np.exp(np.clip(random.normal(-0.5, 1.5, size), -8, 4))
    distance = np.select([style < 0.08, style < 0.18, style < 0.25], [0, near, 1], distance)
    return share, distance, other, random.random(size)


class Sample:
    """Values of the unknowns in some terms. The rows in `is_valid` meet the facts.

    A truth is 1 or 0, and whatever is undefined is NaN. Callers silence numpy.
    """

    def __init__(
        self,
        sequent: Sequent,
        facts: Sequence[Expression],
        terms: Sequence[Expression],
        spend: Callable[[int], None],
        size: int = SIZE,
    ) -> None:
        self._sequent, self._size = sequent, size
        self._spend = spend
        self._drawn: dict[Expression, Floats] = {}
        self._known: dict[Expression, tuple[Floats, Floats]] = {}
        self.is_valid = np.ones(size, bool)
        self.has_undefined_fact = np.zeros(size, bool)
        self._bounds = [fact.parts for fact in facts if is_plain_bound(fact)]
        for unknown in unknowns_in([*facts, *terms]):
            self._draw(unknown)
        for fact in (*facts, *(f for f in facts if f.operation == "=")):
            self._move_into(fact)
        self.is_valid[:] = True
        self._known.clear()
        for unknown in self._drawn:
            self.is_valid &= self._is_in_range(unknown)
        for fact in facts:
            truth = self.truth(fact, lenient=fact.operation == "=")
            self.has_undefined_fact |= self.is_valid & np.isnan(truth)
            self.is_valid &= truth == 1

    def _spend_on(self, work: int) -> None:
        self._spend(work * (1 + self._size // SIZE) // 2)

    def _declared(self, unknown: Expression) -> Unknown:
        is_named = unknown.operation in ("variable", "at")
        return self._sequent.unknowns[unknown.operands[0]] if is_named else Unknown("real")

    def _ends(self, unknown: Expression) -> tuple[Floats, Floats]:
        declared = self._declared(unknown)
        low = -np.inf if declared.low is None else self(declared.low)
        high = np.inf if declared.high is None else self(declared.high)
        return low, high

    def _is_in_range(self, unknown: Expression) -> Floats:
        declared, (low, high), value = self._declared(unknown), self._ends(unknown), self(unknown)
        above = value > low if declared.open_low else value >= low
        below = value < high if declared.open_high else value <= high
        is_whole = declared.kind != "integer" or value == np.floor(value)
        return above & below & np.isfinite(value) & is_whole

    def _draw(self, unknown: Expression) -> Floats:
        if unknown in self._drawn:
            return self._drawn[unknown]
        self._spend_on(_WORK_OF_A_DRAW)
        low, high = self._ends(unknown)
        for left, right in self._bounds:
            low = np.maximum(low, self(left)) if right is unknown else low
            high = np.minimum(high, self(right)) if left is unknown else high
        share, distance, side, tie = _noise(len(self._drawn), self._size)
        is_integer = self._declared(unknown).kind == "integer"
        distance = np.floor(4 * distance) if is_integer else distance
        value = np.where(side < 0.5, distance, -distance)
        value = np.where(np.isfinite(high), high - distance, value)
        value = np.where(np.isfinite(low), low + distance, value)
        value = np.where(np.isfinite(high - low), low + share * (high - low), value)
        value = np.where((low < 0) & (high > 0) & (tie > 0.96), 0, value)
        if self._drawn:
            # Inequalities are tight where two unknowns meet.
            near = list(self._drawn.values())[-1] * np.where(
                tie < 0.04, 1, 1 + (side - 0.5) * tie * 3
            )
            value = np.where((tie < 0.2) & (low <= near) & (near <= high), near, value)
        self._drawn[unknown] = np.round(value) if is_integer else value
        return self._drawn[unknown]

    def _move_into(self, fact: Expression) -> None:
        """Where one side is an unknown, move it so that the fact holds, often with equality."""
        if fact.operation not in ("<=", "<", "=") or is_plain_bound(fact):
            return
        order = list(self._drawn)
        movable = [
            (order.index(side), side, other)
            for side, other in (fact.parts, fact.parts[::-1])
            if is_unknown(side) and side not in unknowns_in([other])
        ]
        if movable:
            column, side, other = max(movable, key=lambda move: move[0])
            _, distance, chance, _ = _noise(column + 32, self._size)
            bound = self(other)
            room = np.where(chance < 0.6, 0, distance * np.abs(bound) / 8) * (fact.operation != "=")
            room = room + (fact.operation == "<") * 1e-4
            room = np.ceil(room) if self._declared(side).kind == "integer" else room
            moved = bound - room if side is fact.parts[0] else bound + room
            stays = (self.truth(fact) == 1) & (chance > 0.25) | ~np.isfinite(moved)
            self._drawn[side] = np.where(stays, self._drawn[side], moved)
            self._known.clear()

    def __call__(self, term: Expression) -> Floats:
        return self.with_scale(term)[0]

    def with_scale(self, term: Expression) -> tuple[Floats, Floats]:
        """The value, and a size to which its rounding error is proportional."""
        if term not in self._known:
            self._spend_on(_WORK_OF_A_TERM)
            self._known[term] = self._computed(term)
        return self._known[term]

    def truth(self, proposition: Expression, lenient: bool = False) -> Floats:
        """If `lenient`, a miss within the rounding error counts as true."""
        operation = proposition.operation
        if operation not in COMPARISONS:
            parts = [self.truth(part, lenient) for part in proposition.parts]
            start = np.full(self._size, float(operation == "and"))
            return reduce(np.minimum if operation == "and" else np.maximum, parts, start)
        self._spend_on(_WORK_OF_A_COMPARISON)
        (left, first), (right, second) = map(self.with_scale, proposition.parts)
        holds = _COMPARE[operation](left, right)
        if lenient and operation != "!=":
            gap = np.abs(left - right)
            holds |= (gap > 0) & (gap < np.inf) & (gap <= TOLERANCE * (first + second))
        return np.where(np.isnan(left) | np.isnan(right), np.nan, holds)

    def violates(self, goals: Sequence[Expression]) -> Floats:
        failing = self.truth(make("and", *goals), lenient=True) != 1
        return failing & self.is_valid

    def _computed(self, term: Expression) -> tuple[Floats, Floats]:
        operation = term.operation
        if is_unknown(term) or operation in ("number", "infinity"):
            value = self._draw(term) if is_unknown(term) else _as_float(term) + np.zeros(self._size)
            return value, np.abs(value)
        if operation == "if":
            truth = self.truth(term.parts[0])
            first, second = map(self.with_scale, term.parts[1:])
            value, scale = (np.where(truth == 1, a, b) for a, b in zip(first, second, strict=True))
            return value + 0 * truth, scale
        parts = list(map(self.with_scale, term.parts))
        if operation == "*":
            return reduce(_product, parts, (np.ones(self._size), np.zeros(self._size)))
        values, scale = [part[0] for part in parts], sum(part[1] for part in parts)
        if operation in _LINEAR:
            return _LINEAR[operation](values) + np.zeros(self._size), scale
        if operation == "/":
            value = np.where(values[1] == 0, np.nan, values[0] / values[1])
            return value, (parts[0][1] + np.abs(value) * parts[1][1]) / np.abs(values[1])
        if operation == "exp":
            self._leave_out(values[0])
            return np.exp(values[0]), np.exp(values[0]) * (1 + scale)
        if operation == "call" and term.operands[0] in _CALLS:
            value = _CALLS[term.operands[0]](*values) + np.zeros(self._size)
            return value, np.abs(value) + scale
        if operation not in ("log", "power"):
            return np.full(self._size, np.nan), np.zeros(self._size)
        base = np.where((values[0] < 0) & (values[0] > -TOLERANCE * parts[0][1]), 0, values[0])
        relative = np.where(base == 0, 0, parts[0][1] / np.abs(base))
        if operation == "log":
            return np.log(base), relative + np.abs(np.log(base))
        self._leave_out(values[1] * np.log(np.abs(base)))
        value = np.where((base == 0) & (values[1] < 0), np.nan, base ** values[1])
        return value + 0 * np.sign(base), np.abs(value) * (1 + np.abs(values[1]) * relative)

    def _leave_out(self, exponent: Floats) -> None:
        """Overflow would look like an infinite value, and underflow like zero."""
        self.is_valid &= ~(np.isfinite(exponent) & (np.abs(exponent) > _LARGEST_EXPONENT))


def _as_float(term: Expression) -> float:
    if term.operation == "infinity":
        return np.inf
    return float(max(-(10**200), min(10**200, term.operands[0])))


def _product(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    (a, a_scale), (b, b_scale) = first, second
    vanishes = ((a == 0) & np.isinf(b)) | ((b == 0) & np.isinf(a))
    scale = np.abs(a) * b_scale + np.abs(b) * a_scale
    return np.where(vanishes, 0, a * b), np.where(vanishes, 0, scale)


_COMPARE = {"<=": np.less_equal, "<": np.less, "=": np.equal, "!=": np.not_equal}
_CALLS: dict[str, Any] = {
    "pi": lambda: math.pi,
    "erf": np.vectorize(math.erf),
    "normal_cdf": np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
}
_LINEAR: dict[str, Any] = {
    "+": sum,
    "-": lambda values: values[0] - values[1],
    "abs": lambda values: np.abs(values[0]),
    "floor": lambda values: np.floor(values[0]),
    "min": lambda values: reduce(np.minimum, values),
    "max": lambda values: reduce(np.maximum, values),
}
