"""Every claim under examples/ gets its right verdict."""

import ast
import runpy
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from verify import Claim, check, rationals
from verify.engine.shards import LONG_SEARCH

FILES = sorted((Path(__file__).parent.parent / "examples").glob("*.py"))

# Each false statement, with the points and the largest denominator of a known witness.
FALSE = {
    "kl_triangle_inequality": (2, 10),
    "conditioning_on_independent_noise": (2, 4),
    "gilmer": (4, 27),
    "naive_group_privacy": (2, 4),
    "permute_and_flip_renyi": (2, 1),
    "binomial_rarely_exceeds_its_mean": (0, 3),
    "greenberg_mohri_for_any_p": (0, 8),
    "self_normalized_sum": (0, 1),
    "vc_of_a_union": (1, 1),
    "small_ball_transfer": (1, 3),
}
TRUE = [
    "pinsker",
    "weak_pinsker",
    "bretagnolle_huber",
    "kl_tensorizes",
    "hellinger_below_total_variation",
    "total_variation_of_pairs",
    "le_cam",
    "data_processing",
    "fano",
    "group_privacy",
    "post_processing",
    "greenberg_mohri",
    "self_normalized_sum_inclusive",
    "sauer_shelah",
    "smooth_process_hits",
    "small_ball_transfer_corrected",
]
TOPICS = ("divergences", "information", "learning", "privacy", "probability")
LEMMA_FILES = [path for path in FILES if path.stem in TOPICS]


@cache
def claims():
    values = (value for path in LEMMA_FILES for value in runpy.run_path(str(path)).values())
    return {value.id: value for value in values if isinstance(value, Claim)}


@cache
def outcome_of(name, instances=None):
    return check(claims()[name], instances=instances, solver=False)


def largest_denominator(data):
    if isinstance(data, list):
        return max(map(largest_denominator, data), default=1)
    return Fraction(data).denominator


def test_every_example_has_an_expected_verdict():
    assert sorted(claims()) == sorted([*FALSE, *TRUE])


@pytest.mark.parametrize("path", LEMMA_FILES, ids=lambda path: path.name)
def test_examples_use_only_public_names(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    assert not [n.module for n in nodes if isinstance(n, ast.ImportFrom) and "." in n.module]


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_false_statements_get_small_witnesses(name):
    outcome, (points, denominator) = outcome_of(name), FALSE[name]
    assert outcome.verdict == "refuted"
    assert all(space.points <= points for space in outcome.witness.spaces)
    assert largest_denominator(list(outcome.witness.inputs.values())) <= denominator


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUE)
def test_true_statements_survive_every_stage_of_the_search(name):
    outcome = outcome_of(name, LONG_SEARCH)
    assert outcome.passed
    assert outcome.undecided == 0
    assert outcome.applicable - outcome.trivial >= 125


def test_pinsker_is_proved_for_every_finite_space():
    outcome = check(claims()["pinsker"])
    assert (outcome.verdict, outcome.proof.certificate["prover"]) == ("proved", "sums")
    assert outcome.proof.scope.startswith("every finite space")


@pytest.mark.slow
def test_tightness_tells_a_sharp_constant_from_a_weak_one():
    assert 0.999 < outcome_of("pinsker").tightness <= 1
    assert 0.249 < outcome_of("weak_pinsker").tightness <= 0.25


@pytest.mark.slow
def test_a_premise_that_random_pairs_rarely_meet_is_still_exercised():
    narrow = claims()["post_processing"].variant(
        ratio=rationals(1, "21/20"), delta=rationals(0, "1/1000")
    )
    outcome = check(narrow, solver=False)
    assert outcome.passed
    assert outcome.applicable >= 500
    assert outcome.tightness > 0.5
