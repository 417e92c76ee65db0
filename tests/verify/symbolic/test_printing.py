"""Terms as text."""

from fractions import Fraction

import pytest

from verify.symbolic.printing import text
from verify.symbolic.terms import ONE, ZERO, Term, negated, number, variable

x, y, z = map(variable, "xyz")
HALF, MINUS_X = number(Fraction(1, 2)), Term("-", ZERO, x)


@pytest.mark.parametrize(
    ("term", "written"),
    [
        (Term("-", x, Term("-", y, z)), "x − (y − z)"),
        (Term("-", Term("-", x, y), z), "x − y − z"),
        (Term("+", y, MINUS_X, number(-2)), "y − x − 2"),
        (Term("-", y, MINUS_X), "y − (−x)"),
        (Term("-", ZERO, Term("+", x, y)), "−(x + y)"),
        (Term("*", y, MINUS_X), "y·(−x)"),
        (Term("*", HALF, Term("+", x, y)), "(1/2)·(x + y)"),
        (Term("/", Term("*", x, y), Term("*", y, z)), "x·y/(y·z)"),
        (Term("/", Term("/", x, y), z), "(x/y)/z"),
        (Term("power", MINUS_X, number(2)), "(−x)²"),
        (Term("-", ZERO, Term("power", x, number(-12))), "−x⁻¹²"),
        (Term("power", Term("power", x, y), Term("+", y, ONE)), "(x^y)^(y + 1)"),
        (Term("power", Term("*", x, y), HALF), "√(x·y)"),
        (Term("if", Term("<", x, y), ONE, ZERO), "1[x < y]"),
        (Term("sum", z, Term("+", Term("at", "a", z), ONE), ONE, y), "Σ[z = 1…y] (a[z] + 1)"),
        (
            negated(Term("or", Term("and", Term("<", x, y), Term("=", y, z)), Term("<", z, ZERO))),
            "(y ≤ x or y ≠ z) and z ≥ 0",
        ),
    ],
)
def test_parentheses_stand_where_they_are_needed(term, written):
    assert text(term) == written


def test_a_term_that_reuses_its_parts_is_cut_short():
    term = x
    for _ in range(2000):
        term = Term("*", term, term)
    assert len(text(term)) < 3000
