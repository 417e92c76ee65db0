"""Assertions shared by the tests of the regret bounds."""

from fractions import Fraction

from tests.verify.paper.searches import failure
from verify import check, replay


def assert_exercised(claim, instances):
    """It holds on that many non-trivial instances, and each of its wrong variants is refuted."""
    outcome = check(claim, solver=False)
    assert outcome.passed, str(outcome)
    assert outcome.applicable - outcome.trivial >= instances
    for mutant in claim.mutants:
        assert check(claim.variant(**mutant), solver=False).verdict == "refuted", mutant
    assert claim.mutants or failure(claim, factor=Fraction(2))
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
