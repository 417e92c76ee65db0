import pytest

from tests.verify.paper.hidden_constants import assert_fails_for_constant
from tests.verify.paper.searches import assert_passes
from verify.paper import theorem_21


@pytest.mark.parametrize("constant", [10**6, 10**30])
def test_the_quoted_bound_fails_for_any_constant(constant):
    outcome = assert_fails_for_constant(theorem_21.statement, constant)
    assert int(outcome.witness.inputs["L"]) > constant
    assert outcome.constant.unbounded


def test_the_repair_holds():
    assert_passes(theorem_21.repaired)


def test_the_guarantee_behind_the_repair_holds_where_it_is_below_one():
    assert_passes(theorem_21.exponential_bound, exercised=30)
