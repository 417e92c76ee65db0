"""Definition 7: uniform covers, and the regret of Hedge over one."""

from fractions import Fraction
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    Family,
    Hedge,
    HypothesisClass,
    covering_radius,
    expected_regret,
    log,
    oblivious_adversary,
    sqrt,
)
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

Functions: TypeAlias = tuple[Event, ...]
Laws: TypeAlias = tuple[Distribution, ...]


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


def _covers(F: HypothesisClass, sizes: range) -> Domain[Functions]:
    return sampled_from([cover for cover in subclasses(F) if len(cover) in sizes])


SOURCE = "Section 3.1, after Definition 7"
BOUND = "regret ≤ εT + C√(T log|F_ε|)"
GAME = (
    "ε is the least scale at which F_ε is a cover; at 0, it is one at every scale. The adversary "
    "repeats a cycle of members μ, each with a function that gives the labels. Hedge has the usual "
    "rate, about √(8 ln|F_ε| / T), and its regret is exact."
)
CYCLES: dict[str, Any] = {
    "mu": lambda U: sequences(members_of(U), max_length=2),
    "labels": lambda mu: sequences(events(), length=len(mu)),
    "growth": ["T"],
    "max_points": 3,
}


@claim(
    id="definition-7.hedge",
    source=SOURCE,
    reading=f"{GAME} Past 64 rounds, it is the regret against the best fixed f, which is no "
    "larger. Covers of one function, for which the O-term is 0, are left out.",
    U=families(max_members=3),
    F=hypothesis_classes(min_functions=2, max_functions=5),
    cover=lambda F: _covers(F, range(2, 6)),
    repeats=integers(1, search_to=3),
    unbounded=(_alternating(Fraction(0)), _alternating(Fraction(1, 8))),
    instances=60,
    **CYCLES,
)
def hedge(
    U: Family, F: HypothesisClass, cover: Functions, mu: Laws, labels: Functions, repeats: int
) -> Assertions:
    r"""Hedge over an $\epsilon$-uniform cover $F_\epsilon$ has regret at most
    $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$ against every oblivious $U$-constrained
    adversary."""
    epsilon = note("ε", covering_radius(cover, F, U, per_member=True))
    cycle, T = list(zip(mu, labels, strict=True)), note("T", len(mu) * repeats)
    regret = cyclic_regret(Hedge(HypothesisClass(cover), T), cycle, repeats, F)
    return lesssim(regret, sqrt(T * log(len(cover))), BOUND, plus=epsilon * T, trivial=T)


@claim(
    id="definition-7.hedge.order-only",
    source=SOURCE,
    ours=True,
    reading=f"{GAME} The cover has one function, so that the O-term is 0 and a single game can "
    "settle it.",
    U=families(members=1),
    F=hypothesis_classes(min_functions=3, max_functions=5),
    cover=lambda F: _covers(F, range(1, 2)),
    repeats=integers(1, search_to=3),
    instances=600,
    **CYCLES,
)
def order_only(
    U: Family, F: HypothesisClass, cover: Functions, mu: Laws, labels: Functions, repeats: int
) -> Assertions:
    r"""If each $f$ has one $\hat f \in F_\epsilon$ that serves every $\mu \in U$, Hedge's
    regret against the best $f$ in hindsight is at most
    $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$."""
    epsilon, T = note("ε", covering_radius(cover, F, U)), note("T", len(mu) * repeats)
    adversary = oblivious_adversary(zip(mu, labels, strict=True))
    regret = expected_regret(Hedge(HypothesisClass(cover), T), adversary, F, T)
    return lesssim(regret, sqrt(T * log(len(cover))), BOUND, plus=epsilon * T, trivial=T)


@claim(
    id="definition-7.hedge.repaired",
    repairs="definition-7.hedge",
    source=SOURCE,
    reading=f"{GAME} f is the member with the least expected loss. Covers have at most two "
    "functions, so that games can be long. They tell √T from T^(1/4), and do not test log|F_ε|.",
    U=families(max_members=3),
    F=hypothesis_classes(min_functions=2, max_functions=4),
    cover=lambda F: _covers(F, range(1, 3)),
    repeats=integers(1, search_to=12),
    instances=60,
    **CYCLES,
)
def repaired(
    U: Family, F: HypothesisClass, cover: Functions, mu: Laws, labels: Functions, repeats: int
) -> Assertions:
    r"""Let each $f$ have one $\hat f \in F_\epsilon$ that serves every $\mu \in U$. For each $f$
    that is chosen before the samples are drawn, Hedge's expected loss exceeds that of $f$ by at
    most $\epsilon T + O(\sqrt{T \log|F_\epsilon|})$, against every oblivious $U$-constrained
    adversary."""
    epsilon = note("ε", covering_radius(cover, F, U))
    cycle, T = list(zip(mu, labels, strict=True)), note("T", len(mu) * repeats)
    f = note("f", min(F, key=lambda f: sum(law(f ^ y) for law, y in cycle)))
    learner = Hedge(HypothesisClass(cover), T)
    regret = expected_regret(learner, oblivious_adversary(cycle), HypothesisClass([f]), T)
    return lesssim(regret, sqrt(T * log(len(cover))), BOUND, plus=epsilon * T, trivial=T)


RESULT = Result(
    "definition-7",
    "Uniform covers",
    [hedge, order_only, repaired],
    findings=[
        Finding(
            "The remark on Hedge in Section 3.1 needs another order of quantifiers",
            ["definition-7.hedge", "definition-7.hedge.order-only"],
            severity="wording",
            stakes="local",
            priority=45,
            quote=r"a standard Hedge algorithm run on the uniform cover $\mathcal{F}_\epsilon$ "
            r"ensures regret at most $\epsilon T + O(\sqrt{T \log|\mathcal{F}_\epsilon|})$",
            witness={
                "definition-7.hedge": "Let U = <<U>> and F = <<F>>. The two constants cover F at "
                "every scale. On the examples (0, 0) and (1, 1) in turn, {1} never errs and Hedge "
                "errs at least half the time.<<?U = {(1, 0), (0, 1)}>>",
                "definition-7.hedge.order-only": "Changing the order is not enough if f is "
                "chosen in hindsight: for U = <<U>>, F = <<F>>, the cover <<cover>> and "
                "T = <<T>>, the regret is <<left>>, with ε = <<ε>> and log|F_ε| = 0.",
            },
            cause="Definition 7 lets the function near f depend on μ.",
            repair="Ask for one function that is near f under every μ. Compare with an f that is "
            "fixed before the samples are drawn, so that the infimum stands outside the "
            "expectation.",
            consequence="No theorem uses the remark. By a written argument, Proposition 4 holds "
            "under either order.",
        )
    ],
    also_numbered="Definition 10",
)
