"""Strategies and naive definitions for processes and for spaces with divisible cells."""

import math
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from constructions.measures.divisible import DivisibleSpace
from tests.strategies import events_on, laws_on, spaces


@st.composite
def process_tables(draw):
    """A space, a horizon, and a law for every history."""
    space, horizon = draw(spaces(3)), draw(st.integers(1, 3))
    histories = (past for t in range(horizon) for past in product(space, repeat=t))
    return space, horizon, {past: draw(laws_on(space, 3)) for past in histories}


def naive_paths(space, horizon, table):
    chances = {
        path: math.prod(table[path[:t]][x] for t, x in enumerate(path))
        for path in product(space, repeat=horizon)
    }
    return {path: p for path, p in chances.items() if p}


@st.composite
def portions(draw, max_points=4):
    space = draw(spaces(max_points))
    cells = draw(events_on(space))
    halves = st.sampled_from([1, Fraction(1, 2), 0])
    fractions = [draw(halves if x in cells else st.sampled_from([1, 0])) for x in space]
    return DivisibleSpace(space, cells).portion(fractions)
