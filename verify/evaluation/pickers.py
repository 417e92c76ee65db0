"""The ways in which the engine plays a claim's free choices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from random import Random
from typing import Any, TypeAlias

from constructions.errors import InputError
from constructions.exact.rationals import parse_rational
from constructions.picks import first_admissible
from verify.claims.domains.source import Source
from verify.claims.run import CURRENT_RUN
from verify.claims.values import Json, abridged, plain
from verify.outcomes.witness import Choice

Admissible: TypeAlias = Callable[[Any], object] | None

_MOST_SCANNED = 10**6
_MOST_MISSES = 20_000


class StoredPickError(BaseException):
    """A stored choice does not fit the run. A claim's ``except Exception`` must not swallow it."""


def _size(options: Sequence[Any]) -> int:
    if type(options) is range:
        # `len` stops at 2**63.
        return max(0, -((options.start - options.stop) // options.step))
    return len(options)


def is_vast(options: Sequence[Any]) -> bool:
    """Whether there are too many options to go through, so that they can only be sampled."""
    return _size(options) > _MOST_SCANNED


def _any_scale(size: int, integer: Callable[[int, int], int]) -> int:
    """A position that is as likely to be near an end, at any scale, as anywhere."""
    span = size if integer(0, 1) else min(size, 1 << integer(0, size.bit_length()))
    offset = integer(0, span - 1)
    return offset if integer(0, 3) else size - 1 - offset


def _in_turn(options: Sequence[Any]) -> Iterator[int]:
    """Every position; or of vast options, a fixed sample without end."""
    size = _size(options)
    if size <= _MOST_SCANNED:
        return iter(range(size))
    integer = Random(0).randint
    return chain(range(16), [size - 1], (_any_scale(size, integer) for _ in repeat(None)))


def _next_admissible(
    name: str, options: Sequence[Any], admissible: Admissible, positions: Iterator[int]
) -> int | None:
    for misses, position in enumerate(positions):
        if admissible is None or admissible(options[position]):
            return position
        if misses == _MOST_MISSES and is_vast(options):
            error = InputError(
                f"the pick {name!r} has too many options to go through, and none of "
                f"{_MOST_MISSES:,} tried is admissible; give a range of the admissible ones"
            )
            if run := CURRENT_RUN.get():
                run.abort(error)
            raise error
    return None


def any_admissible(name: str, options: Sequence[Any], admissible: Admissible) -> Any:
    """The first admissible option, or the first of a sample if the options are vast."""
    position = _next_admissible(name, options, admissible, _in_turn(options))
    return None if position is None else options[position]


class RandomPicker:
    """Picks any admissible option, and often one picked before, which is how runs cycle."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._earlier: list[int] = []

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        position = _next_admissible(name, options, admissible, self._positions(_size(options)))
        if position is None:
            return None
        self._earlier.append(position)
        return options[position]

    def _positions(self, count: int) -> Iterator[int]:
        source = self._source
        earlier = source.choice(self._earlier) if self._earlier and source.chance(1, 6) else count
        if earlier < count:
            yield earlier
        while count > _MOST_SCANNED:
            yield _any_scale(count, source.integer)
        # A lazy shuffle, since the first few tries usually succeed.
        swapped: dict[int, int] = {}
        for done in range(count):
            chosen = source.integer(done, count - 1)
            yield swapped.get(chosen, chosen)
            swapped[chosen] = swapped.get(done, done)


@dataclass(slots=True)
class _Turn:
    """The position being played for one choice, and the admissible one after it."""

    positions: Iterator[int]
    current: int | None
    following: int | None = None
    has_looked_ahead: bool = False


class AllPicks:
    """Goes through every sequence of admissible choices, one run of the claim at a time.

    Where the options are vast it samples them, and never comes to an end.
    """

    def __init__(self) -> None:
        self._turns: list[_Turn] = []
        self._depth = 0

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        if self._depth == len(self._turns):
            positions = _in_turn(options)
            first = _next_admissible(name, options, admissible, positions)
            self._turns.append(_Turn(positions, first))
        turn = self._turns[self._depth]
        if not turn.has_looked_ahead:
            turn.following = _next_admissible(name, options, admissible, turn.positions)
            turn.has_looked_ahead = True
        self._depth += 1
        return None if turn.current is None else options[turn.current]

    def advance(self) -> bool:
        """Prepare the next run. False when there is none."""
        self._depth = 0
        while self._turns and self._turns[-1].following is None:
            self._turns.pop()
        if self._turns:
            self._turns[-1] = _Turn(self._turns[-1].positions, self._turns[-1].following)
        return bool(self._turns)


class HintedPicker:
    """Repeats the choices of an earlier run wherever they are still admissible."""

    def __init__(self, hints: Iterable[object]) -> None:
        self._hints = list(hints)[::-1]

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        hint = self._hints[-1] if self._hints else None
        alike: Iterable[Any] = (x for x in options if type(x) is type(hint) and x == hint)
        if type(options) is range:
            alike = [int(hint)] if isinstance(hint, int) and int(hint) in options else []
        chosen = first_admissible(name, alike, admissible)
        if chosen is None:
            chosen = any_admissible(name, options, admissible)
        # A pick with nothing admissible left no record, and so takes no hint.
        if chosen is not None and self._hints:
            self._hints.pop()
        return chosen


def _with_form(options: Sequence[Any], stored: Json) -> Iterator[Any]:
    candidates: Iterable[Any] = options
    if type(options) is range:
        candidates = []
        with suppress(InputError):
            number = int(parse_rational(str(stored)))
            candidates = [number] if number in options else []
    return (option for option in candidates if plain(option) == stored)


class StoredPicker:
    """Plays a witness's choices, and refuses any that is not admissible."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        self._remaining = list(reversed(choices))

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        if not is_vast(options) and any_admissible(name, options, admissible) is None:
            return None
        if not self._remaining or self._remaining[-1].name != name:
            raise StoredPickError(f"the witness does not give the choice {name!r}")
        stored: Json = self._remaining.pop().value
        chosen = first_admissible(name, _with_form(options, stored), admissible)
        if chosen is None:
            raise StoredPickError(f"{abridged(stored)} is not admissible as the choice {name!r}")
        return chosen

    def finish(self) -> None:
        if self._remaining:
            raise InputError(f"the claim never makes the choice {self._remaining[-1].name!r}")
