"""A source that notes what a claim's domains ask of it, and so what a search can vary."""

from fractions import Fraction

from constructions.measures.space import Space
from verify.claims.domains.containers import ANY_LENGTH
from verify.claims.domains.scope import Points, SpaceName
from verify.claims.domains.source import SeededSource


class SurveyingSource(SeededSource):
    def __init__(self, points: tuple[int, int]) -> None:
        super().__init__("survey", points=points)
        self.fixed: dict[SpaceName, set[Space]] = {}
        self.free: dict[SpaceName, None] = {}
        self.longest = 0
        self.largest_integer = 0
        self.has_fractions = False

    def _fixed(self, name: SpaceName | Space, points: Points) -> Space:
        space = super()._fixed(name, points)
        if not isinstance(name, Space):
            self.fixed.setdefault(name, set()).add(space)
        return space

    def _new_space(self, name: SpaceName) -> Space:
        self.free[name] = None
        return super()._new_space(name)

    def how_many(self, least: int, usual: int, most: int | None) -> int:
        if least != most:
            self.longest = max(self.longest, ANY_LENGTH if most is None else most)
        return super().how_many(least, usual, most)

    def huge(self, most: int) -> int:
        self.largest_integer = max(self.largest_integer, most)
        return 1

    def tiny(self) -> int:
        self.has_fractions = True
        return 2

    def rational(self, low: Fraction, high: Fraction) -> Fraction:
        self.has_fractions = True
        return super().rational(low, high)
