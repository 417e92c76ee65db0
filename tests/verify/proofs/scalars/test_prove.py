import dataclasses
import json
import random
from fractions import Fraction
from functools import cache

import pytest

from benchmarks.scalar_lemmas import FURTHER, STANDARD, obligation, term
from tests.verify.proofs.scalars.numerics import counterexample, random_lemma
from verify.proofs.interface import Declined, Derivation
from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.kernel.work import metered
from verify.proofs.scalars.prove import attempt, derive
from verify.proofs.scalars.substitutions import hinted_part
from verify.proofs.scalars.writing import term_of_node
from verify.symbolic.obligations import Condition, Hint, Obligation, SideCondition, Variable
from verify.symbolic.printing import text
from verify.symbolic.terms import Term, number


@cache
def derivation(lemma):
    answer = derive(obligation(lemma))
    assert isinstance(answer, Derivation), answer
    return answer


def twins(name):
    """The lemma with its larger side lowered by 10⁻³⁰, and by 0.1% where that makes it false."""
    true = obligation(STANDARD[name])
    small, large = true.goals[0].term.parts
    drops = [number(Fraction(1, 10**30))]
    if name != "subsampling":
        drops.append(Term("/", Term("abs", large), number(1000)))
    for drop in drops:
        goal = Condition(Term("<=", small, Term("-", large, drop)))
        yield dataclasses.replace(true, goals=(goal,))


@pytest.mark.slow
@pytest.mark.parametrize("name", STANDARD)
def test_a_standard_lemma_is_proved_and_its_proof_fits_no_false_twin(name):
    proof = json.loads(json.dumps(derivation(STANDARD[name]).proof))
    check(obligation(STANDARD[name]).to_json(), proof)
    for twin in twins(name):
        with pytest.raises(Rejected):
            check(twin.to_json(), proof)


@pytest.mark.slow
@pytest.mark.parametrize("name", STANDARD)
def test_false_twins_stay_unproved_without_pruning(name):
    for twin in twins(name):
        assert isinstance(attempt(twin.to_json(), 40_000, is_pruned=False)[0], Declined)


@pytest.mark.slow
@pytest.mark.parametrize("name", FURTHER)
def test_further_lemmas_are_proved(name):
    check(obligation(FURTHER[name]).to_json(), derivation(FURTHER[name]).proof)


@pytest.mark.parametrize(
    "lemma",
    [
        "x [0, 1] | x*log(x) <= 0",
        "x [0, 1] | log(x) < inf",
        "x [0, 1] | x**0 == 1",
        "x (0, 1] | 1/x >= 1",
        "x | x != 0 | x/x == 1",
        "x | (log(x) if x > 0 else -1) <= abs(x)",
        "x; y [x, inf) | exp(x) <= exp(y)",
        "x; y | x < y and y < x | 1 < 0",
        "x | exp(x) < x | 1 < 0",
        "x; y | x <= y or y <= x",
        "x; y | x == 2*y | exp(x) == exp(y)**2",
        "x | sqrt(x**2) == abs(x)",
        "x (0, inf) | sqrt(sqrt(x))**2 == sqrt(x)",
        "x | x - 1 < floor(x) <= x",
        "int n (0, inf) | n >= 1",
        "int n [0, inf) | n <= n**2",
        "x | 1/(exp(x) - x) <= 1",
        " | 3 < pi < 22/7",
    ],
)
def test_conventions_premises_and_cases(lemma):
    check(obligation(lemma).to_json(), derivation(lemma).proof)


