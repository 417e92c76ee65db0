"""Inputs for the greedy constructions of Lemmas 2 and 9."""

from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.picks import Pick
from verify import Source, distributions, pick
from verify.claims.domains.measures import Families

_MAX_SCANNED_POINTS = 6


def is_small(U: Family) -> bool:
    """Whether every instance can afford to go through all events. A user's family may not."""
    return len(U.space) <= _MAX_SCANNED_POINTS


def free_picks(U: Family) -> Pick | None:
    """The search plays the picks on a small space, and the construction's default on others."""
    return pick if is_small(U) else None


class OftenConcentrated(Families):
    """All finite families, drawn mostly with each member concentrated on a point of its own.

    A greedy run has a second step only if some member is heavy where the first is light.
    """

    def __init__(self, max_members: int = 4, takes_family: bool = True) -> None:
        super().__init__(distributions(), least=1, most=max_members, exact=False)
        self.takes_family = takes_family

    def draw(self, source: Source) -> Family:
        space = source.space()
        if len(space) == 1 or source.chance(1, 4):
            return super().draw(source)
        members = []
        for own in range(source.integer(2, min(self._most, len(space)))):
            leaks = source.interior or source.chance(1, 2)
            weights = [source.integer(int(source.interior), 1) * leaks for _ in space]
            weights[own] = source.integer(2, source.choice((12, 12, 30, 300)))
            members.append(Distribution.from_integers(weights, space))
        return Family(members)
