"""What to try on an inequality under assumptions: drop them, subtract them, or cut along them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from verify.proofs.kernel.boxes import ANY, NONNEGATIVE, NONZERO, NULL, End, constant_sign
from verify.proofs.kernel.functions import derivative
from verify.proofs.kernel.quotients import Quotient, unknown
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import SignGoal
from verify.proofs.scalars import samples
from verify.proofs.scalars.curves import Cut, by_power, cuts_towards, open_factors, positive_part
from verify.proofs.scalars.linear import nonnegative_facts
from verify.proofs.scalars.moves import Move, cut_move


def _keeping(goal: SignGoal, places: list[int]) -> SignGoal:
    assumed = tuple(goal.region.assumed[place] for place in places)
    return replace(goal, region=replace(goal.region, assumed=assumed))


def _is_bound(f: Quotient) -> bool:
    return len(f.atoms) == 1 and bool(f.atoms[0].name) and f.top.total_degree() == 1


def _needed(goal: SignGoal) -> list[int]:
    """Few assumptions under which the goal still seems true, with the bounds on their variables."""
    assumed = goal.region.assumed
    kept = list(range(len(assumed)))
    for place in sorted(kept, key=lambda place: (-len(assumed[place][0].key), -place)):
        rest = [other for other in kept if other != place]
        names = goal.f.variables.union(
            *(assumed[other][0].variables for other in rest if not _is_bound(assumed[other][0]))
        )
        f, signs = assumed[place]
        is_useful = _is_bound(f) and f.variables <= names and signs != NONZERO
        if not is_useful and samples.is_plausible(_keeping(goal, rest)):
            kept = rest
    return kept


def _connected(goal: SignGoal) -> list[int]:
    names = set(goal.f.variables)
    for _ in goal.region.assumed:
        for f, _ in goal.region.assumed:
            names |= f.variables if names & f.variables else set()
    return [place for place, (f, _) in enumerate(goal.region.assumed) if names & f.variables]


def _cuts(f: Quotient, region: Region) -> list[tuple[Cut, bool]]:
    plain = replace(region, assumed=())
    return [found for g in open_factors(f, region) for found in cuts_towards(g, plain)]


def equation_cut(region: Region) -> Cut | None:
    """A cut that solves an assumed equation."""
    for f, _ in region.assumed:
        if region.signs(f) == NULL:
            for cut, is_direct in _cuts(f, region):
                if is_direct:
                    return cut
    return None


def bound_cuts(region: Region) -> Iterator[Cut]:
    """Cuts along the assumptions that compare one variable with a rational."""
    for f, _ in region.assumed:
        for factor in open_factors(f, region):
            if _is_bound(factor):
                yield from (cut for cut, _ in _cuts(factor, region))


def _interior(goal: SignGoal, name: str) -> Move | None:
    region, x = goal.region, unknown(name)
    about = [f for f, _ in region.assumed if name in f.variables]
    if goal.is_strict or not all(map(_is_bound, about)):
        return None
    ends: list[End] = list(dict(region.box)[name])
    for other, at in bound_cuts(region):
        if other == name and isinstance(point := at.rational, Fraction):
            if region.signs(x - at) <= NONNEGATIVE:
                ends[0] = max(ends[0], point)
            if region.signs(at - x) <= NONNEGATIVE:
                ends[1] = min(ends[1], point)
    if ends[0] >= ends[1] or tuple(ends) == dict(region.box)[name]:
        return None
    return Move(0, "interior", (name, *ends), is_final=True)


def _eliminations(goal: SignGoal) -> Iterator[Move]:
    """Subtracts the multiple of an assumption that removes an atom."""
    f, region = goal.f, goal.region
    found = set()
    for given in nonnegative_facts(region):
        fact = given.numerator * constant_sign(given.denominator, region.box)
        for atom in fact.atoms:
            if atom not in f.atoms or not atom.variables or len(fact.atoms) == 1:
                continue
            ours, theirs = by_power(f, atom), by_power(fact, atom)
            divisor = theirs[max(theirs)]
            if max(ours) != max(theirs) or len(region.signs_on_box(divisor)) != 1:
                continue
            part = fact * ours[max(ours)] / divisor
            if part not in found and region.signs(part) <= NONNEGATIVE:
                found.add(part)
                yield Move(1, "add", (f - part,))


def _chained(goal: SignGoal) -> Iterator[Move]:
    """Removes a variable that only passes a bound on: from one premise to the goal or the next."""
    region = goal.region
    facts = [g for g in nonnegative_facts(region) if not _is_bound(g)]
    for name, _ in region.box:
        holders = [g for g in (-goal.f, *facts) if name in g.variables]
        if len(holders) != 2:
            continue
        first, second = (derivative(g, name).rational for g in holders)
        if not first or not second or first * second > 0:
            continue
        joined = holders[0] + holders[1] * (-first / second)
        if name in goal.f.variables:
            yield Move(0, "add", (-joined,))
        else:
            others = [k for k, (g, _) in enumerate(region.assumed) if name not in g.variables]
            is_strict = any(0 not in region.signs(g) for g in holders)
            forget = Move(0, "forget", ((*others, len(region.assumed)),))
            yield Move(0, "have", (joined, is_strict), then=forget)


def _in_logs(goal: SignGoal) -> Iterator[Move]:
    """Logs of two products, where a premise has logs: n ≥ log(1/δ)/ε for (1 − ε)ⁿ ≤ δ."""
    f, region = goal.f, goal.region
    is_exponential = any(atom.kind == "exp" and atom.variables for atom in f.atoms)
    given = (atom for g, _ in region.assumed for atom in g.atoms if atom.variables)
    if f.bottom.is_one() and len(f.top) == 2 and is_exponential:
        larger = positive_part(f, region)
        if larger and larger != f and any(atom.kind == "log" for atom in given):
            yield Move(0, "logs", (larger,))


def _contradictions(goal: SignGoal) -> Iterator[Move]:
    """Shows from the other assumptions that one of them fails."""
    for f, signs in reversed(goal.region.assumed):
        wanted = ANY - signs
        for sign in (1, -1):
            if sign in wanted:
                yield Move(1, "have", (f * sign, 0 in signs))


def moves_with_premises(goal: SignGoal) -> Iterator[Move]:
    region = goal.region
    everything = list(range(len(region.assumed)))
    has_points = samples.inside(region).any()
    if cut := equation_cut(region):
        yield Move(0, "forget", ((),))
        yield cut_move(cut, region, is_final=True)
    if (connected := _connected(goal)) != everything and has_points:
        yield Move(0, "forget", (tuple(connected),), is_final=True)
    yield from _in_logs(goal)
    needed = _needed(goal)
    if needed != everything:
        yield Move(0, "forget", (tuple(needed),))
    yield from islice(_chained(goal), 1)
    # Carrying on with assumptions that seem needless is a last resort.
    extra = 0 if needed == everything else 2
    for cut in bound_cuts(region):
        yield replace(_interior(goal, cut[0]) or cut_move(cut, region), cost=extra, is_final=True)
    yield from (replace(move, cost=extra + 1) for move in _eliminations(goal))
    for place, (f, _) in enumerate(sorted(region.assumed, key=lambda fact: len(fact[0].key))[:3]):
        for rank, (cut, _) in enumerate(_cuts(f, region)[:3]):
            yield cut_move(cut, region, extra + bool(place) + bool(rank))
    if not has_points and not goal.f.variables:
        yield from _contradictions(goal)
