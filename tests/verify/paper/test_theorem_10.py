import pytest

from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round, constants_along
from tests.verify.paper.searches import SEEDS, assert_passes, by_id
from verify.paper.theorem_10 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_only_in_one_round(seed):
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


@pytest.mark.parametrize(
    ("name", "instances"),
    [("statement.repaired", 150), ("coupling", 100), ("decomposition", 200), ("hedge", 30)],
)
def test_the_rest_holds(name, instances):
    assert_passes(CLAIMS[name], instances)


def test_along_ladders_the_bound_is_informative_and_its_constant_steady():
    outcome = assert_passes(CLAIMS["ladders"], 36)
    assert not outcome.constant.always_trivial
    assert all(0.25 < needed < 0.5 for needed in constants_along(outcome, "ladder, n").values())
