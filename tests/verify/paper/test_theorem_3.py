from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper.theorem_3 import separation, statement


def test_the_statement_is_disputed_and_its_computation_holds():
    assert check(statement, solver=False).verdict == "disputed"


def test_the_separation_holds():
    assert_passes(separation, 4)
    assert all(separation(4))
