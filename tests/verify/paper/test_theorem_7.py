import pytest

from constructions.learning.game.minimax import minimax_regret
from tests.verify.paper.hidden_constants import assert_fails_only_in_one_round
from tests.verify.paper.searches import SEEDS, assert_passes, by_id
from verify.paper.theorem_7 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_statement_fails_for_every_learner_and_only_in_one_round(seed):
    assert CLAIMS["statement"].settings["regret"] is minimax_regret
    assert_fails_only_in_one_round(CLAIMS["statement"], seed)


def test_the_repair_holds_for_the_reconstruction():
    assert "reconstruction" in assert_passes(CLAIMS["statement.repaired"], 20).about.reading


def test_along_ladders_the_bound_is_trivial():
    assert assert_passes(CLAIMS["ladders"], 36).constant.always_trivial


@pytest.mark.parametrize(
    "name", ["eq-8", "eq-9", "version-space", "roots", "eq-10", "cover-size", "benchmark"]
)
def test_the_steps_hold(name):
    assert_passes(CLAIMS[name], 80)
