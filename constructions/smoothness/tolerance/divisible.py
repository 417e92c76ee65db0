"""The tightest tolerance function of a family on a space with divisible cells."""

from dataclasses import dataclass
from fractions import Fraction

from constructions.arguments import expect
from constructions.display import html_table
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.divisible import DivisibleSpace, Portion
from constructions.measures.family import Family
from constructions.measures.space import same_space
from constructions.measures.subdivision import heaviest_subset

_ROWS_SHOWN = 8


@dataclass(frozen=True)
class DivisibleTolerance:
    """ρ̃(z) = sup{μ(A) : μ ∈ U, μ0(A) ≤ z}, where A may take any fraction of a cell.

    It is well-behaved when the members are non-atomic and have densities against the base.
    Calling it raises what `heaviest_subset` raises.

    >>> U, base = Family([["3/4", "1/4"]]), Distribution(["1/4", "3/4"])
    >>> DivisibleTolerance(U, base, DivisibleSpace(2))("1/8")
    Fraction(3, 8)
    >>> DivisibleTolerance(U, base, DivisibleSpace(2, cells=[]))("1/8")
    Fraction(0, 1)
    """

    family: Family
    base: Distribution
    ambient: DivisibleSpace

    def __post_init__(self) -> None:
        expect(self.family, Family, "a listed family, such as Family([p, q])")
        expect(self.ambient, DivisibleSpace, "a DivisibleSpace")
        same_space(self.family, as_distribution(self.base), self.ambient)

    def attained_by(self, z: object) -> tuple[Distribution, Portion]:
        """A member and an event that attain the supremum."""
        whole = self.ambient.whole
        best = ((mu, heaviest_subset(mu, self.base, whole, z)) for mu in self.family)
        return max(best, key=lambda pair: pair[1].mass(pair[0]))

    def __call__(self, z: object) -> Fraction:
        member, event = self.attained_by(z)
        return event.mass(member)

    def _repr_html_(self) -> str:
        grid = (Fraction(k, _ROWS_SHOWN) for k in range(_ROWS_SHOWN + 1))
        rows = ([z, self(z), *self.attained_by(z)] for z in grid)
        return html_table(["z", "ρ̃(z)", "member", "event"], rows, str(self.ambient))
