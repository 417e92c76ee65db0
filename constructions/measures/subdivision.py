"""Cutting a subset of a wanted mass out of an event that holds atoms and divisible cells."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key

from constructions.arguments import expect
from constructions.errors import TooLargeError
from constructions.exact.logic import for_all, minimum
from constructions.exact.ranges import check_non_negative, check_positive
from constructions.exact.rationals import number
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution, as_distributions
from constructions.measures.divisible import Portion
from constructions.measures.space import Event, Point, Space, same_space
from constructions.picks import Pick, first_admissible, pick_one

MAX_KNAPSACK_ATOMS = 12


@dataclass(frozen=True)
class Piece:
    """A subset of the event `within`: some whole atoms, and `cuts[i]` of mass from the i-th cell.

    It records masses and not fractions, so that building and weighing it takes no division.
    """

    within: Portion
    measure: Distribution
    atoms: Event
    cuts: tuple[Fraction, ...]

    @property
    def mass(self) -> Fraction:
        """Its mass under `measure`."""
        return sum(self.cuts, self.measure(self.atoms))

    @property
    def is_subset(self) -> bool:
        """Whether `within` really holds these atoms, and this much of each cell."""
        cuts = zip(self.cuts, _cell_masses(self.measure, self.within), strict=True)
        fits = (bound for cut, held in cuts for bound in (cut >= 0, cut <= held))
        return for_all((self.atoms <= self.within.atoms, *fits))

    @property
    def portion(self) -> Portion:
        """The piece as an event, which other measures can weigh too."""
        ambient = self.within.ambient
        cuts = zip(ambient.cells, self.cuts, strict=True)
        shares = {x: cut / self.measure[x] for x, cut in cuts if cut > 0}
        return ambient.portion({**dict.fromkeys(self.atoms, 1), **shares})

    def __str__(self) -> str:
        return str(self.portion)

    def _repr_html_(self) -> str:
        return self.portion._repr_html_()


def _cell_masses(measure: Distribution, event: Portion) -> list[Fraction]:
    same_space(measure, event)
    return [measure[x] * event[x] for x in event.ambient.cells]


def cut_from_cells(
    measure: Distribution, event: Portion, mass: object, atoms: Iterable[Point] = ()
) -> Piece:
    """These `atoms`, plus a non-atomic piece of the event of the given mass, or all there is."""
    wanted = check_non_negative(mass, "the mass to cut")
    cuts = []
    for held in _cell_masses(measure, event):
        cuts.append(minimum((held, wanted)))
        wanted = wanted - cuts[-1]
    return Piece(event, measure, event.space.event(atoms), tuple(cuts))


def gather_atoms(
    measure: Distribution, atoms: Iterable[Point], threshold: object, pick: Pick = first_admissible
) -> Event:
    """Add atoms in any order until their mass first exceeds the threshold, or none is left."""
    limit = number(threshold, "the threshold")
    offered, gathered = measure.space.event(atoms), measure.space.event()
    while gathered != offered and measure(gathered) <= limit:
        gathered |= [pick_one(pick, "next atom", list(offered - gathered))]
    return gathered


def medium_subset(
    measure: Distribution, event: Portion, epsilon: object, *, pick: Pick = first_admissible
) -> Piece:
    """A subset of the event with mass in (ε/2, ε], whenever there is one.

    There is one if μ(A) > ε and no atom of A weighs more than ε. Where there is none, the result
    is the heaviest subset of mass at most ε/2. Raises InputError unless ε > 0.

    >>> from constructions.measures.divisible import DivisibleSpace
    >>> X = DivisibleSpace(2, cells=[1])
    >>> B = medium_subset(Distribution(["1/4", "3/4"]), X.whole, "1/2")
    >>> print(B, B.mass)
    {atom 0, 1/3 of cell 1} 1/2
    """
    _check_portion(event, measure)
    scale = check_positive(epsilon, "ε")
    light = event.space.event(x for x in event.atoms if measure[x] <= scale)
    medium = event.space.event()
    if (atom := pick("medium atom", list(light), lambda x: 2 * measure[x] > scale)) is not None:
        medium |= [atom]
    atoms = medium or gather_atoms(measure, light, scale / 2, pick)
    missing = 0 if 2 * measure(atoms) > scale else scale - measure(atoms)
    return cut_from_cells(measure, event, missing, atoms)


def heaviest_subset(
    measure: Distribution, base: Distribution, event: Portion, budget: object
) -> Portion:
    """The subset B of the event with the largest μ(B), among those with μ0(B) ≤ `budget`.

    Cells are filled in order of decreasing density dμ/dμ0, for each choice among the atoms that
    have mass. Raises TooLargeError past 12 such atoms, and InputError for a negative budget.

    >>> from constructions.measures.divisible import DivisibleSpace
    >>> mu, base = Distribution(["1/4", "3/4"]), Distribution(["1/2", "1/2"])
    >>> print(heaviest_subset(mu, base, DivisibleSpace(2).whole, "3/4"))
    {1/2 of cell 0, 1 of cell 1}
    """
    space = _check_portion(event, measure, base)
    allowed = check_non_negative(budget, "the budget")
    atoms = event.atoms & measure.support
    if len(atoms) > MAX_KNAPSACK_ATOMS:
        raise TooLargeError(
            f"{len(atoms)} atoms have too many subsets to try; the limit is {MAX_KNAPSACK_ATOMS}. "
            "Making them divisible cells gives an upper bound at once"
        )
    gains, costs = dict(measure.items()), dict(base.items())

    def denser_first(x: Point, y: Point) -> int:
        return -1 if gains[x] * costs[y] > gains[y] * costs[x] else 1

    cells = sorted(event.ambient.cells & measure.support, key=cmp_to_key(denser_first))

    def filled(chosen: Event) -> Portion:
        shares, left = dict.fromkeys(chosen, ratio(1, 1)), allowed - base(chosen)
        for x in cells:
            shares[x] = event[x] if costs[x] * event[x] <= left else left / costs[x]
            left -= costs[x] * shares[x]
        return Portion(event.ambient, tuple(shares.get(x, ratio(0, 1)) for x in space))

    subsets = [filled(chosen) for chosen in atoms.subsets() if base(chosen) <= allowed]
    return max(subsets, key=lambda subset: subset.mass(measure))


def _check_portion(event: Portion, *laws: Distribution) -> Space:
    expect(event, Portion, "an event of a DivisibleSpace, such as X.whole")
    return same_space(event, *as_distributions(laws))
