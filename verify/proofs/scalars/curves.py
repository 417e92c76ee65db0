"""Solving for a variable, to find where a box should be cut."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from string import digits

from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import POSITIVE, End
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.functions import derivative, substituted
from verify.proofs.kernel.quotients import (
    ONE,
    ZERO,
    Indeterminate,
    Quotient,
    coefficients,
    constant,
    factors,
    of_atom,
    product,
    total,
    unknown,
)
from verify.proofs.kernel.regions import OpenSign, Region
from verify.proofs.kernel.work import TooMuchWork, remembered
from verify.proofs.scalars.samples import only_sign, seen_signs

Cut = tuple[str, Quotient]
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def by_power(f: Quotient, atom: Indeterminate) -> dict[int, Quotient]:
    return {k: scale for (k,), scale in coefficients(f, [atom]).items()}


def moving_atoms(f: Quotient, name: str) -> list[Indeterminate]:
    return [atom for atom in f.atoms if name in atom.variables]


def open_factors(f: Quotient, region: Region) -> list[Quotient]:
    """The factors of f whose sign on the box is not evident."""
    return [factor for factor, _ in region.core(f)[1]]


def fresh_name(name: str, region: Region) -> str:
    """x₁ for x, and x₂ for x₁."""
    stem = name.rstrip(_SUBSCRIPTS)
    last = int(name[len(stem) :].translate(str.maketrans(_SUBSCRIPTS, digits)) or 0)
    names = (stem + str(k).translate(str.maketrans(digits, _SUBSCRIPTS)) for k in count(last + 1))
    return next(fresh for fresh in names if fresh not in dict(region.box))


def _sign(f: Quotient, region: Region) -> int:
    signs = region.signs_on_box(f)
    if len(signs) != 1:
        raise OpenSign(f, POSITIVE)
    return min(signs)


def solutions(f: Quotient, name: str, region: Region) -> list[Quotient]:
    """Values of the variable at which f is zero. Raises OpenSign if they wait for a sign."""
    f, box = f.numerator, region.box
    moving = moving_atoms(f, name)
    if len(moving) > 1:
        return _solutions_of_logs(f, name, moving, region)
    if not moving:
        return []
    [atom] = moving
    found = []
    for value in _roots(by_power(f, atom), region):
        if atom.kind == "variable":
            found.append(value)
        elif atom.kind == "log":
            found += solutions(atom.argument - functions.exp(value), name, region)
        elif atom.kind != "normal_cdf" and _sign(value, region) > 0:
            inner = functions.log(value, box) if atom.kind == "exp" else value**atom.index
            found += solutions(atom.argument - inner, name, region)
    return found


def _roots(scales: dict[int, Quotient], region: Region) -> list[Quotient]:
    """Of a polynomial with two terms, or a quadratic."""
    degree = max(scales)
    if degree > 2 and not scales.keys() <= {0, degree}:
        return []
    _sign(scales[degree], region)
    middle = scales.get(1, ZERO) / scales[2] / -2 if degree == 2 else ZERO
    power = middle * middle - scales.get(0, ZERO) / scales[degree]
    if degree == 1 or not power:
        return [middle + power]
    sign = _sign(power, region)
    if sign < 0 and degree % 2 == 0:
        return []
    root = functions.power(power * sign, ONE / degree, region.box)
    return [root * sign] if degree % 2 else [middle + root, middle - root]


def _solutions_of_logs(
    f: Quotient, name: str, moving: list[Indeterminate], region: Region
) -> list[Quotient]:
    """A sum of multiples of logs is zero where its exp is 1."""
    scales = coefficients(f, moving)
    if any(atom.kind != "log" for atom in moving) or any(sum(powers) > 1 for powers in scales):
        return []
    leading = next(scale for powers, scale in scales.items() if any(powers))
    if any((scale / leading).rational is None for powers, scale in scales.items() if any(powers)):
        return []
    _sign(leading, region)
    level = (functions.exp(f / leading) - 1).numerator
    parts = [g for g, _ in factors(level)[1] if len(moving_atoms(g, name)) == 1]
    return [value for g in parts for value in solutions(g, name, region)]


def _gaps(at: Quotient, ends: tuple[End, End]) -> list[Quotient]:
    low, high = ends
    gaps = [at - low] if isinstance(low, Fraction) else []
    return gaps + ([-at + high] if isinstance(high, Fraction) else [])


@remembered
def cuts_towards(f: Quotient, region: Region, depth: int = 3) -> list[tuple[Cut, bool]]:
    """Cuts that help to settle the sign of a factor, each with whether f is zero along it.

    Where a curve leaves the box, or cannot be written yet, the cut is one that prepares for it.
    """
    direct, preparing = [], []
    for name in sorted(f.variables):
        obstacles = []
        try:
            for at in solutions(f, name, region):
                gaps = _gaps(at, dict(region.box)[name])
                signs = [
                    region.signs_on_box(g) if not g.variables else seen_signs(g, region.box)
                    for g in gaps
                ]
                if all(seen == {1} for seen in signs):
                    direct.append((name, at))
                elif all(1 in seen for seen in signs):
                    obstacles += [g for g, seen in zip(gaps, signs, strict=True) if seen != {1}]
        except OpenSign as waiting:
            obstacles.append(waiting.f)
        except TooMuchWork:
            raise
        except Rejected:
            continue
        for obstacle in obstacles[:1] if depth else ():
            for factor in open_factors(obstacle, region):
                preparing += [cut for cut, _ in cuts_towards(factor, region, depth - 1)[:1]]
    direct.sort(key=lambda cut: (len(cut[1].key), _finite_ends(cut[0], region)))
    return [*((cut, True) for cut in direct), *((cut, False) for cut in dict.fromkeys(preparing))]


def _finite_ends(name: str, region: Region) -> int:
    return sum(isinstance(end, Fraction) for end in dict(region.box)[name])


def is_inside(cut: Cut, region: Region) -> bool:
    name, at = cut
    low, high = dict(region.box)[name]
    if at.rational is not None:
        return low < at.rational < high
    return all(seen_signs(g, region.box) == {1} for g in _gaps(at, (low, high)))


def zeros_among(f: Quotient, cuts: list[Cut], region: Region) -> Iterator[Cut]:
    return (cut for cut in cuts if is_inside(cut, region) and _vanishes(f, [cut], region))


def plain_zeros(f: Quotient, region: Region) -> Iterator[Cut]:
    """The simplest values of one variable at which f vanishes."""
    guesses = [(x, constant(c)) for x in sorted(f.variables) for c in (0, Fraction(1, 2), 1)]
    return zeros_among(f, guesses, region)


def tight_cuts(f: Quotient, region: Region) -> Iterator[tuple[Cut, bool]]:
    """Where f or one of its slopes has a zero that can be written, and whether f is 0 there."""
    names = sorted(f.variables)
    guesses = [(x, unknown(y)) for x in names for y in names if x != y]
    found = [*plain_zeros(f, region), *zeros_among(f, guesses, region)]
    yield from ((cut, True) for cut in found)
    if not found and len(names) > 1:
        # Where f vanishes only once all are equal, the cuts put them in order.
        for last in (ONE, unknown(names[-1])):
            cuts = [(x, last) for x in names if unknown(x) != last]
            inner = [cut for cut in cuts if is_inside(cut, region)]
            if inner and not found and _vanishes(f, cuts, region):
                found.append(inner[0])
                yield inner[0], True
    for g in _slopes(f, region):
        for factor in open_factors(g, region):
            if len(factor.top) > 12 or len(seen_signs(factor, region.box)) < 2:
                continue
            for cut, _ in cuts_towards(factor, region)[:3]:
                if cut not in found:
                    found.append(cut)
                    yield cut, _vanishes(f, [cut], region)


def _slopes(f: Quotient, region: Region) -> Iterator[Quotient]:
    yield f
    for name in sorted(f.variables):
        yield derivative(f, name)
        for weight in weights(f, name, region):
            yield derivative(f / weight, name)


def _vanishes(f: Quotient, cuts: list[Cut], region: Region) -> bool:
    try:
        for cut in cuts:
            f = substituted(f, *cut, region.box)
        return not f
    except TooMuchWork:
        raise
    except Rejected:
        return False


@remembered
def weights(f: Quotient, name: str, region: Region) -> list[Quotient]:
    """Positive divisors after which a derivative has lost a log, an exp or the like."""
    found = []
    moving = moving_atoms(f, name)
    for atom in moving:
        scales = by_power(f, atom)
        if atom.kind == "variable":
            is_exp = any(other.kind == "exp" for other in moving_atoms(scales[max(scales)], name))
            candidates = [scales[max(scales)]] if is_exp else []
        elif atom.kind in ("log", "normal_cdf"):
            candidates = [scales[max(scales)]]
        else:
            candidates = [of_atom(atom) ** max(scales)] if atom.kind == "exp" else []
            candidates += [scales[max(scales)] * of_atom(atom) ** max(scales)]
        for weight in candidates:
            weight = product(g**k for g, k in factors(weight.numerator)[1] if name in g.variables)
            if (
                weight.variables
                and len(weight.top) <= 12
                and (sign := only_sign(weight, region.box))
            ):
                found.append(weight * sign)
    return list(dict.fromkeys(found))[:4]


def positive_part(f: Quotient, region: Region) -> Quotient:
    """The sum of the terms of a polynomial that are seen to be positive."""
    terms = (
        scale * product(of_atom(atom) ** k for atom, k in zip(f.atoms, powers, strict=True))
        for powers, scale in coefficients(f, f.atoms).items()
    )
    return total(term for term in terms if only_sign(term, region.box) == 1)
