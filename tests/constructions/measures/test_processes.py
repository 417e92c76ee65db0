import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Distribution, Family, InputError, Space, SpaceMismatchError, TooLargeError
from constructions.exact.strict import StrictFraction, strict_arithmetic
from constructions.measures.distribution import dirac, uniform
from constructions.measures.processes import AdaptiveProcess, Predictable, all_histories
from tests.process_strategies import naive_paths, process_tables
from tests.strategies import events_on, laws_on, scales


@given(process_tables())
def test_laws_follow_the_chain_rule(drawn):
    space, horizon, table = drawn
    process, expected = AdaptiveProcess(table, horizon), naive_paths(*drawn)
    assert dict(process.paths()) == dict(process.law().items()) == expected
    assert process.expectation(sum) == sum(p * sum(path) for path, p in expected.items())
    assert process.probability(lambda x: x[0] == x[-1]) == sum(
        p for path, p in expected.items() if path[0] == path[-1]
    )
    for t, x in product(range(1, horizon + 1), space):
        assert process.marginal(t)[x] == sum(p for path, p in expected.items() if path[t - 1] == x)
    for value, mass in process.law_of(max).items():
        assert mass == sum(p for path, p in expected.items() if max(path) == value)


@given(process_tables(), st.data())
def test_expected_hits_count_along_each_path(drawn, data):
    space, horizon, table = drawn
    process = AdaptiveProcess(table, horizon)
    events = Predictable({history: data.draw(events_on(space)) for history in table})
    expected = sum(
        p * sum(x in events(path[:t]) for t, x in enumerate(path))
        for path, p in naive_paths(*drawn).items()
    )
    assert process.expected_hits(events) == expected
    assert process.expected_sum(lambda past, x: x in events(past)) == expected


@given(process_tables(), scales, st.data())
def test_constraints_concern_only_histories_that_occur(drawn, sigma, data):
    space, horizon, table = drawn
    process, base = AdaptiveProcess(table, horizon), data.draw(laws_on(space))
    used = [table[path[:t]] for path in naive_paths(*drawn) for t in range(horizon)]
    smooth = all(sigma * law(A) <= base(A) for law in used for A in space.events())
    assert process.is_smooth(base, sigma) == smooth
    assert process.is_constrained_to(Family(used))
    assert process.is_constrained_to(Family(used[:1])) == (len(set(used)) == 1)


def test_samples_follow_the_law_and_repeat():
    process = AdaptiveProcess({(): ["1/4", "3/4"], (0,): [0, 1], (1,): ["1/3", "2/3"]}, 2)
    counts = Counter(process.sample(seed) for seed in range(2000))
    assert counts.keys() == dict(process.paths()).keys()
    for path, probability in process.paths():
        assert math.isclose(counts[path] / 2000, probability, abs_tol=0.04)
    assert process.sample(7) == process.sample(7)


def test_a_large_tree_is_refused_but_can_be_sampled():
    process = AdaptiveProcess.independent([uniform(100)] * 500)
    with pytest.raises(TooLargeError, match="sample"):
        process.law()
    with pytest.raises(TooLargeError):
        all_histories(Space(2), 10**9)
    assert len(process.sample()) == 500
    assert "500 rounds" in str(process)


def test_a_long_thin_tree_is_exact():
    process = AdaptiveProcess(lambda past: dirac(len(past) % 3, 3), 300)
    assert process.expectation(sum) == 300


def test_results_are_strict_even_after_a_plain_evaluation():
    process = AdaptiveProcess.independent([uniform(2)] * 2)
    process.law()
    with strict_arithmetic():
        assert all(type(p) is StrictFraction for _, p in process.paths())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: AdaptiveProcess({(): [1]}, 0), InputError, "positive integer"),
        (lambda: AdaptiveProcess(uniform(2), 2), InputError, "independent"),
        (lambda: AdaptiveProcess({0: [1]}, 1), InputError, "tuple"),
        (lambda: AdaptiveProcess({(): [1]}, 2).law(), InputError, r"history \(0,\)"),
        (lambda: AdaptiveProcess({(): [1]}, 1).marginal(0), InputError, "numbered 1 to 1"),
        (lambda: AdaptiveProcess({(): [1]}, 1).law_after([0]), InputError, "horizon is 1"),
        (
            lambda: AdaptiveProcess.independent([uniform(2), uniform(3)]).law(),
            SpaceMismatchError,
            "different spaces",
        ),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_display_lists_each_history_and_escapes_labels():
    process = AdaptiveProcess.independent([Distribution({"<a>": Fraction(1)})] * 2)
    assert str(process) == "first: (1); after '<a>': (1)"
    assert "&lt;a&gt;" in process._repr_html_()
