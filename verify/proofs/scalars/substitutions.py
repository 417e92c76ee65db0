"""Changes of variable: naming a part of an inequality, so that a simpler one implies it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import INFINITY, End, Range
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.quotients import ONE, Quotient, of_atom, product, total, unknown
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import SignGoal, with_range
from verify.proofs.kernel.statements import Node
from verify.proofs.kernel.work import TooMuchWork
from verify.proofs.scalars import samples
from verify.proofs.scalars.abstractions import Abstraction
from verify.proofs.scalars.curves import fresh_name, moving_atoms, open_factors, solutions
from verify.proofs.scalars.moves import Move
from verify.proofs.scalars.writing import node_for, term_for
from verify.symbolic.terms import Term, variables_in


def substitutions(goal: SignGoal, hinted: Sequence[Quotient]) -> Iterator[Move]:
    """One that removes a variable, a root or the last function is always made."""
    variables, functions_before = _complexity(goal.f)
    if ratio := _ratio(goal):
        for move, _ in islice(_named(goal, ratio), 1):
            is_whole = all(0 in ends and INFINITY in map(abs, ends) for ends in _ends(ratio, goal))
            yield replace(move, is_final=is_whole)
    later = []
    for value in dict.fromkeys([*hinted, *_parts(goal)]):
        if not value.variables or not value.variables <= goal.f.variables:
            continue
        for move, after in _named(goal, value):
            left, functions_left = _complexity(after)
            is_root = value.atom is not None and value.atom.kind == "root"
            is_simpler = left <= variables and functions_left < functions_before
            if left < variables or (is_simpler and (is_root or not functions_left)):
                yield replace(move, is_final=left < variables or len(value.variables) == 1)
            elif value in hinted:
                yield replace(move, cost=1)
            elif is_simpler:
                later.append(replace(move, cost=1))
    yield from later[:2]


def abstracted(goal: SignGoal, parts: Sequence[Abstraction]) -> Iterator[Move]:
    """A new variable for a part that the user wrote, if that leaves fewer or was hinted at."""
    region = goal.region
    for part in parts:
        if not part.gap.variables | part.value.variables <= dict(region.box).keys():
            continue
        fresh, (low, high) = fresh_name("u", region), _range(part.value, region)
        try:
            scale = goal.f / part.gap
            if region.core(goal.f) != region.core(part.gap):
                continue
            wider = replace(region, box=with_range(region.box, fresh, (low, high)))
            gap = part.gap_with(unknown(fresh), wider)
        except TooMuchWork:
            raise
        except Rejected:
            continue
        if part.is_hinted or len(gap.variables) < len(goal.f.variables):
            arguments = (fresh, low, high, part.value, node_for(term_for(gap * scale)))
            yield Move(0, "generalize", arguments, is_final=len(gap.variables) == 1)


def _ends(value: Quotient, goal: SignGoal) -> list[Range]:
    return [ends for name, ends in goal.region.box if name in value.variables]


def inversions(goal: SignGoal) -> Iterator[Move]:
    """Brings an infinite end to 0, where more limits can be taken."""
    for name in sorted(goal.f.variables):
        low, high = dict(goal.region.box)[name]
        kinds = {atom.kind for atom in moving_atoms(goal.f, name)}
        if low >= 0 and high == INFINITY and "log" in kinds and "exp" not in kinds:
            for move, _ in _named(goal, ONE / unknown(name)):
                yield replace(move, cost=1 if len(goal.f.variables) == 1 else 2)


def _ratio(goal: SignGoal) -> Quotient | None:
    """The ratio of two among some variables in which the inequality is homogeneous."""
    f, region = goal.f, goal.region
    signed = [x for x in sorted(f.variables) if 0 not in region.signs_on_box(unknown(x))]
    if not 2 <= len(signed) <= 5:
        return None
    scaled = {x: functions.derivative(f, x) * unknown(x) for x in signed}
    for size in range(2, len(signed) + 1):
        for names in combinations(signed, size):
            # Euler's test.
            if (total(scaled[x] for x in names) / f).variables.isdisjoint(names):
                return unknown(names[0]) / unknown(names[-1])
    return None


def _complexity(f: Quotient) -> tuple[int, int]:
    def size(g: Quotient) -> int:
        return sum(
            1 + 2 * size(atom.argument) for atom in g.atoms if atom.variables and not atom.name
        )

    return len(f.variables), size(f)


def _parts(goal: SignGoal) -> Iterator[Quotient]:
    f = goal.f
    pending = [atom for atom in f.atoms if atom.variables and not atom.name]
    for atom in pending:
        pending += [
            a for a in atom.argument.atoms if a.variables and not a.name and a not in pending
        ]
        if len(atom.variables) > 1:
            yield atom.argument
        yield of_atom(atom)
    if len(f.variables) <= 4:
        logs = [atom.argument for atom in pending if atom.kind == "log" and len(atom.variables) > 1]
        for argument in logs[:2]:
            yield from (argument / atom.argument for atom in f.atoms if atom.kind == "log")


def _range(value: Quotient, region: Region) -> Range:
    """A guess at short ends between which the values lie."""
    seen = samples.values(value, region.box)
    seen = seen[np.isfinite(seen)]
    if not len(seen):
        return -INFINITY, INFINITY
    ends: list[End] = []
    for sign in (1, -1):
        least = float((seen * sign).min())
        close = Fraction(least).limit_denominator(8)
        if len(value.variables) == 1 and abs(least) < 50 and -1e-9 < least - close < 2e-3:
            ends.append(close * sign)
        else:
            ends.append(next((Fraction(k) for k in (1, 0, -1) if k <= least), -INFINITY) * sign)
    return ends[0], ends[1]


def _named(goal: SignGoal, value: Quotient) -> Iterator[tuple[Move, Quotient]]:
    """The move that calls the value t, for each variable that t can replace; and what is left."""
    low, high = _range(value, goal.region)
    for name in sorted(value.variables):
        fresh = fresh_name(name, goal.region)
        try:
            wider = replace(goal.region, box=with_range(goal.region.box, fresh, (low, high)))
            for inverse in _inverses(value, name, unknown(fresh), wider)[:1]:
                general = functions.substituted(goal.f, name, inverse, wider.box)
                if not samples.is_plausible(SignGoal(wider, general)):
                    continue
                arguments = (fresh, low, high, value, node_for(term_for(general)))
                yield Move(0, "generalize", arguments), product(open_factors(general, wider))
        except TooMuchWork:
            raise
        except Rejected:
            continue


def _inverses(value: Quotient, name: str, t: Quotient, region: Region) -> list[Quotient]:
    found = solutions(value - t, name, region)
    sign = samples.only_sign(unknown(name), region.box)
    return sorted(found, key=lambda inverse: samples.only_sign(inverse, region.box) != sign)


def hinted_part(change: Sequence[Term], names: Sequence[str]) -> list[Node]:
    """The new variable of a hint, in terms of the old ones, if it can be solved for.

    The hint is either new = term, or old = term, where the term has the one new variable.
    """
    left, right = change
    new = [name for name in variables_in([left, right]) if name not in names]
    if len(new) != 1:
        return []
    if variables_in([left]) == new:
        return [node_for(right)]
    # This is only a suggestion, so it may be worked out as if all were positive.
    region = Region(tuple((name, (Fraction(0), INFINITY)) for name in sorted([*names, *new])))
    try:
        gap = TermReader(region).finite(node_for(Term("-", left, right)))
        return [node_for(term_for(value)) for value in solutions(gap, new[0], region)]
    except TooMuchWork:
        raise
    except Rejected:
        return []
