from fractions import Fraction

import pytest

from tests.verify.paper.hidden_constants import assert_fails_for_constant
from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper import lemma_20


@pytest.mark.parametrize("constant", [10**6, 10**30])
def test_the_printed_sign_fails_for_any_constant(constant):
    outcome = assert_fails_for_constant(lemma_20.statement, constant)
    assert constant * Fraction(outcome.witness.inputs["epsilon"]) < 2
    assert outcome.constant.unbounded


def test_the_repair_holds_within_hausslers_constant():
    assert_passes(lemma_20.repaired)
    assert 1 < check(lemma_20.repaired, solver=False).constant.needed < 30
