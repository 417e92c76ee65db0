"""Audits of mechanisms whose masses are irrational."""

from fractions import Fraction

import constructions as c

E = c.exp(1)
RESPONSE = c.Mechanism(
    lambda data: c.Distribution.normalized([1, E] if data[0] else [E, 1]), 2, 2, 2
)


def test_randomized_response_at_one():
    assert c.audit_pure_privacy(RESPONSE).ratio == E
    assert c.audit_privacy(RESPONSE, E).beta == 0
    assert c.audit_privacy(RESPONSE, 2).beta == (E - 2) / (E + 1)


def test_its_law_on_a_sample():
    assert RESPONSE.on_sample(c.bernoulli("1/4"))[1] == (E + 3) / (4 * E + 4)


def test_the_exponential_mechanism_at_a_real_base():
    learner = c.exponential_learner(c.thresholds(2), 2, c.exp(Fraction(1, 2)))
    assert c.sqrt(E) < c.audit_pure_privacy(learner).ratio < E
