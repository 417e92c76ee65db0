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
    """Rows from a symmetric Dirichlet law, rounded to the denominator by largest remainders."""
    source = np.random.default_rng([points, members, int(10 * concentration), denominator, seed])
    space, rows = Space(points), []
    for masses in source.dirichlet([concentration] * points, members) * denominator:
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


def grid(points: int, repeats: int) -> Iterator[Cell]:
    """m ∈ {4, 8}, Dirichlet(1) and (0.3), denominator 1,000 and 10,000, ε ∈ {1/10, 1/4}."""
    for seed, levels in product(range(repeats), product((0, 1), repeat=4)):
        m, spread, fine, scale = levels
        family = dirichlet_family(points, (4, 8)[m], (1, 0.3)[spread], (1000, 10_000)[fine], seed)
        yield Cell(family, Fraction(1, (10, 4)[scale]), levels)
