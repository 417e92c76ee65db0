"""The greedy cover of a family at one scale: finitely many members that dominate it up to ε."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import exists, for_all
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.family import DistributionClass, as_family
from constructions.measures.space import Event, Point
from constructions.picks import Pick, pick_one
from constructions.smoothness.affordable_events import heaviest_affordable
from constructions.smoothness.disjoint_sets import candidate_members

CoverRule: TypeAlias = Literal["printed", "sign-only", "repaired"]
Choice: TypeAlias = tuple[Event, Distribution]

MAX_POINTS_FOR_PICKS = 14
MAX_ENDLESS_STEPS = 1_000

# In step i, the member of step j has the weight ratio^(i−j).
_RATIOS = {"printed": Fraction(1, 2), "sign-only": Fraction(2), "repaired": Fraction(2)}


@dataclass(frozen=True)
class GreedyRun:
    """The sets A_i and the members μ_i that a greedy construction picked, in order."""

    epsilon: Fraction
    sets: tuple[Event, ...]
    members: tuple[Distribution, ...]

    @property
    def remainders(self) -> tuple[Event, ...]:
        """The disjoint sets B_i = A_i ∖ ∪_{j>i} A_j."""
        return remainders(self.sets)

    def __len__(self) -> int:
        return len(self.sets)

    def _table(self, title: str) -> str:
        steps = enumerate(zip(self.sets, self.members, self.remainders, strict=True), 1)
        rows = ([i, A, mu, mu(A), B, mu(B)] for i, (A, mu, B) in steps)
        return html_table(["i", "A_i", "μ_i", "μ_i(A_i)", "B_i", "μ_i(B_i)"], rows, title)


def remainders(sets: Sequence[Event]) -> tuple[Event, ...]:
    """Each set, less all the later ones."""
    kept, later = [], 0
    for event in reversed(sets):
        kept.append(Event(event.space, event.mask & ~later))
        later |= event.mask
    return tuple(reversed(kept))


@dataclass(frozen=True)
class GreedyCover(GreedyRun):
    """A run of `greedy_cover`.

    `stopped` says that no pick was left; reaching the step limit is not stopping. If `cycle` is
    not None, the last `cycle` picks can be repeated for ever.
    """

    rule: CoverRule
    stopped: bool
    cycle: int | None

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        """The weight of each μ_j in μ^ε: 2/ε, or (2/ε)·2^(n+1−j) under the repaired rule."""
        growth = 2 if self.rule == "repaired" else 1
        return tuple(2 * growth ** (len(self) - j) / self.epsilon for j in range(len(self)))

    @property
    def total(self) -> Fraction:
        """C = μ^ε(X)."""
        return sum(self.coefficients, Fraction(0))

    @property
    def distribution(self) -> Distribution:
        """ν = μ^ε/C."""
        total = self.total
        return mixture(self.members, [weight / total for weight in self.coefficients])

    @cached_property
    def masses(self) -> tuple[Fraction, ...]:
        """The masses of μ^ε, in point order."""
        weights, columns = self.coefficients, zip(*self.members, strict=True)
        return tuple(sum(map(operator.mul, weights, column), Fraction(0)) for column in columns)

    def mass(self, event: Iterable[Point]) -> Fraction:
        """μ^ε(A)."""
        return cost_of(self.sets[0].space.event(event), self.masses)

    def _repr_html_(self) -> str:
        ending = f"the last {self.cycle} can repeat for ever" if self.cycle else "cut short"
        return self._table(
            f"{self.rule} rule at ε = {self.epsilon}: {'stopped' if self.stopped else ending}"
        )


def greedy_cover(
    family: DistributionClass,
    epsilon: RationalLike,
    rule: CoverRule = "repaired",
    *,
    pick: Pick | None = None,
    max_steps: int | None = None,
    stop_at_cycle: bool = True,
) -> GreedyCover:
    """Pick A_i and μ_i with μ_i(A_i) ≥ ε and μ_i(A_i) ≥ (2/ε) Σ_{j<i} w_ij μ_j(A_i), while any do.

    =========== ========= ============================ =======================================
    `rule`      w_ij      μ^ε, after n steps           Outcome
    =========== ========= ============================ =======================================
    "printed"   2^(j−i)   (2/ε) Σ μ_j                  may run for ever
    "sign-only" 2^(i−j)   (2/ε) Σ μ_j                  stops, but μ^ε may be too small
    "repaired"  2^(i−j)   (2/ε) Σ 2^(n+1−j) μ_j        stops, and μ_U(A) ≤ ε + μ^ε(A) for all A
    =========== ========= ============================ =======================================

    "printed" is the rule of Lemma 2 in arXiv:2602.20585v1. The other two stop within as many
    steps as there are points, which the default `max_steps` allows. With `stop_at_cycle`, the
    run ends as soon as its last picks can be repeated for ever.

    A `pick` is offered all events, so it needs at most 14 points. The default takes an
    admissible event of largest envelope, and raises TooLargeError only past 40 points.

    >>> from constructions.measures.family import Family
    >>> U = Family([[1, 0], [0, 1]])
    >>> greedy_cover(U, 1).sets
    ({0}, {1})
    >>> greedy_cover(U, 1, "printed").cycle
    2
    """
    scale = unit_scale(epsilon, "ε")
    if not isinstance(rule, str) or rule not in _RATIOS:
        raise InputError(f"the rule must be one of {', '.join(_RATIOS)}, not {rule!r}")
    usual = 4 * len(as_family(family).space)
    limit = usual if max_steps is None else check_count(max_steps, "max_steps", least=1)
    if rule == "printed" and not stop_at_cycle and limit > max(usual, MAX_ENDLESS_STEPS):
        raise TooLargeError(
            f"the printed rule is followed for up to {MAX_ENDLESS_STEPS:,} steps, not {limit:,}; "
            "stop_at_cycle shows that a run is endless from its first lap"
        )
    ratio, factor = _RATIOS[rule], 2 / scale
    # The right side of the rule, point by point.
    costs = [Fraction(0)] * len(family.space)
    run: list[Choice] = []
    stopped, cycle = False, None
    while len(run) < limit and not cycle:
        choice = _next_choice(family, scale, costs, len(run) + 1, pick)
        if choice is None:
            stopped = True
            break
        run.append(choice)
        costs = [ratio * (c + factor * m) for c, m in zip(costs, choice[1].masses, strict=True)]
        if ratio < 1 and (stop_at_cycle or len(run) == limit):
            periods = range(1, len(run) + 1)
            cycle = next((p for p in periods if _repeats(run[-p:], costs, ratio, factor)), None)
    if not run:
        raise InputError("the pick chose nothing in step 1, where the whole space is admissible")
    sets, members = zip(*run, strict=True)
    return GreedyCover(scale, sets, members, rule, stopped, cycle)


def cost_of(event: Event, costs: Sequence[Fraction]) -> Fraction:
    """The total cost of an event's points."""
    own = [costs[position] for position in event.positions()]
    return sum(own[1:], own[0]) if own else Fraction(0)


