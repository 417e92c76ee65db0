"""How far a search went: the scopes it listed, the ranges it reached, and where it stopped."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, TypeAlias

from constructions.exact.rationals import parse_rational
from verify.outcomes.rows import Row, listed_rows

Range: TypeAlias = tuple[int | str, int | str]
"""The least and the greatest. A fraction, or a very large integer, is a string."""
Reached: TypeAlias = dict[str, Range | None]
"""By input, and under "points" for the spaces. None where no instance met the premises."""
Axis: TypeAlias = Literal["size", "integer", "digits"]
Obstacle: TypeAlias = Literal["work", "stack", "size", "precision", "exception"]

DIMENSION = "dimension"
"""The name of the space whose size is the dimension that vectors and matrices share."""
FEW_APPLICABLE = "few-applicable"
STILL_LEFT_SIDE = "still-left-side"
UNMET_EXAMPLE = "unmet-example"
SEARCH_CAUTIONS = {
    FEW_APPLICABLE: "A thin pass: only {} instances met the premises and were not trivial.",
    STILL_LEFT_SIDE: "A thin pass: the left side never moved from {}.",
    UNMET_EXAMPLE: "Example {} does not meet the premises.",
}

_LONGEST_NUMBER = 14
_OBSTACLES = {
    "work": "the work grew too large",
    "stack": "the stack ran out",
    "size": "a computation was too large",
    "precision": "the precision ran out",
    "exception": "the claim raised an exception",
}


@dataclass(frozen=True)
class SpaceSize:
    points: int
    name: str | None = None


@dataclass(frozen=True)
class ListedExtent:
    """How far these inputs were listed, in their domain's own words."""

    inputs: tuple[str, ...]
    limit: str


@dataclass(frozen=True)
class Listing:
    """A scope that was gone through completely. With `or_fewer`, so were all smaller spaces."""

    spaces: tuple[SpaceSize, ...] = ()
    extents: tuple[ListedExtent, ...] = ()
    or_fewer: bool = False


@dataclass(frozen=True)
class Stop:
    """The climb along one axis ended before its top, at this level."""

    axis: Axis
    level: int
    obstacle: Obstacle
    detail: str = ""


@dataclass(frozen=True)
class SearchReport:
    listings: tuple[Listing, ...] = ()
    distinct: int | None = None
    """How many different instances there were, if they were few."""
    tried: dict[str, Range] = field(default_factory=dict)
    """The ranges of all instances, where none met the premises."""
    units: dict[str, str] = field(default_factory=dict)
    """What the range of an input counts, unless it is of the input's values."""
    stops: tuple[Stop, ...] = ()


def _size_text(space: SpaceSize, or_fewer: bool) -> str:
    count = f"{'≤ ' * or_fewer}{space.points}"
    if space.name == DIMENSION:
        return f"dimension {count}"
    return f"{count} point{'s' * (space.points != 1)}" + (f" in {space.name}" if space.name else "")


def listing_text(listing: Listing) -> str:
    """For example "3 points; p, q: denominators ≤ 4"."""
    sizes = ", ".join(_size_text(space, listing.or_fewer) for space in listing.spaces)
    extents = (f"{', '.join(extent.inputs)}: {extent.limit}" for extent in listing.extents)
    return "; ".join(filter(None, (sizes, *extents))) or "every input"


def _number_text(number: int | str) -> str:
    if len(text := str(number)) <= _LONGEST_NUMBER:
        return f"{number:,}" if isinstance(number, int) else text
    value = parse_rational(text)
    edge = round(value)
    if edge and value != edge and abs(value - edge) * 10**4 < 1:
        gap = abs(value - edge)
        return (
            f"{edge} {'+' if value > edge else '−'} {Decimal(gap.numerator) / gap.denominator:.2g}"
        )
    return f"{Decimal(value.numerator) / value.denominator:.4g}"


def _ranges_text(ranges: Mapping[str, Range], units: Mapping[str, str]) -> str:
    by_text: dict[str, list[str]] = {}
    for name, ends in ranges.items():
        span = " to ".join(dict.fromkeys(map(_number_text, ends)))
        by_text.setdefault(f"{span} {units.get(name, '')}".strip(), []).append(name)
    parts = []
    for text, names in by_text.items():
        inputs = [name for name in names if name != units.get(name)]
        parts.append(f"{', '.join(inputs)}: {text}" if inputs else text)
    return "; ".join(parts)


def _stop_texts(stops: Iterable[Stop]) -> Iterator[str]:
    for stop in stops:
        where = {
            "size": f"{stop.level:,} points or terms",
            "integer": f"numbers of size {stop.level:,}",
            "digits": f"numbers as small as 1e-{stop.level}",
        }[stop.axis]
        yield f"at {where}: {_OBSTACLES[stop.obstacle]}" + f" ({stop.detail})" * bool(stop.detail)


def reach_rows(reached: Reached, report: SearchReport) -> Iterator[Row]:
    if met := {name: ends for name, ends in reached.items() if ends is not None}:
        yield "reached", _ranges_text(met, report.units)
    elif report.tried:
        yield "reached", f"{_ranges_text(report.tried, report.units)}; none met the premises"
    yield from listed_rows("stopped", _stop_texts(report.stops))
