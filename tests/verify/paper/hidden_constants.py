"""Assertions on bounds with a hidden constant."""

from fractions import Fraction

from tests.verify.paper.searches import refutation
from verify import check, replay


def assert_fails_for_constant(claim, constant):
    """One point and two functions beat the constant, and so does an instance off the boundary."""
    outcome = refutation(claim, constant=constant, instances=24)
    assert Fraction(outcome.witness.constant) == constant
    assert outcome.witness.inputs["F"] == [[], [0]]
    assert outcome.witness.worked.failures
    assert outcome.interior_witness is not None
    return outcome


def assert_fails_only_in_one_round(claim, seed):
    outcome = check(claim, seed=seed, solver=False, constant=10**6)
    assert (outcome.verdict, outcome.boundary_only) == ("refuted", True)
    witness = outcome.witness
    assert (witness.inputs["T"], witness.inputs["U"]) == (1, [["1"]])
    assert witness.constant == "1000000"
    assert replay(witness, claim).verdict == "refuted"


def constants_along(outcome, name):
    return next(dict(growth.needed) for growth in outcome.constant.growth if growth.along == name)
