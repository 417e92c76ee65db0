import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.exact.strict import StrictFraction, StrictInt, strict_arithmetic
from constructions.learning.classes import all_functions, intervals, thresholds
from constructions.learning.game.exact_regret import expected_regret, worst_case_regret
from constructions.learning.game.minimax import minimax_regret, solve_game
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.measures.distribution import Distribution, uniform
from constructions.measures.family import Family
from constructions.measures.named import diracs, single
from tests.constructions.learning.naive import game_value, games, smoothed_frequency, vertices
from tests.strategies import scales


@given(games(), st.integers(0, 3))
def test_the_value_agrees_with_recursion_over_histories(game, horizon):
    assert minimax_regret(*game, horizon) == game_value(*game, horizon)


@settings(max_examples=40)
@given(games(), st.integers(0, 7))
def test_the_two_strategies_certify_the_value(game, horizon):
    functions, family = game
    solution = solve_game(functions, family, horizon)
    assert worst_case_regret(solution.learner, functions, family, horizon) == solution.value
    assert (
        expected_regret(solution.learner, solution.adversary, functions, horizon) == solution.value
    )


def test_the_adversary_forces_the_value_on_another_learner():
    functions, family = intervals(3), Family([["1/2", "1/2", 0], [0, "1/3", "2/3"]])
    solution = solve_game(functions, family, 4)
    assert expected_regret(smoothed_frequency, solution.adversary, functions, 4) == solution.value


@pytest.mark.parametrize("horizon", [1, 2, 7, 30, 57, 58, 63, 64, 65, 200])
def test_two_experts_give_half_the_mean_distance_of_a_random_walk(horizon):
    walk = sum(math.comb(horizon, k) * abs(2 * k - horizon) for k in range(horizon + 1))
    assert minimax_regret(thresholds(1), diracs(1), horizon) == Fraction(walk, 2 ** (horizon + 1))


@pytest.mark.parametrize("denominator", [10**3, 2**31 - 1, 2**62 + 1, 10**30])
def test_large_denominators_do_not_overflow(denominator):
    tiny = Fraction(1, denominator)
    family = Family([[tiny, 1 - tiny], [Fraction(1, 2) + tiny, Fraction(1, 2) - tiny]])
    assert minimax_regret(thresholds(2), family, 5) == game_value(thresholds(2), family, 5)
    smooth = SmoothFamily(family[1], 1 - tiny)
    assert minimax_regret(thresholds(2), smooth, 4) == game_value(
        thresholds(2), vertices(smooth), 4
    )


def test_a_class_that_needs_several_words():
    functions, family = all_functions(5), single(Distribution.normalized([1, 2, 3, 4, 5]))
    assert minimax_regret(functions, family, 3) == game_value(functions, family, 3)


@settings(max_examples=40)
@given(games(max_members=1), scales, st.sampled_from([SmoothFamily, TotalVariationBall]))
def test_a_constrained_family_plays_like_its_vertices(game, scale, constrain):
    functions, (base,) = game
    family = constrain(base, scale)
    solution = solve_game(functions, family, 4)
    assert solution.value == minimax_regret(functions, vertices(family), 4)
    assert solution.adversary.distribution(solution.adversary.start()) in family
    assert expected_regret(solution.learner, solution.adversary, functions, 4) == solution.value


def test_the_smooth_family_runs_from_iid_to_adversarial():
    values = [
        minimax_regret(thresholds(4), SmoothFamily(uniform(4), s), 9) for s in (1, "1/2", "1/4")
    ]
    assert values[0] == minimax_regret(thresholds(4), single(uniform(4)), 9)
    assert values[2] == minimax_regret(thresholds(4), diracs(4), 9)
    assert values[0] < values[1] < values[2]


def test_strict_inputs_give_a_strict_value():
    with strict_arithmetic():
        value = minimax_regret(thresholds(3), SmoothFamily(uniform(3), "1/3"), StrictInt(4))
    assert type(value) is StrictFraction
    assert value == Fraction(5, 4)


@pytest.mark.parametrize(("points", "horizon"), [(3, 10**9), (3, 5000), (200, 8), (1, 20_000)])
def test_a_large_game_is_refused(points, horizon):
    with pytest.raises(TooLargeError, match="simulate"):
        minimax_regret(thresholds(points), diracs(points), horizon)


def test_bad_input_is_named():
    with pytest.raises(SpaceMismatchError):
        minimax_regret(thresholds(2), diracs(3), 1)
    with pytest.raises(InputError, match=r"Family\(\[p\]\)"):
        minimax_regret(thresholds(2), uniform(2), 1)
    for horizon in (-1, 2.0, "3"):
        with pytest.raises(InputError, match="horizon"):
            minimax_regret(thresholds(2), diracs(2), horizon)
    with pytest.raises(InputError, match="no more"):
        solve_game(thresholds(2), diracs(2), 1).learner([(0, 1)], 0)


def test_a_solution_shows_its_first_round():
    assert "Minimax regret 5/4" in solve_game(thresholds(3), diracs(3), 4)._repr_html_()
