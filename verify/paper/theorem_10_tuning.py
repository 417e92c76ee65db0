"""Theorem 10: the choice of ε that ends its proof, and the bound for ERM that follows it."""

from fractions import Fraction

from constructions import log, sqrt
from verify import Assertions, claim, gt, integers, le, rationals, require

SOURCE = "Appendix D, proof of Theorem 10"
SCALES = rationals(0, 1, open_low=True)


@claim(
    id="theorem-10.small-scales",
    source=SOURCE,
    reading="The constant 2 is ours. L stands for the logarithm ln(4TN(ε)²/(dε)), and L0 for its "
    "value at ε = 1/T. As N does not increase, L0 ≤ L, and for d ≤ T it is at least 1.",
    T=integers(1),
    d=integers(1),
    epsilon=lambda T: rationals(0, Fraction(1) / T, open_low=True),
    L0=rationals(1, None),
    L=lambda L0: rationals(L0, None),
    instances=300,
)
def small_scales(T: int, d: int, epsilon: Fraction, L0: Fraction, L: Fraction) -> Assertions:
    r"""Values $\epsilon < 1/T$ cannot improve $\sqrt{T d L} + d L + \epsilon T$ by more than a
    constant factor."""
    at_one_over_T = sqrt(T * d * L0) + d * L0 + 1
    return le(at_one_over_T, 2 * (sqrt(T * d * L) + d * L + epsilon * T), "ε = 1/T is as good")


@claim(
    id="theorem-10.dropped-term",
    source=SOURCE,
    reading="L stands for ln(4TN²/(dε)), which is positive for d ≤ T.",
    T=integers(1),
    d=integers(1),
    L=rationals(0, None),
    instances=300,
)
def dropped_term(T: int, d: int, L: Fraction) -> Assertions:
    r"""If the term $d L$ dominates $\sqrt{T d L}$, the bound already exceeds $T$."""
    require("the second term dominates", (d * L) ** 2 > T * d * L)
    return gt(sqrt(T * d * L), T, "the first term exceeds T")


@claim(
    id="theorem-10.tuning",
    source=SOURCE,
    reading="The proof says that tuning ε gives the result. The constant 4 is ours, and so is "
    "T ≥ 2, which the theorem needs.",
    T=integers(2),
    d=integers(1),
    N=integers(1),
    epsilon=lambda T: rationals(Fraction(1) / T, 1),
    instances=300,
)
def tuning(T: int, d: int, N: int, epsilon: Fraction) -> Assertions:
    r"""For $\epsilon \ge 1/T$, $\ln(4 T N^2/(d \epsilon)) \le 4 \ln(T N)$."""
    return le(log(4 * T * N**2 / (d * epsilon)), 4 * log(T * N))


@claim(
    id="theorem-10.erm-display",
    source="Section 5, after Theorem 10",
    reading="The paper assumes that ρ is concave, so that Theorem 6 applies. The constant 2 is "
    "ours. Only the substitution is checked.",
    uses=["theorem-6.statement"],
    T=integers(1),
    d=integers(1),
    N=integers(1),
    epsilon=SCALES,
    instances=300,
)
def erm_display(T: int, d: int, N: int, epsilon: Fraction) -> Assertions:
    r"""If $\rho(\epsilon/N^2) = 2\epsilon$, the bound of Theorem 6 is at most a constant times
    $N \sqrt{d T \ln^5 T} + \epsilon T$."""
    z, rho = epsilon / N**2, 2 * epsilon
    theorem_6 = sqrt(rho / z * d * T * log(T) ** 5) + rho * T
    return le(theorem_6, 2 * (N * sqrt(d * T * log(T) ** 5) + epsilon * T))


CLAIMS = (small_scales, dropped_term, tuning, erm_display)
