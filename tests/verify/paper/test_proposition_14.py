import pytest

from tests.verify.paper.searches import assert_passes, failure, failure_without
from verify.paper import proposition_14


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "tight"),
    [
        (proposition_14.statement, ["ρ̃(z)/z does not increase", "ρ̃ ≤ ρ"]),
        (proposition_14.split, ["μ(B) ≥ μ(A) δ/μ0(A)"]),
        (proposition_14.threshold, ["(i)", "(ii)"]),
    ],
    ids=repr,
)
def test_passes(claim, tight):
    assert_passes(claim, tight=tight)


@pytest.mark.parametrize("claim", proposition_14.RESULT.claims, ids=repr)
def test_atoms_break_it(claim):
    assert "atom" in failure_without(claim, "non-atomic").inputs["X"]


def test_smoothness_is_needed():
    assert failure_without(proposition_14.statement, "generalized smooth")


def test_only_step_iii_needs_a_non_atomic_member():
    focus = {"dropped_premises": frozenset(["non-atomic"]), "ignored_steps": frozenset(["(iii)"])}
    assert failure(proposition_14.threshold, **focus) is None
