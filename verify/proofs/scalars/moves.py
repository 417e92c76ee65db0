"""What to try on an inequality that is to hold on a whole box, the most promising first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import INFINITY, End
from verify.proofs.kernel.functions import derivative
from verify.proofs.kernel.quotients import (
    ONE,
    ZERO,
    Quotient,
    coefficients,
    constant,
    factors,
    of_atom,
    product,
    total,
    unknown,
)
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import SignGoal
from verify.proofs.scalars import samples
from verify.proofs.scalars.curves import (
    Cut,
    by_power,
    fresh_name,
    moving_atoms,
    plain_zeros,
    positive_part,
    tight_cuts,
    weights,
)
from verify.proofs.scalars.samples import only_sign


@dataclass(frozen=True)
class Move:
    """A rule to try, and perhaps one to apply `then` to the last goal that it gives.

    A move that `is_final` loses nothing, so no other is tried if its goals seem true.
    """

    cost: int
    rule: str
    arguments: tuple[Any, ...] = ()
    then: Move | None = None
    is_final: bool = False


def cut_move(cut: Cut, region: Region, cost: int = 0, is_final: bool = False) -> Move:
    return Move(cost, "cut", (*cut, fresh_name(cut[0], region)), is_final=is_final)


def simplifications(goal: SignGoal) -> Iterator[Move]:
    """Takes out the factors whose signs are plain, so that a polynomial is left."""
    f, region = goal.f, goal.region
    sign, rest = region.core(f)
    if not rest:
        return
    powers = dict(factors(f.numerator)[1])
    core = product(factor ** powers[factor] for factor, _ in rest) * sign
    if core != f:
        yield Move(0, "divide", (f / core,), is_final=True)
        return
    if not goal.is_strict and any(powers[factor] > 1 for factor, _ in rest):
        square = product(factor ** (powers[factor] // 2 * 2) for factor, _ in rest)
        yield Move(0, "multiply", (square, f / square), is_final=not region.assumed)
    if len(rest) > 1 or powers[rest[0][0]] > 1:
        for factor, _ in rest:
            signs = samples.seen_signs(factor, region.box, samples.inside(region))
            if len(signs) == 1:
                part = factor * signs.pop()
                yield Move(0, "multiply", (part, f / part))
                return


def _divided(weight: Quotient, move: Move) -> Move:
    return move if weight is ONE else replace(move, rule="divide", arguments=(weight,), then=move)


def sure_moves(goal: SignGoal) -> Iterator[Move]:
    """Those that lose nothing: a variable in which f plainly grows, or a point where f is 0."""
    f, region = goal.f, goal.region
    for name in _by_simplicity(f):
        if region.without(name) != region:
            continue
        for weight in (ONE, *weights(f, name, region)):
            slope = derivative(f / weight, name)
            sign = only_sign(slope, region.box)
            if sign and region.signs(slope * sign) <= goal.signs:
                yield _divided(weight, Move(0, "monotone", (name, sign < 0, False), is_final=True))
    for cut in plain_zeros(f, region):
        yield cut_move(cut, region, is_final=True)


def _by_simplicity(f: Quotient) -> list[str]:
    return sorted(f.variables, key=lambda name: (len(moving_atoms(f, name)), name))


def rearrangements(goal: SignGoal) -> Iterator[Move]:
    """Squares that can be completed, and sums whose parts are each not negative."""
    f, region, box = goal.f, goal.region, goal.region.box
    for atom in f.atoms:
        scales = by_power(f, atom)
        if not atom.variables or max(scales) != 2 or 1 not in scales:
            continue
        if region.signs_on_box(scales[2]) == {1}:
            square = scales[2] * (of_atom(atom) + scales[1] / scales[2] / 2) ** 2
            is_free = dict(box).get(atom.name) == (-INFINITY, INFINITY) and not region.assumed
            is_free &= moving_atoms(f, atom.name) == [atom]
            is_easy = region.signs(f - square) <= goal.signs
            yield Move(0 if is_free or is_easy else 1, "add", (f - square,), is_final=is_free)
    for atom in f.atoms if len(f.top) <= 24 else ():
        part = by_power(f, atom).get(0)
        if part and only_sign(part, box) == 1 and only_sign(f - part, box) == 1:
            yield Move(1, "add", (part,))
            break


def _slopes(goal: SignGoal, name: str) -> Iterator[Move]:
    strictness = (False, True) if goal.is_strict else (False,)
    box, where = goal.region.box, samples.inside(goal.region.without(name))
    for weight in (*weights(goal.f, name, goal.region), ONE):
        slope = derivative(goal.f / weight, name)
        signs = samples.seen_signs(slope, box, where)
        for is_strict in strictness:
            if len(signs) < 2:
                yield _divided(weight, Move(1, "monotone", (name, signs == {-1}, is_strict)))
            elif len(slope.top) <= 40:
                yield _divided(weight, Move(1, "concave", (name, is_strict)))


def _comparisons(goal: SignGoal) -> Iterator[Move]:
    """Takes logs, powers or exps of two sides, to be rid of an exp, a root or logs."""
    f, box = goal.f, goal.region.box
    sides: dict[tuple[str, Quotient], int] = {}
    for atom in f.atoms:
        if atom.kind not in ("exp", "root") or (f.variables and not atom.variables):
            continue
        scales = by_power(f, atom)
        for part in (scales[max(scales)] * of_atom(atom) ** max(scales), f - scales.get(0, ZERO)):
            larger = part if only_sign(part, box) == 1 else f - part
            if larger and larger != f:
                is_exp = atom.kind == "exp" or any(a.kind == "exp" for a in atom.argument.atoms)
                sides["logs" if is_exp else "powers", larger] = atom.index
    if any(rule == "logs" for rule, _ in sides):
        sides.setdefault(("logs", positive_part(f, goal.region)), 1)
    for (rule, larger), index in sides.items():
        if only_sign(larger, box) == 1 and (rule == "powers" or only_sign(larger - f, box) == 1):
            yield Move(1, rule, (larger,) if rule == "logs" else (larger, index))
    logs = [atom for atom in f.atoms if atom.kind == "log" and (atom.variables or not f.variables)]
    groups = coefficients(f, logs)
    rest = groups.pop((0,) * len(logs), ZERO)
    is_linear = all(sum(k) == 1 and scale.rational is not None for k, scale in groups.items())
    if logs and is_linear and rest.top.total_degree() <= 1:
        yield Move(1, "exps", (f,))


def _tangents(goal: SignGoal) -> Iterator[Move]:
    """Replaces a log or an exp by a tangent: log u ≤ u − 1, or exp u ≥ 1 + u."""
    f, box = goal.f, goal.region.box
    groups: dict[Quotient, list[Quotient]] = {}
    for atom in f.atoms:
        scales = by_power(f, atom)
        if atom.kind not in ("log", "exp") or max(scales) != 1:
            continue
        if not (sign := only_sign(scales[1], box)):
            continue
        if atom.kind == "log":
            groups.setdefault(scales[1] * sign, []).append(of_atom(atom) * -sign)
        elif sign > 0 and atom.variables:
            yield Move(2, "add", (f - scales[1] * (of_atom(atom) - 1 - atom.argument),))
    for scale, logs in groups.items():
        for log in dict.fromkeys([total(logs), *logs]):
            if log.variables:
                yield Move(2, "add", (f - scale * (functions.exp(log) - 1 - log),))


def simplest_between(low: float, high: float) -> Fraction:
    """A number with a small power of two below it, in an interval that is not empty."""
    scale = Fraction(1, 2**40)
    while math.floor(Fraction(low) * scale) + 1 >= Fraction(high) * scale and scale < 2**60:
        scale *= 2
    return (math.floor(Fraction(low) * scale) + 1) / scale


def middle(low: End, high: End) -> Fraction:
    if low < 0 < high:
        return Fraction(0)
    if high == INFINITY:
        return Fraction(max(2 * low, low + 1))
    return Fraction(min(2 * high, high - 1) if low == -INFINITY else (low + high) / 2)


def _turning_cuts(goal: SignGoal, name: str) -> Iterator[Fraction]:
    """Points that part each end from the nearest turn of a function of one variable."""
    box = goal.region.box
    low, high = dict(box)[name]
    points, slopes = (
        samples.values(unknown(name), box),
        samples.margins(derivative(goal.f, name), box),
    )
    order = np.argsort(points)
    points, slopes = points[order][slopes[order] != 0], slopes[order][slopes[order] != 0]
    turns = np.flatnonzero(slopes[1:] * slopes[:-1] < 0)
    if len(turns):
        for end, turn, away in ((high, points[turns[-1] + 1], 1), (low, points[turns[0]], -1)):
            room = float(end) - turn if isinstance(end, Fraction) else away * 4 * (1 + abs(turn))
            yield simplest_between(*sorted((turn + room * 0.1, turn + room * 0.6)))


def analytic_moves(goal: SignGoal) -> Iterator[Move]:
    f, region = goal.f, goal.region
    names = _by_simplicity(f)
    comparisons = list(_comparisons(goal))
    yield from (move for move in comparisons[:1] if len(f.top) <= 3)
    slopes = [move for name in names for move in _slopes(goal, name)]
    yield from (move for move in slopes if (move.then or move).rule == "monotone")
    cuts = sorted(tight_cuts(f, region), key=lambda found: (not found[1], len(found[0][1].key)))
    for place, (cut, is_tight) in enumerate(cuts[:5]):
        if is_tight and not cut[1].variables and len(names) == 1:
            yield cut_move(cut, region, is_final=True)
        yield cut_move(cut, region, 1 if place < 2 and (is_tight or not cuts[0][1]) else 2)
    yield from comparisons
    yield from (move for move in slopes if (move.then or move).rule == "concave")
    yield from _tangents(goal)
    for name in names:
        low, high = dict(region.box)[name]
        points = [middle(low, high)]
        if len(names) == 1 and not low < 0 < high:
            points = [*_turning_cuts(goal, name)] or points
        cost = 1 if low < 0 < high else 2 if len(names) == 1 else 4
        for point in dict.fromkeys(points):
            yield cut_move((name, constant(point)), region, cost)
