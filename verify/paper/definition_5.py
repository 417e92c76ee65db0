"""Definition 5: generalized thresholds, as initial segments of a total preorder."""

from collections.abc import Iterator

from constructions import (
    Event,
    HypothesisClass,
    is_generalized_threshold,
    suffix_unions,
    vc_dimension,
)
from verify import (
    Assertions,
    Finding,
    Function,
    Result,
    Statement,
    claim,
    disjoint_events,
    events,
    functions,
    hypothesis_classes,
    integers,
    le,
    note,
    require,
    step,
)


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
def proof_classes(A: tuple[Event, ...]) -> Iterator[Statement]:
    r"""For disjoint non-empty $A_1, \ldots, A_K$, the class of the $\bigcup_{j \ge i} A_j$ with
    $i \in [K+1]$ is a generalized threshold class."""
    F = note("F", suffix_unions(A))
    yield step("F is a generalized threshold class", is_generalized_threshold(F))
    yield le(vc_dimension(F), 1, "VC(F) ≤ 1")


@claim(
    id="definition-5.proof-classes.repaired",
    repairs="definition-5.proof-classes",
    source="Appendix F.1, proof of Lemma 18",
    reading="F is any class on a finite space. An infinite space also gains the cuts with no top "
    "point, which Lemma 1 uses.",
    F=hypothesis_classes(max_functions=4),
    instances=600,
    proof_effort=1,
)
def chains(F: HypothesisClass) -> Iterator[Statement]:
    r"""Call any chain of sets a generalized threshold class. Its VC dimension is still at most 1,
    and on a finite space Definition 5 gains the zero function and nothing else."""
    if F.is_chain:
        yield le(vc_dimension(F), 1, "a chain has VC(F) ≤ 1")
    yield step(
        "the classes of Definition 5 are the chains without the zero function",
        is_generalized_threshold(F) == (F.is_chain and all(len(f) > 0 for f in F)),
    )


RESULT = Result(
    "definition-5",
    "Generalized thresholds",
    [vc_one, proof_classes, chains],
    findings=[
        Finding(
            "With Definition 5 as worded, Lemma 1 and (1) ⇒ (3) in Theorem 3 fail",
            ["theorem-3.statement", "lemma-1.statement", "definition-5.proof-classes"],
            severity="statement",
            stakes="result",
            priority=70,
            quote=r"The following are equivalent: 1. $\mathcal{U}$ is weakly threshold learnable. "
            r"… 3. $\mathcal{U}$ is a generalized smoothed distribution class.",
            reading="Definition 5 allows only functions 1[· ⪯ x_0], each with a top point x_0. The "
            "proofs use more: irrational cuts in Lemma 1, and the zero function in Lemma 18.",
            witness={
                "definition-5.proof-classes": "The class of Lemma 18, such as F = <<F>>, contains "
                "the zero function, while 1[· ⪯ x_0] is 1 at x_0."
            },
            repair="Define a generalized threshold class as any chain of sets, which is what the "
            "proof of Lemma 1 verifies.",
            consequence="This is a slip in the definition. With chains, the proof of Lemma 1 "
            "applies. The example does not affect (2) ⇔ (3).",
        )
    ],
    also_numbered="Definition 5",
)
