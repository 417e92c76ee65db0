"""The least and the greatest of each input over many instances, and how many of them differ."""

import json
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from constructions.exact.rationals import approximate
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event
from verify.claims.values import plain
from verify.evaluation.instances import Instance
from verify.outcomes.reach import DIMENSION, Range

Number: TypeAlias = int | Fraction

POINTS = "points"
_COMPARED_BY_VALUE = frozenset({int, Fraction, Distribution, Family, Event})


class Ranges:
    def __init__(self) -> None:
        self.ends: dict[str, tuple[Number, Number]] = {}
        self.units: dict[str, str] = {}
        self.most_points = 0

    def include(self, instances: list[Instance]) -> None:
        """A batch at a time, which is several times quicker than one by one."""
        if not instances:
            return
        sizes = [
            len(space)
            for instance in instances
            for name, space in instance.spaces.items()
            if name != DIMENSION
        ]
        self.most_points = max([self.most_points, *sizes])
        if sizes and POINTS not in instances[0].values:
            self._widen(POINTS, POINTS, sizes)
        for name in instances[0].values:
            # Neighbours in a climb share most of their values.
            different = {id(each.values[name]): each for each in instances}.values()
            measures = [each.domains[name].measure(each.values[name]) for each in different]
            self._widen(name, measures[0][1], _extremes([number for number, _ in measures]))

    def absorb(self, later: "Ranges") -> None:
        self.most_points = max(self.most_points, later.most_points)
        for name, ends in later.ends.items():
            self._widen(name, later.units.get(name, ""), ends)

    def _widen(self, name: str, unit: str, numbers: Iterable[Number]) -> None:
        known = [*self.ends.get(name, ()), *numbers]
        self.ends[name] = min(known), max(known)
        if unit:
            self.units[name] = unit

    def as_json(self) -> dict[str, Range]:
        return {name: (plain(low), plain(high)) for name, (low, high) in self.ends.items()}


def _extremes(numbers: list[Any]) -> list[Number]:
    """Those that may be the least or the greatest. Comparing every fraction would be slow."""
    if type(numbers[0]) is int:
        return [min(numbers), max(numbers)]
    try:
        rough = [top / bottom for top, bottom in map(Fraction.as_integer_ratio, numbers)]
    except (OverflowError, AttributeError):
        rough = list(map(approximate, numbers))
    ends = min(rough), max(rough)
    return [number for number, near in zip(numbers, rough, strict=True) if near in ends]


def identity(instance: Instance) -> Hashable:
    """The values themselves where they compare by value, which is much quicker than their JSON."""
    if _COMPARED_BY_VALUE.issuperset(map(type, values := tuple(instance.values.values()))):
        return values
    return tuple(
        value
        if type(value) in _COMPARED_BY_VALUE
        else json.dumps(instance.domains[name].to_json(value))
        for name, value in instance.values.items()
    )
