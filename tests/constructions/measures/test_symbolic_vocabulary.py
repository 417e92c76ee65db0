"""The vocabulary runs on the solver's symbols, so that its identities are proved."""

import pytest

from constructions import (
    bernoulli,
    conditional,
    expectation,
    hockey_stick,
    marginal,
    probability,
    product,
    push_forward,
    total_variation,
)
from verify import channels, check, claim, distributions, eq, le, require

IDENTITIES = {
    "hockey stick": lambda p, q: eq(hockey_stick(p, q, 1), total_variation(p, q)),
    "marginal": lambda p, q: eq(marginal(product(p, q), 1), q),
    "push-forward": lambda p, q: le(
        total_variation(push_forward(p, [0, 1, 1]), push_forward(q, [0, 1, 1])),
        total_variation(p, q),
    ),
    "expectation": lambda p, q: le(expectation(p) - expectation(q), 2 * total_variation(p, q)),
    "probability": lambda p, q: eq(
        probability(p, lambda x: p[x] > q[x]) - probability(q, lambda x: p[x] > q[x]),
        total_variation(p, q),
    ),
    "bernoulli": lambda p, q: eq(
        total_variation(bernoulli(p[0]), bernoulli(q[0])), abs(p[0] - q[0])
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", IDENTITIES)
def test_identities_of_two_laws(name):
    @claim(p=distributions(3), q=distributions(3), instances=100)
    def identity(p, q):
        return IDENTITIES[name](p, q)

    assert check(identity).verdict.startswith("proved")


def test_conditioning_and_channels():
    @claim(p=distributions(2), K=channels(2, 2), instances=100)
    def bayes(p, K):
        require("the output 0 occurs", K(p)[0] > 0)
        posterior = marginal(conditional(K.joint(p), lambda pair: pair[1] == 0), 0)
        return eq(posterior[0] * K(p)[0], p[0] * K[0][0])

    assert check(bayes).verdict.startswith("proved")
