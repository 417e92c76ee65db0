import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Distribution, Family
from constructions.errors import TooLargeError
from constructions.measures.event_tables import subset_sums
from constructions.measures.family import DistributionClass
from constructions.smoothness.affordable_events import heaviest_affordable
from tests.constructions.smoothness.classes_of_laws import listed_or_constrained
from tests.strategies import scales


class Opaque(DistributionClass):
    """A family that shows only its envelope."""

    def __init__(self, family):
        self.family, self.space = family, family.space

    def envelope(self, event):
        return self.family.envelope(event)

    def maximizer(self, event):
        return self.family.maximizer(event)

    def __contains__(self, distribution):
        return distribution in self.family


@pytest.mark.slow
@settings(max_examples=200)
@given(listed_or_constrained(6), st.booleans(), scales, scales, st.data())
def test_it_matches_a_scan_of_all_events(family, hide, budget, floor, data):
    costs = [data.draw(st.fractions(0, 1, max_denominator=9)) for _ in family.space]
    affordable = [A for A in family.space.events() if sum(costs[x] for x in A) <= budget]
    best = max(map(family.envelope, affordable))
    found = heaviest_affordable(Opaque(family) if hide else family, costs, budget, floor)
    if best < floor:
        assert found is None
    else:
        assert found in affordable
        assert family.envelope(found) == best


@pytest.mark.parametrize("noise", [1, 10**4, 10**9])
def test_twenty_points_whose_costs_follow_their_masses(noise):
    generator = random.Random(noise)
    weights = [generator.randrange(10**9) for _ in range(20)]
    prices = [weight + generator.randrange(noise) for weight in weights]
    capacity = sum(prices) // 3
    family = Family([Distribution.normalized(weights)])
    found = heaviest_affordable(family, prices, capacity, Fraction(1, 100))
    assert sum(prices[x] for x in found) <= capacity
    best = subset_sums(weights)[subset_sums(prices) <= capacity].max()
    assert sum(weights[x] for x in found) == best


def test_refusals():
    generator = random.Random(0)
    law = Distribution.normalized([generator.randrange(10**15) for _ in range(60)])
    with pytest.raises(TooLargeError, match="partial sums"):
        heaviest_affordable(Family([law]), law.masses, Fraction(1, 2), Fraction(1, 4))
    with pytest.raises(TooLargeError, match="list its members"):
        heaviest_affordable(Opaque(Family([law])), law.masses, Fraction(1, 2), Fraction(1, 4))
