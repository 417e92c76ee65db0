"""The VC and Littlestone dimensions of a finite class, each with its witness."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from constructions.display import html_table
from constructions.errors import TooLargeError
from constructions.learning.classes import HypothesisClass, as_class
from constructions.measures.space import Event, Point, mask_of

MAX_SPLITS = 20_000_000
# A split of more functions than this counts as several.
_FUNCTIONS_PER_SPLIT = 20_000


def largest_shattered_set(functions: HypothesisClass) -> Event:
    """A largest set of points on which the class shows every pattern.

    Raises TooLargeError if the search needs more than 20 million splits of the class.

    >>> from constructions.learning.classes import intervals
    >>> largest_shattered_set(intervals(5))
    {0, 1}
    """
    columns = as_class(functions).columns()
    work = _Work("VC dimension", len(functions))
    positions = _distinct(columns)
    if len(functions) == 1 << len(positions):
        return Event(functions.space, mask_of(positions))
    ceiling = 1 if functions.is_chain else len(positions)
    best = 0

    def extend(chosen: int, cells: list[int], candidates: list[int]) -> None:
        # `cells` are the members by their pattern on `chosen`; a new point must split each one.
        nonlocal best
        size = chosen.bit_count()
        if size > best.bit_count():
            best = chosen
        most = min(ceiling, size + min(cell.bit_count() for cell in cells).bit_length() - 1)
        if most <= best.bit_count():
            return
        work.spend(len(cells) * len(candidates))
        usable = [i for i in candidates if all(0 != c & columns[i] != c for c in cells)]
        for done, i in enumerate(usable):
            if min(most, size + len(usable) - done) <= best.bit_count():
                return
            halves = [half for c in cells for half in (c & columns[i], c & ~columns[i])]
            extend(chosen | 1 << i, halves, usable[done + 1 :])

    extend(0, [(1 << len(functions)) - 1], positions)
    return Event(functions.space, best)


def vc_dimension(functions: HypothesisClass) -> int:
    """The size of `largest_shattered_set`, which is its witness.

    >>> from constructions.learning.classes import thresholds
    >>> vc_dimension(thresholds(7)), littlestone_dimension(thresholds(7))
    (1, 3)
    """
    return len(largest_shattered_set(functions))


@dataclass(frozen=True)
class ShatteredTree:
    """A complete binary tree of points, with a function at each leaf that agrees with its path.

    A node has a `point` and two `children`, for the labels 0 and 1. A leaf has a `function`.
    """

    point: Point = None
    children: tuple[ShatteredTree, ...] = ()
    function: Event | None = None

    @property
    def depth(self) -> int:
        """The number of points on each path."""
        return 1 + self.children[0].depth if self.children else 0

    def paths(self) -> Iterator[tuple[tuple[tuple[Point, int], ...], Event]]:
        """Each path's labelled points, with the function at its leaf."""
        if self.function is not None:
            yield (), self.function
        for label, child in enumerate(self.children):
            for path, function in child.paths():
                yield ((self.point, label), *path), function

    def _repr_html_(self) -> str:
        header = [*(f"step {step}" for step in range(1, self.depth + 1)), "function"]
        rows = ([*(f"{x} ↦ {y}" for x, y in path), f] for path, f in self.paths())
        return html_table(header, rows, f"A shattered tree of depth {self.depth}")


def deepest_shattered_tree(functions: HypothesisClass) -> ShatteredTree:
    """A deepest tree of points in which some member agrees with each path.

    Raises TooLargeError if the search needs more than 20 million splits of the class.

    >>> from constructions.learning.classes import thresholds
    >>> tree = deepest_shattered_tree(thresholds(3))
    >>> tree.point, [child.point for child in tree.children]
    (1, [2, 0])
    """
    columns = as_class(functions).columns()
    work = _Work("Littlestone dimension", len(functions))
    # Keyed by bytes, since an integer's hash repeats every 61 bits.
    known: dict[tuple[bytes, int], ShatteredTree | None] = {}

    def tree(members: int, depth: int, positions: list[int]) -> ShatteredTree | None:
        if depth == 0:
            return ShatteredTree(function=functions[(members & -members).bit_length() - 1])
        key = _as_bytes(members), depth
        if key not in known:
            known[key] = split(members, depth, positions)
        return known[key]

    def split(members: int, depth: int, positions: list[int]) -> ShatteredTree | None:
        work.spend(len(positions))
        if depth > 1:
            # A point that does not split these members splits no part of them.
            positions = [i for i in positions if 0 != members & columns[i] != members]
        count, needed = members.bit_count(), 1 << (depth - 1)
        for i in positions:
            ones = members & columns[i]
            if not needed <= (positive := ones.bit_count()) <= count - needed:
                continue
            zeros = members ^ ones
            small, large = (ones, zeros) if 2 * positive < count else (zeros, ones)
            if (first := tree(small, depth - 1, positions)) and (
                second := tree(large, depth - 1, positions)
            ):
                children = (second, first) if small == ones else (first, second)
                return ShatteredTree(functions.space[i], children)
        return None

    everyone, points = (1 << len(functions)) - 1, _distinct(columns)
    deepest = ShatteredTree(function=functions[0])
    # A chain can be halved down to single functions, so shallower trees need not be tried.
    depth = max(1, len(functions).bit_length() - 1) if functions.is_chain else 1
    while deeper := tree(everyone, depth, points):
        deepest, depth = deeper, depth + 1
    return deepest


def littlestone_dimension(functions: HypothesisClass) -> int:
    """The depth of `deepest_shattered_tree`, which is its witness.

    >>> from constructions import thresholds
    >>> littlestone_dimension(thresholds(15))
    4
    """
    return deepest_shattered_tree(functions).depth


def _distinct(columns: tuple[int, ...]) -> list[int]:
    """The first position of each column, as points that no member tells apart count once."""
    first: dict[bytes, int] = {}
    for position, column in enumerate(columns):
        first.setdefault(_as_bytes(column), position)
    return list(first.values())


def _as_bytes(mask: int) -> bytes:
    return mask.to_bytes((mask.bit_length() + 7) // 8)


class _Work:
    def __init__(self, quantity: str, functions: int) -> None:
        self.quantity = quantity
        self.limit = self.left = MAX_SPLITS // (1 + functions // _FUNCTIONS_PER_SPLIT)

    def spend(self, splits: int) -> None:
        self.left -= splits
        if self.left < 0:
            raise TooLargeError(
                f"the {self.quantity} of this class needs more than {self.limit:,} splits, the "
                "limit at its size; F.restrict(points) gives a lower bound, and log₂|F| is an "
                "upper one"
            )
