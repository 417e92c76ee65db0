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
from verify.paper.lemma_9 import RESULT

CLAIMS = by_id(RESULT)
# Points, members, steps and denominator of a known witness.
FALSE = {"remaining-mass": (2, 2, 2, 4), "defined": (1, 1, 0, 1)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FALSE)
def test_the_search_finds_a_small_witness(name, seed):
    *size, denominator = FALSE[name]
    # Shrinking is local, so under another seed it may stop at larger denominators.
    denominator *= 3 if seed else 1
    assert_within(smallest_witness(CLAIMS[name], seed), "U", *size, denominator)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["statement", "length", "measure"])
def test_passes(name):
    assert_passes(CLAIMS[name], exercised=40)


def test_a_family_of_twenty_points():
    outcome = check(CLAIMS["measure"], family=spike(20, "1/10"), instances=30, solver=False)
    assert outcome.passed, str(outcome)
