"""Instances of Lemma 15's dummy bound on 6 points that meet the premise, per second."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from benchmarks.harness import Measurement, timed
from constructions import Distribution, Family, light_point_truncation, small_sets_stay_small
from verify import Claim, Scope, Source, check, claim, le, require
from verify.claims.domains.measures import Distributions
from verify.claims.domains.scalars import Rationals

ORDER = 10
TARGET = 25
POINTS = 6
GRID = 1000
BASELINE_EXAMPLES = 3000


class UniformWeights(Distributions):
    def draw(self, source: Source) -> Distribution:
        weights = (source.integer(1, GRID) for _ in range(POINTS))
        return Distribution.from_integers(weights, self.space(source))

    def enumerate(self, scope: Scope) -> None:
        return None


class UniformScale(Rationals):
    def draw(self, source: Source) -> Fraction:
        return Fraction(source.integer(1, GRID), GRID)


SCALE = UniformScale(Fraction(1, GRID), Fraction(1), open_low=False, open_high=False)
INPUTS = {
    "mu0": UniformWeights(POINTS),
    "mu": UniformWeights(POINTS),
    "epsilon": SCALE,
    "eta": SCALE,
}
EVENTS = [A for size in range(POINTS + 1) for A in combinations(range(POINTS), size)]


def dummy_mass(
    mu0: Sequence[Fraction], mu: Sequence[Fraction], epsilon: Fraction, eta: Fraction
) -> Fraction | None:
    """The claim's left side in plain Fractions, or None where its premise fails."""
    if any(sum(mu0[x] for x in A) <= epsilon and sum(mu[x] for x in A) > eta for A in EVENTS):
        return None
    cut = (m for b, m in zip(mu0, mu, strict=True) if m > 2 * eta / epsilon * b and b <= epsilon)
    return sum(cut, Fraction(0))


@claim(**INPUTS)
def library_body(mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction) -> object:
    require("small sets stay small", small_sets_stay_small(Family([mu]), mu0, epsilon, eta))
    return le(light_point_truncation(mu, mu0, epsilon, eta).dummy_probability, eta, trivial=1)


@claim(**INPUTS)
def plain_body(mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction) -> object:
    mass = dummy_mass(mu0.masses, mu.masses, epsilon, eta)
    require("small sets stay small", mass is not None)
    return le(mass, eta)


def with_hypothesis(examples: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    weights = st.lists(st.integers(1, GRID), min_size=POINTS, max_size=POINTS)
    laws = weights.map(lambda row: [Fraction(weight, sum(row)) for weight in row])
    scales = st.integers(1, GRID).map(lambda k: Fraction(k, GRID))

    @seed(0)
    @settings(
        max_examples=examples, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(laws, laws, scales, scales)
    def test(mu0: list[Fraction], mu: list[Fraction], epsilon: Fraction, eta: Fraction) -> None:
        mass = dummy_mass(mu0, mu, epsilon, eta)
        counts["unmet" if mass is None else "held" if mass <= eta else "failed"] += 1

    test()
    return counts


def measure(repeats: int) -> Iterator[Measurement]:
    seconds, counts = timed(lambda: with_hypothesis(BASELINE_EXAMPLES * repeats), runs=2)
    theirs, their_share = counts["held"] / seconds, counts["held"] / counts.total()

    def line(body: str, subject: Claim, instances: int, target: int | None) -> Measurement:
        seconds, outcome = timed(lambda: check(subject, instances=instances, solver=False), runs=2)
        # Our search steers towards the premise. That is left out, to compare on one input law.
        ours = min(outcome.applicable, outcome.instances * their_share) / seconds
        return Measurement(
            job=f"Lemma 15's dummy bound, n = {POINTS}, {body}",
            ours=f"{ours:,.0f} a second",
            baseline=f"Hypothesis: {theirs:,.0f} a second",
            ratio=ours / theirs,
            target=f"at least {target}×" if target else "none",
            met=target is None or ours >= target * theirs,
            agrees=outcome.passed and not counts["failed"],
        )

    yield line("with our constructions", library_body, 50_000 * repeats, TARGET)
    yield line("with the baseline's body", plain_body, 8000 * repeats, None)
