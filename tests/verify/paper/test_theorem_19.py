from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper import theorem_19


def test_the_parameters_hold():
    assert_passes(theorem_19.parameters)


def test_the_step_with_log_star_is_proved():
    assert check(theorem_19.log_star).verdict == "proved"


def test_the_statement_is_not_reported_as_a_pass():
    outcome = check(theorem_19.statement)
    assert outcome.verdict == "unchecked"
    assert "Lemma 18" in outcome.reason
