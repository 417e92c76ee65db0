"""Domains of adaptive processes, and of events and other values that depend on the past."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.processes import (
    AdaptiveProcess,
    History,
    Predictable,
    all_histories,
    describe_history,
)
from constructions.measures.space import Event, Space
from verify.claims.domains.base import Domain, Merge, Size
from verify.claims.domains.containers import Sequences
from verify.claims.domains.mapped import Mapped
from verify.claims.domains.measures import distributions, events
from verify.claims.domains.members import members_of
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json, abridged, json_list, plain

T = TypeVar("T")

# A larger tree shares this many values among its histories, so that drawing it stays cheap.
_MAX_FRESH_VALUES = 7


class Predictables(Mapped[tuple[T, ...], Predictable[T]]):
    """One value of a domain for each history shorter than the horizon."""

    def __init__(self, element: Domain[T], space: Space, horizon: int) -> None:
        self._element, self._space, self._horizon = element, space, horizon
        self._histories = all_histories(space, horizon)
        count = len(self._histories)
        super().__init__(Sequences(element, count, count), self._table, self._row)

    def _table(self, row: Iterable[T]) -> Predictable[T]:
        return Predictable(dict(zip(self._histories, row, strict=True)))

    def _row(self, value: Predictable[T]) -> tuple[T, ...]:
        return tuple(map(value, self._histories))

    def draw(self, source: Source) -> Predictable[T]:
        return self.starting_with(self._element.draw(source), source)

    def starting_with(self, first: T, source: Source) -> Predictable[T]:
        """A random value whose first round is given."""
        count = len(self._histories)
        fresh = min(count, _MAX_FRESH_VALUES if source.chance(3, 4) else source.integer(1, 2))
        row = [first, *(self._element.draw(source) for _ in range(fresh - 1))]
        return self._table(row + [source.choice(row) for _ in range(count - fresh)])

    def to_json(self, value: Predictable[T]) -> Json:
        return [[plain(past), self._element.to_json(value(past))] for past in self._histories]

    def from_json(self, data: Json, scope: Scope) -> Predictable[T]:
        entries = json_list(data, "a table of histories", len(self._histories))
        row = []
        for entry, history in zip(entries, self._histories, strict=True):
            past, item = json_list(entry, "a history with its value", 2)
            if past != plain(history):
                raise InputError(f"the history {plain(history)} is due, not {abridged(past)}")
            row.append(self._element.from_json(item, scope))
        return self._table(row)

    def show(self, value: Predictable[T]) -> str:
        shown = (f"{describe_history(h)}: {self._element.show(item)}" for h, item in value.items())
        return "; ".join(shown)

    def simpler(self, value: Predictable[T]) -> Iterator[Predictable[T]]:
        row = self._row(value)
        yield from (self._table([item] * len(row)) for item in row[:_MAX_FRESH_VALUES])
        yield from super().simpler(value)

    def merged(self, value: Predictable[T], merge: Merge) -> Predictable[T]:
        row = self.inner.merged(self._row(value), merge)
        if self._space != merge.old:
            return self._table(row)
        lost = merge.old[merge.lost]
        kept = (item for past, item in zip(self._histories, row, strict=True) if lost not in past)
        return Predictables(self._element, merge.new, self._horizon)._table(kept)

    def fit(self, value: Predictable[T], scope: Scope) -> Predictable[T] | None:
        """Cut the table to the horizon, or let a new history inherit from its parent."""
        given = dict(value.items())
        table: dict[History, T] = {}
        for past in self._histories:
            item = self._element.fit(given[past], scope) if past in given else table[past[:-1]]
            if item is None:
                return None
            table[past] = item
        return Predictable(table)

    def size(self, value: Predictable[T]) -> Size:
        return super().size(value)._replace(steps=0)


class AdaptiveProcesses(Domain[AdaptiveProcess]):
    def __init__(self, laws: Domain[Distribution], shortest: int, longest: int) -> None:
        self._laws, self._shortest, self._longest = laws, shortest, longest

    def _tables(self, space: Space, horizon: int) -> Predictables[Distribution]:
        return Predictables(self._laws, space, horizon)

    def _open(
        self, process: AdaptiveProcess
    ) -> tuple[Predictables[Distribution], Predictable[Distribution]]:
        """The process as a table of laws, with that table's domain."""
        histories = all_histories(process.space, process.horizon)
        table = Predictable({past: process.law_after(past) for past in histories})
        return self._tables(process.space, process.horizon), table

    def _horizons(self, scope: Scope) -> range:
        return range(self._shortest, max(self._shortest, min(self._longest, scope.length)) + 1)

    def draw(self, source: Source) -> AdaptiveProcess:
        first = self._laws.draw(source)
        if not isinstance(first, Distribution):
            raise InputError("adaptive_processes needs a domain of distributions, or a family")
        horizon = source.integer(
            min(self._shortest + source.interior, self._longest), self._longest
        )
        table = self._tables(first.space, horizon).starting_with(first, source)
        return AdaptiveProcess(table, horizon)

    def to_json(self, value: AdaptiveProcess) -> Json:
        tables, table = self._open(value)
        return tables.to_json(table)

    def from_json(self, data: Json, scope: Scope) -> AdaptiveProcess:
        entries = [
            json_list(row, "a history with its law", 2) for row in json_list(data, "a process")
        ]
        horizon = 1 + len(json_list(entries[-1][0], "a history")) if entries else 0
        if not self._shortest <= horizon <= self._longest:
            wanted = " to ".join(map(str, sorted({self._shortest, self._longest})))
            raise InputError(f"the process must have {wanted} rounds, not {horizon}")
        space = self._laws.from_json(entries[0][1], scope).space
        return AdaptiveProcess(self._tables(space, horizon).from_json(data, scope), horizon)

    def enumerate(self, scope: Scope) -> Iterator[AdaptiveProcess] | None:
        laws = self._laws.enumerate(scope)
        if laws is None:
            return None
        listings = [
            (horizon, self._tables(space, horizon).enumerate(scope))
            for space in {law.space for law in laws}
            for horizon in self._horizons(scope)
        ]
        if any(tables is None for _, tables in listings):
            return None
        return (AdaptiveProcess(t, horizon) for horizon, tables in listings for t in tables or ())

    def extent(self, scope: Scope) -> str:
        longest = self._horizons(scope)[-1]
        rounds = f"T ≤ {longest}" if longest < self._longest else ""
        return ", ".join(filter(None, (rounds, self._laws.extent(scope))))

    def simpler(self, value: AdaptiveProcess) -> Iterator[AdaptiveProcess]:
        tables, table = self._open(value)
        if value.horizon > self._shortest:
            shorter = all_histories(value.space, value.horizon - 1)
            for start in ((), *((x,) for x in value.space)):
                rest = {past: table((*start, *past)) for past in shorter}
                yield AdaptiveProcess(rest, value.horizon - 1)
        yield from (AdaptiveProcess(other, value.horizon) for other in tables.simpler(table))

    def rounded(self, value: AdaptiveProcess, denominator: int) -> AdaptiveProcess:
        tables, table = self._open(value)
        return AdaptiveProcess(tables.rounded(table, denominator), value.horizon)

    def merged(self, value: AdaptiveProcess, merge: Merge) -> AdaptiveProcess:
        tables, table = self._open(value)
        return AdaptiveProcess(tables.merged(table, merge), value.horizon)

    def nearby(self, value: AdaptiveProcess, source: Source) -> AdaptiveProcess:
        tables, table = self._open(value)
        return AdaptiveProcess(tables.nearby(table, source), value.horizon)

    def fit(self, value: AdaptiveProcess, scope: Scope) -> AdaptiveProcess | None:
        horizon = min(max(value.horizon, self._shortest), self._longest)
        table = self._tables(value.space, horizon).fit(self._open(value)[1], scope)
        return None if table is None else AdaptiveProcess(table, horizon)

    def size(self, value: AdaptiveProcess) -> Size:
        tables, table = self._open(value)
        return tables.size(table)._replace(steps=value.horizon)

    def measure(self, value: AdaptiveProcess) -> tuple[int, str]:
        return value.horizon, "rounds"

    def on_boundary(self, value: AdaptiveProcess) -> bool:
        tables, table = self._open(value)
        return value.horizon == self._shortest != self._longest or tables.on_boundary(table)

    def symbolic(self, symbols: Symbols) -> AdaptiveProcess:
        horizon = symbols.count("rounds", self._shortest, self._longest)
        first = self._laws.symbolic(symbols)
        later = all_histories(first.space, horizon)[1:]
        return AdaptiveProcess(
            {(): first} | {h: self._laws.symbolic(symbols) for h in later}, horizon
        )


