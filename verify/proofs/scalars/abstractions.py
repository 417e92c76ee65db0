"""Parts of a goal, as the user wrote it, that may be replaced by a variable without solving."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.quotients import Quotient
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.scripts import nodes_under
from verify.proofs.kernel.statements import Node

_MOST = 3


@dataclass(frozen=True)
class Abstraction:
    """The `places` in a comparison all have one `value`. Its sides differ by `gap`."""

    comparison: Node
    reader: TermReader
    gap: Quotient
    places: tuple[Node, ...]
    value: Quotient
    is_hinted: bool

    def gap_with(self, t: Quotient, region: Region) -> Quotient:
        reader = TermReader(region, self.reader.values, self.reader.floors)
        reader.numbers.update(dict.fromkeys(self.places, t))
        small, large = map(reader.finite, self.comparison.parts)
        return large - small


def abstractions(
    comparison: Node, gap: Quotient, reader: TermReader, hinted: Sequence[Quotient]
) -> Iterator[Abstraction]:
    """The hinted parts, and the largest that occur twice and have several variables."""
    nodes = nodes_under([comparison])
    uses = Counter(part for node in nodes for part in node.parts)
    places: dict[Quotient, list[Node]] = {}
    for node in nodes:
        if isinstance(value := reader.numbers.get(node), Quotient):
            places.setdefault(value, []).append(node)
    repeated = [
        value
        for value, where in places.items()
        if len(value.variables) > 1 and sum(uses[node] for node in where) > 1
    ]
    for value in dict.fromkeys([*(h for h in hinted if h in places), *repeated[:_MOST]]):
        yield Abstraction(comparison, reader, gap, tuple(places[value]), value, value in hinted)
