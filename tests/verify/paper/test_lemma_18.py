from fractions import Fraction

import pytest

from constructions.errors import InputError
from constructions.measures.space import Space
from tests.verify.paper.searches import SEEDS, assert_passes, by_id, refutation
from verify import Scope, check
from verify.claims.domains.source import SeededSource
from verify.paper.lemma_18 import RESULT
from verify.paper.support.reduction_pairs import PairsDomain
from verify.paper.support.reduction_runs import ThresholdsOnIndices

CLAIMS = by_id(RESULT)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_union_bound_fails_for_the_good_event(seed):
    witness = refutation(CLAIMS["collision"], seed=seed).witness
    assert witness.inputs["pairs"] == {"sets": [[0]], "members": [["1"]]}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_failure_budget_is_exceeded(seed):
    outcome = refutation(CLAIMS["failure-budget"], seed=seed)
    assert outcome.witness.inputs["n"] == 1
    assert [step.name for step in outcome.steps if step.witness] == ["β + m K_n γ_n ≤ 2β"]


@pytest.mark.parametrize("seed", SEEDS)
def test_labelling_the_earlier_sets_breaks_consistency(seed):
    witness = refutation(CLAIMS["relabel"], seed=seed).witness
    assert sorted(witness.inputs["pairs"]["sets"]) == [[0], [1]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "exercised"),
    [
        ("statement", 10),
        ("privacy", 50),
        ("labels", 100),
        ("collision.repaired", 100),
        ("accuracy", 100),
        ("failure", 50),
        ("gamma", 100),
        ("failure-budget.repaired", 100),
        ("relabel.repaired", 100),
        ("window", 50),
    ],
)
def test_the_other_claims_hold_and_their_wrong_variants_do_not(name, exercised):
    assert_passes(CLAIMS[name], exercised)


def test_a_threshold_is_shown_in_the_papers_indexing_and_stored_as_before():
    domain, scope = ThresholdsOnIndices(3), Scope({})
    threshold = domain.from_json("1[a ≥ 1]", scope)
    assert (set(threshold), domain.show(threshold)) == ({1, 2}, "1[i ≥ 2]")
    assert domain.show(domain.from_json("1[a ≥ 3]", scope)) == "1[i ≥ 4]"


def test_the_printed_number_of_thresholds_uses_the_whole_failure_budget():
    m, N, K, gamma = 1, 10**6, 500, Fraction(1, 1000)
    budget, beta, floor = CLAIMS["gamma"](m, N, K, gamma)
    assert budget.left == budget.right == beta.right == Fraction(1, 2)
    assert floor


def test_the_infinite_part_is_not_reported_as_a_pass():
    assert check(CLAIMS["infinite"]).verdict == "unchecked"


def test_drawn_and_listed_pairs_are_read_back():
    domain, source = PairsDomain(), SeededSource("pairs")
    for _ in range(100):
        source.begin()
        pairs = domain.draw(source)
        assert domain.from_json(domain.to_json(pairs), source) == pairs
    scope = Scope({None: Space(2)}, denominator=2, length=2)
    listed = [domain.to_json(pairs) for pairs in domain.enumerate(scope)]
    # One set: 2 + 2 + 3 laws that charge it. Two sets: 2 orders, and 2 laws for each set.
    assert len(listed) == 7 + 8
    assert all(domain.to_json(domain.from_json(data, scope)) == data for data in listed)


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"sets": [[0], [0]], "members": [["1", "0"], ["1", "0"]]},
        {"sets": [[1]], "members": [["1", "0"]]},
        {"sets": [[0], [1]], "members": [["1", "0"]]},
    ],
)
def test_pairs_outside_the_domain_are_refused(data):
    with pytest.raises(InputError):
        PairsDomain().from_json(data, Scope({None: Space(2)}))
