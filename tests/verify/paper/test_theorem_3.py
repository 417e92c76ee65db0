from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper.theorem_3 import repaired, separation, statement


def test_the_statement_is_disputed_and_its_computation_holds():
    assert check(statement, solver=False).verdict == "disputed"


def test_the_repair_and_the_separation_hold():
    assert_passes(repaired, 4)
    assert_passes(separation, 4)
    assert all(separation(4))