@pytest.mark.parametrize(
    "lemma",
    [
        "x [0, 1] | x/x <= 1",
        "x [0, 1] | log(x) - log(x) <= 0",
        "x [-1, 1] | 0*log(x) <= 0",
        "x [-1, 1] | sqrt(x)**2 == x",
        "x [0, 1] | x*(1/x) <= 1",
        "x [0, 1] | x**(-1/2) >= 1",
        "x | x < 1/x or 0 < 1",
        "x | log(x) < 0 | x < 1",
        "x | exp(x) > 1 + x",
        "x [0, inf) | x <= x**2",
        "x | sqrt(x**2) == x",
        "x; y (0, 1) | (x - x)/(exp(y/2)**2 - exp(y)) <= 1",
        "x (0, 1); y (0, 4) | (exp(20*y) - exp(10*y)**2 - x)/(exp(20*y) - exp(10*y)**2 + x) >= 0",
        "x (0, 1) | gamma(x) >= 0",
    ],
)
def test_what_is_false_or_undefined_somewhere_is_not_proved(lemma):
    assert isinstance(attempt(obligation(lemma).to_json(), 6_000, is_pruned=False)[0], Declined)


def test_a_dropped_term_must_be_defined_under_the_premises_before_it():
    true = obligation("x | x > 0 | x > -1")
    for premises, kind in ((1, Derivation), (0, Declined)):
        defined = (SideCondition(term("1/x"), premises),)
        assert isinstance(derive(dataclasses.replace(true, defined=defined)), kind)


@pytest.mark.slow
def test_masses_sum_to_one_by_law():
    masses = tuple(Variable(name, "mass", law=name[0]) for name in ("p0", "p1", "q0", "q1"))
    pinsker = "p0*log(p0) - p0*log(q0) + p1*log(p1) - p1*log(q1) >= (abs(p0-q0) + abs(p1-q1))**2/2"
    assert isinstance(derive(Obligation(masses, goals=(Condition(term(pinsker)),))), Derivation)
    assert isinstance(
        derive(Obligation(masses, goals=(Condition(term("p0 + q0 <= 1")),))), Declined
    )


def test_a_lemma_is_proved_before_it_is_used():
    false = obligation("x (0, 1) | x <= x**2")
    hinted = dataclasses.replace(false, hints=(Hint("lemma", (term("x <= x**3"),)),))
    assert isinstance(derive(hinted), Declined)


@pytest.mark.parametrize("change", [("u", "a/(1+s)"), ("a", "u*(1+s)")])
def test_a_substitution_is_read_in_either_direction(change):
    with metered():
        [part] = hinted_part([term(side) for side in change], ["a", "s"])
    assert text(term_of_node(part, {})) == "a/(1 + s)"


def test_lemmas_are_used():
    hard = obligation("a (0, 1); b (0, 1); c (0, 1) | exp(a*b) + log(1 + b*c) >= 1 + a*b + b*c/2")
    hints = tuple(
        Hint("lemma", (term(t),)) for t in ("exp(a*b) >= 1 + a*b", "log(1 + b*c) >= b*c/2")
    )
    answer = derive(dataclasses.replace(hard, hints=hints))
    assert any("it is the sum of" in line for line in answer.lines)


def test_a_false_goal_is_declined_at_once_and_in_the_users_terms():
    answer, work = attempt(obligation("x [0, 2] | exp(x) <= 1 + x + x**2").to_json())
    assert answer.open_goal == "exp(x) ≤ 1 + x + x², where x ≥ 0, x ≤ 2"
    assert work < 2_000


def test_the_budget_is_kept():
    answer, work = attempt(obligation(STANDARD["Hoeffding"]).to_json(), 1_500)
    assert (answer.reason, work) == ("no proof was found within the budget", 1_500)


def test_the_lines_say_what_was_differentiated():
    lines = derivation(STANDARD["log above a parabola"]).lines
    assert "it is 0 as x → 0, and its derivative in x is" in lines[0]


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 360), marks=pytest.mark.slow)])
def test_no_random_statement_that_is_proved_has_a_counterexample(seeds):
    proved = refuted = 0
    for seed in seeds:
        generator = random.Random(seed)
        lemma = random_lemma(generator)
        point = counterexample(obligation(lemma), generator, 40)
        answer, _ = attempt(obligation(lemma).to_json(), 4_000, is_pruned=False)
        assert point is None or isinstance(answer, Declined), (lemma, point)
        proved += isinstance(answer, Derivation)
        refuted += point is not None
    assert min(proved, refuted) > len(seeds) / 5
