from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.learning.adversaries import (
    adaptive_adversary,
    iid_adversary,
    oblivious_adversary,
    sequence_adversary,
)
from constructions.learning.classes import thresholds
from constructions.learning.game import exact_regret
from constructions.learning.game.exact_regret import (
    expected_regret,
    worst_case,
    worst_case_regret,
)
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.game.worst_erm import worst_erm_mistakes
from constructions.learning.learners import ERM, Hedge
from constructions.learning.protocol import regret_on
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.measures.distribution import dirac, uniform
from constructions.measures.named import diracs, single
from tests.constructions.learning.naive import (
    game_value,
    games,
    loss,
    mean_regret,
    smoothed_frequency,
    vertices,
)

learners = st.sampled_from([ERM, lambda F: Hedge(F, base="1/2"), lambda F: smoothed_frequency])
adversaries = st.sampled_from(
    [
        lambda F, U: iid_adversary(U[0], F[0], noise="1/5"),
        lambda F, U: oblivious_adversary([(U[0], "1/3"), (U[-1], lambda x: x % 2)]),
        lambda F, U: adaptive_adversary(
            lambda past: U[sum(y for _, y in past) % len(U)],
            lambda past, x: 1 - smoothed_frequency(past, x),
            family=U,
        ),
    ]
)


@settings(max_examples=50)
@given(games(), learners, adversaries, st.integers(0, 3))
def test_expected_regret_agrees_with_a_sum_over_histories(game, learner, adversary, horizon):
    match = learner(game[0]), adversary(*game), game[0], horizon
    assert expected_regret(*match) == mean_regret(*match)


@settings(max_examples=60)
@given(games(), learners, st.integers(0, 3), st.booleans())
def test_the_worst_case_agrees_with_recursion_over_histories(game, build, horizon, realizable):
    functions, family = game
    learner, target = build(functions), functions[-1] if realizable else None
    worst = worst_case(learner, functions, family, horizon, target=target)
    assert worst.value == game_value(functions, family, horizon, learner, target)
    assert expected_regret(learner, worst.adversary, functions, horizon) == worst.value
    assert realizable or worst.value >= minimax_regret(functions, family, horizon)


def naive_worst_erm(functions, family, horizon, target, history=()):
    if len(history) == horizon:
        return 0
    rest = {
        x: naive_worst_erm(functions, family, horizon, target, (*history, (x, x in target)))
        for x in functions.space
    }
    consistent = [f for f in functions if loss(f, history) == 0]
    return max(
        m(f ^ target) + sum(m[x] * rest[x] for x in rest) for f in consistent for m in family
    )


@given(games(), st.integers(0, 3))
def test_the_worst_erm_agrees_with_recursion_over_ties(game, horizon):
    target = game[0][-1]
    assert worst_erm_mistakes(*game, horizon, target) == naive_worst_erm(*game, horizon, target)


@pytest.mark.parametrize("constrain", [SmoothFamily, TotalVariationBall])
def test_the_worst_erm_under_a_constraint_plays_its_vertices(constrain):
    functions, family = thresholds(3), constrain(uniform(3), "2/5")
    expected = naive_worst_erm(functions, vertices(family), 3, functions[1])
    assert worst_erm_mistakes(functions, family, 3, functions[1]) == expected


def test_a_smooth_family_with_no_room_is_its_base():
    functions, learner = thresholds(3), Hedge(thresholds(3), 5)
    rigid, listed = SmoothFamily(uniform(3), 1), single(uniform(3))
    assert worst_case_regret(learner, functions, rigid, 5) == worst_case_regret(
        learner, functions, listed, 5
    )


def test_a_sequence_adversary_repeats_its_examples():
    functions, examples = thresholds(2), [(0, 0), (1, 1), (1, 0)]
    regret = expected_regret(ERM(functions), sequence_adversary(examples, 2), functions, 6)
    assert regret == regret_on(ERM(functions), examples * 2, functions)


def test_noise_flips_the_labels():
    noisy = iid_adversary(uniform(2), "1/4", noise="1/3")
    assert noisy.label(noisy.start(), 0) == Fraction(1, 4) * Fraction(2, 3) + Fraction(1, 4)


def test_bad_adversaries_are_named():
    functions = thresholds(2)
    cheat = adaptive_adversary(lambda past: dirac(0, 2), lambda past, x: 1, single(uniform(2)))
    with pytest.raises(InputError, match="round 1 the adversary left its family"):
        expected_regret(ERM(functions), cheat, functions, 1)
    with pytest.raises(SpaceMismatchError):
        expected_regret(ERM(functions), iid_adversary(uniform(3), 1), functions, 1)
    with pytest.raises(InputError, match="probability"):
        expected_regret(ERM(functions), iid_adversary(uniform(2), 3), functions, 1)
    with pytest.raises(InputError, match="not an Adversary"):
        expected_regret(ERM(functions), uniform(2), functions, 1)
    with pytest.raises(InputError, match="not in the class"):
        worst_erm_mistakes(functions, diracs(2), 1, [0])


def test_long_games_are_refused(monkeypatch):
    functions = thresholds(3)
    with pytest.raises(TooLargeError, match="simulate"):
        worst_case_regret(ERM(functions), functions, diracs(3), 10**6)
    with pytest.raises(TooLargeError, match="simulate"):
        worst_erm_mistakes(functions, diracs(3), 10**6, [])
    monkeypatch.setattr(exact_regret, "MAX_BRANCHES", 500)
    with pytest.raises(TooLargeError, match="simulate"):
        expected_regret(smoothed_frequency, iid_adversary(uniform(3), "1/2"), functions, 9)
