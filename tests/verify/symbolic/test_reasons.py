import pytest

from constructions import binomial
from verify import claim, integers, le, rationals
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.table import PROVERS


@claim(n=integers(1), p=rationals(0, 1))
def needs_known_numbers(n, p):
    return le(binomial(n, p)[0], 1)


@pytest.mark.parametrize("prover", ["scalars", "sums"])
def test_a_reason_never_names_our_stand_ins(prover):
    reason = PROVERS[prover](Task(needs_known_numbers, Options())).reason
    assert "needs a known number" in reason
    assert "Symbol" not in reason
