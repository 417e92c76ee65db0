"""Couplings that make a process smooth by replacing its densest points with a dummy point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

from constructions.arguments import expect
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all, if_else
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import number, unit_scale
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.processes import AdaptiveProcess, History, describe_history
from constructions.measures.space import Event, Point, Space, same_space


class Dummy(Enum):
    """The type of `DUMMY`, a point x_∅ that lies in no event of the original space."""

    POINT = "x_∅"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__


DUMMY = Dummy.POINT
_BOOL = frozenset({bool})


@lru_cache(maxsize=64)
def space_with_dummy(space: Space) -> Space:
    """X ∪ {x_∅}, with the dummy last. Raises InputError if the space already holds it."""
    if DUMMY in space:
        raise InputError("this space already holds the dummy point; truncate the original law")
    return Space((*space, DUMMY), space.name)


def base_with_dummy(base: Distribution) -> Distribution:
    """μ̃0 = ½μ0 + ½δ_{x_∅}."""
    masses = (*(mass / 2 for mass in base), Fraction(1, 2))
    return Distribution.unchecked(masses, space_with_dummy(base.space))


@dataclass(frozen=True)
class Truncation:
    """One round of a coupling: x has the law `law`, and x̃ is x_∅ on `removed` and x elsewhere."""

    law: Distribution
    base: Distribution
    # For each point, whether it is removed. Under the solver these are formulas, and only
    # `removed` and what is built from it branch on them.
    removals: tuple[bool, ...]

    @property
    def removed(self) -> Event:
        """A_t: the points that become the dummy."""
        return Event(self.law.space, sum(1 << i for i, gone in enumerate(self.removals) if gone))

    def removed_mass(self, measure: Distribution) -> Fraction:
        """The mass of `removed` under any measure on the space."""
        if measure is not self.law:
            same_space(self.law, measure)
        if measure.is_rational and _BOOL.issuperset(map(type, self.removals)):
            weights, total = measure.scaled()
            return ratio(sum(compress(weights, self.removals)), total)
        zero = ratio(0, 1)
        return sum(map(if_else, self.removals, measure, [zero] * len(measure)), zero)

    @property
    def dummy_probability(self) -> Fraction:
        """P(x̃ = x_∅)."""
        return self.removed_mass(self.law)

    @property
    def truncated_law(self) -> Distribution:
        """μ̃_t: the law of x̃, on X ∪ {x_∅}."""
        kept = map(if_else, self.removals, [ratio(0, 1)] * len(self.law), self.law)
        space = space_with_dummy(self.law.space)
        return Distribution.unchecked((*kept, self.dummy_probability), space)

    @property
    def truncated_base(self) -> Distribution:
        """μ̃0 = ½μ0 + ½δ_{x_∅}, against which x̃ is smooth."""
        return base_with_dummy(self.base)

    @property
    def joint_law(self) -> Distribution:
        """The law of (x, x̃), on the pairs (x, x) and (x, x_∅)."""
        masses = {(x, self(x)): mass for x, mass in self.law.items()}
        pairs = _pair_space(self.law.space)
        return Distribution.unchecked((masses.get(pair, Fraction(0)) for pair in pairs), pairs)

    def __call__(self, point: Point) -> Point:
        """x̃, given x."""
        return DUMMY if self.removals[self.law.space.index(point)] else point

    def __str__(self) -> str:
        return f"{self.removed} becomes x_∅"

    def _repr_html_(self) -> str:
        rows = [
            ["μ0", *self.base, ""],
            ["law of x", *self.law, ""],
            ["μ̃0", *self.truncated_base],
            ["law of x̃", *self.truncated_law],
        ]
        return html_table(["", *self.law.space, DUMMY], rows, str(self))


@lru_cache(maxsize=64)
def _pair_space(space: Space) -> Space:
    return Space([(x, image) for x in space for image in (x, DUMMY)], space.name)


def truncate(
    law: Distribution,
    base: Distribution,
    max_density: object,
    keep_heavier_than: object = None,
    cells: Iterable[Point] = (),
) -> Truncation:
    """Remove the points where d law/d base exceeds `max_density`.

    The density is +∞ where only the base vanishes, and 0 where both do. A point whose base mass
    exceeds `keep_heavier_than` stays whatever its density, unless it is one of the divisible
    `cells`, whose own points have no mass. Raises InputError for a negative `max_density`.

    >>> step = truncate(Distribution(["3/4", "1/4"]), Distribution(["1/4", "3/4"]), 2)
    >>> step.removed, str(step.truncated_law)
    ({0}, '(0, 1/4, 3/4)')
    """
    space = same_space(as_distribution(law), as_distribution(base))
    cap = check_non_negative(max_density, "the largest density")
    light = number(1 if keep_heavier_than is None else keep_heavier_than, "the largest mass")
    if law.is_rational and base.is_rational and type(cap) is type(light) is Fraction:
        return _truncate_integers(law, base, cap.numerator, cap.denominator, light, cells)
    exempt = space.whole if keep_heavier_than is None else space.event(cells)
    removals = (for_all((law[x] > cap * base[x], x in exempt or base[x] <= light)) for x in space)
    return Truncation(law, base, tuple(removals))


def _truncate_integers(
    law: Distribution,
    base: Distribution,
    cap_numerator: int,
    cap_denominator: int,
    light: Fraction,
    cells: Iterable[Point],
) -> Truncation:
    (masses, total), (base_masses, base_total) = law.scaled(), base.scaled()
    left, right = base_total * cap_denominator, total * cap_numerator
    top, bottom = light.as_integer_ratio()
    heaviest = top * base_total // bottom
    divisible = law.space.mask(cells) if cells != () else 0
    removals = [
        masses[i] * left > b * right and (b <= heaviest or divisible >> i & 1 == 1)
        for i, b in enumerate(base_masses)
    ]
    return Truncation(law, base, tuple(removals))


def density_truncation(
    law: Distribution, base: Distribution, epsilon: object, rho_epsilon: object
) -> Truncation:
    """Remove the points of density above ρ(ε)/ε, given the number ρ(ε).

    If the law is (base, ρ)-generalized smooth with ρ well-behaved, x̃ is ε/(2ρ(ε))-smooth and is
    the dummy with probability at most ρ(ε). That premise is not checked.

    >>> law, base = Distribution(["1/4", "3/4"]), Distribution(["1/16", "15/16"])
    >>> print(density_truncation(law, base, "1/4", "1/2").truncated_law)
    (0, 3/4, 1/4)
    """
    return truncate(law, base, number(rho_epsilon, "ρ(ε)") / unit_scale(epsilon, "ε"))


def light_point_truncation(
    law: Distribution,
    base: Distribution,
    epsilon: object,
    eta: object,
    cells: Iterable[Point] = (),
) -> Truncation:
    """Remove the points of density above 2η/ε whose base mass is at most ε.

    x̃ is ε/4-smooth. If base(A) ≤ ε implies law(A) ≤ η, it is the dummy with probability at most
    η. That premise is not checked.

    >>> law, base = Distribution(["1/4", "3/4"]), Distribution(["1/16", "15/16"])
    >>> print(light_point_truncation(law, base, "1/4", "1/4"))
    {0} becomes x_∅
    """
    rational_laws = as_distribution(law).is_rational and as_distribution(base).is_rational
    if rational_laws and type(epsilon) is Fraction and type(eta) is Fraction:
        # The same rule without arithmetic on Fractions, which would take most of the time.
        (a, b), (c, d) = eta.as_integer_ratio(), epsilon.as_integer_ratio()
        if 0 < a <= b and 0 < c <= d and law.space is base.space and type(a) is type(c) is int:
            return _truncate_integers(law, base, 2 * a * d, b * c, epsilon, cells)
    scale = unit_scale(epsilon, "ε")
    return truncate(law, base, 2 * unit_scale(eta, "η") / scale, scale, cells)


class CoupledPath(NamedTuple):
    """One outcome of a coupling over all rounds."""

    original: History
    truncated: History
    probability: Fraction


@dataclass(frozen=True)
class Coupling:
    """An adaptive process x, and the process x̃ that truncates each μ_t by `rule`.

    Raises TooLargeError where the process has too many histories for an exact law.

    >>> base = Distribution(["1/4", "3/4"])
    >>> x = AdaptiveProcess.independent([Distribution(["3/4", "1/4"]), base])
    >>> coupling = Coupling(x, lambda law: truncate(law, base, 2))
    >>> coupling.image((0, 0)), coupling.expected_dummies()
    ((x_∅, 0), Fraction(3, 4))
    """

    process: AdaptiveProcess
    rule: Callable[[Distribution], Truncation]

    def step_after(self, history: Iterable[Point] = ()) -> Truncation:
        """The coupling of x_t and x̃_t given x_{<t}, which determines x̃_{<t}."""
        return self.rule(self.process.law_after(history))

    def image(self, path: Iterable[Point]) -> History:
        """x̃_1, …, x̃_t, given x_1, …, x_t."""
        points = tuple(path)
        return tuple(self.step_after(points[:t])(x) for t, x in enumerate(points))

    def _rounds(self) -> Iterator[tuple[History, History, Fraction, Truncation]]:
        images: dict[History, History] = {(): ()}
        for history, probability, law in self.process.rounds():
            step, image = self.rule(law), images.pop(history)
            yield history, image, probability, step
            if len(history) + 1 < self.process.horizon:
                images.update({(*history, x): (*image, step(x)) for x in law.support})

    def paths(self) -> Iterator[CoupledPath]:
        """Every pair of sequences (x, x̃) that can occur, with its probability."""
        for history, image, probability, step in self._rounds():
            if len(history) + 1 == self.process.horizon:
                for x in step.law.support:
                    yield CoupledPath((*history, x), (*image, step(x)), probability * step.law[x])

    @cached_property
    def joint(self) -> AdaptiveProcess:
        """The process of the pairs (x_t, x̃_t)."""
        return AdaptiveProcess(
            lambda pairs: self.step_after(x for x, _ in pairs).joint_law, self.process.horizon
        )

    @cached_property
    def truncated(self) -> AdaptiveProcess:
        """The process x̃ by itself: its laws are conditional on x̃_{<t} alone."""
        space = space_with_dummy(self.process.space)
        weights: dict[History, list[Fraction]] = defaultdict(lambda: [Fraction(0)] * len(space))
        for _, image, probability, step in self._rounds():
            for position, mass in enumerate(step.truncated_law):
                weights[image][position] += probability * mass
        laws = {image: Distribution.normalized(row, space) for image, row in weights.items()}
        return AdaptiveProcess(laws, self.process.horizon)

    @property
    def truncated_base(self) -> Distribution:
        """μ̃0, against which x̃ is smooth."""
        return self.step_after().truncated_base

    def expected_dummies(self) -> Fraction:
        """E #{t : x̃_t = x_∅}."""
        return self.process.expected_hits(lambda history: self.step_after(history).removed)

    def dummy_count(self) -> Distribution:
        """The law of #{t : x̃_t = x_∅}, on 0, …, T."""
        masses = [Fraction(0)] * (self.process.horizon + 1)
        for path in self.paths():
            masses[path.truncated.count(DUMMY)] += path.probability
        return Distribution.unchecked(masses, Space(len(masses)))

    def _repr_html_(self) -> str:
        rows = (
            [describe_history(past), probability, step.law, step.removed, step.dummy_probability]
            for past, _, probability, step in self._rounds()
        )
        return html_table(["history", "probability", "μ_t", "A_t", "P(x̃_t = x_∅)"], rows)


