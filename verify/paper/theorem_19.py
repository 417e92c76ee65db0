"""Theorem 19: under a convex family, private learning needs log* N(ε) examples."""

from collections.abc import Iterator
from fractions import Fraction

from verify import Assertions, Result, claim, eq, rationals, unchecked

statement = unchecked(
    "theorem-19.statement",
    r"""For some $c_0 > 0$: if $U$ is convex and every generalized threshold class has a
    $(0.1, c_0/(m^2 \log m))$-private, $(\epsilon/32, 1/32)$-accurate learner with $m$ examples,
    then $m \ge \Omega(\log^* N(\epsilon))$. If $N(\epsilon) = \infty$, then for some such class no
    $m$ serves.""",
    "It rests on the lower bound of Alon, Livni, Malliaris and Moran for thresholds, which is "
    "quoted without an explicit constant, and log* N is at most 5 on any space that can be built. "
    "The reduction to that bound is checked under Lemma 18.",
    source="Appendix F.1, Theorem 19",
    uses=["lemma-18.statement", "lemma-18.infinite", "theorem-19.parameters"],
)


@claim(
    id="theorem-19.parameters",
    source="Appendix F.1, proof of Theorem 19",
    epsilon=rationals(0, 1, open_low=True),
    instances=200,
    mutants=[{"divisor": 16}],
)
def parameters(epsilon: Fraction, divisor: int = 32) -> Iterator[Assertions]:
    r"""Lemma 18 with $\eta = \epsilon$ turns the accuracy $(\epsilon/32, 1/32)$ into
    $(1/16, 1/16)$."""
    alpha, beta, eta = epsilon / divisor, Fraction(1, divisor), epsilon
    yield eq(2 * alpha / eta, Fraction(1, 16), "2α/η = 1/16")
    yield eq(2 * beta, Fraction(1, 16), "2β = 1/16")


RESULT = Result(
    "theorem-19",
    "A lower bound for private learning under convex families",
    [statement, parameters],
    uses=["lemma-18"],
    remarks=[
        "The statement allows m = 1, where c0/(m² log m) divides by zero. It should say m ≥ 2.",
        'The second part says "a convex distribution" for a convex distribution class.',
    ],
    also_numbered="Theorem 29",
)
