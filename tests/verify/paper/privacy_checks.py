"""Assertions shared by the tests of the results on private learning."""

from fractions import Fraction

from verify import check


def by_id(result):
    return {claim.id.removeprefix(f"{result.id}."): claim for claim in result.claims}


def refutation(claim, **options):
    outcome = check(claim, solver=False, **options)
    assert outcome.verdict == "refuted", str(outcome)
    assert not outcome.boundary_only
    return outcome


def assert_fails_for_constant(claim, constant):
    """One point and two functions beat the constant, and so does an instance off the boundary."""
    outcome = refutation(claim, constant=constant, instances=24)
    assert Fraction(outcome.witness.constant) == constant
    assert outcome.witness.inputs["F"] == [[], [0]]
    assert outcome.witness.worked.failures
    assert outcome.interior_witness is not None
    return outcome
