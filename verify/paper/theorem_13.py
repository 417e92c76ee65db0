"""Theorem 13: Freedman's inequality, in the form that the paper quotes."""

from collections.abc import Iterator
from fractions import Fraction

from constructions import (
    AdaptiveProcess,
    Distribution,
    Martingale,
    Predictable,
    exp,
    expectation,
    log,
)
from verify import (
    Assertions,
    Function,
    Result,
    Statement,
    adaptive_processes,
    claim,
    distributions,
    functions,
    hint,
    le,
    lt,
    note,
    predictable,
    rationals,
    require,
)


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
    uses=["theorem-13.one-round"],
)
def statement(
    x: AdaptiveProcess, terms: Predictable[Function[Fraction]], eta: Fraction, delta: Fraction
) -> Iterator[Statement]:
    r"""For martingale differences with $|Z_t| \le R$ and $\eta \in (0, 1/R)$, with probability at
    least $1 - \delta$: $\sum_t Z_t \le \eta \sum_t E[Z_t^2 \mid \mathcal{F}_{t-1}] +
    \ln(1/\delta)/\eta$."""
    Z = note("Z", Martingale.centered(x, lambda past, point: terms(past)(point)))
    require("η < 1/R", lt(eta * note("R", Z.bound), 1))
    tails = [(s, probability) for s, probability in Z.tails(eta) if s > 0]
    if tails:
        yield le(Z.tail(log(1 / delta) / eta, eta), delta, "P(the bound fails) ≤ δ", trivial=1)
    for s, probability in tails:
        yield le(eta * s, log(1 / probability), "ηs ≤ ln(1/P(S ≥ s))")


@claim(
    id="theorem-13.one-round",
    ours=True,
    source="Not in the paper: the step of the usual proof that fixes the constants",
    reading="W is ηZ_t, and p its law given the past. By this step the exponential of "
    "η Σ Z_t − η² Σ E[Z_t² | past] is a supermartingale, and Markov's inequality does the rest.",
    p=distributions(),
    W=functions(rationals(-1, 1)),
    instances=300,
)
def one_round(p: Distribution, W: Function[Fraction]) -> Assertions:
    r"""If $|W| \le 1$ and $E[W] \le 0$, then $E[e^W] \le \exp(E[W^2])$."""
    require("E[W] ≤ 0", expectation(p, W) <= 0)
    hint(le(exp(W(x)), 1 + W(x) + W(x) ** 2) for x in p.space)
    second_moment = expectation(p, lambda x: W(x) ** 2)
    return le(expectation(p, lambda x: exp(W(x))), exp(second_moment), "E[e^W] ≤ exp(E[W²])")


RESULT = Result(
    "theorem-13",
    "Freedman's inequality",
    [statement, one_round],
    remarks=["It writes t ∈ T for t ∈ [T]."],
    also_numbered="Theorem 23",
)
