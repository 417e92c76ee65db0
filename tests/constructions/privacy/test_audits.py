from fractions import Fraction

import pytest
from hypothesis import given

from constructions.errors import FloatError, InputError
from constructions.exact.reals.functions import INFINITY, exp, sqrt
from constructions.measures.divergences import hockey_stick
from constructions.privacy.audits import audit_privacy, audit_pure_privacy
from constructions.privacy.counting import CountingMechanism
from constructions.privacy.mechanisms import Mechanism
from tests.constructions.privacy import naive

BIASED = Mechanism(lambda data: ["3/4", "1/4"] if data[0] else ["1/4", "3/4"], 2, 1, 2)


def assert_certified(mechanism, audit):
    if audit.first is None:
        assert all(p == q for p, q in naive.neighbouring_laws(mechanism))
        return
    assert naive.differ_in_one_entry(audit.first, audit.second)
    assert mechanism(audit.first)(audit.event) == audit.first_probability
    assert mechanism(audit.second)(audit.event) == audit.second_probability


@given(naive.mechanisms(), naive.ratios)
def test_beta_is_the_largest_gap_over_pairs_and_events(mechanism, ratio):
    audit = audit_privacy(mechanism, ratio)
    assert audit.beta == naive.least_beta(mechanism, ratio)
    assert audit.beta == audit.first_probability - ratio * audit.second_probability
    divergences = (hockey_stick(p, q, ratio) for p, q in naive.neighbouring_laws(mechanism))
    assert audit.beta == max(divergences, default=0)
    assert_certified(mechanism, audit)


@given(naive.mechanisms())
def test_the_pure_ratio_is_the_least_with_beta_zero(mechanism):
    audit = audit_pure_privacy(mechanism)
    assert_certified(mechanism, audit)
    if audit.ratio is INFINITY:
        assert audit.first_probability > audit.second_probability == 0
        return
    assert naive.least_beta(mechanism, audit.ratio) == 0
    assert audit.first_probability == audit.ratio * audit.second_probability
    assert audit.ratio == 1 or audit.second_probability > 0


def test_an_irrational_ratio_is_exact_despite_tied_pairs():
    assert audit_privacy(BIASED, exp(2)).beta == 0
    assert Fraction(704, 10**4) < audit_privacy(BIASED, exp(1)).beta < Fraction(705, 10**4)
    assert Fraction(396, 10**3) < audit_privacy(BIASED, sqrt(2)).beta < Fraction(397, 10**3)


def test_noise_with_its_tail_cut_off_is_not_purely_private():
    def noisy_count(counts):
        return {counts[1] - 1: "1/4", counts[1]: "1/2", counts[1] + 1: "1/4"}

    mechanism = CountingMechanism(noisy_count, 2, 30, range(-1, 32))
    assert audit_pure_privacy(mechanism).ratio is INFINITY
    assert audit_privacy(mechanism, 2).beta == Fraction(1, 4)


def test_bad_ratios_are_refused():
    for ratio in ("1/10", INFINITY):
        with pytest.raises(InputError, match="at least 1"):
            audit_privacy(BIASED, ratio)
    with pytest.raises(FloatError):
        audit_privacy(BIASED, 1.1)


def test_the_table_shows_the_worst_case():
    html = audit_privacy(BIASED, 2)._repr_html_()
    assert all(text in html for text in ("S′", "3/4", "{1}"))
