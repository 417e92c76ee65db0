import pytest

from constructions.measures.named import spike
from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    assert_within,
    by_id,
    smallest_witness,
)
from verify import check
from verify.paper.lemma_2 import RESULT

CLAIMS = by_id(RESULT)
# Points, members, steps and denominator of a known witness.
FALSE = {
    "overlap": (1, 1, 2, 1),
    "half-mass": (1, 1, 2, 1),
    "terminates": (2, 2, 2, 1),
    "eq-2.sign-only": (2, 2, 1, 12),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FALSE)
def test_the_search_finds_a_small_witness(name, seed):
    *size, denominator = FALSE[name]
    # Shrinking is local, so under another seed it may stop at larger denominators.
    denominator *= 3 if seed else 1
    assert_within(smallest_witness(CLAIMS[name], seed), "U", *size, denominator)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["half-mass.repaired", "terminates.repaired", "eq-2", "eq-2.sign-only.repaired", "mixture"],
)
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=40)


def test_the_qualitative_statement_is_no_pass():
    assert check(CLAIMS["statement"]).verdict == "unchecked"


def test_the_sign_only_variant_does_not_count_against_the_paper():
    assert [name for name in FALSE if CLAIMS[name].ours] == ["eq-2.sign-only"]


def test_a_family_of_twenty_points():
    outcome = check(CLAIMS["eq-2"], family=spike(20, "1/10"), instances=30, solver=False)
    assert outcome.passed, str(outcome)
