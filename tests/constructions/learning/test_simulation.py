import math

import pytest

from constructions.errors import InputError
from constructions.learning.adversaries import iid_adversary
from constructions.learning.classes import thresholds
from constructions.learning.game.exact_regret import expected_regret
from constructions.learning.learners import ERM, Hedge
from constructions.learning.lower_bounds import TreeAdversary
from constructions.learning.recursive_cover import ReconstructedRCover
from constructions.learning.simulation import simulate, student_quantile
from constructions.measures.distribution import Distribution, uniform

F = thresholds(3)
NOISY = iid_adversary(Distribution.normalized([1, 0, 3]), F[1], noise="1/4")


def test_the_intervals_cover_the_exact_regret_at_their_stated_rate():
    exact = expected_regret(Hedge(F, 6), NOISY, F, 6)
    runs = [simulate(Hedge(F, 6), NOISY, F, 6, seed=seed, confidence=0.8) for seed in range(100)]
    assert 70 <= sum(run.low <= exact <= run.high for run in runs) <= 90
    assert sum(run.mean for run in runs) / 100 == pytest.approx(exact, abs=0.05)


def test_a_seed_fixes_the_result():
    first, again, other = (simulate(ERM(F), NOISY, F, 30, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first.curve) == 30
    assert first.curve[-1] == pytest.approx(first.mean)


def test_hedge_lies_between_the_classical_bounds_over_thousands_of_rounds():
    functions, horizon = thresholds(31), 2000
    adversary = TreeAdversary(functions, horizon)
    estimate = simulate(Hedge(functions, horizon), adversary, functions, horizon, runs=6)
    assert math.sqrt(5 * horizon / 8) < estimate.high
    assert estimate.mean < math.sqrt(horizon * math.log(32) / 2)


def test_the_reconstruction_of_r_cover_learns_from_iid_data():
    functions = thresholds(32)
    adversary = iid_adversary(uniform(32), functions[20], noise="1/10")
    estimate = simulate(ReconstructedRCover(functions, 1024), adversary, functions, 1024, runs=2)
    assert 0 < estimate.mean < 100


def test_a_simulated_learner_may_use_floats_and_progress_is_reported():
    finished = []
    labels_one = iid_adversary(uniform(3), 1)
    estimate = simulate(
        lambda *_: 0.75, labels_one, F, 8, runs=3, on_run=lambda: finished.append(1)
    )
    assert (estimate.low, estimate.mean, estimate.high, len(finished)) == (2, 2, 2, 3)


@pytest.mark.parametrize(
    ("confidence", "freedom", "quantile"),
    [(0.95, 1, 12.706), (0.99, 4, 4.604), (0.95, 19, 2.093), (0.9, 10**6, 1.645)],
)
def test_student_quantiles_match_the_tables(confidence, freedom, quantile):
    assert student_quantile(confidence, freedom) == pytest.approx(quantile, abs=1e-3)


@pytest.mark.parametrize("options", [{"runs": 1}, {"confidence": 95}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        simulate(ERM(F), NOISY, F, 3, **options)
