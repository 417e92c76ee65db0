import pytest

from tests.verify.paper.searches import assert_passes, failure_without
from verify import check
from verify.paper.theorem_13 import one_round, statement


@pytest.mark.slow
def test_it_passes():
    assert_passes(statement, exercised=300)


def test_the_bound_on_eta_is_needed():
    assert failure_without(statement, "η < 1/R")


def test_one_round_is_proved_for_every_centred_law():
    assert check(one_round).verdict == "proved"
    assert failure_without(one_round, "E[W] ≤ 0")
