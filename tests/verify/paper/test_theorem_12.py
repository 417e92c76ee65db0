from dataclasses import replace
from fractions import Fraction

import pytest

from constructions import log, vc_dimension
from tests.verify.paper.hidden_constants import assert_fails_for_constant, with_bound
from tests.verify.paper.searches import (
    SEEDS,
    assert_passes,
    by_id,
    failure_without,
    refutation,
    smallest_witness,
)
from verify import Paper, check, review
from verify.paper import lemma_17, lemma_18, lemma_20, theorem_21
from verify.paper.theorem_12 import RESULT

CLAIMS = by_id(RESULT)
REPAIRS = ["statement.repaired", "sign-only.repaired"]


def without_the_new_term(bound, F, U, mu0, rho, epsilon, alpha, L, **_):
    d, inverse = vc_dimension(F), rho(U, mu0).inverse(epsilon / 2)
    return (d * log(1 / epsilon) + L) / epsilon**2 + d * log(2 / inverse) / (alpha * epsilon)


def without_the_square(bound, F, U, mu0, rho, epsilon, alpha, L, **_):
    d, inverse = vc_dimension(F), rho(U, mu0).inverse(epsilon / 2)
    return (d * log(1 / epsilon) + L) / epsilon + (d * log(2 / inverse) + L) / (alpha * epsilon)


@pytest.mark.parametrize("seed", SEEDS)
def test_search_finds_a_negative_bound(seed):
    witness = smallest_witness(CLAIMS["statement"], seed)
    assert len(witness.inputs["F"]) == 2 >= len(witness.inputs["mu0"])
    assert witness.constant is None


@pytest.mark.slow
def test_the_printed_bound_fails_for_a_huge_constant():
    assert_fails_for_constant(CLAIMS["statement"], 10**30)


def test_correcting_the_sign_is_not_enough_for_any_constant():
    outcome = assert_fails_for_constant(CLAIMS["sign-only"], 10**30)
    inputs = outcome.witness.inputs
    assert Fraction(inputs["alpha"]) * Fraction(inputs["L"]) == 1
    assert outcome.witness.constructed
    assert outcome.constant.unbounded
    assert outcome.about.ours


@pytest.mark.slow
@pytest.mark.parametrize("name", REPAIRS)
def test_the_repair_runs_a_learner_and_holds_with_a_level_constant(name):
    outcome = assert_passes(CLAIMS[name], exercised=60)
    assert outcome.steps[0].evaluated >= 30
    assert outcome.constant.trend == "level"
    assert 1 < outcome.constant.needed < 5


@pytest.mark.parametrize("name", REPAIRS)
def test_the_same_learner_refutes_the_repair_without_its_new_term(name):
    families = [
        # This bound has log 16 where the variant has log 4, so it needs at least half as much.
        replace(family, needed=lambda L, family=family: family.needed(L) / 2)
        for family in CLAIMS["sign-only"].unbounded
    ]
    wrong = replace(with_bound(CLAIMS[name], without_the_new_term), unbounded=families)
    assert refutation(wrong, constant=10**6, instances=24).constant.unbounded


@pytest.mark.slow
def test_a_wrong_power_of_epsilon_is_seen_to_grow():
    outcome = check(with_bound(CLAIMS[REPAIRS[0]], without_the_square), solver=False)
    assert outcome.verdict == "refuted" or outcome.constant.trend == "growing", str(outcome)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tight"),
    [
        ("privacy", ["P(A(S) ∈ E) / P(A(S′) ∈ E) ≤ e^α"]),
        ("risk", ["L_D(f̂) ≤ L_D(f) + μ(f ≠ f̂)"]),
        ("two-epsilon", ["the cover loses at most ε"]),
        ("group-privacy", ["the odds of success", "the bound on m"]),
    ],
)
def test_the_steps_hold(name, tight):
    assert_passes(CLAIMS[name], exercised=50, tight=tight)


def test_the_lower_bound_needs_privacy():
    assert failure_without(CLAIMS["every-learner"], "it is private")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["risk", "every-learner", "missing-term"])
def test_the_steps_that_cover_every_learner_are_proved(name):
    assert check(CLAIMS[name]).verdict == "proved"


@pytest.mark.slow
def test_another_seed_finds_the_faults_of_the_private_half_and_fills_in_their_sentences():
    results = [RESULT, lemma_17.RESULT, lemma_18.RESULT, lemma_20.RESULT, theorem_21.RESULT]
    findings = [finding for result in results for finding in result.findings]
    named = {name for finding in findings for name in finding.claims}
    faults = [replace(r, claims=[c for c in r.claims if c.id in named]) for r in results]
    report = review(Paper("The failing lines", faults), seed=1, solver=False)
    assert {outcome.verdict for outcome in report.claims} == {"refuted", "disputed"}
    assert len(report.findings) == len(findings)
    assert [finding.errors for finding in report.findings if finding.errors] == []
    assert report.findings[0].claims[0] == "theorem-12.statement"
