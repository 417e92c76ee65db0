from dataclasses import replace
from fractions import Fraction

import pytest

from constructions import HypothesisClass, Space, log, uniform, vc_dimension
from tests.verify.paper.hidden_constants import assert_fails_for_constant, with_bound
from tests.verify.paper.searches import assert_passes, refutation
from verify import check
from verify.paper import theorem_21


def as_quoted(bound, F, epsilon, alpha, L, **_):
    return (vc_dimension(F) + L) / epsilon**2 + log(len(F)) / (alpha * epsilon)


def without_the_square(bound, F, epsilon, alpha, L, **_):
    return (vc_dimension(F) + L) / epsilon + (log(len(F)) + L) / (alpha * epsilon)


def without_alpha(bound, F, epsilon, L, **_):
    return (vc_dimension(F) + L) / epsilon**2 + (log(len(F)) + L) / epsilon


def test_the_quoted_bound_fails_for_any_constant():
    outcome = assert_fails_for_constant(theorem_21.statement, 10**30)
    assert int(outcome.witness.inputs["L"]) > 10**30
    assert outcome.constant.unbounded


def test_the_repair_runs_its_learner_at_the_size_that_it_bounds():
    F = HypothesisClass([[], [0]], Space(1))
    run, size = theorem_21.repaired(F, uniform(1), Fraction(1, 2), Fraction(1, 2), 3)
    # With r = 5/4 each example gains 1/5, so m = 3/(1/5), and the wrong constant has odds r^(−m).
    assert size.value == 15
    assert run.left == 1 / (1 + Fraction(5, 4) ** 15)


@pytest.mark.slow
def test_the_repair_holds_with_a_level_constant():
    outcome = assert_passes(theorem_21.repaired)
    assert outcome.steps[0].evaluated >= 50
    assert outcome.constant.trend == "level"
    assert 1 < outcome.constant.needed < 4


def test_the_same_learner_refutes_the_repair_without_its_new_term():
    wrong = replace(
        with_bound(theorem_21.repaired, as_quoted), unbounded=theorem_21.statement.unbounded
    )
    assert refutation(wrong, constant=10**6, instances=24).constant.unbounded


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [without_the_square, without_alpha])
def test_a_wrong_rate_is_seen_to_grow(wrong):
    outcome = check(with_bound(theorem_21.repaired, wrong), solver=False)
    assert outcome.verdict == "refuted" or outcome.constant.trend == "growing", str(outcome)


def test_the_gain_per_example_has_the_best_constant():
    assert_passes(theorem_21.moment, tight=["the gain per example"])


def test_the_usual_guarantee_holds_where_it_is_below_one():
    assert_passes(theorem_21.exponential_bound, exercised=30)
