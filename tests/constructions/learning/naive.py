"""Strategies for small games, and the game's quantities written straight from the definitions."""

import itertools
from fractions import Fraction

from hypothesis import strategies as st

from constructions.learning.classes import HypothesisClass
from constructions.measures.family import Family
from tests.strategies import events_on, families_on, spaces


def classes_on(space, max_functions=6):
    return st.lists(events_on(space), min_size=1, max_size=max_functions).map(HypothesisClass)


def small_classes(max_points=5, max_functions=10):
    return spaces(max_points).flatmap(lambda space: classes_on(space, max_functions))


def games(max_points=3, max_functions=5, max_members=3):
    return spaces(max_points).flatmap(
        lambda space: st.tuples(classes_on(space, max_functions), families_on(space, max_members))
    )


def histories_on(space, max_size=8):
    return st.lists(st.tuples(st.sampled_from(space.points), st.integers(0, 1)), max_size=max_size)


def vertices(family):
    orders = itertools.permutations(range(len(family.space)))
    return Family(map(family.best_response, orders))


def loss(f, history):
    return sum((x in f) != y for x, y in history)


def least_loss(functions, history):
    return min(loss(f, history) for f in functions)


def game_value(functions, family, horizon, learner=None, target=None, history=()):
    """Recursion over whole histories. With no learner given, the best prediction is made."""
    if len(history) == horizon:
        return -least_loss(functions, history)
    worth = {}
    for x in functions.space:
        labels = (0, 1) if target is None else (int(x in target),)
        rest = {
            y: game_value(functions, family, horizon, learner, target, (*history, (x, y)))
            for y in labels
        }
        if learner is None:
            crossing = Fraction(1 + rest[1] - rest[0], 2)
            guesses = [0, 1, min(1, max(0, crossing))]
        else:
            guesses = [learner(history, x)]
        worth[x] = min(max(abs(y - p) + rest[y] for y in labels) for p in guesses)
    return max(sum(member[x] * worth[x] for x in worth) for member in family)


def mean_regret(learner, adversary, functions, horizon):
    total = Fraction(0)
    examples = list(itertools.product(functions.space, (0, 1)))
    for history in itertools.product(examples, repeat=horizon):
        chance, errors = Fraction(1), 0
        for t, (x, y) in enumerate(history):
            state = adversary.state_after(history[:t])
            chance *= adversary.distribution(state)[x] * abs(1 - y - adversary.label(state, x))
            if chance == 0:
                break
            errors += abs(y - learner(history[:t], x))
        total += chance * (errors - least_loss(functions, history))
    return total


def smoothed_frequency(history, point):
    """A learner in the plain form: Laplace's rule at each point."""
    labels = [y for x, y in history if x == point]
    return Fraction(sum(labels) + 1, len(labels) + 2)
