"""Finite classes of 0/1 functions. A function is the event on which it equals 1."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence, Set

from constructions.arguments import as_tuple, expect
from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count
from constructions.measures.space import (
    SHORT_MASK,
    Event,
    Point,
    Space,
    SpaceLike,
    are_disjoint,
    as_space,
    same_space,
)

MAX_FUNCTIONS = 1 << 20
MAX_VALUES = 1 << 28
_VALUES_AS_TEXT = 1 << 22


class HypothesisClass:
    """A non-empty finite set of 0/1 functions on one space, in order and without repeats.

    Each member is an `Event`, or the points where the function is 1. `space` may be left out
    when the members are events. Two classes are equal when they hold the same functions.

    >>> F = HypothesisClass([[], "b", "ab"], "ab")
    >>> print(F | singletons("ab"))
    {∅, {'b'}, {'a', 'b'}, {'a'}}
    """

    def __init__(self, members: Iterable[Iterable[Point]], space: SpaceLike | None = None) -> None:
        listed = as_tuple(members, "functions")
        if not listed:
            raise InputError("a hypothesis class needs at least one function")
        if space is None:
            if not isinstance(listed[0], Event):
                raise InputError("give the space too, as in HypothesisClass([[], [1], [0, 1]], 2)")
            space = listed[0].space
        self.space = as_space(space)
        masks = map(self.space.mask, listed)
        if len(self.space) > SHORT_MASK:
            # An integer's hash repeats every 61 bits, so long thresholds would collide.
            self.masks = tuple({hex(mask): mask for mask in masks}.values())
        else:
            self.masks = tuple(dict.fromkeys(masks))
        self.members = tuple(Event(self.space, mask) for mask in self.masks)

    @staticmethod
    def from_table(
        rows: Iterable[Iterable[object]], space: SpaceLike | None = None
    ) -> HypothesisClass:
        """The class with one function per row of 0s and 1s, in point order.

        >>> print(HypothesisClass.from_table([[0, 1, 1], [1, 0, 0]]))
        {{1, 2}, {0}}
        """
        table = [list(row) for row in rows]
        if not table:
            raise InputError("a hypothesis class needs at least one function")
        points = as_space(len(table[0]) if space is None else space)
        for number, row in enumerate(table, 1):
            if len(row) != len(points):
                raise InputError(f"row {number} has {len(row)} values for {len(points)} points")
            for value in row:
                if value not in (0, 1):
                    raise InputError(f"row {number} holds {value!r}; a value must be 0 or 1")
        return HypothesisClass((itertools.compress(points, row) for row in table), points)

    def table(self) -> tuple[tuple[int, ...], ...]:
        """One row of 0s and 1s per function."""
        positions = range(len(self.space))
        return tuple(tuple(mask >> i & 1 for i in positions) for mask in self.masks)

    def columns(self) -> tuple[int, ...]:
        """For each point, the functions that equal 1 there: bit j stands for member j."""
        n = len(self.space)
        if n * len(self.masks) > _VALUES_AS_TEXT:
            return _transposed(self.masks, n)
        digits = "".join(f"{mask:0{n}b}" for mask in reversed(self.masks))
        return tuple(int(digits[n - 1 - i :: n], 2) for i in range(n))

    def restrict(self, points: Iterable[Point]) -> HypothesisClass:
        """The patterns that the class shows on some points, as a class on those points alone.

        >>> print(thresholds(5).restrict([1, 3]))
        {{1, 3}, {3}, ∅}
        """
        kept = self.space.event(points)
        return HypothesisClass((list(f & kept) for f in self), Space(kept))

    @property
    def is_chain(self) -> bool:
        """Whether, of any two members, one contains the other."""
        return all(f <= g for f, g in itertools.pairwise(sorted(self, key=len)))

    def __or__(self, other: HypothesisClass) -> HypothesisClass:
        if not isinstance(other, HypothesisClass):
            return NotImplemented
        return HypothesisClass([*self, *other], same_space(self, other))

    def __le__(self, other: HypothesisClass) -> bool:
        same_space(self, other)
        return set(self.masks) <= set(other.masks)

    def __contains__(self, function: object) -> bool:
        return isinstance(function, Set) and function in self.members

    def __iter__(self) -> Iterator[Event]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, position: int) -> Event:
        return self.members[position]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, HypothesisClass)
            and self.space == other.space
            and set(self.masks) == set(other.masks)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.masks))

    def __str__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"

    def __repr__(self) -> str:
        return f"HypothesisClass({[list(f) for f in self]}, {self.space})"

    def _repr_html_(self) -> str:
        rows = ([f"f{number}", *row] for number, row in enumerate(self.table(), 1))
        return html_table(["", *self.space], rows)


def _transposed(masks: Sequence[int], width: int) -> tuple[int, ...]:
    import numpy as np

    size = (width + 7) // 8
    packed = b"".join(mask.to_bytes(size, "little") for mask in masks)
    by_byte = np.frombuffer(packed, np.uint8).reshape(-1, size).T.copy()
    columns = (np.packbits(by_byte[i // 8] & 1 << i % 8, bitorder="little") for i in range(width))
    return tuple(int.from_bytes(column.tobytes(), "little") for column in columns)


def as_class(functions: HypothesisClass) -> HypothesisClass:
    """`functions` itself. Raises InputError if it is not a HypothesisClass."""
    expect(functions, HypothesisClass, "a HypothesisClass, such as thresholds(3)")
    return functions


def threshold_preorder(functions: HypothesisClass) -> tuple[Event, ...] | None:
    """A total preorder ⪯ in which every member is 1[· ⪯ x0] for some point x0, or None.

    The preorder comes as its classes of tied points, lowest first. One exists exactly when the
    members form a chain without the zero function, as x0 ⪯ x0.

    >>> threshold_preorder(HypothesisClass([[2], [0, 2]], 3))
    ({2}, {0}, {1})
    >>> threshold_preorder(thresholds(3)) is None
    True
    """
    if not as_class(functions).is_chain or 0 in functions.masks:
        return None
    space = functions.space
    nested = [space.event(), *sorted(functions, key=len), space.whole]
    return tuple(g - f for f, g in itertools.pairwise(nested) if f != g)


def is_generalized_threshold(functions: HypothesisClass) -> bool:
    """Whether F ⊆ {1[· ⪯ x0] : x0 ∈ X} for some total preorder. Compare `F.is_chain`.

    >>> is_generalized_threshold(HypothesisClass([[1], [0, 1]], 2))
    True
    >>> is_generalized_threshold(thresholds(2))  # It holds the zero function.
    False
    """
    return threshold_preorder(functions) is not None


def thresholds(space: SpaceLike) -> HypothesisClass:
    """The n + 1 functions 1[x ≥ i] in point order, from the constant 1 to the constant 0.

    >>> print(thresholds(2))
    {{0, 1}, {1}, ∅}
    """
    space = as_space(space)
    _check_size(len(space) + 1, space)
    return suffix_unions([Event(space, 1 << i) for i in range(len(space))])


def suffix_unions(sets: Sequence[Event]) -> HypothesisClass:
    """Thresholds over disjoint sets: A_i ∪ … ∪ A_K for each i, and then the empty union.

    >>> X = Space(3)
    >>> print(suffix_unions([X.event([0, 1]), X.event([2])]))
    {{0, 1, 2}, {2}, ∅}
    """
    return threshold_product([as_tuple(sets, "events")])


def threshold_product(blocks: Sequence[Sequence[Event]]) -> HypothesisClass:
    """Every union of one suffix, possibly empty or whole, from each block of disjoint sets.

    Raises InputError if two of the sets meet.

    >>> A = [Space(3).event([x]) for x in range(3)]
    >>> len(threshold_product([A[:2], A[2:]]))
    6
    """
    sets = [A for block in blocks for A in block]
    if not sets or not all(isinstance(A, Event) for A in sets):
        raise InputError("thresholds need at least one set, each an event such as X.event([0])")
    space = same_space(*sets)
    if not are_disjoint(sets):
        raise InputError("the sets of a threshold class must be disjoint")
    _check_size(math.prod(len(block) + 1 for block in blocks), space)
    suffixes = [
        list(itertools.accumulate((A.mask for A in reversed(block)), initial=0))[::-1]
        for block in blocks
    ]
    return HypothesisClass(Event(space, sum(parts)) for parts in itertools.product(*suffixes))


def product_of_thresholds(space: SpaceLike, blocks: int) -> HypothesisClass:
    """One threshold in each of `blocks` runs of consecutive points, of nearly equal lengths.

    Its VC dimension is `blocks`.

    >>> len(product_of_thresholds(6, 2))
    16
    """
    space = as_space(space)
    n = len(space)
    if check_count(blocks, "the number of blocks", least=1) > n:
        raise InputError(f"{n} points make from 1 to {n} blocks, not {blocks}")
    _check_size(n + 1, space)
    cuts = itertools.pairwise(j * n // blocks for j in range(blocks + 1))
    return threshold_product([[Event(space, 1 << i) for i in range(a, b)] for a, b in cuts])


def intervals(space: SpaceLike) -> HypothesisClass:
    """The zero function and the indicator of every run of consecutive points.

    >>> print(intervals(2))
    {∅, {0}, {0, 1}, {1}}
    """
    space = as_space(space)
    _check_size(math.comb(len(space) + 1, 2) + 1, space)
    ends = itertools.combinations(range(len(space) + 1), 2)
    return HypothesisClass([space.event(), *(Event(space, (1 << b) - (1 << a)) for a, b in ends)])


def singletons(space: SpaceLike) -> HypothesisClass:
    """The n functions that equal 1 at one point.

    >>> print(singletons(3))
    {{0}, {1}, {2}}
    """
    space = as_space(space)
    _check_size(len(space), space)
    return HypothesisClass(([x] for x in space), space)


def all_functions(space: SpaceLike) -> HypothesisClass:
    """All 2^n functions. Raises TooLargeError past 20 points.

    >>> print(all_functions(2))
    {∅, {0}, {1}, {0, 1}}
    """
    space = as_space(space)
    _check_size(1 << len(space), space)
    return HypothesisClass(space.events())


def _check_size(count: int, space: Space) -> None:
    if count > MAX_FUNCTIONS or count * len(space) > MAX_VALUES:
        raise TooLargeError(
            f"this class passes the limit of {MAX_FUNCTIONS:,} functions, or that of "
            f"{MAX_VALUES:,} values in all; use fewer points"
        )
