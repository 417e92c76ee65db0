"""A strategy for small families of every kind: listed, smooth and total-variation balls."""

from hypothesis import strategies as st

from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from tests.strategies import laws_on, scales, small_families, spaces


def listed_or_constrained(max_points=5, max_weight=30):
    bases = spaces(max_points).flatmap(lambda space: laws_on(space, max_weight))
    return st.one_of(
        small_families(max_points, 3, max_weight),
        st.builds(SmoothFamily, bases, scales),
        st.builds(TotalVariationBall, bases, scales),
    )