def pick_choice(
    family: DistributionClass,
    pick: Pick,
    step: int,
    admissible: Callable[[Fraction, Fraction], object],
    costs: Sequence[Fraction],
) -> Choice | None:
    """Pick A and then μ such that ``admissible(μ(A), the cost of A)``, if there are any."""
    if len(family.space) > MAX_POINTS_FOR_PICKS:
        raise TooLargeError(
            f"a pick is offered all events, for up to {MAX_POINTS_FOR_PICKS} points, not "
            f"{len(family.space)}; leave it out to use the default search"
        )

    def has_member(event: Event) -> bool:
        cost = cost_of(event, costs)
        return exists(admissible(mu(event), cost) for mu in candidate_members(family, event))

    event = pick(f"A_{step}", list(family.space.events())[1:], has_member)
    if event is None:
        return None
    price = cost_of(event, costs)
    options = candidate_members(family, event)
    return event, pick_one(pick, f"μ_{step}", options, lambda mu: admissible(mu(event), price))


def _next_choice(
    family: DistributionClass, scale: Fraction, costs: list[Fraction], step: int, pick: Pick | None
) -> Choice | None:
    if pick is not None:
        return pick_choice(
            family, pick, step, lambda mass, cost: for_all((mass >= scale, mass >= cost)), costs
        )
    # An admissible event costs no more than its envelope. So each largest envelope that falls
    # short of its own cost is a smaller budget, which still covers all the admissible events.
    budget = Fraction(1)
    while (event := heaviest_affordable(family, costs, budget, scale)) is not None:
        budget = family.envelope(event)
        if cost_of(event, costs) <= budget:
            return event, family.maximizer(event)
    return None


def _repeats(lap: list[Choice], costs: list[Fraction], ratio: Fraction, factor: Fraction) -> bool:
    """Whether these picks stay admissible when repeated for ever, for a ratio below 1.

    From lap to lap, the cost that a pick meets moves geometrically, so monotonically, towards a
    limit. The pick is admissible in every lap exactly when it is in the next one and in the limit.
    """
    for k, (event, own) in enumerate(lap):
        masses = [member(event) for _, member in lap]
        next_lap, whole_lap = cost_of(event, costs), Fraction(0)
        for mass in masses[:k]:
            next_lap = ratio * (next_lap + factor * mass)
        if own(event) < next_lap:
            return False
        for mass in masses[k:] + masses[:k]:
            whole_lap = ratio * (whole_lap + factor * mass)
        if own(event) < whole_lap / (1 - ratio ** len(lap)):
            return False
    return True
