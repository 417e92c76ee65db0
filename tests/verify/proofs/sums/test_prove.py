import copy
import json
import random

import pytest

from constructions import kl, log, total_variation
from tests.verify.proofs.sums import statements
from tests.verify.proofs.sums.attempts import answers, is_proved, traced
from tests.verify.proofs.sums.further import FURTHER
from tests.verify.proofs.sums.statements import EVERY_LENGTH, EVERY_SPACE, LAW, TWINS, UNIT
from verify import claim, ge, gt, integers, le, sequences
from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.kernel.sums.checker import RULES

QUICK = (
    statements.pinsker,
    statements.cauchy_schwarz,
    statements.smooth_events,
    statements.inverse_squares,
    statements.self_normalised,
)


def each(claims):
    marked = (
        pytest.param(c, id=c.id, marks=() if c in QUICK else pytest.mark.slow) for c in claims
    )
    return pytest.mark.parametrize("statement", list(marked))


@each(EVERY_SPACE + EVERY_LENGTH + FURTHER)
def test_a_true_statement_is_proved_with_no_hint(statement):
    assert is_proved(statement), answers(statement)
    assert traced(statement).found is None


@each(EVERY_SPACE + EVERY_LENGTH)
def test_its_certificate_does_not_prove_its_false_twin(statement):
    [answer], [obligation] = answers(statement), traced(TWINS[statement]).obligations
    with pytest.raises(Rejected):
        check(obligation.to_json(), answer.proof)


@pytest.mark.slow
@pytest.mark.parametrize("statement", EVERY_SPACE + EVERY_LENGTH, ids=lambda c: c.id)
def test_a_false_twin_stays_unproved(statement):
    assert not is_proved(TWINS[statement], work=70_000)


@claim(p=LAW, q=LAW)
def true_on_two_points_only(p, q):
    a = sum(x for x, y in zip(p, q, strict=True) if y == 0)
    b = sum(y for x, y in zip(p, q, strict=True) if x == 0)
    return le(a * b * (1 - a), 0)


@claim(p=LAW, q=LAW)
def false_at_infinity_only(p, q):
    return le(0 * total_variation(p, q) + 1 / (1 + kl(p, q)), 1), gt(1 / (1 + kl(p, q)), 0)


@claim(p=LAW, q=LAW)
def undefined_at_infinity(p, q):
    return le(kl(p, q) - kl(p, q), 0)


@claim(p=LAW)
def undefined_at_a_zero_mass(p):
    return ge(sum(m / m for m in p), 0)


@claim(p=LAW, q=LAW)
def strict_at_a_tie(p, q):
    return gt(kl(p, q), 0)


@claim(T=integers(0))
def false_of_the_empty_sum(T):
    return gt(sum(log(t + 2) for t in range(T)), 0)


@claim(a=sequences(UNIT))
def false_from_a_thousand(a):
    return le(sum(a), 1000)


@pytest.mark.parametrize(
    "statement",
    [
        *(true_on_two_points_only, false_at_infinity_only, undefined_at_infinity),
        *(undefined_at_a_zero_mass, strict_at_a_tie, false_of_the_empty_sum, false_from_a_thousand),
    ],
    ids=lambda c: c.id,
)
def test_a_fault_in_a_corner_is_not_overlooked_even_with_no_screening(statement):
    assert not is_proved(statement, work=30_000, is_screened=False)


def steps_of(steps):
    for step in steps:
        yield steps, step
        for inner in step.get("proofs", ()):
            yield from steps_of(inner)


@pytest.mark.slow
@pytest.mark.parametrize("statement", QUICK[1:4], ids=lambda c: c.id)
def test_no_mutant_of_a_certificate_proves_the_false_twin(statement):
    [answer], [twin] = answers(statement), traced(TWINS[statement]).obligations
    [obligation], chance, rejected = traced(statement).obligations, random.Random(0), 0
    for _ in range(15):
        proof = copy.deepcopy(json.loads(json.dumps(answer.proof)))
        steps, step = chance.choice([pair for part in proof["proofs"] for pair in steps_of(part)])
        kind = chance.randrange(3)
        if kind == 0 and step["terms"]:
            step["terms"][chance.randrange(len(step["terms"]))] = chance.randrange(
                len(proof["terms"])
            )
        elif kind == 1:
            step["rule"] = chance.choice([rule for rule in RULES if rule != step["rule"]])
        else:
            steps.remove(step)
        with pytest.raises(Rejected):
            check(twin.to_json(), proof)
        try:
            check(obligation.to_json(), proof)
        except Rejected:
            rejected += 1
    # A step may be one that the proof does not need.
    assert rejected >= 10


def test_the_lines_name_the_pointwise_inequality_and_the_infinite_case():
    [answer] = answers(statements.pinsker)
    assert "KL(p ‖ q) = ∞" in answer.lines[0]
    assert answer.lines[1].startswith(
        "At each x: 4·TV(p, q)·(|p[x] − q[x]|/2) ≤ p[x]·log(p[x]/q[x])"
    )
    assert answer.lines[-1] == "Summing gives 2·TV(p, q)² ≤ KL(p ‖ q)."


def test_the_lines_name_the_invariant_that_was_found():
    [answer] = answers(statements.inverse_squares)
    assert answer.lines[:2] == (
        "Write S₁(m) = Σ[t = 1…m] 1/t².",
        "By induction on k, from 1: S₁(k) ≤ 2 − 1/k.",
    )


def test_a_failure_shows_the_open_goal_in_the_users_terms():
    [answer] = answers(false_from_a_thousand, work=30_000)
    assert answer.open_goal.startswith("S₁(len(a) − 1) ≤ 1000")
    assert answer.open_goal.endswith(", with S₁(m) = Σ[t = 0…m] a[t]")


def test_the_budget_stops_the_search():
    [answer] = answers(statements.pinsker, work=2000)
    assert answer.reason == "no proof was found within the budget"
