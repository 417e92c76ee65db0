"""From a private learner under a convex family to a private learner of thresholds on K indices."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from constructions.arguments import as_tuple
from constructions.display import html_table
from constructions.errors import InputError, SpaceMismatchError
from constructions.exact.ranges import check_count
from constructions.learning.classes import HypothesisClass, suffix_unions
from constructions.learning.protocol import check_label
from constructions.measures.distribution import Distribution, as_distributions, mixture
from constructions.measures.space import Event, Point, Space, are_disjoint, same_space
from constructions.privacy.accuracy import example_space, labelled
from constructions.privacy.mechanisms import Mechanism, as_mechanism


@dataclass(frozen=True)
class ThresholdReduction:
    """Index a stands for the set ``sets[a]`` and for ``members[a]``, which puts mass on it.

    Build one with `threshold_reduction`. Indices are 0…K−1.

    >>> from constructions import diracs
    >>> len(threshold_reduction([[0], [1]], list(diracs(2))).sets)
    2
    """

    sets: tuple[Event, ...]
    members: tuple[Distribution, ...]
    always_one: Event

    @property
    def indices(self) -> Space:
        """The space of the outer learner."""
        return Space(len(self.sets))

    @property
    def functions(self) -> HypothesisClass:
        """The class that the inner learner must learn: the lifts of the K + 1 thresholds."""
        return HypothesisClass(f | self.always_one for f in suffix_unions(self.sets))

    def lift(self, function: Iterable[int]) -> Event:
        """The function on X that equals g′(a) on each set A_a, and is 1 on `always_one`."""
        return self.always_one.union(*(self.sets[a] for a in self.indices.event(function)))

    def marginal(self, index_law: Distribution) -> Distribution:
        """μ = Σ ν_a μ_a, the law of the points that the inner learner sees."""
        same_space(self.indices, index_law)
        return mixture(self.members, index_law)

    def label(self, index: int, label: int, x: Point) -> int:
        """The label given to a point x drawn for the example (a, y): y·1[x ∈ A_a]."""
        return int(x in self._ones(index, label))

    def example_law(self, example: tuple[int, int]) -> Distribution:
        """The law of the example on X that replaces (a, y)."""
        index, label = example
        ones = self._ones(index, label)
        return labelled(self.members[index], ones)

    def collisions(self, index: int) -> Event:
        """The points of the other indices' sets. A draw from there may get the wrong label."""
        return self.lift(self.indices) - self.always_one - self.sets[self.indices.index(index)]

    def collision_probability(self, index_law: Distribution, size: int) -> Fraction:
        """The exact probability that some one of `size` draws falls in another index's set."""
        same_space(self.indices, index_law)
        once = sum(
            (index_law[a] * self.members[a](self.collisions(a)) for a in self.indices), Fraction(0)
        )
        return 1 - (1 - once) ** check_count(size, "the number of entries")

    def rounded(self, function: Event) -> Event:
        """h′(a) = 1[E_{μ_a}(h | A_a) ≥ 1/2], the function on indices that stands for h."""
        pairs = enumerate(zip(self.sets, self.members, strict=True))
        return self.indices.event(a for a, (A, mu) in pairs if 2 * mu(A & function) >= mu(A))

    def learner(self, inner: Mechanism) -> Mechanism:
        """The outer learner: replace each example, run `inner`, and round its output."""
        if as_mechanism(inner).records != example_space(self.always_one.space):
            raise SpaceMismatchError(
                f"the inner learner must take examples (x, y) with x in {self.always_one.space}"
            )
        outputs = HypothesisClass(map(self.rounded, inner.outputs))
        return inner.composed(example_space(self.indices), self.example_law, self.rounded, outputs)

    def _ones(self, index: int, label: int) -> Event:
        own = self.sets[self.indices.index(index)]
        return self.always_one | own if check_label(label) else self.always_one

    def _repr_html_(self) -> str:
        rows = (
            [a, A, mu, mu(A), mu(self.collisions(a))]
            for a, (A, mu) in enumerate(zip(self.sets, self.members, strict=True))
        )
        return html_table(["a", "A_a", "μ_a", "μ_a(A_a)", "μ_a(other sets)"], rows)


def threshold_reduction(
    sets: Iterable[Iterable[Point]],
    members: Iterable[Distribution],
    always_one: Iterable[Point] = (),
) -> ThresholdReduction:
    """The reduction along disjoint sets A_a and distributions μ_a, as `separated_sets` gives.

    Points of `always_one` get the label 1 whatever the example. That serves when the sets are a
    window of a longer list, whose later sets are 1 under every threshold inside the window.
    Raises InputError if two sets meet, or if some μ_a(A_a) is 0.

    >>> from constructions.measures.distribution import dirac
    >>> from constructions.privacy.exponential import exponential_learner
    >>> reduction = threshold_reduction(["a", "b"], [dirac("a", "ab"), dirac("b", "ab")])
    >>> outer = reduction.learner(exponential_learner(reduction.functions, size=2, base=2))
    >>> list(outer.outputs), str(outer([(0, 0), (1, 1)]))
    ([{0, 1}, {1}, ∅], '(1/4, 1/2, 1/4)')
    """
    laws = as_distributions(members)
    if not laws:
        raise InputError("the reduction needs at least one set and its distribution")
    space = same_space(*laws)
    events, ones = tuple(map(space.event, as_tuple(sets, "sets"))), space.event(always_one)
    if len(events) != len(laws):
        raise InputError(f"there are {len(events)} sets for {len(laws)} distributions")
    if not are_disjoint([*events, ones]):
        raise InputError("the sets must be disjoint from each other and from `always_one`")
    for index, (event, law) in enumerate(zip(events, laws, strict=True)):
        if not law(event) > 0:
            raise InputError(f"distribution {index} puts no mass on its own set {event}")
    return ThresholdReduction(events, laws, ones)
