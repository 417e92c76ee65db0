"""Theorem 3: weak threshold learnability, strong VC learnability and generalized smoothness."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions import HypothesisClass, diracs, minimax_regret, thresholds, vc_dimension
from verify import Result, Statement, claim, eq, integers, note, unchecked
from verify.paper import lemma_1

# The step from the first item to the third is Lemma 1, so one computation supports both disputes.
statement = lemma_1.statement.variant(
    id="theorem-3.statement",
    source="Section 3, Theorem 3",
    statement="For a family $U$, these are equivalent: it is weakly threshold learnable; it is "
    "strongly VC learnable; it is generalized smooth.",
    disputed="Let U hold all distributions on ℕ. A class of Definition 5 has at most one function "
    "for each x_0, so it is countable, and predicting with the first consistent function makes "
    "finitely many mistakes. So item (1) holds. Item (3) fails: the tails of ℕ have envelope 1, "
    "and their mass under any μ0 tends to 0.",
    uses=["lemma-1.statement", "lemma-2.statement"],
)

repaired = unchecked(
    "theorem-3.statement.repaired",
    "For a family $U$, these are equivalent: every chain of sets is weakly learnable; $U$ is "
    "strongly VC learnable; it is generalized smooth.",
    "Every family on a finite space meets all three conditions. That the family in the dispute no "
    "longer meets the first is tested by lemma-1.statement.repaired.",
    repairs="theorem-3.statement",
    source="Section 3, Theorem 3",
)

strong_to_weak = unchecked(
    "theorem-3.strong-to-weak",
    "A strongly VC learnable family is weakly threshold learnable.",
    "The paper calls this immediate. Definition 3 gives one algorithm for each ε, and Definition 2 "
    "asks for a single one, so we read in a restart: run the algorithm for ε = 1/k in the k-th of "
    "a sequence of long enough epochs. It is a statement about a limit, which was not computed.",
    source="Section 3, proof of Theorem 3",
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
    [statement, repaired, strong_to_weak, sufficiency, separation],
    uses=["definition-5", "lemma-1", "lemma-2"],
    remarks=[
        "Definition 3 does not introduce d, and in Definition 4, μ0 must have mass at most 1.",
        "“(2) ⇒ (1) is immediate” passes from one algorithm for each ε to a single "
        "one, which takes a restart argument.",
    ],
    also_numbered="Theorem 9",
)
