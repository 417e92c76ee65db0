"""Inputs for Lemma 1: families on the rational-indexed sets, by how their members spill."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from constructions import IndexedFamily, InputError, spilling_family
from verify import Domain, Scope, Size, Source, rationals, sequences


@dataclass(frozen=True)
class SpillPattern:
    """A member has ε on its own set, and the share `spilled` of the rest at these offsets."""

    epsilon: Fraction
    offsets: tuple[Fraction, ...]
    spilled: Fraction

    def family(self) -> IndexedFamily:
        """That member for each set, and one with half its masses, which Eq. (5) just allows."""
        if self.epsilon == 1:
            return spilling_family()
        share = (1 - self.epsilon) * self.spilled / max(len(self.offsets), 1)
        kinds = [
            spilling_family(self.epsilon / k, [(offset, share / k) for offset in self.offsets])
            for k in (1, 2)
        ]
        return IndexedFamily(lambda i: [member for kind in kinds for member in kind.members(i)])


_FIELDS: dict[str, Domain[Any]] = {
    "epsilon": rationals(0, 1, open_low=True),
    "offsets": sequences(rationals(-1, 1), min_length=0, max_length=2),
    "spilled": rationals(0, 1),
}


class SpillPatterns(Domain[SpillPattern]):
    def draw(self, source: Source) -> SpillPattern:
        return SpillPattern(*(domain.draw(source) for domain in _FIELDS.values()))

    def from_json(self, data: Any, scope: Scope) -> SpillPattern:
        if not isinstance(data, dict) or data.keys() != _FIELDS.keys():
            raise InputError(f"a spill pattern has the fields {', '.join(_FIELDS)}")
        return SpillPattern(*(kind.from_json(data[name], scope) for name, kind in _FIELDS.items()))

    def show(self, value: SpillPattern) -> str:
        if value.epsilon == 1:
            return "the Diracs, with ε = 1"
        own = f"the laws with mass ε = {value.epsilon} or ε/2 on one set"
        if not (value.offsets and value.spilled):
            return f"{own} and none on the others"
        offsets = ", ".join(map(str, value.offsets))
        return f"{own}, spilling the share {value.spilled} at the offsets {offsets}"

    def simpler(self, value: SpillPattern) -> Iterator[SpillPattern]:
        for name, domain in _FIELDS.items():
            yield from (replace(value, **{name: x}) for x in domain.simpler(getattr(value, name)))

    def nearby(self, value: SpillPattern, source: Source) -> SpillPattern:
        name = source.choice(list(_FIELDS))
        return replace(value, **{name: _FIELDS[name].nearby(getattr(value, name), source)})

    def size(self, value: SpillPattern) -> Size:
        return Size.total(domain.size(getattr(value, name)) for name, domain in _FIELDS.items())

    def on_boundary(self, value: SpillPattern) -> bool:
        return value.epsilon == 1
