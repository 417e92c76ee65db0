"""The domain of sequences of disjoint events."""

from collections.abc import Iterable, Iterator

from constructions.errors import InputError
from constructions.measures.space import Event, Space, are_disjoint
from verify.claims.domains.base import Domain, DomainOnSpace, Merge, Size
from verify.claims.domains.measures import events
from verify.claims.domains.scope import Points, Scope, SpaceName, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json, json_list

_MAX_LISTED_POINTS = 6


def _by_label(space: Space, labels: Iterable[int]) -> tuple[Event, ...]:
    """One event for each positive label that some point has, in order of the labels."""
    masks: dict[int, int] = {}
    for position, label in enumerate(labels):
        masks[label] = masks.get(label, 0) | 1 << position
    return tuple(Event(space, masks[label]) for label in sorted(masks) if label)


def _all_sequences(free: Event) -> Iterator[tuple[Event, ...]]:
    for first in filter(None, free.subsets()):
        yield (first,)
        yield from ((first, *rest) for rest in _all_sequences(free - first))


class DisjointEvents(DomainOnSpace[tuple[Event, ...]]):
    def draw(self, source: Source) -> tuple[Event, ...]:
        space = self.space(source)
        if source.chance(1, 3):
            return _by_label(space, source.shuffled(range(1, len(space) + 1)))
        return _by_label(space, [source.integer(0, len(space)) for _ in space]) or (space.whole,)

    def from_json(self, data: Json, scope: Scope) -> tuple[Event, ...]:
        one = events(space=self.space(scope))
        sets = tuple(one.from_json(item, scope) for item in json_list(data, "the events"))
        if not (sets and all(sets) and are_disjoint(sets)):
            raise InputError("there must be at least one event, all non-empty and disjoint")
        return sets

    def enumerate(self, scope: Scope) -> Iterator[tuple[Event, ...]] | None:
        space = self.space(scope)
        return _all_sequences(space.whole) if len(space) <= _MAX_LISTED_POINTS else None

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: tuple[Event, ...]) -> Iterator[tuple[Event, ...]]:
        for i, event in enumerate(value):
            yield value[:i] + value[i + 1 :]
            yield from ((*value[:i], event - [point], *value[i + 1 :]) for point in event)

    def merged(self, value: tuple[Event, ...], merge: Merge) -> tuple[Event, ...]:
        return tuple(filter(None, map(merge.event, value)))

    def size(self, value: tuple[Event, ...]) -> Size:
        return Size(steps=len(value), detail=sum(map(len, value)))

    def symbolic(self, symbols: Symbols) -> tuple[Event, ...]:
        unused = self.space(symbols).whole
        sets: list[Event] = []
        while unused:
            # The empty event comes first, and ends the sequence.
            event = symbols.choice(list(unused.subsets())[not sets :])
            if not event:
                break
            sets.append(event)
            unused -= event
        return tuple(sets)


def disjoint_events(
    points: Points = None, *, space: SpaceName | Space = None
) -> Domain[tuple[Event, ...]]:
    """Tuples of one or more disjoint, non-empty events. They need not cover the space."""
    return DisjointEvents(points, space)
