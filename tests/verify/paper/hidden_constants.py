"""Assertions on bounds with a hidden constant."""

import dataclasses
import inspect
from fractions import Fraction

from tests.verify.paper.searches import refutation
from verify import check, lesssim, replay
from verify.claims.asymptotic import Asymptotic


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


def with_bound(claim, wrong):
    """The claim with ``wrong(bound, **inputs)`` for the larger side of each "≲" or "≳"."""
    body = claim.body

    def changed(**inputs):
        stated = body(**inputs)
        for s in stated if inspect.isgenerator(stated) else [stated]:
            if isinstance(s, Asymptotic):
                yield lesssim(s.value, wrong(s.bound, **inputs), s.name, plus=s.plus)

    changed.__signature__ = inspect.signature(body)
    return dataclasses.replace(claim, body=changed)


def assert_grows(claim, *wrongs):
    """On the claim's own evidence, the constant of each wrong bound grows."""
    for wrong in wrongs:
        false = check(with_bound(claim, wrong), solver=False)
        assert false.verdict in ("tested", "refuted"), str(false)
        assert false.constant.trend == "growing", str(false)