def adaptive_processes(
    laws: Domain[Distribution] | DistributionClass | None = None,
    *,
    horizon: int | None = None,
    max_horizon: int = 3,
) -> Domain[AdaptiveProcess]:
    """Processes whose every conditional law comes from `laws`: a domain, or a family.

    ``lambda mu, sigma: adaptive_processes(smooth(mu, sigma))`` gives the σ-smooth ones, and
    ``lambda U: adaptive_processes(U)`` the U-constrained ones. By default any law may occur.
    `horizon` fixes the number of rounds; otherwise the search goes up to `max_horizon`.
    """
    if isinstance(laws, DistributionClass):
        laws = members_of(laws)
    if not (laws is None or isinstance(laws, Domain)):
        raise InputError(
            "adaptive_processes takes a domain of distributions or a family, "
            "as in adaptive_processes(smooth(mu, sigma))"
        )
    shortest, longest = (1, max_horizon) if horizon is None else (horizon, horizon)
    if not (isinstance(longest, int) and longest >= 1):
        raise InputError(f"the horizon must be a positive integer, not {longest!r}")
    return AdaptiveProcesses(laws or distributions(), int(shortest), int(longest))


def predictable(values: Domain[T], process: AdaptiveProcess) -> Domain[Predictable[T]]:
    """A value of a domain for each round of the process, chosen from the earlier points."""
    if not (isinstance(values, Domain) and isinstance(process, AdaptiveProcess)):
        raise InputError(
            "a predictable input needs the process that it follows: write "
            "A=lambda x: predictable_events(x), or c=lambda x: predictable(rationals(0, 1), x)"
        )
    return Predictables(values, process.space, process.horizon)


def predictable_events(process: AdaptiveProcess) -> Domain[Predictable[Event]]:
    """Events A_t = ``A(history)``, as in ``A=lambda x: predictable_events(x)``."""
    return predictable(events(space=getattr(process, "space", None)), process)
