import pytest

from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper.proposition_4 import no_small_cover, packing, statement, transfer


def test_the_statement_is_out_of_reach():
    assert check(statement).verdict == "unchecked"


@pytest.mark.parametrize("step", [transfer, packing, no_small_cover])
def test_the_steps_hold(step):
    assert_passes(step, 200)
