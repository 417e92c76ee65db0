"""Seeded random families."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Space


def dirichlet_family(
    points: int, members: int, concentration: float, denominator: int, seed: int
) -> Family:
    """Rows from a symmetric Dirichlet law, rounded to the denominator."""
    source = np.random.default_rng([points, members, int(10 * concentration), denominator, seed])
    return _rounded(source.dirichlet([concentration] * points, members), denominator)


def _rounded(laws: np.ndarray, denominator: int) -> Family:
    """By largest remainders."""
    space, rows = Space(laws.shape[1]), []
    for masses in laws * denominator:
        weights = np.floor(masses).astype(int)
        weights[np.argsort(weights - masses)[: denominator - weights.sum()]] += 1
        rows.append(Distribution.from_integers(weights.tolist(), space))
    return Family(rows)


@dataclass(frozen=True)
class Cell:
    """An instance of the N(ε) grid. `levels` says which of its two values each factor takes."""

    family: Family
    epsilon: Fraction
    levels: tuple[int, ...]


def cubed_grid(repeats: int) -> Iterator[Cell]:
    """6 members with rows in proportion to cubed uniforms, on 40 to 200 points, at both ε."""
    for seed, points, scale in product(range(repeats), (40, 80, 120, 200), (0, 1)):
        shares = np.random.default_rng([points, seed]).random((6, points)) ** 3
        family = _rounded(shares / shares.sum(axis=1, keepdims=True), 10_000)
        yield Cell(family, Fraction(1, (10, 4)[scale]), (scale,))


def grid(points: int, repeats: int) -> Iterator[Cell]:
    """m ∈ {4, 8}, Dirichlet(1) and (0.3), denominator 1,000 and 10,000, ε ∈ {1/10, 1/4}."""
    for seed, levels in product(range(repeats), product((0, 1), repeat=4)):
        m, spread, fine, scale = levels
        family = dirichlet_family(points, (4, 8)[m], (1, 0.3)[spread], (1000, 10_000)[fine], seed)
        yield Cell(family, Fraction(1, (10, 4)[scale]), levels)
