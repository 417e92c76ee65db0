"""How hard a family is to learn under: its N(ε), and base measures with their tolerance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from constructions.arguments import as_tuple
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.family import DistributionClass, Family, as_family
from constructions.measures.space import Event
from constructions.result_tables import Bounds, Progress, ResultTable, Skipped, attempt, cell_text
from constructions.smoothness.base_measures import mixture_base_measure, scale_base_measure
from constructions.smoothness.event_fronts import checked_space, generators
from constructions.smoothness.packing.breakpoints import fragmentation_breakpoints
from constructions.smoothness.packing.fragmentation import Fragmentation, fragmentation
from constructions.smoothness.tolerance.bounds import best_sigma, smoothest_base, tolerance_bounds
from constructions.smoothness.tolerance.functions import PiecewiseTolerance

# Every base measure takes a pass over the events for each member.
MAX_MASSES_FOR_BASES = 4_000
MAX_POINTS_FOR_IRRATIONAL_SIGMA = 4_000

_FALLBACK_SCALES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 10))
_DEFAULT_SINGLE_SCALE = Fraction(1, 4)
_SHOWN_MASSES = (Fraction(0), Fraction(1, 100), Fraction(1, 10), Fraction(1, 4), Fraction(1, 2))


@dataclass(frozen=True)
class BaseProfile:
    """A base measure μ0, its best σ, and step functions below and above its tightest tolerance.

    `guarantee` is the tolerance function that the measure's own construction promises, if any.
    """

    name: str
    measure: Distribution | Skipped
    sigma: Fraction | Skipped
    tolerance: tuple[PiecewiseTolerance, PiecewiseTolerance] | Skipped
    guarantee: PiecewiseTolerance | None = None

    def tolerance_at(self, z: Fraction) -> Bounds | Skipped:
        """Bounds on max{μ_U(A) : μ0(A) ≤ z}, which are equal wherever it is known."""
        if isinstance(self.tolerance, Skipped):
            return self.tolerance
        return Bounds(*(rho(z) for rho in self.tolerance))


@dataclass(frozen=True)
class FamilyProfile:
    """N(ε) at each scale, and the base measures. `at_breakpoints` says whose scales they are."""

    family: DistributionClass
    fragmentation: tuple[Fragmentation, ...]
    at_breakpoints: bool | Skipped
    bases: tuple[BaseProfile, ...]

    def fragmentation_table(self) -> ResultTable:
        """N(ε) and its sets."""
        notes = []
        if isinstance(self.at_breakpoints, Skipped):
            notes.append(f"Skipped the breakpoints: {self.at_breakpoints.reason}.")
        elif self.at_breakpoints:
            notes.append("Each ε is the largest with that N(ε), which holds down to the next ε.")
        if not all(result.is_exact for result in self.fragmentation):
            notes.append("In [a, b], the sets show that N(ε) ≥ a, and N(ε) ≤ b is proved.")
        rows = [
            [result.epsilon, Bounds(result.lower, result.upper), _sets_text(result.sets)]
            for result in self.fragmentation
        ]
        return ResultTable("Fragmentation", ["ε", "N(ε)", "disjoint sets"], rows, notes)

    def tolerance_table(self) -> ResultTable:
        """Each base measure's best σ, and some values of its tightest tolerance function."""
        header = ["base measure", "σ", *(f"ρ({z})" for z in _SHOWN_MASSES)]
        rows = [[b.name, b.sigma, *map(b.tolerance_at, _SHOWN_MASSES)] for b in self.bases]
        notes = [
            "ρ(z) is the most that a member puts on an event of base mass at most z.",
            "The lemmas are those of arXiv:2602.20585v1, with Lemma 2's cover repaired.",
        ]
        return ResultTable("Tolerance", header, rows, notes)

    def masses_table(self) -> ResultTable:
        """The base measures, point by point."""
        built = [(b.name, b.measure) for b in self.bases if isinstance(b.measure, Distribution)]
        rows = [[str(x), *(measure[x] for _, measure in built)] for x in self.family.space]
        return ResultTable("Base measures", ["point", *(name for name, _ in built)], rows)

    def tables(self) -> list[ResultTable]:
        """All of the tables that have something to show."""
        bases = [self.tolerance_table(), self.masses_table()] if self.bases else []
        return [self.fragmentation_table(), *bases]

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())


