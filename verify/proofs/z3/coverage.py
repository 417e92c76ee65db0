"""What a finished run covered, and how the report says it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from verify.claims.domains.scope import DIVISIBLE_CELLS
from verify.claims.values import show
from verify.evaluation.instances import Inputs

_MOST_CASES = 3


@dataclass
class Coverage:
    """Filled in as the domains make their values. The dicts with no values are ordered sets."""

    paths: int = 0
    has_unknowns: bool = False
    has_masses: bool = False
    has_space: bool = False
    is_informative: bool = False
    """Whether some path meets the premises with a relation that is not trivial."""
    is_cut: bool = False
    """Whether a greater length would cover more."""
    is_sampled: bool = False
    """Whether some scalar took only a few of its values."""
    counts: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)
    listed: dict[str, dict[str, None]] = field(default_factory=dict)
    ranges: dict[str, dict[str, None]] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)
    premises: dict[str, None] = field(default_factory=dict)

    @property
    def is_unbounded(self) -> bool:
        """Whether no space, length or grid limits it."""
        return not (self.has_space or self.counts or self.listed or self.remarks)

    def conditions(self) -> tuple[str, ...]:
        ranges = (
            " or ".join(texts) if len(texts) <= _MOST_CASES else f"{name} in its domain"
            for name, texts in self.ranges.items()
        )
        return (*ranges, *self.premises)

    def describe(self, inputs: Inputs, points: int, length: int) -> str:
        if self.is_unbounded:
            return "all values"
        bounds = [*_spaces(inputs, points), *self._lengths()]
        for name, texts in self.listed.items():
            first = f"the first {length} values of {name}"
            bounds.append(next(iter(texts)) if len(texts) == 1 else first)
        free = ["all real masses"] * self.has_masses
        if self.ranges:
            *others, last = self.ranges
            free.append(f"all values of {', '.join(others)}{' and ' * bool(others)}{last}")
        if self.has_masses and DIVISIBLE_CELLS not in self.remarks:
            free.append("no divisible cells")
        return ", ".join([*bounds, *free, *self.remarks])

    def _lengths(self) -> Iterator[str]:
        for (name, what), (least, most) in self.counts.items():
            noun = what.replace("ies", "y").removesuffix("s") if most == 1 else what
            yield f"{'up to ' * (least < most)}{most} {noun} in {name}"


def _spaces(inputs: Inputs, points: int) -> Iterator[str]:
    yield from (f"the given family as {name}" for name in inputs.pinned)
    least = inputs.points[0]
    sizes = f"up to {points}" if least == 1 < points else span(least, points)
    for name in inputs.free:
        yield _points(sizes, name)
    for name, space in inputs.fixed.items():
        yield _points(str(len(space)), name)


def _points(sizes: str, space: str | None) -> str:
    return f"{sizes} point{'s' * (sizes != '1')}{'' if space is None else f' in {space}'}"


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def one_of(name: str, values: Iterable[Fraction | str]) -> str:
    return f"{name} ∈ {{{', '.join(map(show, values))}}}"
