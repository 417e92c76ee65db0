"""The domain of finite hypothesis classes."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from constructions.errors import InputError
from constructions.learning.classes import HypothesisClass, intervals, singletons, thresholds
from constructions.measures.space import Event, Space
from verify.claims.domains.base import Domain, DomainOnSpace, Merge, Size
from verify.claims.domains.measures import events
from verify.claims.domains.scope import Points, Scope, SpaceName, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json, json_list, plain

_MAX_LISTED_POINTS = 8
# The classes on this many points are few enough to list, whatever their size.
_FULLY_LISTED_POINTS = 2


def _sorted_class(members: Iterable[Event]) -> HypothesisClass:
    return HypothesisClass(sorted(members, key=lambda f: f.mask))


class HypothesisClasses(DomainOnSpace[HypothesisClass]):
    def __init__(self, points: Points, space: SpaceName | Space, least: int, most: int) -> None:
        super().__init__(points, space)
        self._least, self._most = least, most

    def draw(self, source: Source) -> HypothesisClass:
        space = self.space(source)
        members: list[Event] = []
        if source.chance(1, 3):
            # Random classes are seldom chains or sparse, and many bounds are tight on those.
            named = source.choice((thresholds, thresholds, intervals, singletons))
            members = source.shuffled(named(space).members)[: self._most]
        one = events(space=space)
        count = self._least if members else source.integer(self._least, self._most)
        members += [one.draw(source) for _ in range(count - len(members))]
        return self._filled(members, space)

    def _filled(self, members: Iterable[Event], space: Space) -> HypothesisClass:
        masks = {f.mask for f in members}
        spare = (mask for mask in range(self._fewest(space)) if mask not in masks)
        while len(masks) < self._fewest(space):
            masks.add(next(spare))
        return _sorted_class(Event(space, mask) for mask in masks)

    def _fewest(self, space: Space) -> int:
        return min(self._least, space.whole.mask + 1)

    def to_json(self, value: HypothesisClass) -> Json:
        return [plain(f) for f in value]

    def from_json(self, data: Json, scope: Scope) -> HypothesisClass:
        space = self.space(scope)
        one = events(space=space)
        listed = [one.from_json(f, scope) for f in json_list(data, "a hypothesis class")]
        functions = HypothesisClass(listed, space)
        if len(functions) < self._fewest(space):
            raise InputError(f"the class needs at least {self._least} different functions")
        return functions

    def show(self, value: HypothesisClass) -> str:
        return str(value)

    def _counts(self, scope: Scope) -> range:
        space = self.space(scope)
        reach = self._most if len(space) <= _FULLY_LISTED_POINTS else scope.length + 1
        fewest = self._fewest(space)
        return range(fewest, max(fewest, min(self._most, reach, space.whole.mask + 1)) + 1)

    def enumerate(self, scope: Scope) -> Iterator[HypothesisClass] | None:
        space = self.space(scope)
        if len(space) > _MAX_LISTED_POINTS:
            return None
        listed = list(space.events())
        return (HypothesisClass(c) for k in self._counts(scope) for c in combinations(listed, k))

    def extent(self, scope: Scope) -> str:
        most = self._counts(scope)[-1]
        return f"functions ≤ {most}" if most <= self.space(scope).whole.mask else ""

    def simpler(self, value: HypothesisClass) -> Iterator[HypothesisClass]:
        members = value.members
        if len(members) > 1:
            yield from (
                HypothesisClass(members[:i] + members[i + 1 :]) for i in range(len(members))
            )
        for point in value.space:
            if any(point in f for f in members):
                yield _sorted_class(f - [point] for f in members)
        for i, f in enumerate(members):
            yield from (_sorted_class((*members[:i], f - [x], *members[i + 1 :])) for x in f)

    def merged(self, value: HypothesisClass, merge: Merge) -> HypothesisClass:
        return _sorted_class(map(merge.event, value))

    def nearby(self, value: HypothesisClass, source: Source) -> HypothesisClass:
        members = source.shuffled(value.members)
        neighbour = events(space=value.space).nearby(members[0], source)
        grows = len(members) < self._most and source.chance(1, 3)
        return self._filled([neighbour, *members[0 if grows else 1 :]], value.space)

    def size(self, value: HypothesisClass) -> Size:
        return Size(members=len(value), detail=sum(map(len, value)))

    def measure(self, value: HypothesisClass) -> tuple[int, str]:
        return len(value), "functions"

    def symbolic(self, symbols: Symbols) -> HypothesisClass:
        space = self.space(symbols)
        total = space.whole.mask + 1
        symbols.covers("each class in one order")
        count = symbols.count("functions", self._fewest(space), min(self._most, total))
        masks = [-1]
        for left in range(count, 0, -1):
            masks.append(symbols.choice(range(masks[-1] + 1, total - left + 1)))
        return HypothesisClass(Event(space, mask) for mask in masks[1:])


def hypothesis_classes(
    points: Points = None,
    *,
    space: SpaceName | Space = None,
    min_functions: int = 1,
    max_functions: int = 8,
) -> Domain[HypothesisClass]:
    """Classes of 0/1 functions on the claim's space. A class iterates its members, as events.

    The search goes up to `max_functions`. A class has at least `min_functions`, or every function
    if the space has fewer. ``sampled_from(F.members)`` then picks one member.
    """
    if not 1 <= min_functions <= max_functions:
        raise InputError(f"no class has from {min_functions} to {max_functions} functions")
    return HypothesisClasses(points, space, min_functions, max_functions)
