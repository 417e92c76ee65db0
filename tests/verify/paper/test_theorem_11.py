import pytest

from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper import theorem_11


@pytest.mark.slow
def test_the_statement_is_disputed_and_the_computation_supports_the_argument():
    outcome = check(theorem_11.statement, solver=False)
    assert outcome.verdict == "disputed", str(outcome)
    assert len(outcome.steps) == 3
    assert all(step.evaluated > 0 for step in outcome.steps)


def test_the_convex_statement_is_not_reported_as_a_pass():
    outcome = check(theorem_11.repaired)
    assert (outcome.verdict, outcome.about.repairs) == ("unchecked", "theorem-11.statement")


def test_the_majority_learner_serves_point_masses_but_not_their_mixtures():
    assert_passes(theorem_11.majority, tight=["the worst D"])


def test_the_finding_credits_the_later_version():
    [finding] = theorem_11.RESULT.findings
    assert "COLT 2026" in finding.corrected_in
