from fractions import Fraction

import pytest

from constructions.errors import TooLargeError
from constructions.learning.adversaries import oblivious_adversary
from constructions.learning.classes import HypothesisClass, thresholds
from constructions.learning.game.exact_regret import expected_regret
from constructions.learning.learners import Hedge
from constructions.measures.distribution import Distribution
from tests.verify.paper.searches import SEEDS, smallest_witness
from verify import check, replay
from verify.paper.definition_7 import hedge, order_only
from verify.paper.support.regret_bounds import cyclic_regret


def test_the_printed_bound_fails_for_any_constant_with_and_without_zero_masses():
    constant = 10**6
    outcome = check(hedge, solver=False, constant=constant)
    assert outcome.verdict == "refuted"
    assert outcome.constant.unbounded
    assert outcome.witness.inputs["U"] == [["1", "0"], ["0", "1"]]
    assert not outcome.interior_witness.boundary
    for witness in (outcome.witness, outcome.interior_witness):
        assert witness.constructed
        assert witness.constant == str(constant)
        assert replay(witness, hedge).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_changing_the_order_of_the_quantifiers_is_not_enough(seed):
    inputs = smallest_witness(order_only, seed).inputs
    assert (len(inputs["U"][0]), len(inputs["U"]), len(inputs["F"])) == (2, 1, 3)
    assert len(inputs["mu"]) * inputs["repeats"] == 1


def test_a_long_cycle_agrees_with_playing_every_round():
    F, p = thresholds(2), Distribution(["7/8", "1/8"])
    cycle = [(p, F[2]), (Distribution(["1/8", "7/8"]), F[0])]
    learner = Hedge(HypothesisClass([F[0], F[2]]), base=Fraction(2, 3))
    unrolled = expected_regret(learner, oblivious_adversary(cycle), HypothesisClass([F[1]]), 80)
    assert cyclic_regret(learner, cycle, 40, F) == unrolled
    with pytest.raises(TooLargeError):
        cyclic_regret(learner, cycle[:1], 80, F)
