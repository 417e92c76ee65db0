"""The pairs (A_i, μ_i) that Lemma 18 takes from Lemma 17, as a domain of inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any

from constructions import Distribution, Event, InputError, Space, maximum, minimum
from verify import (
    Domain,
    EmptyDomainError,
    Merge,
    Scope,
    Size,
    Source,
    Symbols,
    distributions,
    events,
    sequences,
)

_LAWS = distributions()


@dataclass(frozen=True)
class Pairs:
    """Disjoint sets, each with a distribution that puts some mass on it."""

    sets: tuple[Event, ...]
    members: tuple[Distribution, ...]

    def __len__(self) -> int:
        return len(self.sets)

    def __getitem__(self, part: slice) -> "Pairs":
        return Pairs(self.sets[part], self.members[part])

    @property
    def own_mass(self) -> Fraction:
        """The largest η with μ_i(A_i) ≥ η for all i."""
        return minimum(mu(A) for A, mu in zip(self.sets, self.members, strict=True))

    @property
    def spill(self) -> Fraction:
        """The least γ with μ_i(A_j) ≤ γ for all i ≠ j."""
        others = permutations(range(len(self)), 2)
        return maximum([Fraction(0), *(self.members[i](self.sets[j]) for i, j in others)])


class PairsDomain(Domain[Pairs]):
    """From `least` to `most` pairs on the claim's space. Most draws spill little, as Lemma 17's."""

    def __init__(self, least: int = 1, most: int = 3) -> None:
        self._least, self._most = least, most
        self._sets = sequences(events(), min_length=least, max_length=most)
        self._members = sequences(_LAWS, min_length=least, max_length=most)

    def _counts(self, space: Space) -> range:
        if len(space) < self._least:
            raise EmptyDomainError(f"{self._least} disjoint sets need as many points")
        return range(self._least, min(self._most, len(space)) + 1)

    def draw(self, source: Source) -> Pairs:
        space = source.space()
        counts = self._counts(space)
        count = max(source.choice(counts), source.choice(counts))
        spare = [source.integer(-1, count - 1) for _ in range(len(space) - count)]
        owners = source.shuffled([*range(count), *spare])
        boost = source.choice((1, 10, 100))
        members = []
        for i in range(count):
            weights = list(source.weights(len(space)))
            weights[owners.index(i)] += 1
            favoured = (
                w * boost if j in (i, -1) else w for w, j in zip(weights, owners, strict=True)
            )
            members.append(Distribution.from_integers(favoured, space))
        return Pairs(_owned(space, owners, count), tuple(members))

    def from_json(self, data: Any, scope: Scope) -> Pairs:
        if not isinstance(data, dict) or data.keys() != {"sets", "members"}:
            raise InputError('the pairs must be an object with "sets" and "members"')
        sets = self._sets.from_json(data["sets"], scope)
        pairs = Pairs(sets, self._members.from_json(data["members"], scope))
        overlap = not all(A.isdisjoint(B) for A, B in combinations(sets, 2))
        if len(sets) != len(pairs.members) or overlap or pairs.own_mass == 0:
            raise InputError("the sets must be disjoint, each with a member that has mass on it")
        return pairs

    def show(self, value: Pairs) -> str:
        pairs = enumerate(zip(value.sets, value.members, strict=True), 1)
        return ", ".join(f"(A_{i} = {A}, μ_{i} = {mu})" for i, (A, mu) in pairs)

    def _most_listed(self, scope: Scope) -> int:
        return min(self._most, max(self._least, scope.length))

    def enumerate(self, scope: Scope) -> Iterator[Pairs] | None:
        laws = _LAWS.enumerate(scope)
        return None if laws is None else self._pairs_of(list(laws), scope)

    def _pairs_of(self, laws: list[Distribution], scope: Scope) -> Iterator[Pairs]:
        for count in range(self._least, self._most_listed(scope) + 1):
            for owners in _ownerships(scope.space(), count):
                sets = _owned(scope.space(), owners, count)
                for members in product(*([mu for mu in laws if mu(A) > 0] for A in sets)):
                    yield Pairs(sets, members)

    def extent(self, scope: Scope) -> str:
        return f"≤ {self._most_listed(scope)} pairs, denominators ≤ {scope.denominator}"

    def simpler(self, value: Pairs) -> Iterator[Pairs]:
        sets, members = value.sets, value.members
        for i in range(len(value)):
            yield Pairs(sets[:i] + sets[i + 1 :], members[:i] + members[i + 1 :])
        yield from (Pairs(s, members) for s in self._sets.simpler(sets) if len(s) == len(value))
        yield from (Pairs(sets, m) for m in self._members.simpler(members) if len(m) == len(value))

    def rounded(self, value: Pairs, denominator: int) -> Pairs:
        return Pairs(value.sets, self._members.rounded(value.members, denominator))

    def merged(self, value: Pairs, merge: Merge) -> Pairs:
        return Pairs(
            self._sets.merged(value.sets, merge), self._members.merged(value.members, merge)
        )

    def nearby(self, value: Pairs, source: Source) -> Pairs:
        members, i = list(value.members), source.integer(0, len(value) - 1)
        members[i] = _LAWS.nearby(members[i], source)
        return Pairs(value.sets, tuple(members)) if members[i](value.sets[i]) > 0 else value

    def size(self, value: Pairs) -> Size:
        parts = Size.total([self._sets.size(value.sets), self._members.size(value.members)])
        return parts._replace(members=len(value), steps=0)

    def measure(self, value: Pairs) -> tuple[int, str]:
        return len(value), "pairs"

    def on_boundary(self, value: Pairs) -> bool:
        return len(value) == 1 or any(map(_LAWS.on_boundary, value.members))

    def symbolic(self, symbols: Symbols) -> Pairs:
        space = symbols.space()
        count = symbols.count("pairs", self._least, self._counts(space)[-1])
        sets = _owned(space, symbols.choice(list(_ownerships(space, count))), count)
        members = tuple(_LAWS.symbolic(symbols) for _ in sets)
        for A, mu in zip(sets, members, strict=True):
            symbols.assume(mu(A) > 0)
        return Pairs(sets, members)


def _ownerships(space: Space, count: int) -> Iterator[tuple[int, ...]]:
    """Every way to give the points owners, so that none of the `count` sets is empty."""
    return filter(set(range(count)).issubset, product(range(-1, count), repeat=len(space)))


def _owned(space: Space, owners: Sequence[int], count: int) -> tuple[Event, ...]:
    """Set i holds the points whose owner is i. The owner −1 leaves a point out."""
    return tuple(
        space.event(x for x, owner in zip(space, owners, strict=True) if owner == i)
        for i in range(count)
    )
