"""Proposition 14: a family of non-atomic distributions has a well-behaved tolerance function."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    Distribution,
    DivisibleSpace,
    DivisibleTolerance,
    Event,
    Family,
    Portion,
    concave_majorant,
    for_all,
    heaviest_subset,
    tightest_tolerance,
)
from verify import (
    Assertions,
    Result,
    Statement,
    chain,
    claim,
    distributions,
    families,
    ge,
    le,
    note,
    rationals,
    require,
    step,
)
from verify.paper.support.divisible import DivisibleSpaces, Portions

PROOF = "Appendix B.3, proof of Proposition 14"
MODEL = (
    "X has atoms and divisible cells, and an event takes a fraction of each cell. A non-atomic "
    "distribution has a constant density on each cell and no mass on the atoms; μ0 may have atoms."
)
SPLIT_INPUTS: dict[str, Any] = {
    "X": DivisibleSpaces(),
    "mu0": distributions(),
    "mu": distributions(),
    "A": lambda X: Portions(X),
}


def _require_densities(X: DivisibleSpace, mu0: Distribution, U: Family, smooth: str) -> None:
    require("non-atomic", for_all(X.is_non_atomic(mu) for mu in U))
    require(smooth, for_all(mu(~mu0.support) == 0 for mu in U))


def _least_tolerance(U: Family, mu0: Distribution, z: Fraction) -> Fraction:
    """The least ρ(z) for non-atomic members, found from the events that cut no cell.

    Any other event is a convex combination of these, so each member's bound is their hull.
    """
    return max(concave_majorant(tightest_tolerance(Family([mu]), mu0))(z) for mu in U)


@claim(
    id="proposition-14.statement",
    source="Appendix B.3, Proposition 14",
    reading=(
        f"{MODEL} Here U is generalized smooth exactly when its members vanish where μ0 does, and "
        "ρ̃ is compared with the least ρ that serves."
    ),
    uses=["proposition-14.split"],
    X=DivisibleSpaces(),
    mu0=distributions(),
    U=families(max_members=2),
    A=lambda X: Portions(X),
    z2=rationals(0, 1, open_low=True),
    z1=lambda z2: rationals(0, z2),
    instances=600,
)
def statement(
    X: DivisibleSpace, mu0: Distribution, U: Family, A: Portion, z1: Fraction, z2: Fraction
) -> Iterator[Statement]:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and its members are non-atomic, then
    $\tilde\rho(z) = \sup\{\mu(A) : \mu \in U, \mu_0(A) \le z\}$ is a well-behaved tolerance
    function for $U$, and $\tilde\rho \le \rho$."""
    _require_densities(X, mu0, U, "generalized smooth")
    tilde = DivisibleTolerance(U, mu0, X)
    low, high = note("ρ̃(z1)", tilde(z1)), note("ρ̃(z2)", tilde(z2))
    steepest = note("L, the largest density", max(U.envelope([x]) / mu0[x] for x in mu0.support))
    yield le(low, high, "ρ̃ does not decrease", trivial=1)
    yield le(low, steepest * z1, "ρ̃(z) ≤ Lz, so ρ̃ tends to 0", trivial=1)
    yield le(high * z1, low * z2, "ρ̃(z)/z does not increase", trivial=z2)
    yield le(max(A.mass(mu) for mu in U), tilde(A.mass(mu0)), "μ(A) ≤ ρ̃(μ0(A))", trivial=1)
    yield le(high, _least_tolerance(U, mu0, z2), "ρ̃ ≤ ρ", trivial=1)


@claim(
    id="proposition-14.split",
    source=PROOF,
    reading=(
        f"{MODEL} B is filled in order of decreasing density, which makes it the heaviest subset "
        "within the budget δ."
    ),
    uses=["proposition-14.threshold"],
    delta=lambda A, mu0: rationals(0, A.mass(mu0)),
    instances=900,
    proof_effort=0,
    **SPLIT_INPUTS,
)
def split(
    X: DivisibleSpace, mu0: Distribution, mu: Distribution, A: Portion, delta: Fraction
) -> Iterator[Statement]:
    r"""For non-atomic $\mu \ll \mu_0$ and $\delta \in [0, \mu_0(A)]$, some $B \subseteq A$ has
    $\mu_0(B) \le \delta$ and $\mu(B) \ge \mu(A) \delta / \mu_0(A)$."""
    _require_densities(X, mu0, Family([mu]), "μ ≪ μ0")
    if A.mass(mu) == 0 or A.mass(mu0) == 0:
        return
    B = note("B", heaviest_subset(mu, mu0, A, delta))
    yield step("B ⊆ A", B <= A)
    yield le(B.mass(mu0), delta, "μ0(B) ≤ δ")
    yield ge(B.mass(mu), A.mass(mu) * delta / A.mass(mu0), "μ(B) ≥ μ(A) δ/μ0(A)", trivial=0)


def _threshold_sets(
    X: DivisibleSpace, mu0: Distribution, mu: Distribution, A: Portion, delta: Fraction
) -> tuple[Fraction, Portion, Event]:
    """z_δ, B and C, for 0 < δ ≤ μ0(A)."""
    shares, C, left = {}, X.space.event(), delta
    for x in sorted(mu0.support, key=lambda x: mu[x] / mu0[x], reverse=True):
        z_delta, size = mu[x] / mu0[x], A[x] * mu0[x]
        if size > left and x in X.atoms:
            C |= [x]
            break
        shares[x] = min(A[x], left / mu0[x])
        if (left := left - size) <= 0:
            break
    return note("z_δ", z_delta), note("B", X.portion(shares)), note("C", C)


@claim(
    id="proposition-14.threshold",
    source=PROOF,
    reading=(
        f"{MODEL} δ is positive, and z_δ is the largest level with μ0(B_z) ≥ δ. B is filled "
        "in order of decreasing density, and C is the first atom of μ0 that does not fit, if any."
    ),
    delta=lambda A, mu0: rationals(0, A.mass(mu0), open_low=True),
    instances=900,
    proof_effort=0,
    **SPLIT_INPUTS,
)
def threshold(
    X: DivisibleSpace, mu0: Distribution, mu: Distribution, A: Portion, delta: Fraction
) -> Assertions:
    r"""With $D = B \cup C$: $\mu(A) \le \mu(D) + z_\delta \mu_0(A \setminus D)
    \le \mu(D) + \frac{\mu(D)}{\mu_0(D)} \mu_0(A \setminus D) = \mu(B) \mu_0(A)/\mu_0(D)$."""
    _require_densities(X, mu0, Family([mu]), "μ ≪ μ0")
    z_delta, B, C = _threshold_sets(X, mu0, mu, A, delta)
    D_mass, D_base = B.mass(mu) + mu(C), B.mass(mu0) + mu0(C)
    rest = note("μ0(A ∖ (B ∪ C))", A.mass(mu0) - D_base)
    return (
        chain(A.mass(mu))
        .le(D_mass + z_delta * rest, "(i)")
        .le(D_mass + D_mass / D_base * rest, "(ii)")
        .eq(B.mass(mu) * A.mass(mu0) / D_base, "(iii)")
    )


RESULT = Result(
    "proposition-14",
    "Non-atomic families have a well-behaved tolerance function",
    [statement, split, threshold],
    remarks=[
        "Just before it, ρ itself is said to be well-behaved; what is shown is that it can "
        "be replaced by one that is.",
        "The proof writes z_2 for z_δ, and B_z ↓ 0 for B_z ↓ ∅.",
    ],
    also_numbered="Proposition 24",
)
