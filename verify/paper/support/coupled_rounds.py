"""What Lemmas 5 and 15 both assert of their couplings."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import DUMMY, Distribution
from verify import Relation, eq, le, note, rationals

HALF = Fraction(1, 2)
SCALES = rationals(0, 1, open_low=True)

ONE_ROUND = (
    "One round, with μ for μ_t. Only the member that is played matters, so the premise is asked "
    "of it alone. The density is +∞ where μ0(x) = 0 < μ(x), and 0 where both vanish."
)
ALL_ROUNDS = (
    "The coupling is the proof's, run for up to three rounds. x̃ is checked to be smooth against "
    "μ̃0 = ½μ0 + ½δ_{x_∅} both given the past of (x, x̃) and given its own past alone."
)


def density_at_most(
    law: Distribution, base: Distribution, bound: Fraction, name: str
) -> Iterator[Relation]:
    """d law/d base ≤ bound at each point, multiplied out so that a zero mass needs no care."""
    for x, mass in law.items():
        yield le(mass, bound * base[x], f"{name}, at x_∅" if x is DUMMY else f"{name}, on X")


def smooth_with_few_dummies(
    coupling: Any, sigma: Fraction, dummy_bound: Fraction
) -> Iterator[Relation]:
    """x keeps its law, x̃ is σ-smooth, and each x̃_t is the dummy with bounded probability."""
    base, space = note("μ̃0", coupling.truncated_base), coupling.process.space
    for pairs, _, joint in coupling.joint.rounds():
        mu_t = coupling.process.law_after(x for x, _ in pairs)
        kept, lost = [joint[x, x] for x in space], [joint[x, DUMMY] for x in space]
        dummy = sum(lost, Fraction(0))
        tilde = Distribution.unchecked([*kept, dummy], base.space)
        marginal = Distribution.unchecked((a + b for a, b in zip(kept, lost, strict=True)), space)
        yield eq(marginal, mu_t, "x_t has the law μ_t, and x̃_t ∈ {x_t, x_∅}")
        yield from density_at_most(tilde, base, 1 / sigma, "smooth given both pasts")
        yield le(dummy, dummy_bound, "P(x̃_t = x_∅ | past)", trivial=1)
    for _, _, tilde in coupling.truncated.rounds():
        yield from density_at_most(tilde, base, 1 / sigma, "smooth given its own past")
