"""Theorem 13: Freedman's inequality, in the form that the paper quotes."""

from fractions import Fraction

from constructions.exact.reals import exp, log
from constructions.measures.martingales import Martingale
from constructions.measures.processes import AdaptiveProcess, Predictable
from verify import (
    Assertions,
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


@claim(
    id="theorem-13.statement",
    source="Appendix B.2, Theorem 13",
    reading=(
        "The martingale lives on the tree of an adaptive process x, and Z_t is a predictable "
        "function of x_t less its conditional mean. Besides the δ that is drawn, every δ is "
        "checked at once: if S = Σ Z_t − η Σ E[Z_t² | past] can take the value s > 0, the worst δ "
        "lies just above exp(−ηs). A tree on which S is never positive counts as trivial."
    ),
    x=adaptive_processes(max_horizon=3),
    terms=lambda x: predictable(functions(space=x.space), x),
    R=rationals(0, 2, open_low=True),
    eta=rationals(0, 3, open_low=True),
    delta=rationals(0, 1, open_low=True),
    instances=700,
    min_points=2,
    max_points=3,
    mutants=[{"variance_weight": 0}],
)
def statement(
    x: AdaptiveProcess,
    terms: Predictable[Function[Fraction]],
    R: Fraction,
    eta: Fraction,
    delta: Fraction,
    variance_weight: int = 1,
) -> Assertions:
    r"""For martingale differences with $|Z_t| \le R$ and $\eta \in (0, 1/R)$, with probability at
    least $1 - \delta$: $\sum_t Z_t \le \eta \sum_t E[Z_t^2 \mid \mathcal{F}_{t-1}] +
    \ln(1/\delta)/\eta$."""
    require("η < 1/R", lt(eta, 1 / R))
    Z = note("Z", Martingale.centered(x, lambda past, point: terms(past)(point)))
    require("|Z_t| ≤ R", le(Z.bound, R))
    weight = variance_weight * eta
    tails = [(s, probability) for s, probability in Z.tails(weight) if s > 0]
    if tails:
        yield le(Z.tail(log(1 / delta) / eta, weight), delta, "P(the bound fails) ≤ δ", trivial=1)
    for s, probability in tails:
        yield le(probability, exp(-eta * s), "P(S ≥ s) ≤ exp(−ηs)")


RESULT = Result(
    "theorem-13",
    "Freedman's inequality",
    [statement],
    remarks=["The sequence is indexed by t ∈ T where t ∈ [T] is meant, and δ is given no range."],
    also_numbered="Theorem 23",
)
