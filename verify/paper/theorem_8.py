"""Theorem 8: a lower bound on the regret, from the fragmentation number."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from constructions import (
    LADDERS,
    AdaptiveProcess,
    Adversary,
    Distribution,
    DistributionClass,
    Family,
    Space,
    binomial,
    ceil,
    exp,
    floor,
    fragmentation,
    hard_instance,
    hidden_path,
    log,
    minimum,
    singletons,
    sqrt,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    adaptive_processes,
    chain,
    claim,
    distributions,
    families,
    gtrsim,
    integers,
    le,
    note,
    pick,
    rationals,
    require,
    sampled_from,
    step,
)
from verify.paper import theorem_8_blocks

SOURCE = "Appendix D, proof of Theorem 8"
READING = (
    "F is the proof's class, with disjoint blocks. The regret is exact, and bounds every learner's "
    "from below against an oblivious adversary that hides a random path of a shattered tree."
)
SCALES = rationals(0, 1, open_low=True)


NAME = "regret ≳ min(√(εdT ln(N/d)), εT)"


def _forced_regret(U: DistributionClass, epsilon: Fraction, d: int, T: int) -> tuple[int, Fraction]:
    """N, and the regret that the hidden path forces on the proof's class."""
    fragments = fragmentation(U, epsilon)
    require("N(ε) is known exactly", fragments.is_exact)
    require("3d ≤ N", 3 * d <= fragments.lower)
    hard = hard_instance(U, note("A", fragments.sets), d, epsilon=epsilon, horizon=T)
    return note("N", fragments.lower), hidden_path(hard.adversary, T).forced_regret()


@claim(
    id="theorem-8.statement",
    source="Section 5, Theorem 8",
    reading=f"{READING} It is our adversary, and not the proof's. The games tell √T from T^(3/4).",
    uses=["theorem-8.blocks", "theorem-8.vc", "theorem-8.eq-11", "theorem-8.oblivious"],
    U=families(),
    epsilon=SCALES,
    d=sampled_from([1, 2]),
    T=integers(1, search_to=96),
    instances=200,
    min_points=3,
    max_points=6,
)
def statement(U: Family, epsilon: Fraction, d: int, T: int) -> Assertions:
    r"""If $3d \le N = N(\epsilon)$, some $F$ of VC dimension at most $d$ forces on every learner
    $\mathrm{Reg}_T \gtrsim \min(\sqrt{\epsilon d T \ln(N/d)}, \epsilon T)$, under some oblivious
    $U$-constrained adversary."""
    N, regret = _forced_regret(U, epsilon, d, T)
    return gtrsim(regret, minimum((sqrt(epsilon * d * T * log(Fraction(N, d))), epsilon * T)), NAME)


@claim(
    id="theorem-8.ladders",
    ours=True,
    reading=f"{READING} Here N = n, and the ladders tell ln N from N.",
    ladder=sampled_from(["diracs", "spike"]),
    n=integers(3, search_to=64),
    growth=["ladder"],
    instances=8,
)
def ladders(ladder: str, n: int) -> Assertions:
    r"""The bound of Theorem 8 at $\epsilon = 1/4$, $d = 1$ and
    $T = 16 \lfloor \log_2(n + 1) \rfloor$, along ladders of families on $n$ points."""
    epsilon, T = Fraction(1, 4), note("T", 16 * floor(log(n + 1, 2)))
    N, regret = _forced_regret(LADDERS[ladder](n), epsilon, 1, T)
    return gtrsim(regret, minimum((sqrt(epsilon * T * log(N)), epsilon * T)), NAME)


def _emulating_adversary(N: int, epsilon: Fraction, T: int, coins: list[int] | None = None) -> Any:
    X, rest = Space(N), (1 - epsilon) / (N - 1)
    U = note("U", Family([Distribution([epsilon if x == i else rest for x in X]) for i in X]))
    return hard_instance(U, singletons(X).members, 1, epsilon, T, coins=coins).adversary


def _is_oblivious(player: Adversary, T: int) -> bool:
    """Whether each μ_t is the same after every history that can occur."""
    states = [player.start()]
    for t in range(1, T + 1):
        laws = list(dict.fromkeys(map(player.distribution, states)))
        if len(laws) > 1:
            note("t", t)
            note("one μ_t", laws[0])
            note("another μ_t", laws[1])
            return False
        reached = (
            player.update(state, x, y)
            for state, x, y in product(states, laws[0].support, (0, 1))
            if player.label(state, x) != 1 - y
        )
        states = list(dict.fromkeys(reached))
    return True


