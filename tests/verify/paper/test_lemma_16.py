import pytest

from tests.verify.paper.searches import SEEDS, assert_passes, failure_without
from verify import check
from verify.paper import lemma_16


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [lemma_16.statement, lemma_16.atomic_case_repaired],
    ids=repr,
)
def test_passes(claim):
    assert_passes(claim, tight=["μ(B) ≤ ε"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "kinds", "boundary_only"),
    [(lemma_16.atomic_case, ["atom", "cell"], True), (lemma_16.diffuse_case, ["cell"], False)],
    ids=["atomic", "diffuse"],
)
def test_each_printed_case_can_end_at_exactly_half(claim, kinds, boundary_only):
    outcome = check(claim, solver=False)
    [failure] = outcome.witness.worked.failures
    assert failure.name == "ε/2 < μ(B)"
    assert failure.left.text == failure.right.text
    assert outcome.witness.inputs["X"] == kinds
    assert outcome.boundary_only == boundary_only


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("premise", ["μ(A) > ε", "each point of A has mass at most ε"])
def test_each_premise_is_needed(premise, seed):
    assert failure_without(lemma_16.statement, premise, seed)
