"""Theorem 8: the blocks of its proof, and the dimensions of the class that is built on them."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from typing import Any, TypeAlias

from constructions import (
    HypothesisClass,
    ceil,
    floor,
    for_all,
    implies,
    littlestone_dimension,
    log,
    vc_dimension,
)
from verify import (
    Assertions,
    Domain,
    Statement,
    chain,
    claim,
    ge,
    gtrsim,
    integers,
    le,
    note,
    rationals,
    require,
    sampled_from,
    step,
)

Blocks: TypeAlias = tuple[tuple[int, ...], ...]

SOURCE = "Appendix D, proof of Theorem 8"
MOST_SETS = 14
"""The dimensions are computed on up to this many sets."""


def closed_blocks(N: int, d: int) -> Blocks:
    """I_j = {i ∈ [N] : (j − 1)N/d ≤ i ≤ jN/d}."""
    indices = range(1, N + 1)
    return tuple(tuple(i for i in indices if j * N <= i * d <= (j + 1) * N) for j in range(d))


def half_open_blocks(N: int, d: int) -> Blocks:
    """I_j = {i ∈ [N] : (j − 1)N/d < i ≤ jN/d}."""
    indices = range(1, N + 1)
    return tuple(tuple(i for i in indices if j * N < i * d <= (j + 1) * N) for j in range(d))


@lru_cache(maxsize=256)
def _dimension(dimension: Callable[[HypothesisClass], int], blocks: Blocks) -> int:
    """A dimension of the class that takes a suffix of each block, with one point for each set."""
    suffixes = ([block[cut:] for cut in range(len(block) + 1)] for block in blocks)
    unions = ({i for suffix in chosen for i in suffix} for chosen in product(*suffixes))
    return dimension(HypothesisClass(unions, range(1, blocks[-1][-1] + 1)))


def _dimensions_for(N: int) -> Domain[int]:
    return sampled_from(range(1, N // 3 + 1))


SIZES: dict[str, Any] = {
    "N": integers(3, search_to=MOST_SETS),
    "d": _dimensions_for,
    "instances": 100,
}


@claim(id="theorem-8.blocks", source=SOURCE, **SIZES)
def blocks(N: int, d: int) -> Iterator[Statement]:
    r"""For $3d \le N$, the blocks $I_j = \{i \in [N] : (j-1)N/d \le i \le jN/d\}$ split $[N]$ as
    $I_1 \sqcup \dots \sqcup I_d$."""
    I = note("I", closed_blocks(N, d))  # noqa: E741
    yield step("the I_j cover [N]", set().union(*I) == set(range(1, N + 1)))
    yield step("the I_j are disjoint", all(set(a).isdisjoint(b) for a, b in combinations(I, 2)))


@claim(
    id="theorem-8.blocks.repaired",
    repairs="theorem-8.blocks",
    source=SOURCE,
    reading="x stands for id/N, which lies in (0, d], and j is its ceiling. So i is in the block "
    "I_k exactly when k − 1 < x ≤ k.",
    d=integers(1),
    x=lambda d: rationals(0, d, open_low=True),
    k=integers(1),
    instances=600,
    proof_effort=1,
)
def blocks_repaired(d: int, x: Fraction, k: int) -> Iterator[Statement]:
    r"""The blocks $I_j = \{i \in [N] : (j-1)N/d < i \le jN/d\}$ split $[N]$."""
    j = note("j", ceil(x))
    yield from chain(1).le(j, "j ≥ 1").le(d, "j ≤ d")
    yield step("no other block holds i", implies(for_all((k - 1 < x, x <= k)), k == j))


@claim(
    id="theorem-8.vc",
    source=SOURCE,
    reading="Each set A_i is one point. The blocks are those printed, overlaps included.",
    mutants=[{"cut": lambda N, d: half_open_blocks(N, d + 1)}],
    **SIZES,
)
def vc(N: int, d: int, cut: Callable[[int, int], Blocks] = closed_blocks) -> Assertions:
    r"""The class that labels 1 a suffix of each block $I_j$ has VC dimension at most $d$."""
    return le(_dimension(vc_dimension, note("I", cut(N, d))), d, "VC(F) ≤ d")


@claim(
    id="theorem-8.eq-11",
    source=f"{SOURCE}, Eq. (11)",
    reading="Each set A_i is one point.",
    growth=["N", "d"],
    **SIZES,
)
def eq_11(N: int, d: int) -> Iterator[Statement]:
    r"""For the product $F$ of thresholds on the blocks, $\mathrm{LD}(F) \ge \sum_j
    \lceil \log_2(|I_j| + 1) \rceil \gtrsim \min(d, N) \log_2(\lceil N/d \rceil + 1)$."""
    I = note("I", closed_blocks(N, d))  # noqa: E741
    total = sum(ceil(log(len(block) + 1, 2)) for block in I)
    yield ge(_dimension(littlestone_dimension, I), total, "Ldim(F) ≥ Σ_j ⌈log₂(|I_j| + 1)⌉")
    bound = min(d, N) * log(ceil(Fraction(N, d)) + 1, 2)
    yield gtrsim(total, bound, "the sum ≳ min(d, N) log₂(⌈N/d⌉ + 1)")


@claim(
    id="theorem-8.eq-11.repaired",
    repairs="theorem-8.eq-11",
    source=f"{SOURCE}, Eq. (11)",
    reading=f"Each set A_i is one point. LD(F) is computed for N ≤ {MOST_SETS}. "
    "The second link is followed much further, and is told from one with the logarithm squared.",
    N=integers(3),
    d=integers(1, search_to=4),
    growth=["d"],
    instances=200,
)
def eq_11_repaired(N: int, d: int) -> Iterator[Statement]:
    r"""For disjoint blocks, $\mathrm{LD}(F) \ge \sum_j \lfloor \log_2(|I_j| + 1) \rfloor
    \gtrsim \min(d, N) \log_2(\lceil N/d \rceil + 1)$."""
    require("3d ≤ N", 3 * d <= N)
    sizes = [j * N // d - (j - 1) * N // d for j in range(1, d + 1)]
    total = sum(floor(log(size + 1, 2)) for size in sizes)
    if N <= MOST_SETS:
        dimension = _dimension(littlestone_dimension, half_open_blocks(N, d))
        yield ge(dimension, total, "Ldim(F) ≥ Σ_j ⌊log₂(|I_j| + 1)⌋")
    bound = min(d, N) * log(ceil(Fraction(N, d)) + 1, 2)
    yield gtrsim(total, bound, "the sum ≳ min(d, N) log₂(⌈N/d⌉ + 1)")


CLAIMS = (blocks, blocks_repaired, vc, eq_11, eq_11_repaired)
