"""Theorem 19: under a convex family, private learning needs log* N(ε) examples."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions import log, maximum
from verify import Assertions, Result, claim, eq, le, rationals, unchecked

SOURCE = "Appendix F.1, proof of Theorem 19"

statement = unchecked(
    "theorem-19.statement",
    r"""For some $c_0 > 0$: if $U$ is convex and every generalized threshold class has a
    $(0.1, c_0/(m^2 \log m))$-private, $(\epsilon/32, 1/32)$-accurate learner with $m$ examples,
    then $m \ge \Omega(\log^* N(\epsilon))$. If $N(\epsilon) = \infty$, then for some such class no
    $m$ serves.""",
    "It rests on the lower bound of Alon, Livni, Malliaris and Moran for thresholds, which is "
    "quoted without an explicit constant. On any space that can be built, log* N is at most 5, so "
    "no computation tells it from a constant. The reduction is checked under Lemma 18.",
    source="Appendix F.1, Theorem 19",
    uses=[
        "lemma-18.statement",
        "lemma-18.infinite",
        "theorem-19.parameters",
        "theorem-19.log-star",
    ],
)


@claim(
    id="theorem-19.parameters",
    source=SOURCE,
    epsilon=rationals(0, 1, open_low=True),
    instances=100,
    mutants=[{"given": lambda epsilon: (epsilon / 16, Fraction(1, 16))}],
)
def parameters(
    epsilon: Fraction,
    given: Callable[[Fraction], tuple[Fraction, Fraction]] = lambda e: (e / 32, Fraction(1, 32)),
) -> Iterator[Assertions]:
    r"""Lemma 18 with $\eta = \epsilon$ turns the accuracy $(\epsilon/32, 1/32)$ into
    $(1/16, 1/16)$."""
    (alpha, beta), eta = given(epsilon), epsilon
    yield eq(2 * alpha / eta, Fraction(1, 16), "2α/η = 1/16")
    yield eq(2 * beta, Fraction(1, 16), "2β = 1/16")


@claim(
    id="theorem-19.log-star",
    source=SOURCE,
    reading="The paper writes log* K = Ω(log* N − log* m). At β = 1/32, Lemma 18 gives "
    "K = ⌊√(N/(64m))⌋, so N < 64m(K + 1)². By this inequality log* N is then at most "
    "log* max(K, m, 3) + 2. That is the step, with explicit constants; log* is not computed.",
    uses=["lemma-18.gamma"],
    K=rationals(0, None),
    m=rationals(1, None),
    instances=100,
)
def log_star(K: Fraction, m: Fraction) -> Assertions:
    r"""$\ln \ln (64m(K + 1)^2) \le \max(K, m, 3)$."""
    return le(log(log(64 * m * (K + 1) ** 2)), maximum([K, m, 3]), "ln ln N ≤ max(K, m, 3)")


RESULT = Result(
    "theorem-19",
    "A lower bound for private learning under convex families",
    [statement, parameters, log_star],
    uses=["lemma-18"],
    limits="Only the arithmetic between Lemma 18 and the quoted lower bound was checked. That "
    "bound was not examined. The proof needs the smaller scale of Lemma 17.",
    also_numbered="Theorem 29",
)
