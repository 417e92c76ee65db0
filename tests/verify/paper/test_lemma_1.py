import pytest

from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    by_id,
    smallest_witness,
)
from verify.paper.lemma_1 import RESULT

CLAIMS = by_id(RESULT)
FALSE = ["label", "half", "round"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FALSE)
def test_diracs_and_a_constant_learner_show_the_exchanged_label(name, seed):
    inputs = smallest_witness(CLAIMS[name], seed).inputs
    diracs = {"epsilon": "1", "offsets": [], "spilled": "0"}
    assert inputs == {"learner": "always 1", "U": diracs, "T": 1}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["statement", "disjoint-sets", "eq-7", "transfer", "mistakes"])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=80)


def test_every_learner_errs_half_the_time_once_all_cuts_are_allowed():
    assert assert_passes(CLAIMS["statement.repaired"], exercised=80).tightness == 1
