from fractions import Fraction
from math import comb

import pytest
from hypothesis import given

from constructions import InputError
from constructions.measures.distribution import uniform
from constructions.measures.martingales import Martingale
from constructions.measures.processes import AdaptiveProcess
from tests.process_strategies import naive_paths, process_tables
from tests.strategies import scales


def term(past, x):
    return x * (1 + sum(past))


@given(process_tables(), scales)
def test_tails_match_a_sum_over_paths(drawn, eta):
    space, horizon, table = drawn

    def difference(past, x):
        return term(past, x) - sum(table[past][y] * term(past, y) for y in space)

    def score(path):
        pasts = [path[:t] for t in range(horizon)]
        variance = sum(table[past][y] * difference(past, y) ** 2 for past in pasts for y in space)
        return sum(map(difference, pasts, path)) - eta * variance

    paths = naive_paths(*drawn)
    scores = [(score(path), p) for path, p in paths.items()]
    martingale = Martingale.centered(AdaptiveProcess(table, horizon), term)
    levels = sorted({s for s, _ in scores}, reverse=True)
    assert martingale.tails(eta) == [(v, sum(p for s, p in scores if s >= v)) for v in levels]
    for level in levels[:3]:
        assert martingale.tail(level, eta) == sum(p for s, p in scores if s > level)
    assert martingale.bound == max(
        abs(difference(path[:t], x)) for path in paths for t, x in enumerate(path)
    )


def test_a_fair_walk_has_binomial_tails():
    walk = Martingale(AdaptiveProcess.independent([uniform([-1, 1])] * 8), lambda past, x: x)
    assert walk.tail(2) == Fraction(sum(comb(8, k) for k in (6, 7, 8)), 256)
    assert {path.variance for path in walk.paths()} == {8}
    assert "-1 w.p. 1/2, 1 w.p. 1/2" in walk._repr_html_()


def test_a_drift_is_refused():
    with pytest.raises(InputError, match="mean 1/2"):
        Martingale(AdaptiveProcess.independent([uniform(2)]), lambda past, x: x)