SPIKES = (
    "Member i of U has mass ε > 1/2 on the point i and the rest spread evenly, so the proof has no "
    "choice of A_i or μ_t."
)
SMALL_GAMES: dict[str, Any] = {
    "source": SOURCE,
    "N": integers(3, search_to=7),
    "epsilon": rationals("1/2", 1, open_low=True),
    "T": integers(1, search_to=6),
    "instances": 100,
}


@claim(
    id="theorem-8.oblivious",
    reading="The proof does not call its own adversary oblivious. We take it to be the one that "
    f"the theorem promises, and fix the classical adversary's coins in advance. {SPIKES}",
    **SMALL_GAMES,
)
def oblivious(N: int, epsilon: Fraction, T: int) -> Assertions:
    r"""The lower bound holds for some oblivious $U$-constrained adversary. The proof's adversary
    emulates $\lceil \epsilon T/2 \rceil$ classical steps, and ignores a round unless
    $x_t \in A_{i_t}$."""
    coins = [pick(f"coin {s}", (0, 1)) or 0 for s in range(1, ceil(epsilon * T / 2) + 1)]
    player = _emulating_adversary(N, epsilon, T, coins)
    return step("μ_t is independent of the samples", _is_oblivious(player, T))


def _hiding_a_path(emulation: Any, T: int) -> list[Adversary]:
    return [adversary for _, adversary in hidden_path(emulation, T).adversaries()]


@claim(
    id="theorem-8.oblivious.repaired",
    repairs="theorem-8.oblivious",
    reading=f"{SPIKES} The regret that this adversary forces is tested by theorem-8.statement.",
    mutants=[{"adversaries": lambda emulation, T: [emulation]}],
    **SMALL_GAMES,
)
def oblivious_repaired(
    N: int,
    epsilon: Fraction,
    T: int,
    adversaries: Callable[[Any, int], list[Adversary]] = _hiding_a_path,
) -> Iterator[Statement]:
    r"""Draw a path of a shattered tree in advance, and cut it at depth
    $L = \min(\mathrm{LD}(F), T)$. Give each node a fixed run of about $k = T/L$ rounds, and bias
    the labels in its set towards the path by about $\min(1/2, 1/\sqrt{\epsilon k})$. Then $\mu_t$
    does not depend on the samples."""
    for player in adversaries(_emulating_adversary(N, epsilon, T), T):
        yield step("μ_t is independent of the samples", _is_oblivious(player, T))


@claim(
    id="theorem-8.domination",
    source=SOURCE,
    reading="The point 1 is a hit, and ε is the least conditional probability of one.",
    hits=adaptive_processes(distributions(points=2), max_horizon=4),
    instances=150,
)
def domination(hits: AdaptiveProcess) -> Assertions:
    r"""If each round is a hit with conditional probability at least $\epsilon$, then
    $P(\text{hits} < \epsilon T/2) \le P(\mathrm{Bin}(T, \epsilon) < \epsilon T/2)$."""
    T, epsilon = hits.horizon, note("ε", minimum(law[1] for _, _, law in hits.rounds()))
    require("ε > 0", epsilon > 0)
    return le(hits.probability(lambda path: 2 * sum(path) < epsilon * T), _few_hits(T, epsilon))


def _few_hits(T: int, epsilon: Fraction) -> Fraction:
    return binomial(T, epsilon)(k for k in range(T + 1) if 2 * k < epsilon * T)


@claim(
    id="theorem-8.chernoff",
    source=SOURCE,
    T=integers(1, search_to=80),
    epsilon=SCALES,
    instances=300,
)
def chernoff(T: int, epsilon: Fraction) -> Assertions:
    r"""$P(\mathrm{Bin}(T, \epsilon) < \epsilon T/2) \le e^{-\epsilon T/8}$."""
    return le(_few_hits(T, epsilon), exp(-epsilon * T / 8))


