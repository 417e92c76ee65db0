import pytest

from tests.verify.paper.searches import assert_passes, failure_without
from verify.paper import lemma_15


@pytest.mark.parametrize(
    ("claim", "tight"),
    [
        (lemma_15.statement, ["P(x̃_t = x_∅ | past)", "smooth given both pasts, on X"]),
        (lemma_15.density, ["μ̃_t ≤ (4/ε) μ̃0, on X"]),
        (lemma_15.dummy, ["μ_t(A_t) ≤ η"]),
        (lemma_15.divisible, ["μ_t(A_t) ≤ η"]),
        (lemma_15.large_set, ["μ_t(B) ≥ 2σ μ0(B)", "2σ μ0(B) > σε"]),
    ],
    ids=repr,
)
def test_passes(claim, tight):
    assert_passes(claim, tight=tight)


@pytest.mark.parametrize(
    "claim", [lemma_15.statement, lemma_15.dummy, lemma_15.divisible], ids=repr
)
def test_the_premise_is_needed(claim):
    assert failure_without(claim, lemma_15.SMALL_SETS)
