import pytest

from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round
from tests.verify.paper.searches import SEEDS, assert_passes, by_id
from verify.paper.theorem_7 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_for_every_learner_and_only_in_one_round(seed):
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


@pytest.mark.parametrize("name", ["eq-10", "cover-size"])
def test_the_steps_hold(name):
    assert_passes(CLAIMS[name], 80)
