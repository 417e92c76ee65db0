"""Directions in which a claim's variables can go for ever, as terms in an integer L."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, product
from typing import Any, TypeAlias

from verify.symbolic.obligations import Variable
from verify.symbolic.terms import ONE, ZERO, Term, number, variable

PARAMETER = "\0L"
"""No input can have this name."""

Curves: TypeAlias = dict[str, Term]
"""For each variable a term in L and the earlier variables, which is an integer where it must be."""
Move: TypeAlias = Callable[[Term], Term]

_L = variable(PARAMETER)
_SPEEDS = (_L, Term("power", _L, number(2)), Term("floor", Term("log", _L)))


def directions(
    variables: Sequence[Variable], values: Mapping[str, Any], movable: Set[str]
) -> Iterator[Curves]:
    """From the middle of the ranges and from `values`, with ever more variables on the move.

    One that is not `movable` stays put, even where its range moves.
    """
    middle = {v.name: _middle(v, values[v.name]) for v in variables}
    middle |= {
        v.name: number(values[v.name]) for v in variables if _follows(v) and v.name not in movable
    }
    own = {v.name: middle[v.name] if _follows(v) else number(values[v.name]) for v in variables}
    bases = [middle] if own == middle else [middle, own]
    moving = [v for v in variables if v.name in movable and _moves(v, ONE)]
    for count in range(1, len(moving) + 1):
        for speeds in sorted(product(range(len(_SPEEDS)), repeat=count), key=sum):
            if 0 not in speeds:
                continue
            for base, chosen in product(bases, combinations(moving, count)):
                for moves in product(*(_moves(v, base[v.name]) for v in chosen)):
                    steps = zip(chosen, moves, speeds, strict=True)
                    curves = base | {v.name: move(_SPEEDS[speed]) for v, move, speed in steps}
                    yield _normalised(variables, curves)


def range_conditions(unknown: Variable) -> Iterator[Term]:
    term = variable(unknown.name)
    if unknown.low is not None:
        yield Term("<" if unknown.open_low else "<=", unknown.low, term)
    if unknown.high is not None:
        yield Term("<" if unknown.open_high else "<=", term, unknown.high)


def _follows(unknown: Variable) -> bool:
    """Whether its range depends on other variables."""
    return any(end is not None and end.operation != "number" for end in (unknown.low, unknown.high))


def _combined(operation: Any, first: Term, second: Term) -> Term:
    if first.operation == second.operation == "number" and operation in "+-":
        return number(first.operands[0] + second.operands[0] * (1 if operation == "+" else -1))
    return second if operation == "+" and first is ZERO else Term(operation, first, second)


def _middle(unknown: Variable, own: Fraction | int) -> Term:
    low, high = unknown.low, unknown.high
    if unknown.kind == "mass":
        return ONE
    if unknown.kind == "integer" and not _follows(unknown):
        return number(own) if low is None or high is not None else _combined("+", low, ONE)
    if low is None:
        return ONE if high is None else _combined("-", high, ONE)
    if high is None:
        return _combined("+", low, ONE)
    if not _follows(unknown):
        return number((low.operands[0] + high.operands[0]) / 2)
    half = Term("/", _combined("+", low, high), number(2))
    return Term("floor", half) if unknown.kind == "integer" else half


def _moves(unknown: Variable, base: Term) -> list[Move]:
    """Each takes a speed that tends to ∞."""
    low, high = unknown.low, unknown.high

    def towards(end: Term, operation: str, distance: Term = ONE) -> Move:
        return lambda speed: _combined(operation, end, Term("/", distance, speed))

    if unknown.kind == "mass":
        return [towards(ZERO, "+"), towards(base, "+")]
    moves: list[Move] = []
    if high is None or _follows(unknown):
        moves.append(lambda speed: speed)
    if low is None:
        moves.append(lambda speed: Term("-", ZERO, speed))
    if unknown.kind == "integer":
        ends = [end for end in (low, high) if end is not None and _follows(unknown)]
        return moves + [lambda _, end=end: end for end in ends]
    width = _combined("-", high, low) if low is not None and high is not None else ONE
    moves += [towards(end, sign, width) for end, sign in ((low, "+"), (high, "-")) if end]
    if not _follows(unknown) and (not low or low.operands[0] < 0) and base is not ZERO:
        moves.append(towards(ZERO, "+"))
    return [*moves, towards(base, "+")]


def _normalised(variables: Sequence[Variable], curves: Curves) -> Curves:
    laws: dict[str, list[Term]] = {}
    for unknown in variables:
        laws.setdefault(unknown.law, []).append(curves[unknown.name])
    totals = {law: reduce(partial(_combined, "+"), weights) for law, weights in laws.items() if law}
    return {
        v.name: Term("/", curves[v.name], totals[v.law]) if v.law else curves[v.name]
        for v in variables
    }
