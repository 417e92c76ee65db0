"""Hypothesis strategies that share no code with the product's own generators."""

from fractions import Fraction

from hypothesis import strategies as st

from constructions import Distribution, Family, Space

scales = st.fractions(Fraction(1, 12), 1, max_denominator=12)


def spaces(max_points=5):
    return st.integers(1, max_points).map(Space)


def laws_on(space, max_weight=6):
    weights = st.lists(st.integers(0, max_weight), min_size=len(space), max_size=len(space))
    return weights.filter(any).map(lambda row: Distribution.normalized(row, space))


def events_on(space):
    return st.sets(st.sampled_from(space.points)).map(space.event)


def families_on(space, max_members=3, max_weight=6):
    return st.lists(laws_on(space, max_weight), min_size=1, max_size=max_members).map(Family)


def small_families(max_points=5, max_members=3, max_weight=6):
    return spaces(max_points).flatmap(lambda space: families_on(space, max_members, max_weight))
