import pytest

from tests.verify.paper.searches import SEEDS, assert_passes, by_id, smallest_witness
from verify.paper.definition_5 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_set_already_gives_a_class_outside_the_definition(seed):
    assert smallest_witness(CLAIMS["proof-classes"], seed).inputs == {"A": [[0]]}


@pytest.mark.parametrize("name", ["vc-one", "proof-classes.repaired"])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=200)