def family_profile(
    family: DistributionClass,
    epsilons: Iterable[RationalLike] | None = None,
    base: Distribution | None = None,
    *,
    with_bases: bool = True,
    effort: RationalLike = 1,
    progress: Progress = lambda step: None,
) -> FamilyProfile:
    """N(ε) at the given scales, or else at its breakpoints, and several base measures compared.

    They are `base` if given; the average of the members, or the centre of a constraint;
    `smoothest_base`; `mixture_base_measure`; and `scale_base_measure` at each given scale up to
    1/2, or else at 1/4. A part that is past the limits is `Skipped`, and the rest is still there.
    `effort` is that of `fragmentation`.

    >>> profile = family_profile(Family([[1, 0, 0], [0, "1/2", "1/2"]]))
    >>> [(str(result.epsilon), result.lower) for result in profile.fragmentation]
    [('1', 2), ('1/2', 3)]
    >>> print(profile.bases[1].name, profile.bases[1].sigma)
    best σ 1/2
    """
    as_family(family)
    if base is not None:
        checked_space(family, base)
    scales = [unit_scale(epsilon, "ε") for epsilon in as_tuple(epsilons or (), "scales")]
    at_breakpoints: bool | Skipped = False
    measure = partial(measured_fragmentation, family, progress=progress, effort=effort)
    if scales:
        results = tuple(map(measure, scales))
    else:
        progress("the breakpoints of N(ε)")
        found = attempt(
            lambda: fragmentation_breakpoints(
                family, progress=lambda last: progress(f"the breakpoints past N = {last.lower}")
            )
        )
        if isinstance(found, Skipped):
            results = tuple(map(measure, _FALLBACK_SCALES))
            at_breakpoints = found
        else:
            results, at_breakpoints = found, True
    fragments = {r.epsilon: r.upper for r in results if scales and 2 * r.epsilon <= 1}
    bases = _bases(family, base, fragments, progress) if with_bases else ()
    return FamilyProfile(family, results, at_breakpoints, tuple(bases))


def measured_fragmentation(
    family: DistributionClass, epsilon: Fraction, progress: Progress, effort: RationalLike = 1
) -> Fragmentation:
    """`fragmentation`, reporting its interval as it narrows."""
    name = f"N({cell_text(epsilon)})"
    progress(name)
    return fragmentation(
        family,
        epsilon,
        effort=effort,
        progress=lambda lower, upper: progress(f"{name} in [{lower}, {upper}]"),
    )


def _bases(
    family: DistributionClass,
    given: Distribution | None,
    fragments: dict[Fraction, int],
    progress: Progress,
) -> Iterator[BaseProfile]:
    describe = partial(_base_profile, family, progress)
    if given is not None:
        yield describe("given", given)
    if isinstance(family, Family):
        yield describe("average", mixture(family))
    elif isinstance(family, ConstrainedFamily):
        yield describe("centre", family.base)
    yield describe("best σ", attempt(lambda: smoothest_base(family), _too_wide(family)))
    progress("the base measure of Lemma 2")
    obstacle = _too_large(family) or _irrational(family)
    mixed = attempt(lambda: mixture_base_measure(family), obstacle)
    if isinstance(mixed, Skipped):
        yield describe("Lemma 2", mixed)
    else:
        yield describe("Lemma 2", mixed.measure, mixed.tolerance)
    for scale in fragments or [_DEFAULT_SINGLE_SCALE]:
        progress("the base measure of Lemma 9")
        build = partial(scale_base_measure, family, scale, fragments=fragments.get(scale))
        single = attempt(build, obstacle)
        name = f"Lemma 9 at {cell_text(scale)}"
        yield describe(name, single if isinstance(single, Skipped) else single.measure)


def _base_profile(
    family: DistributionClass,
    progress: Progress,
    name: str,
    measure: Distribution | Skipped,
    guarantee: PiecewiseTolerance | None = None,
) -> BaseProfile:
    if isinstance(measure, Skipped):
        return BaseProfile(name, measure, measure, measure)
    progress(f"the tolerance function ({name})")
    sigma = attempt(lambda: best_sigma(family, measure), _too_wide(family))
    tolerance = attempt(lambda: tolerance_bounds(family, measure), _too_large(family))
    return BaseProfile(name, measure, sigma, tolerance, guarantee)


def _too_wide(family: DistributionClass) -> Skipped | None:
    limit = MAX_POINTS_FOR_IRRATIONAL_SIGMA
    if len(family.space) <= limit or not _irrational(family):
        return None
    return Skipped(f"with irrational masses, the limit for the best σ is {limit:,} points")


def _too_large(family: DistributionClass) -> Skipped | None:
    masses = sum(len(law.support) for law in generators(family))
    if masses <= MAX_MASSES_FOR_BASES:
        return None
    return Skipped(
        f"the family has {masses:,} positive masses, and the limit for searches over its events "
        f"is {MAX_MASSES_FOR_BASES:,}; tolerance_bounds and mixture_base_measure have no such limit"
    )


def _irrational(family: DistributionClass) -> Skipped | None:
    curved = isinstance(family, ConstrainedFamily) and family.cap_corners() is None
    if curved or not all(law.is_rational for law in generators(family)):
        return Skipped("the lemmas' measures are built only from members with rational masses")
    return None


def _sets_text(sets: Iterable[Event]) -> str:
    return " ".join("{" + ", ".join(map(str, event)) + "}" for event in sets)
