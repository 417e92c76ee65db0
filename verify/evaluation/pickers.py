"""The ways in which the engine plays a claim's free choices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from constructions.errors import InputError
from constructions.picks import first_admissible
from verify.claims.domains.source import Source
from verify.claims.values import Json, abridged, plain
from verify.outcomes.witness import Choice

Admissible: TypeAlias = Callable[[Any], object] | None


class StoredPickError(BaseException):
    """A stored choice does not fit the run. A claim's ``except Exception`` must not swallow it."""


class RandomPicker:
    """Picks any admissible option, and often one picked before, which is how runs cycle."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._earlier: list[int] = []

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        for position in self._positions(len(options)):
            if admissible is None or admissible(options[position]):
                self._earlier.append(position)
                return options[position]
        return None

    def _positions(self, count: int) -> Iterator[int]:
        source = self._source
        earlier = source.choice(self._earlier) if self._earlier and source.chance(1, 6) else count
        if earlier < count:
            yield earlier
        # A lazy shuffle, since the first few tries usually succeed.
        swapped: dict[int, int] = {}
        for done in range(count):
            chosen = source.integer(done, count - 1)
            yield swapped.get(chosen, chosen)
            swapped[chosen] = swapped.get(done, done)


class AllPicks:
    """Goes through every sequence of admissible choices, one run of the claim at a time."""

    def __init__(self) -> None:
        # For each choice of the current run, the positions that are still to be tried.
        self._pending: list[list[int]] = []
        self._depth = 0

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        if self._depth == len(self._pending):
            allowed = [i for i, x in enumerate(options) if admissible is None or admissible(x)]
            self._pending.append(allowed[::-1])
        positions = self._pending[self._depth]
        self._depth += 1
        return options[positions[-1]] if positions else None

    def advance(self) -> bool:
        """Prepare the next run. False when there is none."""
        self._depth = 0
        while self._pending and len(self._pending[-1]) <= 1:
            self._pending.pop()
        if self._pending:
            self._pending[-1].pop()
        return bool(self._pending)


class HintedPicker:
    """Repeats the choices of an earlier run wherever they are still admissible."""

    def __init__(self, hints: Iterable[object]) -> None:
        self._hints = iter(hints)

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        hint = next(self._hints, None)
        alike = (option for option in options if type(option) is type(hint) and option == hint)
        chosen = first_admissible(name, alike, admissible)
        return first_admissible(name, options, admissible) if chosen is None else chosen


class StoredPicker:
    """Plays a witness's choices, and refuses any that is not admissible."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        self._remaining = list(reversed(choices))

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        if first_admissible(name, options, admissible) is None:
            return None
        if not self._remaining or self._remaining[-1].name != name:
            raise StoredPickError(f"the witness does not give the choice {name!r}")
        stored: Json = self._remaining.pop().value
        chosen = first_admissible(name, (x for x in options if plain(x) == stored), admissible)
        if chosen is None:
            raise StoredPickError(f"{abridged(stored)} is not admissible as the choice {name!r}")
        return chosen

    def finish(self) -> None:
        if self._remaining:
            raise InputError(f"the claim never makes the choice {self._remaining[-1].name!r}")
