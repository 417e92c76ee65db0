"""Hypothesis classes and smoothed adversaries. Run: smoothcheck check examples/learning.py

`vc_of_a_union` and `small_ball_transfer` are false. The others are true.
"""

from math import comb

from constructions import expectation, probability, sqrt, vc_dimension
from verify import (
    adaptive_processes,
    claim,
    distributions,
    functions,
    ge,
    hypothesis_classes,
    le,
    note,
    predictable_events,
    rationals,
    require,
    smooth,
)

SCALES = rationals(0, 1, open_low=True)
FRACTIONS = rationals(0, 1, open_low=True, open_high=True)


@claim(F=hypothesis_classes(), G=hypothesis_classes())
def vc_of_a_union(F, G):
    """VC(F ∪ G) ≤ VC(F) + VC(G)."""
    return le(vc_dimension(F | G), vc_dimension(F) + vc_dimension(G))


@claim(F=hypothesis_classes())
def sauer_shelah(F):
    """A class of VC dimension d on n points has at most Σ_{i≤d} C(n, i) functions."""
    n, d = len(F.space), note("d", vc_dimension(F))
    return le(len(F), sum(comb(n, i) for i in range(d + 1)), trivial=2**n)


@claim(
    mu=distributions(),
    sigma=SCALES,
    x=lambda mu, sigma: adaptive_processes(smooth(mu, sigma)),
    A=lambda x: predictable_events(x),
    max_points=3,
    instances=1000,
)
def smooth_process_hits(mu, sigma, x, A):
    """An adaptive σ-smooth process hits predictable events A_t at most E Σ μ(A_t)/σ times."""
    bound = x.expected_sum(lambda history, _: mu(A(history))) / sigma
    return le(x.expected_hits(A), bound, trivial=x.horizon)


def norm(f, law):
    return sqrt(expectation(law, lambda x: f(x) ** 2))


@claim(
    mu=distributions(),
    sigma=SCALES,
    nu=lambda mu, sigma: smooth(mu, sigma),
    p=lambda mu, sigma: smooth(mu, sigma),
    f=functions(rationals(-1, 1)),
    c=FRACTIONS,
    c2=FRACTIONS,
)
def small_ball_transfer(mu, sigma, nu, p, f, c, c2, factor=4):
    """For σ-smooth ν, p: μ(|f| < √(2c/σ)·‖f‖_μ) ≤ σ(1 − c′) implies ν(|f| ≥ 2√c·‖f‖_p) ≥ c′."""
    small, large = sqrt(2 * c / sigma) * norm(f, mu), sqrt(factor * c) * norm(f, p)
    require("small balls", le(probability(mu, lambda x: abs(f(x)) < small), sigma * (1 - c2)))
    return ge(probability(nu, lambda x: abs(f(x)) >= large), c2)


small_ball_transfer_corrected = small_ball_transfer.variant(
    id="small_ball_transfer_corrected",
    factor=2,
    statement="For σ-smooth ν, p: μ(|f| < √(2c/σ)·‖f‖_μ) ≤ σ(1 − c′) implies "
    "ν(|f| ≥ √(2c)·‖f‖_p) ≥ c′.",
)
