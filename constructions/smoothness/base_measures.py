"""Base measures built from members of a family: one for all scales, and one for a single scale."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise

from constructions.arguments import expect
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, number, unit_scale
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.family import DistributionClass, as_family
from constructions.picks import Pick
from constructions.smoothness.affordable_events import heaviest_affordable
from constructions.smoothness.greedy_cover import (
    Choice,
    GreedyCover,
    GreedyRun,
    greedy_cover,
    pick_choice,
)
from constructions.smoothness.packing.fragmentation import fragmentation
from constructions.smoothness.tolerance.functions import PiecewiseTolerance, staircase

_LAST_HALVING = Fraction(1, 256)


@dataclass(frozen=True)
class MixtureLevel:
    """Scale i of a mixture: μ_U(A) ≤ ε_i + C_i ν_i(A), and ρ(δ_i) = 2ε_i."""

    epsilon: Fraction
    total: Fraction
    distribution: Distribution
    weight: Fraction
    delta: Fraction


@dataclass(frozen=True)
class MixtureBaseMeasure:
    """A base measure μ0 and a tolerance function ρ, with the levels and covers behind them."""

    measure: Distribution
    tolerance: PiecewiseTolerance
    levels: tuple[MixtureLevel, ...]
    covers: tuple[GreedyCover, ...] = ()

    def _repr_html_(self) -> str:
        rows = ([s.epsilon, s.total, s.distribution, s.weight, s.delta] for s in self.levels)
        return html_table(["ε_i", "C_i", "ν_i", "weight", "δ_i"], rows, f"μ0 = {self.measure}")


def mix_scales(
    measures: Iterable[tuple[RationalLike, RationalLike, Distribution]],
) -> MixtureBaseMeasure:
    """Mix the measures C_i ν_i of decreasing scales ε_i, given as (ε_i, C_i, ν_i), into μ0 and ρ.

    The C_i are raised so that they do not decrease, δ_i = ε_i/(2^i C_i), and μ0 = Σ 2^(−i) ν_i,
    where the last level L also takes the remaining weight. ρ is 2 above δ_1, and 2ε_i on
    (δ_{i+1}, δ_i]. The endless levels after L are replaced by ρ = 0 up to δ_{L+1}, which is half
    of δ_L or of the least positive mass of μ0, whichever is less.

    If μ_U ≤ ε_i + C_i ν_i at each level, and no point has an envelope in (0, ε_L], then U is
    (μ0, ρ)-generalized smooth. Raises InputError unless the ε_i decrease and the C_i are positive.
    """
    given = [(unit_scale(e, "ε"), number(total, "C"), nu) for e, total, nu in measures]
    if not given or any(finer >= coarser for (coarser, *_), (finer, *_) in pairwise(given)):
        raise InputError("a mixture needs at least one scale, and the scales must decrease")
    if any(total <= 0 for _, total, _ in given):
        raise InputError("the total mass C of each scale's measure must be positive")
    raised = accumulate((total for _, total, _ in given), max)
    levels = tuple(
        MixtureLevel(e, total, nu, Fraction(1, 2 ** min(i, len(given) - 1)), e / (2**i * total))
        for i, ((e, _, nu), total) in enumerate(zip(given, raised, strict=True), 1)
    )
    measure = mixture([s.distribution for s in levels], [s.weight for s in levels])
    below_all_events = min(levels[-1].delta, *(mass for mass in measure if mass > 0)) / 2
    steps = [(below_all_events, Fraction(0))]
    steps += [(s.delta, 2 * s.epsilon) for s in reversed(levels) if s.delta < 1]
    # With a small C, some δ_i may pass 1. The last such level then holds up to z = 1.
    top = min((2 * s.epsilon for s in levels if s.delta >= 1), default=Fraction(2))
    steps.append((Fraction(1), top))
    return MixtureBaseMeasure(measure, staircase(steps, left_continuous=True), levels)


def mixture_base_measure(
    family: DistributionClass,
    scales: Iterable[RationalLike] | None = None,
    *,
    pick: Pick | None = None,
) -> MixtureBaseMeasure:
    """A μ0 and a ρ with μ_U(A) ≤ ρ(μ0(A)) for all A: `mix_scales` of a `greedy_cover` per scale.

    This is Lemma 2 of arXiv:2602.20585v1, with its cover repaired. The ρ is a guarantee, and far
    above `tightest_tolerance` for the same μ0. The `scales` decrease, by default through 1/2,
    1/4, …, 1/256 and then by squaring. They are used until one is below the envelope of every
    point that has any mass; InputError is raised if none is. `pick` and the limits on size are
    those of `greedy_cover`.

    >>> from constructions.measures.family import Family
    >>> base = mixture_base_measure(Family([[1, 0], [0, 1]]))
    >>> print(base.measure, base.levels[0].delta, base.tolerance("1/96"))
    (2/3, 1/3) 1/96 1
    """
    lightest = min(peak for peak in as_family(family).point_envelopes() if peak > 0)
    expect(scales, Iterable | None, "a list of scales")
    used: list[Fraction] = []
    for scale in _default_scales() if scales is None else scales:
        used.append(unit_scale(scale, "ε"))
        if used[-1] < lightest or (len(used) > 1 and used[-1] >= used[-2]):
            break
    else:
        raise InputError(f"the scales must go below {lightest}, the least envelope of a point")
    covers = tuple(greedy_cover(family, scale, pick=pick) for scale in used)
    return replace(mix_scales((c.epsilon, c.total, c.distribution) for c in covers), covers=covers)


def _default_scales() -> Iterator[Fraction]:
    scale = Fraction(1, 2)
    while True:
        yield scale
        scale = scale / 2 if scale > _LAST_HALVING else scale * scale


@dataclass(frozen=True)
class ScaleBaseMeasure(GreedyRun):
    """A run of `scale_base_measure`. μ_ε is `measure`, and N is `fragments`."""

    fragments: int
    measure: Distribution

    @property
    def threshold(self) -> Fraction:
        """ε/N². An event of at most this mass under μ_ε has envelope at most 2ε."""
        return self.epsilon / self.fragments**2

    def _repr_html_(self) -> str:
        return self._table(f"ε = {self.epsilon}, N = {self.fragments}, μ_ε = {self.measure}")


def scale_base_measure(
    family: DistributionClass,
    epsilon: RationalLike,
    *,
    fragments: int | None = None,
    pick: Pick | None = None,
) -> ScaleBaseMeasure:
    """A μ_ε such that μ_ε(A) ≤ ε/N² implies μ_U(A) ≤ 2ε: Lemma 9 of arXiv:2602.20585v1.

    Step i picks A_i and μ_i with Σ_{j<i} μ_j(A_i) ≤ ε/N and μ_i(A_i) ≥ 2ε, while any exist, and
    μ_ε is the average of the μ_i. For ε > 1/2 there is no step and nothing to show, and μ_ε is a
    member of the family.

    N is `fragments`, which must be at least N(ε). By default it is N(ε), or its upper bound where
    `fragmentation` leaves an interval. `pick` and the limits on size are as for `greedy_cover`.

    >>> from constructions.measures.family import Family
    >>> base = scale_base_measure(Family([[1, 0, 0], [0, "1/2", "1/2"]]), "1/2")
    >>> print(base.measure, base.threshold)
    (1/2, 1/4, 1/4) 1/18
    """
    as_family(family)
    scale = unit_scale(epsilon, "ε")
    count = fragmentation(family, scale).upper if fragments is None else fragments
    check_count(count, "N(ε)", least=1)
    costs = [Fraction(0)] * len(family.space)
    run: list[Choice] = []
    # Each step raises the cost of its own event by 2ε, so no event is picked twice.
    while choice := _next_choice(family, costs, scale / count, 2 * scale, len(run) + 1, pick):
        run.append(choice)
        costs = [cost + mass for cost, mass in zip(costs, choice[1].masses, strict=True)]
    sets, members = tuple(A for A, _ in run), tuple(mu for _, mu in run)
    measure = mixture(members) if members else family.maximizer(family.space)
    return ScaleBaseMeasure(scale, sets, members, count, measure)


def _next_choice(
    family: DistributionClass,
    costs: list[Fraction],
    budget: Fraction,
    floor: Fraction,
    step: int,
    pick: Pick | None,
) -> Choice | None:
    if pick is not None:
        return pick_choice(
            family, pick, step, lambda mass, cost: for_all((mass >= floor, cost <= budget)), costs
        )
    event = heaviest_affordable(family, costs, budget, floor)
    return None if event is None else (event, family.maximizer(event))
