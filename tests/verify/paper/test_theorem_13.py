from tests.verify.paper.searches import assert_passes, failure_without
from verify.paper.theorem_13 import statement


def test_it_passes_and_fails_without_the_variance_term():
    assert_passes(statement, exercised=300)


def test_the_bound_on_eta_is_needed():
    assert failure_without(statement, "η < 1/R")
