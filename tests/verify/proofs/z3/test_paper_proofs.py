"""The paper's claims that are proved, and a false variant of each that the solver alone refutes."""

import re
from fractions import Fraction

import pytest

from tests.verify.proofs.z3.attempts import assert_refuted, attempt, verdict
from verify.evaluation.options import Focus
from verify.paper.catalogue import PAPER

CLAIMS = {claim.id: claim for result in PAPER.results for claim in result.claims}


def mutant(claim):
    return assert_refuted(claim.variant(**claim.mutants[0]))


def without(premise):
    return lambda claim: attempt(claim, Focus(dropped_premises=frozenset({premise}))).found


def scaled(claim, factor=2):
    return attempt(claim, Focus(factor=Fraction(factor))).found


# The points and members that the default budget must reach, and how the claim is made false.
BOUNDED = {
    "lemma-1.disjoint-sets": (3, 2, scaled),
    "lemma-2.half-mass.repaired": (3, 2, lambda claim: scaled(claim, 4)),
    "lemma-16.statement": (4, 0, without("each point of A has mass at most ε")),
    "lemma-17.edges": (3, 3, scaled),
}
ALGEBRA = [
    "lemma-2.geometric-sums",
    "lemma-2.tolerance-chain",
    "lemma-17.ratio",
    "lemma-17.ratio.doubled-degree",
    "lemma-17.block-size.repaired",
    "lemma-18.gamma",
    "lemma-18.failure-budget.repaired",
    "theorem-7.roots",
    "theorem-19.parameters",
]


def reached(what, report):
    return max(map(int, re.findall(rf"up to (\d+) {what}", report.scope)), default=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", BOUNDED)
def test_bounded_proofs(name):
    points, members, falsified = BOUNDED[name]
    found = attempt(CLAIMS[name])
    assert verdict(found) == "proved-bounded", found
    assert reached("points", found.report) >= points
    assert reached("members", found.report) >= members
    assert ("an atom or a divisible cell" in found.report.scope) == (name == "lemma-16.statement")
    witness = falsified(CLAIMS[name])
    assert witness.spaces[0].points <= reached("points", found.report)
    family = witness.inputs.get("U") or witness.inputs.get("nu") or ()
    assert len(family) <= reached("members", found.report)


@pytest.mark.slow
@pytest.mark.parametrize("name", ALGEBRA)
def test_algebra_is_proved_for_all_values(name):
    claim = CLAIMS[name]
    found = attempt(claim)
    assert (verdict(found), found.report.scope) == ("proved", "all values"), found
    assert len(found.report.conditions) >= len(claim.inputs)
    assert (mutant if claim.mutants else scaled)(claim)


@pytest.mark.slow
def test_a_thorough_run_reaches_further():
    found = attempt(CLAIMS["lemma-16.statement"], thorough=True, max_points=5)
    assert reached("points", found.report) == 5


@pytest.mark.parametrize(
    "name",
    ["lemma-1.statement.repaired", "lemma-17.infinite.repaired"],
)
def test_an_illustration_is_not_called_a_proof(name):
    assert verdict(attempt(CLAIMS[name], thorough=True)) == "tested"
