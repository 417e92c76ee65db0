"""Domains as Hypothesis strategies."""

from collections.abc import Callable
from typing import TypeVar

from hypothesis import strategies as st

from verify.claims.domains.source import Source

T = TypeVar("T")


class HypothesisSource(Source):
    def __init__(self, draw: st.DrawFn, max_points: int) -> None:
        super().__init__(points=(1, max_points))
        self._draw = draw

    def integer(self, low: int, high: int) -> int:
        return self._draw(st.integers(low, high))


def strategy_for(draw_value: Callable[[Source], T], max_points: int) -> st.SearchStrategy[T]:
    @st.composite
    def values(draw: st.DrawFn) -> T:
        source = HypothesisSource(draw, max_points)
        source.begin()
        return draw_value(source)

    return values()
