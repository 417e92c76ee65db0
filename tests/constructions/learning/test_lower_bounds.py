import itertools
import math
from fractions import Fraction

import pytest

from constructions.errors import InputError
from constructions.learning.classes import HypothesisClass, all_functions, singletons, thresholds
from constructions.learning.dimensions import vc_dimension
from constructions.learning.game.exact_regret import expected_regret
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.hidden_paths import hidden_path
from constructions.learning.learners import ERM
from constructions.learning.lower_bounds import TreeAdversary, hard_instance
from constructions.measures.family import Family
from constructions.measures.named import diracs, spike


def mean_distance(steps):
    walks = itertools.product((-1, 1), repeat=steps)
    return Fraction(sum(abs(sum(walk)) for walk in walks), 2**steps)


@pytest.mark.parametrize("run", [1, 2, 3])
def test_the_tree_adversary_forces_the_classical_bound(run):
    functions = thresholds(7)
    regret = expected_regret(ERM(functions), TreeAdversary(functions, 3 * run), functions, 3 * run)
    assert regret >= Fraction(3, 2) * mean_distance(run) >= math.sqrt(9 * run / 8)


def test_uneven_runs_share_out_the_horizon():
    functions = all_functions(2)
    regret = expected_regret(ERM(functions), TreeAdversary(functions, 5), functions, 5)
    assert regret == (mean_distance(2) + mean_distance(3)) / 2


def test_fixed_coins_are_the_labels():
    adversary, history = TreeAdversary(thresholds(7), 3, coins=[0, 1, 1]), []
    for _ in range(3):
        state = adversary.state_after(history)
        history.append((adversary.point(state), adversary.label(state, None)))
    assert history == [(3, 0), (5, 1), (4, 1)]


def test_the_emulation_advances_only_inside_the_set_that_is_due():
    family = spike(4, "1/2")
    sets = [family.space.event([x]) for x in (1, 2, 3)]
    adversary = hard_instance(family, sets, 1, "1/2", 8, coins=[1, 0]).adversary
    assert adversary.distribution(adversary.start()) == family[1]
    assert [adversary.label(adversary.start(), x) for x in (0, 2)] == [Fraction(1, 2), 1]
    assert adversary.state_after([(0, 1)]) == adversary.start()
    assert adversary.distribution(adversary.state_after([(2, 1)])) == family[0]


@pytest.mark.parametrize("dimension", [1, 2])
def test_a_hard_instance_forces_regret_below_the_minimax_value(dimension):
    family = spike(5, "1/2")
    hard = hard_instance(
        family, [family.space.event([x]) for x in range(1, 5)], dimension, "1/2", 5
    )
    assert vc_dimension(hard.functions) == dimension
    regret = expected_regret(ERM(hard.functions), hard.adversary, hard.functions, 5)
    assert Fraction(1, 2) < regret <= minimax_regret(hard.functions, family, 5)


def least_average_regret(games, horizon):
    """The best prediction after each history, given the chance of that history under each game."""
    regret, reached = Fraction(0), [[(Fraction(1, len(games)), a.start()) for _, a in games]]
    for _ in range(horizon):
        following = []
        for weights, x in itertools.product(reached, games[0][0].space):
            rows = [
                (w * a.distribution(s)[x], a.label(s, x), int(x in f), a, s)
                for (w, s), (f, a) in zip(weights, games, strict=True)
            ]
            regret += min(
                sum(w * (abs(guess - one) - abs(truth - one)) for w, one, truth, *_ in rows)
                for guess in (0, 1)
            )
            following += [
                [(w * abs(1 - y - one), a.update(s, x, y)) for w, one, _, a, s in rows]
                for y in (0, 1)
            ]
        reached = [weights for weights in following if any(w for w, _ in weights)]
    return regret


UNEVEN = Family([["2/3", "1/3", 0], ["1/4", "3/4", 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("family", "horizon"), [(UNEVEN, 1), (UNEVEN, 2), (UNEVEN, 4), (diracs(1), 7), (diracs(3), 5)]
)
def test_a_hidden_path_forces_exactly_the_bayes_regret(family, horizon):
    hard = hard_instance(family, list(singletons(family.space)), 1, "2/3", horizon)
    hidden = hidden_path(hard.adversary, horizon)
    games = list(hidden.adversaries())
    assert HypothesisClass(f for f, _ in games) <= hard.functions
    assert hidden.forced_regret() == least_average_regret(games, horizon) > 0
    assert hidden.forced_regret() <= minimax_regret(hard.functions, family, horizon)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="shatters no tree"):
        TreeAdversary(singletons(1), 3)
    with pytest.raises(InputError, match="2 coins for 3 rounds"):
        TreeAdversary(thresholds(1), 3, [0, 1])
    with pytest.raises(InputError, match="less than 1"):
        hard_instance(spike(2, "1/2"), list(singletons(2)), 1, 1, 3)
    with pytest.raises(InputError, match="disjoint"):
        hard_instance(diracs(2), thresholds(2)[:2], 1, 1, 3)
