"""What a reader of the file is told the claim says."""

import dataclasses

import pytest

from benchmarks.scalar_lemmas import obligation, term
from verify.proofs.coq.drafts import NotExportable
from verify.proofs.coq.statements import CoqStatement, identifier
from verify.symbolic.obligations import Condition, Obligation, SideCondition, Variable
from verify.symbolic.terms import Term, variable


def body(stated, is_refuted=False):
    definition = CoqStatement(stated, "claim", is_refuted).definition()
    return " ".join(definition.partition(":=")[2].split())


def test_a_proof_owes_definedness_and_a_refutation_may_not_use_its_lack():
    stated = obligation("x (0, 1] | x != 1/2 | log(x) < 1/x")
    assert body(stated) == "0 < x ==> x <= 1 ==> x != 1 / 2 ==> holds (log x < 1 / x)."
    assert body(stated, is_refuted=True) == (
        "holds (0 < x) -> holds (x <= 1) -> holds (x != 1 / 2) -> holds_if_defined (log x < 1 / x)."
    )


def test_a_dropped_term_is_owed_under_only_the_premises_before_it():
    sides = SideCondition(term("1/x"), 0), SideCondition(term("log(x)"), 1)
    stated = dataclasses.replace(obligation("x | x > 0 | x > -1"), defined=sides)
    assert body(stated) == (
        r"defined (1 / x) /\ ( 0 < x ==> defined (log x) /\ ( holds (0 - 1 < x)))."
    )


def test_whole_numbers_range_over_z_and_masses_sum_to_one():
    assert (
        CoqStatement(obligation("int n; x | n <= x"), "claim", True).for_all()
        == "forall (n : Z) (x : R), claim (IZR n) x"
    )
    masses = tuple(Variable(f"p[{k}]", "mass", law="p") for k in range(2))
    assert body(Obligation(masses)).endswith("p_1 <= 1 ==> p_0 + p_1 == 1 ==> True.")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("a - (b - c)", "a - (b - c)"),
        ("(a - b) - c", "a - b - c"),
        ("a/(b*c)", "a / (b * c)"),
        ("(a**b)**c", "(a ^ b) ^ c"),
        ("a**(b**c)", "a ^ (b ^ c)"),
        ("log(a)**2", "log a ^ 2"),
        ("sqrt(a + b)", "sqrt (a + b)"),
        ("a if a < b or b < c and c < a else b", "if_else ((a < b) || (b < c) && (c < a)) a b"),
    ],
)
def test_brackets_keep_the_meaning(typed, written):
    assert body(obligation(f"a; b; c | ({typed}) <= 0")) == (f"holds ({written} <= 0).")


@pytest.mark.parametrize(
    ("name", "written"),
    [("ε", "epsilon"), ("Λ", "Lambda"), ("p[2]", "p_2"), ("2x", "v_2x"), ("a *) b", "a_b")],
)
def test_names_become_identifiers(name, written):
    assert identifier(name) == written


def test_no_variable_takes_the_name_of_another_or_of_a_symbol():
    names = ("ε", "epsilon", "log", "fun")
    total = Term("+", *map(variable, names))
    stated = Obligation(tuple(map(Variable, names)), goals=(Condition(Term("<", total, total)),))
    assert body(stated).startswith("holds (epsilon + epsilon' + log' + fun' <")


def test_a_statement_that_doubles_at_each_step_is_refused():
    long = variable("x")
    for _ in range(60):
        long = Term("*", long, long)
    with pytest.raises(NotExportable, match="too long"):
        body(Obligation((Variable("x"),), goals=(Condition(Term("<", long, long)),)))
