from dataclasses import replace
from fractions import Fraction

import pytest

from constructions import log, vc_dimension
from tests.verify.paper.hidden_constants import assert_fails_for_constant, with_bound
from tests.verify.paper.searches import assert_passes, failure_without, refutation
from verify import Unbounded
from verify.paper import lemma_20


def without_rho(bound, F, epsilon, **_):
    return lambda C: vc_dimension(F) * log(C / epsilon)


def test_the_printed_sign_fails_for_any_constant():
    outcome = assert_fails_for_constant(lemma_20.statement, 10**30)
    assert 10**30 * Fraction(outcome.witness.inputs["epsilon"]) < 2
    assert outcome.constant.unbounded


@pytest.mark.slow
def test_the_repair_holds_within_hausslers_constant():
    constant = assert_passes(lemma_20.repaired).constant
    assert 1 < constant.needed < 30
    assert constant.trend != "growing"


def test_the_ladder_in_its_examples_tells_the_repair_from_a_bound_without_rho():
    ladder = lemma_20.repaired.examples
    assert all(0.5 < lemma_20.repaired(**rung).needed() < 0.7 for rung in ladder)
    growing = Unbounded(lemma_20.thresholds_under_point_masses, lambda n: (n + 1) / 2, start=2)
    wrong = replace(with_bound(lemma_20.repaired, without_rho), unbounded=[growing], examples=())
    outcome = refutation(wrong, constant=16, instances=24)
    assert len(outcome.witness.inputs["mu0"]) == len(ladder[-1]["mu0"])


def test_a_cover_for_the_base_measure_serves_every_member():
    assert_passes(lemma_20.base_cover, exercised=50)
    assert failure_without(lemma_20.base_cover, "μ0(f ≠ f′) ≤ ε′")
