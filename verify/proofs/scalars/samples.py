"""Floating-point values at fixed points of a box. They steer the search, and decide nothing."""

import math
import zlib
from typing import Any, TypeAlias

import numpy as np

from verify.proofs.kernel.boxes import INFINITY, OpenBox, Signs, restricted
from verify.proofs.kernel.quotients import Indeterminate, Quotient
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import SignGoal
from verify.proofs.kernel.work import remembered, spend

Floats: TypeAlias = Any  # one for each point

# A value is taken to be noise if it is this small beside the terms that were summed.
_NOISE = 1e-11
_NEAR_AN_END = np.geomspace(1e-4, 0.06, 56)
_PLACES = np.concatenate([_NEAR_AN_END, np.linspace(0.0613, 0.9371, 208), 1 - _NEAR_AN_END * 0.97])
COUNT = len(_PLACES)


def values(f: Quotient, box: OpenBox) -> Floats:
    return _evaluated(f, restricted(box, f.variables))[0]


def margins(f: Quotient, box: OpenBox) -> Floats:
    """The values beside the size of their terms; 0 where they are lost in rounding."""
    value, size = _evaluated(f, restricted(box, f.variables))
    ratio = value / size
    return np.where(np.abs(ratio) > _NOISE, ratio, 0.0)


def seen_signs(f: Quotient, box: OpenBox, where: Floats = True) -> set[int]:
    """The signs, other than zero, that f clearly takes."""
    spend(2)
    margin = margins(f, box)
    return {sign for sign in (-1, 1) if ((margin * sign > 0) & where).any()}


def only_sign(f: Quotient, box: OpenBox) -> int:
    """The one sign that f is seen to take, or 0."""
    signs = seen_signs(f, box)
    return signs.pop() if len(signs) == 1 else 0


def meets(f: Quotient, signs: Signs, box: OpenBox) -> Floats:
    spend(2)
    margin = margins(f, box)
    return ((margin > 0) & (1 in signs)) | ((margin < 0) & (-1 in signs))


@remembered
def inside(region: Region) -> Floats:
    """Which points clearly meet the assumptions."""
    where = np.ones(COUNT, dtype=bool)
    for f, signs in region.assumed:
        where = where & meets(f, signs, region.box)
    return where


def violations(goal: SignGoal) -> Floats:
    return inside(goal.region) & (margins(goal.f, goal.region.box) < 0)


def is_plausible(goal: SignGoal) -> bool:
    spend(3)
    if not goal.f.variables and not goal.region.assumed:
        return bool(goal.region.signs(goal.f) & goal.signs)
    if not goal.f and goal.is_strict:
        return not inside(goal.region).any()
    return not violations(goal).any()


def _float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.nan


@remembered
def _evaluated(f: Quotient, box: OpenBox) -> tuple[Floats, Floats]:
    """The values, and the sizes to which their rounding errors are proportional."""
    atoms = [_atom_values(atom, restricted(box, atom.variables)) for atom in f.atoms]
    top, size = _polynomial_values(f.top, atoms)
    if f.bottom.is_one():
        return top, size
    bottom, bottom_size = _polynomial_values(f.bottom, atoms)
    return top / bottom, (size + np.abs(top / bottom) * bottom_size) / np.abs(bottom)


def _polynomial_values(polynomial: Any, atoms: list[tuple[Floats, Floats]]) -> Any:
    spend(4 + len(atoms) * 3 + len(polynomial) * (1 + len(atoms)) // 2)
    scales = np.array([_float(scale) for scale in polynomial.coeffs()])
    powers = np.array([[int(k) for k in monomial] for monomial in polynomial.monoms()], dtype=int)
    terms = np.ones((len(scales), 2, COUNT))
    for place, pair in enumerate(atoms):
        table = np.ones((powers[:, place].max(initial=0) + 1, 2, COUNT))
        for k in range(1, len(table)):
            table[k] = table[k - 1] * pair
        terms *= table[powers[:, place]]
    return (scales[:, None] * terms[:, 0]).sum(0), (np.abs(scales)[:, None] * terms[:, 1]).sum(0)


@remembered
def _atom_values(atom: Indeterminate, box: OpenBox) -> tuple[Floats, Floats]:
    spend(5)
    if atom.kind == "pi":
        return np.full(COUNT, math.pi), np.full(COUNT, math.pi)
    if atom.kind == "variable":
        points = _points(atom.name, *map(_float, dict(box)[atom.name]))
        return points, np.abs(points)
    inner, size = _evaluated(atom.argument, box)
    if atom.kind == "log":
        value = np.log(inner)
        return value, np.abs(value) + 1e-3 * size / inner
    if atom.kind == "normal_cdf":
        value = np.array([math.erfc(-x / math.sqrt(2)) / 2 for x in inner])
        return value, value
    if atom.kind == "root":
        value = inner ** (1 / atom.index)
        return value, value * (1 + 1e-3 * size / inner)
    value = np.where(np.abs(inner) < 300, np.exp(inner), math.nan)
    return value, value * (1 + 1e-3 * size)


def _points(name: str, low: float, high: float) -> Floats:
    seed = zlib.crc32(name.encode(errors="replace"))
    generator = np.random.default_rng(seed)
    # The jitter keeps two variables from ever being equal.
    u = generator.permutation(_PLACES) * (1 - 1e-5 * generator.random(COUNT))
    if high == INFINITY:
        if low == -INFINITY:
            return np.sign(u - 0.5) * np.abs(2 * u - 1) ** 1.5 / (u * (1 - u))
        return low + max(1, abs(low)) * 1.5 * u / (1 - u)
    if low == -INFINITY:
        return high - max(1, abs(high)) * 1.5 * u / (1 - u)
    return low + (high - low) * u
