"""Finite randomised algorithms on data sets, each with its exact output law."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from constructions.arguments import expect, expect_function
from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.operations import push_forward
from constructions.measures.space import Point, Space, SpaceLike, as_space, same_space
from constructions.privacy.weights import weighted_average

DataSet: TypeAlias = tuple[Point, ...]
# What a mechanism sees of a data set: the positions of its records, or the tally of their kinds.
View: TypeAlias = tuple[int, ...]

MAX_STEPS = 3_000_000


class Neighbours(NamedTuple):
    """The laws on two data sets that differ in one entry. ``datasets()`` builds the two."""

    first_law: Distribution
    second_law: Distribution
    datasets: Callable[[], tuple[DataSet, DataSet]]


class Mechanism:
    """A randomised algorithm on data sets of `size` entries, each a point of `records`.

    `law` maps a data set, as a tuple, to the law of the output: a `Distribution` on `outputs`, or
    its masses, which may be exact reals. Calling the mechanism gives that law. If the order of the
    entries does not matter, `CountingMechanism` reaches far larger sizes.

    >>> first_entry = Mechanism(lambda data: {data[0]: 1}, records=2, size=3, outputs=2)
    >>> print(first_entry([1, 0, 0]), first_entry.on_sample(Distribution(["1/3", "2/3"])))
    (0, 1) (1/3, 2/3)
    """

    _CHEAPER = "use a smaller size, or a CountingMechanism if the order of entries does not matter"

    def __init__(
        self, law: Callable[[Any], Any], records: SpaceLike, size: int, outputs: SpaceLike
    ) -> None:
        expect_function(law, "a function from a data set to the law of the output")
        self.records, self.outputs = as_space(records), as_space(outputs)
        self.size = check_count(size, "the number of entries")
        self._law = law
        self._known_laws: dict[View, Distribution] = {}
        self._steps_per_law = len(self.outputs) + self.size
        self._on_sample: Callable[[Distribution], Distribution] | None = None

    def __call__(self, dataset: Iterable[Point]) -> Distribution:
        positions = tuple(map(self.records.index, dataset))
        self._check_length(len(positions))
        self._afford(self._steps_per_law)
        return self._law_of(self._view(positions))

    def on_sample(self, source: Distribution) -> Distribution:
        """The law of the output when the entries are drawn independently from `source`."""
        same_space(self.records, source)
        return self._on_sample(source) if self._on_sample else self._on_runs([(source, self.size)])

    def on_independent(self, sources: Sequence[Distribution]) -> Distribution:
        """The law of the output when entry i is drawn from ``sources[i]``, independently."""
        self._check_length(len(sources))
        return self._on_runs(
            [(source, len(list(run))) for source, run in itertools.groupby(sources)]
        )

    def neighbours(self) -> Iterator[Neighbours]:
        """Every ordered pair of data sets that differ in one entry, with their two laws.

        Pairs that the mechanism cannot tell from an earlier pair are left out. Raises
        TooLargeError at once if there are too many.
        """
        per_view = self._steps_per_law + self._count_neighbours() * len(self.outputs)
        self._afford(self._count_views() * per_view)
        return (
            Neighbours(self._law_of(view), self._law_of(other), partial(self._pair, view, other))
            for view in self._views()
            for other in self._neighbours(view)
        )

    def composed(
        self,
        records: SpaceLike,
        before: Callable[[Point], Distribution],
        after: Callable[[Point], Point],
        outputs: SpaceLike,
    ) -> Mechanism:
        """Replace each entry z by a draw from ``before(z)``, run this, and apply `after`."""
        records, outputs = as_space(records), as_space(outputs)
        sources = {record: before(record) for record in records}
        targets = [outputs[outputs.index(after(output))] for output in self.outputs]

        def mapped(inner: Distribution) -> Distribution:
            return push_forward(inner, targets, outputs)

        def law(dataset: Iterable[Point]) -> Distribution:
            return mapped(self.on_independent([sources[record] for record in dataset]))

        outer = self._of_same_sort(law, records, outputs)
        outer._steps_per_law += self._count_views() * self._steps_per_law
        # Replacing the entries of an i.i.d. sample gives an i.i.d. sample from the mixture.
        outer._on_sample = lambda source: mapped(self.on_sample(mixture(sources.values(), source)))
        return outer

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {self.size} entries from {len(self.records)} records, "
            f"{len(self.outputs)} outputs>"
        )

    def _repr_html_(self) -> str:
        self._afford(self._steps_per_law)
        views = itertools.islice(self._views(), 16)
        rows = ([describe_dataset(self._dataset(view)), *self._law_of(view)] for view in views)
        title = "The law of the output" + ("" if self._count_views() <= 16 else ", first 16 rows")
        return html_table(["data set", *self.outputs], rows, title)

    def _check_length(self, length: int) -> None:
        if length != self.size:
            raise InputError(f"this mechanism takes {self.size} entries, not {length}")

    def _afford(self, steps: int) -> None:
        if steps > MAX_STEPS:
            raise TooLargeError(
                f"the exact computation on {self!r} would take more than the limit of "
                f"{MAX_STEPS:,} steps; {self._CHEAPER}"
            )

    def _law_of(self, view: View) -> Distribution:
        if view not in self._known_laws:
            law = self._law(self._argument(view))
            if not isinstance(law, Distribution):
                law = Distribution(law, self.outputs)
            same_space(self.outputs, law)
            self._known_laws[view] = law
        return self._known_laws[view]

    def _on_runs(self, runs: list[tuple[Distribution, int]]) -> Distribution:
        """The output's law when each source gives a run of consecutive entries."""
        same_space(self.records, *(source for source, _ in runs))
        weights = self._view_weights(runs)
        return weighted_average((self._law_of(view), weight) for view, weight in weights)

    # The methods below say how data sets are listed. CountingMechanism replaces them all.

    def _of_same_sort(
        self, law: Callable[[Iterable[Point]], Distribution], records: Space, outputs: Space
    ) -> Mechanism:
        return Mechanism(law, records, self.size, outputs)

    def _view(self, positions: tuple[int, ...]) -> View:
        return positions

    def _dataset(self, view: View) -> DataSet:
        return tuple(self.records[position] for position in view)

    def _pair(self, view: View, neighbour: View) -> tuple[DataSet, DataSet]:
        return self._dataset(view), self._dataset(neighbour)

    def _argument(self, view: View) -> Any:
        return self._dataset(view)

    def _count_views(self) -> int:
        return _capped_power(len(self.records), self.size)

    def _views(self) -> Iterator[View]:
        return itertools.product(range(len(self.records)), repeat=self.size)

    def _count_neighbours(self) -> int:
        return self.size * (len(self.records) - 1)

    def _neighbours(self, view: View) -> Iterator[View]:
        for entry, old in enumerate(view):
            for new in range(len(self.records)):
                if new != old:
                    yield (*view[:entry], new, *view[entry + 1 :])

    def _view_weights(self, runs: list[tuple[Distribution, int]]) -> Iterable[tuple[View, int]]:
        views = math.prod(_capped_power(len(source.support), length) for source, length in runs)
        self._afford(views * self._steps_per_law)
        choices = []
        for source, length in runs:
            choices += [[entry for entry in enumerate(source.scaled()[0]) if entry[1]]] * length
        return (
            (tuple(position for position, _ in draw), math.prod(weight for _, weight in draw))
            for draw in itertools.product(*choices)
        )


def describe_dataset(dataset: DataSet) -> str:
    """A data set in a line, with repeated entries counted.

    >>> describe_dataset(("a", "a", "a", "b"))
    "3 × 'a', 'b'"
    """
    runs = ((record, len(list(run))) for record, run in itertools.groupby(dataset))
    return ", ".join(f"{n} × {record!r}" if n > 1 else repr(record) for record, n in runs)


def _capped_power(base: int, exponent: int) -> int:
    """base^exponent, or some number past MAX_STEPS if it is past that."""
    return int(base ** min(exponent, MAX_STEPS.bit_length()))


def as_mechanism(mechanism: Mechanism) -> Mechanism:
    """`mechanism` itself. Raises InputError if it is not a Mechanism."""
    expect(mechanism, Mechanism, "a Mechanism, such as Mechanism(law, records, size, outputs)")
    return mechanism
