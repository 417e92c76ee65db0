"""Definition 7: uniform covers, and the regret of Hedge over one."""

from fractions import Fraction

from constructions.exact.reals.functions import log, sqrt
from constructions.learning.classes import HypothesisClass
from constructions.learning.covers import covering_radius
from constructions.learning.learners import Hedge
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event
from verify import (
    Assertions,
    Domain,
    Finding,
    Result,
    Unbounded,
    claim,
    events,
    families,
    hypothesis_classes,
    integers,
    lesssim,
    members_of,
    note,
    sampled_from,
    sequences,
)
from verify.paper.support.regret_bounds import cyclic_regret, subclasses


def _alternating(leak: Fraction) -> Unbounded:
    """The constants cover {∅, {1}, X} at scale `leak`, and each errs once in every two rounds.

    With T = 2L², Hedge loses more than L², the function {1} loses 2·leak·L², εT is as much again,
    and √(T ln 2) < 6L/5.
    """
    U = Family([[1 - leak, leak], [leak, 1 - leak]])
    F = HypothesisClass([[], [1], [0, 1]], U.space)
    constants = F[0], F[2]
    game = {"U": U, "F": F, "cover": constants, "mu": U.members, "labels": constants}
    share = 5 * (1 - 4 * leak) / 6
    return Unbounded(
        inputs=lambda L: {**game, "repeats": L * L},
        needed=lambda L: share.numerator * L / share.denominator,
    )


def _covers(F: HypothesisClass, fewest: int) -> Domain[tuple[Event, ...]]:
    return sampled_from([cover for cover in subclasses(F) if len(cover) >= fewest])


_ALTERNATING = _alternating(Fraction(0)), _alternating(Fraction(1, 8))
_GAME = (
    "ε is the least scale at which F_ε is a cover; at 0, it is one at every scale. The adversary "
    "repeats a cycle of members μ, each with a function that gives the labels. Hedge has the usual "
    "rate, about √(8 ln|F_ε| / T), and its regret is exact."
)


@claim(
    id="definition-7.hedge",
    source="Section 3.1, after Definition 7",
    role="statement",
    reading=f"{_GAME} Past 64 rounds, it is the regret against the best fixed f, which is no "
    "larger. Covers of one function, for which the O-term is 0, are left out.",
    U=families(max_members=3),
    F=hypothesis_classes(min_functions=2, max_functions=5),
    cover=_covers,
    mu=lambda U: sequences(members_of(U), max_length=2),
    labels=lambda mu: sequences(events(), length=len(mu)),
    repeats=integers(1, search_to=3),
    growth=["T"],
    unbounded=_ALTERNATING,
    instances=150,
    max_points=3,
)
def hedge(
    U: Family,
    F: HypothesisClass,
    cover: tuple[Event, ...],
    mu: tuple[Distribution, ...],
    labels: tuple[Event, ...],
    repeats: int,
    per_member: bool = True,
    in_hindsight: bool = True,
    fewest: int = 2,
) -> Assertions:
    r"""Hedge over an $\epsilon$-uniform cover $F_\epsilon$ has regret at most
    $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$ against every oblivious $U$-constrained
    adversary."""
    epsilon = note("ε", covering_radius(cover, F, U, per_member=per_member))
    cycle, T = list(zip(mu, labels, strict=True)), note("T", len(mu) * repeats)
    best_fixed = min(F, key=lambda f: sum(law(f ^ y) for law, y in cycle))
    rivals = F if in_hindsight else HypothesisClass([note("f", best_fixed)])
    regret = cyclic_regret(Hedge(HypothesisClass(cover), T), cycle, repeats, rivals)
    name = "regret ≤ εT + C√(T log|F_ε|)"
    return lesssim(regret, sqrt(T * log(len(cover))), name, plus=epsilon * T, trivial=T)


order_only = hedge.variant(
    id="definition-7.hedge.order-only",
    ours=True,
    per_member=False,
    fewest=1,
    U=families(members=1),
    F=hypothesis_classes(min_functions=3, max_functions=5),
    cover=lambda F: sampled_from([(f,) for f in F]),
    unbounded=(),
    instances=600,
    reading=f"{_GAME} The cover has one function, so that a single game can settle it.",
    statement=r"""If each $f$ has one $\hat f \in F_\epsilon$ that serves every $\mu \in U$, Hedge's
    regret against the best $f$ in hindsight is at most
    $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$.""",
)

repaired = hedge.repaired(
    per_member=False,
    in_hindsight=False,
    fewest=1,
    instances=500,
    reading=f"{_GAME} f is the member with the least expected loss.",
    statement=r"""If each $f$ has one $\hat f \in F_\epsilon$ that serves every $\mu \in U$, Hedge's
    expected regret against any fixed $f$ is at most $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$,
    for every oblivious $U$-constrained adversary.""",
    mutants=[{"per_member": True, "fewest": 2, "unbounded": _ALTERNATING}],
)

RESULT = Result(
    "definition-7",
    "Uniform covers",
    [hedge, order_only, repaired],
    findings=[
        Finding(
            "The covers of Definition 7 are too weak for the remark on Hedge that follows it",
            ["definition-7.hedge", "definition-7.hedge.order-only"],
            severity="statement",
            priority=2,
            cause="The function near f may depend on μ, so the constants cover at every scale. On "
            "(point 0, label 0) and (point 1, label 1) in turn, {1} never errs, and each constant "
            "errs half the time.",
            repair="Ask for one function near f under every μ, and measure regret against a fixed "
            "f.",
            consequence="No theorem uses this bound, and Proposition 4 holds under either wording.",
        )
    ],
    also_numbered="Definition 10",
)
