"""Definition 5: generalized thresholds, as initial segments of a total preorder."""

from collections.abc import Callable, Iterator

from constructions.learning.classes import (
    HypothesisClass,
    is_generalized_threshold,
    suffix_unions,
)
from constructions.learning.dimensions import vc_dimension
from constructions.measures.space import Event
from verify import (
    Assertions,
    Finding,
    Result,
    claim,
    events,
    functions,
    integers,
    le,
    note,
    require,
    step,
)
from verify.claims.domains.containers import Function
from verify.claims.domains.disjoint_events import disjoint_events
from verify.claims.relations import Statement


def _is_chain(F: HypothesisClass) -> bool:
    return F.is_chain


def _is_strict_chain_of_points(F: HypothesisClass) -> bool:
    return F.is_chain and all(len(f) == size for size, f in enumerate(sorted(F, key=len)))


@claim(
    id="definition-5.vc-one",
    source="Section 3, after Definition 5",
    reading="A total preorder on a finite space is given by a rank: x ⪯ y when rank(x) ≤ rank(y).",
    rank=functions(integers(0, 5)),
    tops=events(),
    instances=400,
)
def vc_one(rank: Function[int], tops: Event) -> Assertions:
    r"""A class of functions $1[\cdot \preceq x_0]$ has VC dimension at most 1."""
    require("F is not empty", len(tops) > 0)
    X = rank.space
    F = note("F", HypothesisClass(([x for x in X if rank(x) <= rank(x0)] for x0 in tops), X))
    return le(vc_dimension(F), 1, "VC(F) ≤ 1")


@claim(
    id="definition-5.proof-classes",
    source="Appendix F.1, proof of Lemma 18",
    A=disjoint_events(),
    instances=300,
)
def proof_classes(
    A: tuple[Event, ...], definition: Callable[[HypothesisClass], bool] = is_generalized_threshold
) -> Iterator[Statement]:
    r"""For disjoint non-empty $A_1, \ldots, A_K$, the class of the $\bigcup_{j \ge i} A_j$ with
    $i \in [K+1]$ is a generalized threshold class."""
    F = note("F", suffix_unions(A))
    yield step("F is a generalized threshold class", definition(F))
    yield le(vc_dimension(F), 1, "VC(F) ≤ 1")


RESULT = Result(
    "definition-5",
    "Generalized thresholds",
    [
        vc_one,
        proof_classes,
        proof_classes.repaired(
            definition=_is_chain,
            statement=r"For disjoint non-empty $A_1, \ldots, A_K$, the sets "
            r"$\bigcup_{j \ge i} A_j$ with $i \in [K+1]$ form a chain under inclusion.",
            mutants=[{"definition": _is_strict_chain_of_points}],
        ),
    ],
    findings=[
        Finding(
            "Definition 5 is worded more narrowly than the proofs use it",
            ["definition-5.proof-classes", "lemma-1.statement", "theorem-3.statement"],
            severity="statement",
            priority=1,
            cause="Each 1[· ⪯ x0] has a top point. The zero function (Lemma 18) and irrational "
            "cuts (Lemma 1) have none.",
            repair="Define the class as any chain of sets, which is what the proof of Lemma 1 "
            "verifies.",
            consequence="Read literally, Lemma 1 and Theorem 3's first item fail on ℕ. With chains "
            "the proofs apply. Strong learnability is unaffected.",
        )
    ],
    also_numbered="Definition 5",
)
