"""Which of a claim's instances some runs on symbols have covered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, Self

from constructions.measures.space import Space
from verify.claims.domains.scope import SpaceName
from verify.evaluation.instances import Inputs
from verify.symbolic.obligations import Variable


class ListedValues(NamedTuple):
    """The values that an input took in turn."""

    kind: Literal[
        "options",  # all of a `sampled_from`: the first few as they are shown, and how many follow
        "values",  # these rationals
        "shares",  # these shares of the way through its range
        "span",  # the integers from the first to the second
        "first",  # this many integers from the low end of its range
    ]
    items: tuple[Fraction | int | str, ...]


@dataclass
class Coverage:
    """Filled in as the domains make their values. The dicts with no values are ordered sets."""

    pinned: tuple[str, ...] = ()
    """The inputs for which a given family stands."""
    points: dict[SpaceName, tuple[int, int]] = field(default_factory=dict)
    """The least and greatest size of each space whose size the claim leaves free."""
    fixed: dict[SpaceName, int] = field(default_factory=dict)
    any_size: dict[SpaceName, int] = field(default_factory=dict)
    """The spaces that are covered at every size, from the given one up."""
    any_length: dict[str, tuple[int, int | None]] = field(default_factory=dict)
    """The sequences that are covered at all their lengths, with the least and the greatest."""
    length: int = 0
    """How far counts and listed integers were allowed to go."""
    paths: int = 0
    has_unknowns: bool = False
    has_masses: bool = False
    has_space: bool = False
    is_informative: bool = False
    """Whether some path is known to meet the premises with a relation that is not trivial."""
    is_cut: bool = False
    """Whether a greater length would cover more."""
    is_sampled: bool = False
    """Whether some scalar took only a few of its values."""
    counts: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)
    listed: dict[str, dict[ListedValues, None]] = field(default_factory=dict)
    ranges: dict[str, dict[Variable | ListedValues, None]] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)
    premises: dict[str, None] = field(default_factory=dict)

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        fixed = {name: len(space) for name, space in inputs.fixed.items()}
        return cls(pinned=tuple(inputs.pinned), fixed=fixed)

    def include(self, spaces: Mapping[SpaceName, Space], length: int) -> None:
        self.has_space |= bool(spaces)
        self.length = length
        for name, space in spaces.items():
            if name not in self.fixed:
                least, most = self.points.get(name, (len(space), len(space)))
                self.points[name] = min(least, len(space)), max(most, len(space))

    @property
    def is_unbounded(self) -> bool:
        """Whether it has no space, length or listed scalar at all."""
        return not (self.has_space or self.any_length or self.counts or self.listed or self.remarks)

    @property
    def is_whole(self) -> bool:
        """Whether it leaves out no instance of the claim.

        A limit on a count bounds the search and not the statement, unless it fixes a length.
        """
        are_counts_fixed = all(
            what == "entries" and least == most for (_, what), (least, most) in self.counts.items()
        )
        is_limited = self.pinned or self.points or self.remarks or self.is_cut or self.is_sampled
        return are_counts_fixed and not is_limited
