"""Each online bound with a hidden constant, beside false ones that the same evidence exposes."""

from fractions import Fraction

import pytest

from constructions import log, power, sqrt
from tests.verify.paper.hidden_constants import assert_grows
from verify.paper.catalogue import PAPER
from verify.paper.theorem_6 import spike_slope

CLAIMS = {claim.id: claim for claim in PAPER.claims}
QUARTER = Fraction(1, 4)


def constant(bound, **_):
    return 1


def fourth_root(bound, T, **_):
    return power(T, QUARTER)


# The larger side of a lower bound is the regret, so dividing it raises the rate that is claimed.
WRONG_BOUNDS = {
    "definition-7.hedge.repaired": [lambda bound, repeats, **_: bound / power(repeats, QUARTER)],
    "theorem-6.statement.repaired": [
        constant,
        lambda bound, n, k: bound / power(n * k, Fraction(1, 20)),
        lambda bound, n, k: bound / power(spike_slope(n, k), Fraction(1, 20)),
    ],
    "theorem-6.ladders": [constant],
    "theorem-7.ladders": [lambda bound, repeats: power(repeats, QUARTER)],
    "theorem-8.statement": [lambda regret, T, **_: regret / power(T, QUARTER)],
    "theorem-8.ladders": [lambda regret, n, **_: regret / sqrt(n / log(n))],
    "theorem-8.eq-11.repaired": [lambda total, N, d: total / log(N)],
    "theorem-10.statement.repaired": [fourth_root],
    "theorem-10.ladders": [
        lambda bound, d, L: bound / sqrt(d),
        lambda bound, d, L: sqrt(d * d * L * log(d * L * log(d * 2**L))),
    ],
    "theorem-10.hedge": [fourth_root],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG_BOUNDS)
def test_the_constant_of_a_wrong_rate_grows(name):
    """That of the right one is level, as the review shows."""
    assert_grows(CLAIMS[name], *WRONG_BOUNDS[name])