@claim(
    id="theorem-8.conditioning",
    source=SOURCE,
    reading="x is εT, L the Littlestone dimension, and `steps` is T′. On ℰ the regret is the cited "
    "bound, with the constant 1. Off ℰ it is `elsewhere`: the proof needs this to be at least 0, "
    "which it does not say and we assume. The constant 1/10 is ours.",
    uses=["theorem-8.domination", "theorem-8.chernoff"],
    x=rationals(0, None, open_low=True),
    L=rationals(1, None),
    steps=rationals(1, None),
    missed=rationals(0, 1),
    elsewhere=rationals(0, None),
    proof_effort=0,
    instances=600,
)
def conditioning(
    x: Fraction, L: Fraction, steps: Fraction, missed: Fraction, elsewhere: Fraction
) -> Assertions:
    r"""$\mathrm{Reg}_T \ge \mathrm{Reg}_T(\cdot \mid \mathcal{E}) (1 - P[\mathcal{E}^c])
    \gtrsim \min(\sqrt{\mathrm{LD}(F) \epsilon T}, \epsilon T)$."""
    require("T′ ≥ εT/2", 2 * steps >= x)
    require("P[ℰᶜ] ≤ exp(−εT/8)", missed <= exp(-x / 8))
    on_event = minimum((sqrt(L * steps), steps))
    return (
        chain(on_event * (1 - missed) + elsewhere * missed)
        .ge(on_event * (1 - missed), "conditioning on ℰ")
        .ge(minimum((sqrt(L * x), x)) / 10, "the factor 1 − P[ℰᶜ] costs a constant")
    )


RESULT = Result(
    "theorem-8",
    "The lower bound from fragmentation",
    [
        *(statement, ladders, *theorem_8_blocks.CLAIMS),
        *(oblivious, oblivious_repaired, domination, chernoff, conditioning),
    ],
    findings=[
        Finding(
            "Theorem 8 promises an oblivious adversary, and its proof builds an adaptive one",
            ["theorem-8.oblivious"],
            severity="step",
            stakes="proof",
            priority=60,
            quote=r"Otherwise, we randomly label $y_t \sim \mathcal{B}(1/2)$ and ignore this "
            "iteration for the online learning adversary.",
            reading="The theorem's “oblivious” refers to this adversary. Section 2 defines it as "
            "fixing all the μ_t in advance.",
            witness="Take U = <<U>>, ε = <<epsilon>> and T = <<T>>, and fix the classical "
            "adversary's coins. In round <<t>>, μ_t is <<one μ_t>> or <<another μ_t>>, depending "
            "on the earlier samples.",
            cause="The adversary moves on only when a sample lands in A_{i_t}.",
            repair="Draw a path of the shattered tree first, to depth L = min(LD(F), T). Play each "
            "node for about k = T/L rounds, and bias its labels towards the path by about "
            "min(1/2, 1/√(εk)).",
            consequence="As written, the proof gives the bound for adaptive adversaries. We found "
            "no counterexample to the theorem.",
            limits="The regret that our adversary forces was computed exactly on finite families, "
            "with d ≤ 2. It is not proved in general.",
        ),
        Finding(
            "Eq. (11), in the proof of Theorem 8, rounds a Littlestone dimension up",
            ["theorem-8.eq-11"],
            severity="typo",
            stakes="local",
            priority=35,
            quote=r"$\mathrm{LD}(\mathcal{F}) = \mathrm{LD}(\mathcal{F}') \ge \sum_{j \in [d]} "
            r"\lceil \log_2(|I_j| + 1) \rceil$",
            witness="For N = <<N>> and d = <<d>>, the Littlestone dimension is <<left>>, and the "
            "sum is <<right>>.",
            cause="A shattered tree of depth L needs 2^L functions, and a block has |I_j| + 1.",
            repair="Round log₂(|I_j| + 1) down.",
            consequence="Only the hidden constant changes.",
        ),
        Finding(
            "The blocks I_j in the proof of Theorem 8 share jN/d when it is an integer",
            ["theorem-8.blocks"],
            severity="typo",
            stakes="trifle",
            priority=5,
            repair="Use (j − 1)N/d < i ≤ jN/d.",
        ),
    ],
    remarks=[
        "The proof takes N(ε) to be finite, and the supremum in μ_U(A_i) ≥ ε to be "
        "attained; mass ε/2 would serve.",
        "Its last display takes the regret off ℰ to be non-negative, without saying so.",
    ],
    also_numbered="Theorem 16",
)
