"""Theorem 8: a lower bound on the regret, from the fragmentation number."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from typing import TypeAlias

from constructions.exact.logic import minimum
from constructions.exact.reals.functions import ceil, exp, floor, log, sqrt
from constructions.learning.classes import HypothesisClass, singletons
from constructions.learning.dimensions import littlestone_dimension, vc_dimension
from constructions.learning.hidden_paths import hidden_path
from constructions.learning.lower_bounds import EmulatingAdversary, hard_instance
from constructions.learning.protocol import Adversary
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.measures.operations import binomial
from constructions.measures.processes import AdaptiveProcess
from constructions.measures.space import Space
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.packing.fragmentation import fragmentation
from verify import (
    Assertions,
    Domain,
    Finding,
    Result,
    adaptive_processes,
    claim,
    distributions,
    families,
    ge,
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
from verify.claims.relations import Statement
from verify.paper.support.regret_bounds import ALONG_LADDERS

Blocks: TypeAlias = tuple[tuple[int, ...], ...]
BlocksOf: TypeAlias = Callable[[int, int], Blocks]

SOURCE = "Appendix D, proof of Theorem 8"
READING = (
    "F is the proof's class, with disjoint blocks. The regret is exact, and bounds every learner's "
    "from below against an oblivious adversary that hides a random path of a shattered tree."
)
SCALES = rationals(0, 1, open_low=True)


def _lower_bound(U: DistributionClass, epsilon: Fraction, d: int, T: int) -> Iterator[Statement]:
    fragments = fragmentation(U, epsilon)
    require("N(ε) is known exactly", fragments.is_exact)
    N = note("N", fragments.lower)
    require("3d ≤ N", 3 * d <= N)
    hard = hard_instance(U, note("A", fragments.sets), d, epsilon=epsilon, horizon=T)
    regret = hidden_path(hard.adversary, T).forced_regret()
    yield le(vc_dimension(hard.functions), d, "VC(F) ≤ d")
    bound = minimum((sqrt(epsilon * d * T * log(Fraction(N, d))), epsilon * T))
    yield gtrsim(regret, bound, "regret ≳ min(√(εdT ln(N/d)), εT)")


@claim(
    id="theorem-8.statement",
    source="Section 5, Theorem 8",
    reading=READING,
    uses=["theorem-8.blocks", "theorem-8.vc", "theorem-8.eq-11", "theorem-8.oblivious"],
    U=families(),
    epsilon=SCALES,
    d=sampled_from([1, 2]),
    T=sampled_from([1, 2, 4, 8, 16, 32, 64]),
    instances=300,
    min_points=3,
    max_points=7,
)
def statement(U: Family, epsilon: Fraction, d: int, T: int) -> Iterator[Statement]:
    r"""If $3d \le N = N(\epsilon)$, some $F$ of VC dimension at most $d$ forces on every learner
    $\mathrm{Reg}_T \gtrsim \min(\sqrt{\epsilon d T \ln(N/d)}, \epsilon T)$, under some oblivious
    $U$-constrained adversary."""
    yield from _lower_bound(U, epsilon, d, T)


@claim(
    id="theorem-8.ladders",
    reading=f"{READING} The ladder of one distribution has N(1/4) ≤ 4.",
    n=sampled_from([4, 8, 16]),
    T=sampled_from([4, 32, 256]),
    **ALONG_LADDERS,
)
def ladders(ladder: str, n: int, T: int) -> Iterator[Statement]:
    r"""The bound of Theorem 8 at $\epsilon = 1/4$ and $d = 1$, along ladders of families."""
    yield from _lower_bound(LADDERS[ladder](n), Fraction(1, 4), 1, T)


def closed_blocks(N: int, d: int) -> Blocks:
    """I_j = {i ∈ [N] : (j − 1)N/d ≤ i ≤ jN/d}."""
    indices = range(1, N + 1)
    return tuple(tuple(i for i in indices if j * N <= i * d <= (j + 1) * N) for j in range(d))


def half_open_blocks(N: int, d: int) -> Blocks:
    """I_j = {i ∈ [N] : (j − 1)N/d < i ≤ jN/d}."""
    indices = range(1, N + 1)
    return tuple(tuple(i for i in indices if j * N < i * d <= (j + 1) * N) for j in range(d))


def _one_block_more(N: int, d: int) -> Blocks:
    return half_open_blocks(N, d + 1)


@lru_cache(maxsize=256)
def _dimension(dimension: Callable[[HypothesisClass], int], blocks: Blocks) -> int:
    """A dimension of the class that takes a suffix of each block, with one point for each set."""
    suffixes = ([block[cut:] for cut in range(len(block) + 1)] for block in blocks)
    unions = ({i for suffix in chosen for i in suffix} for chosen in product(*suffixes))
    return dimension(HypothesisClass(unions, range(1, blocks[-1][-1] + 1)))


def _dimensions_for(N: int) -> Domain[int]:
    return sampled_from(range(1, N // 3 + 1))


SIZES = {"N": integers(3, search_to=14), "d": _dimensions_for, "instances": 200}


@claim(id="theorem-8.blocks", source=SOURCE, **SIZES)
def blocks(N: int, d: int, cut: BlocksOf = closed_blocks) -> Iterator[Statement]:
    r"""For $3d \le N$, the blocks $I_j = \{i \in [N] : (j-1)N/d \le i \le jN/d\}$ split $[N]$ as
    $I_1 \sqcup \dots \sqcup I_d$."""
    I = note("I", cut(N, d))  # noqa: E741
    yield step("the I_j cover [N]", set().union(*I) == set(range(1, N + 1)))
    yield step("the I_j are disjoint", all(set(a).isdisjoint(b) for a, b in combinations(I, 2)))


@claim(
    id="theorem-8.vc",
    source=SOURCE,
    reading="Each set A_i is one point. The blocks are those printed, overlaps included.",
    mutants=[{"cut": _one_block_more}],
    **SIZES,
)
def vc(N: int, d: int, cut: BlocksOf = closed_blocks) -> Assertions:
    r"""The class that labels 1 a suffix of each block $I_j$ has VC dimension at most $d$."""
    return le(_dimension(vc_dimension, note("I", cut(N, d))), d, "VC(F) ≤ d")


@claim(
    id="theorem-8.eq-11",
    source=f"{SOURCE}, Eq. (11)",
    reading="Each set A_i is one point.",
    growth=["N", "d"],
    **SIZES,
)
def eq_11(
    N: int, d: int, cut: BlocksOf = closed_blocks, rounded: Callable[..., int] = ceil
) -> Iterator[Statement]:
    r"""For the product $F$ of thresholds on the blocks, $\mathrm{Ldim}(F) \ge \sum_j
    \lceil \log_2(|I_j| + 1) \rceil \gtrsim \min(d, N) \log_2(\lceil N/d \rceil + 1)$."""
    I = note("I", cut(N, d))  # noqa: E741
    total = sum(rounded(log(len(block) + 1, 2)) for block in I)
    term = "⌈log₂(|I_j| + 1)⌉" if rounded is ceil else "⌊log₂(|I_j| + 1)⌋"
    yield ge(_dimension(littlestone_dimension, I), total, f"Ldim(F) ≥ Σ_j {term}")
    bound = min(d, N) * log(ceil(Fraction(N, d)) + 1, 2)
    yield gtrsim(total, bound, "the sum ≳ min(d, N) log₂(⌈N/d⌉ + 1)")


def _emulating(emulation: EmulatingAdversary, T: int) -> Adversary:
    return emulation


def _hiding_a_path(emulation: EmulatingAdversary, T: int) -> Adversary:
    adversaries = [adversary for _, adversary in hidden_path(emulation, T).adversaries()]
    return adversaries[pick("the path", range(len(adversaries))) or 0]


@claim(
    id="theorem-8.oblivious",
    source=SOURCE,
    reading="The theorem needs this, though its proof does not say it. Member i of U has mass "
    "ε > 1/2 on the point i and the rest spread evenly, so the proof has no choice of A_i or μ_t.",
    N=integers(3, search_to=7),
    epsilon=rationals("1/2", 1, open_low=True),
    T=integers(1, search_to=6),
    instances=100,
)
def oblivious(
    N: int,
    epsilon: Fraction,
    T: int,
    adversary: Callable[[EmulatingAdversary, int], Adversary] = _emulating,
) -> Assertions:
    r"""As the theorem needs, the adversary that emulates $\lceil \epsilon T/2 \rceil$ classical
    steps is oblivious: with the classical coins fixed, $\mu_t$ does not depend on the samples."""
    X, rest = Space(N), (1 - epsilon) / (N - 1)
    U = note("U", Family([Distribution([epsilon if x == i else rest for x in X]) for i in X]))
    coins = [pick(f"coin {s}", (0, 1)) or 0 for s in range(1, ceil(epsilon * T / 2) + 1)]
    hard = hard_instance(U, singletons(X).members, 1, epsilon=epsilon, horizon=T, coins=coins)
    player = adversary(hard.adversary, T)
    states = [player.start()]
    for t in range(1, T + 1):
        laws = list(dict.fromkeys(map(player.distribution, states)))
        if len(laws) > 1:
            note(f"μ_{t} may be", laws)
            break
        reached = (
            player.update(state, x, y)
            for state, x, y in product(states, laws[0].support, (0, 1))
            if player.label(state, x) != 1 - y
        )
        states = list(dict.fromkeys(reached))
    return step("μ_t is independent of the samples", len(laws) == 1)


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
    mutants=[{"rate": Fraction(1)}],
)
def chernoff(T: int, epsilon: Fraction, rate: Fraction = Fraction(1, 8)) -> Assertions:
    r"""$P(\mathrm{Bin}(T, \epsilon) < \epsilon T/2) \le e^{-\epsilon T/8}$."""
    return le(_few_hits(T, epsilon), exp(-rate * epsilon * T))


RESULT = Result(
    "theorem-8",
    "The lower bound from fragmentation",
    [
        statement,
        ladders,
        blocks,
        blocks.repaired(
            cut=half_open_blocks,
            statement=r"The blocks $I_j = \{i \in [N] : (j-1)N/d < i \le jN/d\}$ split $[N]$.",
            mutants=[{"cut": closed_blocks}],
        ),
        vc,
        eq_11,
        eq_11.repaired(
            cut=half_open_blocks,
            rounded=floor,
            statement=r"""For disjoint blocks, $\mathrm{Ldim}(F) \ge \sum_j \lfloor
            \log_2(|I_j| + 1) \rfloor \gtrsim \min(d, N) \log_2(\lceil N/d \rceil + 1)$.""",
            mutants=[{"rounded": ceil}],
        ),
        oblivious,
        oblivious.repaired(
            adversary=_hiding_a_path,
            statement=r"""Draw a path of a shattered tree in advance, give each node a fixed run of
            rounds, and bias the labels in its set towards the path. Then $\mu_t$ does not depend on
            the samples.""",
            reading="The regret that this adversary forces is tested by theorem-8.statement.",
            mutants=[{"adversary": _emulating}],
        ),
        domination,
        chernoff,
    ],
    findings=[
        Finding(
            "The adversary in the proof of Theorem 8 is not oblivious",
            ["theorem-8.oblivious"],
            severity="step",
            cause="It moves on only after a sample lands in A_{i_t}, so μ_t depends on earlier "
            "samples.",
            repair="Draw a path of the tree first, play each node for k = T/Ldim rounds, and bias "
            "its labels by about 1/√(εk).",
            consequence="As written, the bound is proved for adaptive adversaries, and the repair "
            "extends it.",
        ),
        Finding(
            "Eq. (11), in the proof of Theorem 8, rounds a Littlestone dimension up",
            ["theorem-8.eq-11"],
            severity="typo",
            cause="A shattered tree of depth L needs 2^L functions, and a block has |I_j| + 1.",
            repair="Round log₂(|I_j| + 1) down.",
            consequence="Only the hidden constant changes.",
        ),
        Finding(
            "The blocks in the proof of Theorem 8 can overlap",
            ["theorem-8.blocks"],
            severity="typo",
            cause="The intervals are closed at both ends, so two blocks share jN/d whenever it is "
            "an integer.",
            repair="Use (j − 1)N/d < i ≤ jN/d.",
            consequence="None. The VC dimension is at most d either way.",
        ),
    ],
    remarks=[
        "“ε > 0” should be ε ∈ (0, 1], where N(ε) is defined. The proof takes N to be finite, and "
        "the supremum in μ_U(A_i) ≥ ε to be attained, as it is for a finite U.",
        "The tail bound is announced as Azuma–Hoeffding's, and then taken from Chernoff's.",
    ],
    also_numbered="Theorem 16",
)
