"""State that outlives an evaluation: globals, closures, attributes, and what caches hand out.

A cache, a log or a counter only accrues. That is allowed, and tested now and then by evaluating
an instance again without it. Any other change is an error, and is undone.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from constructions.errors import InputError
from verify.evaluation.places import placed
from verify.evaluation.reach import Found
from verify.evaluation.state.contents import entries, is_iterator, iterator_error
from verify.evaluation.state.snapshots import Snapshot, snapshot

# About this many entries are compared for each evaluation, so a large table is checked less often.
_ENTRIES_PER_EVALUATION = 100
_MAX_WATCHED = 20_000


class SharedState:
    def __init__(self, holders: Iterable[Found], earlier: "SharedState | None" = None) -> None:
        self.watched: list[tuple[Found, Snapshot]] = []
        self._accrued: dict[Snapshot, Found] = {}
        self._kept: list[tuple[Found, Snapshot]] = []
        self._size = self._credit = self._evaluations = self._next_test = 0
        first: dict[tuple[str, object], Snapshot] = {}
        if earlier is not None:
            # What has accrued since the claim first ran is no part of its starting point.
            self._evaluations, self._next_test = earlier._evaluations, earlier._next_test
            first = {f.key: s for s, f in earlier._accrued.items() if s.has_only_accrued()}
            self._kept = earlier._kept
        for found in holders:
            self._watch(found, first.get(found.key) or snapshot(found.value))
        for found, saved in self._kept:
            self._watch(found, saved)

    def _watch(self, found: Found, saved: Snapshot | None) -> None:
        if saved is not None:
            self.watched.append((found, saved))
            self._size += len(saved.saved) + 10

    def keep(self, found: Found, saved: Snapshot) -> None:
        """Watch what a cache has just stored, too."""
        if len(self.watched) < _MAX_WATCHED:
            self._kept.append((found, saved))
            self._watch(found, saved)

    def needs_a_test(self, is_decisive: bool) -> bool:
        """After an evaluation: whether to repeat it `as_at_first`. Raises InputError on a loss."""
        self._credit += _ENTRIES_PER_EVALUATION
        if self._credit < self._size and not is_decisive:
            return False
        self._credit = 0
        for found, saved in self.watched:
            if saved.is_untouched():
                continue
            if not saved.has_only_accrued():
                raise self._undone(found, "")
            self._accrued[saved] = found
        if not self._accrued:
            return False
        self._evaluations += 1
        if self._evaluations <= self._next_test and not is_decisive:
            return False
        self._next_test = max(self._next_test, self._evaluations * 4 // 3)
        for saved, found in self._accrued.items():
            if any(map(is_iterator, entries(saved.read()))):
                raise placed(iterator_error(f"an entry of {found.name}"), found.place)
        return True

    @contextmanager
    def as_at_first(self) -> Iterator[None]:
        accrued = [(saved, saved.read()) for saved in self._accrued]
        for saved, _ in accrued:
            saved.restore()
        try:
            yield
        finally:
            for saved, contents in accrued:
                saved.write(contents)

    def dependence(self) -> InputError:
        """The error for a claim that gives another result `as_at_first`."""
        return self._undone(next(iter(self._accrued.values())), ", and its result depends on that")

    def _undone(self, found: Found, consequence: str) -> InputError:
        for _, saved in self.watched:
            if not saved.is_untouched():
                saved.restore()
        message = (
            f"the claim changes {found.name}, which outlives one evaluation{consequence}; "
            "work on a copy, or make it inside the claim"
        )
        return placed(InputError(message), found.place)
