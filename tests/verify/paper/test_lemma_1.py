import pytest

from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    by_id,
    failure,
    smallest_witness,
)
from verify import check
from verify.paper.lemma_1 import RESULT

CLAIMS = by_id(RESULT)
FALSE = ["label", "half", "round"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FALSE)
def test_diracs_and_a_constant_learner_show_the_exchanged_label(name, seed):
    inputs = smallest_witness(CLAIMS[name], seed).inputs
    diracs = {"epsilon": "1", "offsets": [], "spilled": "0"}
    assert inputs == {"learner": "always 1", "U": diracs, "T": 1}


@pytest.mark.parametrize("name", [name for name in CLAIMS if name not in [*FALSE, "chain"]])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=10 if name == "statement.repaired" else 80)


def test_thresholds_increase_and_only_upwards():
    assert check(CLAIMS["chain"], solver=False).passed
    assert failure(CLAIMS["chain"], dropped_premises=frozenset(["r ≤ s"]))
