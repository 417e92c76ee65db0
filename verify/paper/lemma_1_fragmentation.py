"""The remark after Definition 8, which the paper derives from the proof of Lemma 1."""

from fractions import Fraction

from constructions import Distribution, Family, fragmentation_number, tightest_tolerance
from verify import (
    Assertions,
    claim,
    distributions,
    families,
    lt,
    note,
    rationals,
    require,
    unchecked,
)

SOURCE = "Section 5, after Definition 8"

remark = unchecked(
    "lemma-1.fragmentation",
    r"$\mu_U$ is a continuous submeasure if and only if $N(\epsilon) < \infty$ for all "
    r"$\epsilon > 0$.",
    "Both sides hold on every finite space. The step behind each direction is checked: "
    "lemma-1.disjoint-sets for “if”, and lemma-1.fragmentation.converse for “only if”.",
    source=SOURCE,
    uses=["lemma-1.disjoint-sets", "lemma-1.fragmentation.converse"],
)


@claim(
    id="lemma-1.fragmentation.converse",
    source=SOURCE,
    ours=True,
    reading="Our argument for the direction that the cited passage leaves out. Lemma 2 gives μ0 "
    "and ρ, and ρ(z) < ε for some z > 0. The tightest ρ is tested.",
    uses=["lemma-2.statement"],
    U=families(max_members=3),
    mu0=distributions(),
    z=rationals(0, 1, open_low=True),
    epsilon=rationals(0, 1, open_low=True),
    instances=400,
)
def converse(U: Family, mu0: Distribution, z: Fraction, epsilon: Fraction) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and $\rho(z) < \epsilon$, then
    $N(\epsilon) < 1/z$."""
    require("ρ(z) < ε", note("ρ(z)", tightest_tolerance(U, mu0)(z)) < epsilon)
    return lt(fragmentation_number(U, epsilon), 1 / z, "N(ε) < 1/z")


CLAIMS = (remark, converse)
