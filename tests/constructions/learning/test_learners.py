import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import FloatError, InputError
from constructions.learning.classes import intervals, thresholds
from constructions.learning.game.exact_regret import worst_case_regret
from constructions.learning.learners import ERM, Hedge
from constructions.learning.protocol import as_learner, expected_mistakes_on, regret_on
from constructions.learning.recursive_cover import ReconstructedRCover
from constructions.measures.named import diracs
from tests.constructions.learning.naive import (
    histories_on,
    least_loss,
    loss,
    small_classes,
    smoothed_frequency,
)
from tests.strategies import scales

samples = small_classes().flatmap(lambda F: st.tuples(st.just(F), histories_on(F.space)))


@given(samples, st.sampled_from([0, -1]))
def test_erm_predicts_with_the_picked_minimizer(sample, end):
    functions, history = sample
    best = [f for f in functions if loss(f, history) == least_loss(functions, history)]
    learner = ERM(functions, pick=lambda name, options, admissible=None: list(options)[end])
    assert {x for x in functions.space if learner(history, x)} == best[end]


@given(samples, scales)
def test_hedge_weighs_each_expert_by_its_mistakes(sample, base):
    functions, history = sample
    learner = Hedge(functions, base=base)
    weights = [(f, base ** loss(f, history)) for f in functions]
    for x in functions.space:
        expected = sum(w for f, w in weights if x in f) / sum(w for _, w in weights)
        assert learner(history, x) == expected
        assert learner.estimate(learner.state_after(history), x) == pytest.approx(expected)


@pytest.mark.parametrize("horizon", [1, 4, 9])
def test_tuned_hedge_meets_its_bound_against_the_worst_adversary(horizon):
    regret = worst_case_regret(Hedge(thresholds(3), horizon), thresholds(3), diracs(3), horizon)
    assert 0 < regret <= math.sqrt(horizon * math.log(4) / 2)


def test_hedge_needs_one_valid_parameter():
    for arguments in ({}, {"horizon": 3, "base": "1/2"}, {"base": 2}, {"horizon": 0}):
        with pytest.raises(InputError):
            Hedge(thresholds(2), **arguments)


def node_predictions(depth, start, end, cell, history):
    """R-Cover's recursion, with each node passing up its mean."""
    anchor = [float(x in cell[0]) for x, _ in history[start:end]]
    if depth == 0:
        return anchor
    predictions, middle = [], (start + end) // 2
    for first, last in ((start, middle), (middle, end)):
        cells = {}
        for f in cell:
            cells.setdefault(tuple(x in f for x, _ in history[:first]), []).append(f)
        experts = [anchor[first - start : last - start]]
        experts += [node_predictions(depth - 1, first, last, c, history) for c in cells.values()]
        budget, variance, totals = 1, 0, [0] * len(experts)
        for (_, y), votes in zip(history[first:last], zip(*experts, strict=True), strict=True):
            rate = min(1, math.sqrt(2 * math.log(len(experts)) / (budget + 1)))
            odds = [math.exp(-rate * total) for total in totals]
            weighted = [(w / sum(odds), vote) for w, vote in zip(odds, votes, strict=True)]
            predictions.append(mean := sum(w * vote for w, vote in weighted))
            totals = [total + abs(y - vote) for total, vote in zip(totals, votes, strict=True)]
            variance += sum(w * (mean - vote) ** 2 for w, vote in weighted)
            if variance > budget:
                budget, variance, totals = 2 * budget, 0, [0] * len(experts)
    return predictions


@pytest.mark.parametrize("horizon", [1, 2, 3, 7, 16, 100])
@pytest.mark.parametrize("functions", [thresholds(6), intervals(6)])
def test_the_reconstruction_of_r_cover_agrees_with_its_recursion(functions, horizon):
    source = random.Random(horizon)
    history = [(source.randrange(6), source.randrange(2)) for _ in range(horizon)]
    expected = node_predictions(horizon.bit_length() - 1, 0, horizon, list(functions), history)
    learner = ReconstructedRCover(functions, horizon)
    state = learner.start()
    for (x, y), mean in zip(history, expected, strict=True):
        assert learner.predict(state, x) == pytest.approx(mean, abs=1e-6)
        state = learner.update(state, x, y)
    with pytest.raises(InputError, match="no more"):
        learner.predict(state, 0)


@given(samples)
def test_regret_on_one_sequence(sample):
    functions, history = sample
    errors = sum(abs(y - smoothed_frequency(history[:t], x)) for t, (x, y) in enumerate(history))
    assert regret_on(smoothed_frequency, history, functions) == errors - least_loss(*sample)


def test_a_plain_learner_takes_points_of_any_kind():
    history = [(Fraction(1, 3), 1), (("a", 2), 0), (Fraction(1, 3), 1)]
    assert expected_mistakes_on(smoothed_frequency, history) == Fraction(4, 3)


def test_bad_learners_and_labels_are_named():
    with pytest.raises(InputError, match="instance of Learner"):
        as_learner(ERM)
    with pytest.raises(InputError, match="probability"):
        expected_mistakes_on(lambda history, x: 2, [(0, 1)])
    with pytest.raises(FloatError, match=r"Fraction\(1, 2\)"):
        expected_mistakes_on(lambda history, x: 0.5, [(0, 1)])
    with pytest.raises(InputError, match="0 or 1"):
        ERM(thresholds(2))([(0, -1)], 0)
