import pytest

from tests.verify.paper.searches import SEEDS, assert_passes, by_id, smallest_witness
from verify import check
from verify.paper.theorem_8 import RESULT

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("blocks", {"N": 6, "d": 2}),
        ("eq-11", {"N": 4, "d": 1}),
    ],
)
def test_the_search_finds_the_false_steps(name, inputs, seed):
    assert smallest_witness(CLAIMS[name], seed).inputs == inputs


@pytest.mark.parametrize("seed", SEEDS)
def test_the_adversary_adapts_once_it_emulates_two_steps(seed):
    witness = smallest_witness(CLAIMS["oblivious"], seed)
    assert (witness.inputs["N"], len(witness.picks)) == (3, 2)
    assert witness.inputs["T"] <= 4


@pytest.mark.slow
def test_only_the_first_link_of_eq_11_fails():
    steps = check(CLAIMS["eq-11"], solver=False).steps
    assert [step.witness is not None for step in steps] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["vc", "oblivious.repaired", "domination", "chernoff", "conditioning"],
)
def test_the_other_steps_and_the_repairs_hold(name):
    assert_passes(CLAIMS[name], 80)
