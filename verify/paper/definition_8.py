"""Definition 8: fragmentation numbers, and the remark that ties them to continuity."""

from fractions import Fraction

from constructions import Distribution, Family, fragmentation_number, tightest_tolerance
from verify import (
    Assertions,
    Result,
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
    "definition-8.remark",
    r"$\mu_U$ is a continuous submeasure if and only if $N(\epsilon) < \infty$ for all "
    r"$\epsilon > 0$.",
    "Both sides hold on every finite space. The step behind each direction is checked: "
    "lemma-1.disjoint-sets for “if”, and definition-8.converse, with Lemma 2, for “only if”.",
    source=SOURCE,
    role="statement",
    uses=["lemma-1.disjoint-sets", "definition-8.converse"],
)


@claim(
    id="definition-8.converse",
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


RESULT = Result(
    "definition-8",
    "Fragmentation numbers",
    [remark, converse],
    uses=["lemma-2"],
    remarks=[
        "For the equivalence after Definition 8, the paper points to the start of the proof of "
        "Lemma 1. That passage shows that finite fragmentation numbers give continuity. The other "
        "direction follows from Lemma 2."
    ],
    also_numbered="Definition 15",
)
