"""Theorem 13: Freedman's inequality, in the form that the paper quotes."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.exact.reals.functions import log
from constructions.measures.martingales import Martingale
from constructions.measures.processes import AdaptiveProcess, Predictable
from verify import (
    Result,
    adaptive_processes,
    claim,
    functions,
    le,
    lt,
    note,
    predictable,
    rationals,
    require,
)
from verify.claims.domains.containers import Function
from verify.claims.relations import Statement


@claim(
    id="theorem-13.statement",
    source="Appendix B.2, Theorem 13",
    reading=(
        "The martingale lives on the tree of an adaptive process x, and Z_t is a predictable "
        "function of x_t less its conditional mean. R is the least bound on |Z_t|, which allows "
        "the most η. Besides the δ that is drawn, every δ is "
        "checked at once: if S = Σ Z_t − η Σ E[Z_t² | past] can take the value s > 0, the worst δ "
        "lies just above exp(−ηs), and P(S ≥ s) must not exceed that. "
        "A tree on which S is never positive counts as trivial."
    ),
    x=adaptive_processes(max_horizon=3),
    terms=lambda x: predictable(functions(space=x.space), x),
    eta=rationals(0, 4, open_low=True),
    delta=rationals(0, 1, open_low=True),
    instances=1500,
    min_points=2,
    max_points=3,
    mutants=[{"variance_weight": 0}],
)
def statement(
    x: AdaptiveProcess,
    terms: Predictable[Function[Fraction]],
    eta: Fraction,
    delta: Fraction,
    variance_weight: int = 1,
) -> Iterator[Statement]:
    r"""For martingale differences with $|Z_t| \le R$ and $\eta \in (0, 1/R)$, with probability at
    least $1 - \delta$: $\sum_t Z_t \le \eta \sum_t E[Z_t^2 \mid \mathcal{F}_{t-1}] +
    \ln(1/\delta)/\eta$."""
    Z = note("Z", Martingale.centered(x, lambda past, point: terms(past)(point)))
    require("η < 1/R", lt(eta * note("R", Z.bound), 1))
    weight = variance_weight * eta
    tails = [(s, probability) for s, probability in Z.tails(weight) if s > 0]
    if tails:
        yield le(Z.tail(log(1 / delta) / eta, weight), delta, "P(the bound fails) ≤ δ", trivial=1)
    for s, probability in tails:
        yield le(eta * s, log(1 / probability), "ηs ≤ ln(1/P(S ≥ s))")


RESULT = Result(
    "theorem-13",
    "Freedman's inequality",
    [statement],
    remarks=["The sequence is indexed by t ∈ T where t ∈ [T] is meant, and δ is given no range."],
    also_numbered="Theorem 23",
)
