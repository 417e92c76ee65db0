"""Theorem 3: weak threshold learnability, strong VC learnability and generalized smoothness."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions.learning.classes import HypothesisClass, thresholds
from constructions.learning.dimensions import vc_dimension
from constructions.learning.game.minimax import minimax_regret
from constructions.measures.named import diracs
from verify import Result, claim, eq, integers, note, unchecked
from verify.claims.relations import Statement
from verify.paper import lemma_1

# The step from the first item to the third is Lemma 1, so one computation supports both disputes.
statement = lemma_1.statement.variant(
    id="theorem-3.statement",
    source="Section 3, Theorem 3",
    statement="For a family $U$, these are equivalent: it is weakly threshold learnable; it is "
    "strongly VC learnable; it is generalized smooth.",
    disputed="Take all distributions on ℕ. No μ0 serves, as its tails vanish and their envelopes "
    "do not, so the third item fails. A class of Definition 5 has at most one function for each "
    "x0, so it is countable, and the first consistent function learns it with finitely many "
    "mistakes. So the first item holds. The equivalence of the other two is not affected.",
    uses=["lemma-1.statement", "lemma-2.statement"],
)

repaired = statement.repaired(
    proof_effort=0,
    any_chain=True,
    T=integers(1, 4),
    statement="For a family $U$, these are equivalent: every chain of sets is weakly learnable; "
    "$U$ is strongly VC learnable; it is generalized smooth.",
    reading="Only the family that disputes the printed line is tested: with every cut allowed, the "
    "adversary of Lemma 1 defeats the first consistent learner. The equivalence itself is out of "
    "reach, as every family on a finite space meets all three conditions.",
    mutants=[{"side": max}],
)

sufficiency = unchecked(
    "theorem-3.sufficiency",
    "A generalized smooth family is strongly VC learnable.",
    "The paper cites this from earlier work. Theorems 6 and 7 give algorithms for it.",
    source="Section 3, proof of Theorem 3",
)


def _without_zero(points: int) -> HypothesisClass:
    return HypothesisClass(f for f in thresholds(points) if f)


@claim(
    id="theorem-3.separation",
    ours=True,
    reading="The finite trace of a family that is not learnable: along the ladder of Diracs, a "
    "class of VC dimension 1 does no better than a coin for ever longer.",
    T=integers(1, search_to=4),
    instances=8,
    mutants=[{"functions": _without_zero}],
)
def separation(
    T: int, functions: Callable[[int], HypothesisClass] = thresholds
) -> Iterator[Statement]:
    r"""Against the Diracs on $2^T - 1$ points, the $2^T$ thresholds have minimax regret $T/2$."""
    n = note("points", 2**T - 1)
    F = functions(n)
    yield eq(minimax_regret(F, diracs(n), T), Fraction(T, 2), "Reg_T = T/2")
    yield eq(vc_dimension(F), 1, "VC(F) = 1")


RESULT = Result(
    "theorem-3",
    "Learnability is generalized smoothness",
    [statement, repaired, sufficiency, separation],
    uses=["definition-5", "lemma-1", "lemma-2"],
    remarks=[
        "Definition 3 writes m_U(ε, d) without introducing d, the VC dimension of F.",
    ],
    also_numbered="Theorem 9",
)