def density_coupling(
    process: AdaptiveProcess, base: Distribution, epsilon: object, rho_epsilon: object
) -> Coupling:
    """Apply `density_truncation` in every round.

    >>> x = AdaptiveProcess.independent([Distribution(["1/4", "3/4"])] * 2)
    >>> density_coupling(x, Distribution(["1/16", "15/16"]), "1/4", "1/2").expected_dummies()
    Fraction(1, 2)
    """
    return _checked(process, lambda law: density_truncation(law, base, epsilon, rho_epsilon))


def light_point_coupling(
    process: AdaptiveProcess, base: Distribution, epsilon: object, eta: object
) -> Coupling:
    """Apply `light_point_truncation` in every round.

    >>> x = AdaptiveProcess.independent([Distribution(["1/4", "3/4"])] * 2)
    >>> print(light_point_coupling(x, Distribution(["1/16", "15/16"]), "1/4", "1/4").dummy_count())
    (9/16, 3/8, 1/16)
    """
    return _checked(process, lambda law: light_point_truncation(law, base, epsilon, eta))


def _checked(process: AdaptiveProcess, rule: Callable[[Distribution], Truncation]) -> Coupling:
    expect(process, AdaptiveProcess, "an AdaptiveProcess")
    coupling = Coupling(process, rule)
    coupling.step_after()  # A bad parameter raises here, and not at the first use.
    return coupling
