"""The examples on matrices and tails: each lemma passes, and its variant is refuted."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from constructions import log, sqrt
from verify import Claim, check, replay

NAMES = {
    name: value
    for topic in ("matrices", "tails")
    for name, value in runpy.run_path(
        str(Path(__file__).parents[1] / f"examples/{topic}.py")
    ).items()
}
VARIANTS = {
    "elliptical_potential": "elliptical_potential_unclipped",
    "sherman_morrison": "sherman_morrison_transposed",
    "mirsky": "mirsky_in_the_spectral_norm",
    "stirling": "stirling_too_sharp",
    "bernstein": "bernstein_with_a_twelfth",
    "chi_squared_tail": "chi_squared_tail_with_t",
    "gaussian_mechanism": "gaussian_mechanism_for_any_epsilon",
}


def test_every_example_has_an_expected_verdict():
    ids = {value.id for value in NAMES.values() if isinstance(value, Claim)}
    assert ids == {*VARIANTS, *VARIANTS.values()}


@pytest.mark.parametrize("name", VARIANTS)
def test_the_lemma_passes(name):
    outcome = check(NAMES[name].variant(instances=200), solver=False)
    assert outcome.passed
    assert outcome.undecided == 0
    assert outcome.applicable - outcome.trivial >= 100


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS.values())
def test_the_variant_is_refuted(name):
    outcome = check(NAMES[name], solver=False)
    assert outcome.verdict == "refuted"
    assert replay(outcome.witness, NAMES[name]).verdict == "refuted"


def test_the_true_delta_of_the_classical_calibration():
    sigma = sqrt(2 * log(125_000)) / 10
    assert round(NAMES["gaussian_delta"](10, sigma), 7) == Fraction("2.27e-5")
