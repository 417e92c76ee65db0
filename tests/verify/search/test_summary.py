"""Does an outcome say truly what the search covered, and what the writer's examples did?"""

from fractions import Fraction
from math import isqrt

import pytest

from constructions import Distribution, probability
from verify import (
    check,
    claim,
    distributions,
    events,
    gt,
    integers,
    le,
    lt,
    rationals,
    require,
    sampled_from,
)
from verify.claims.patterns import show_row
from verify.claims.values import show
from verify.outcomes.witness import Boundary


def searched(subject, instances=800):
    return check(subject, solver=False, instances=instances)


def kinds(outcome):
    return [caution.kind for caution in outcome.cautions]


def test_the_smallest_in_the_scope_is_the_least():
    @claim(n=integers(2, 10**4))
    def fermat(n):
        return pow(2, n, n) != 2 % n or all(n % d for d in range(2, isqrt(n) + 1))

    witness = searched(fermat, instances=4000).witness
    assert witness.inputs == {"n": 341}
    assert witness.minimal.kind == "scope"
    assert int(witness.minimality.split()[-1]) >= 341


def test_a_witness_beyond_any_listing_is_not_called_the_smallest():
    @claim(n=integers(0, 10**9))
    def modest(n):
        return lt(n, 10**8)

    witness = searched(modest).witness
    assert (witness.inputs, witness.minimal.kind) == ({"n": 10**8}, "local")


def test_few_values_are_counted_once():
    @claim(n=integers(1))
    def few_values(n):
        return le(n, n * n)

    assert "800 instances (31 distinct)" in str(searched(few_values))


def test_a_vacuous_claim_says_what_was_tried():
    @claim(n=integers(1))
    def never(n):
        require("n is negative", n < 0)
        return le(n, 0)

    outcome = searched(never)
    assert (outcome.reached, outcome.search.tried) == ({"n": None}, {"n": (1, 31)})
    assert "n: 1 to 31; none met the premises" in str(outcome)


def test_thin_passes_are_called_so():
    @claim(n=integers(1, 10**9))
    def seldom(n):
        require("n is 7", n in {7})
        return le(n, 8)

    @claim(p=distributions())
    def impossible_event(p):
        return le(probability(p, lambda x: x < 0), p[0])

    @claim(p=distributions())
    def not_negative(p):
        return le(Fraction(0), p[0])

    assert kinds(searched(seldom)) == ["few-applicable"]
    assert kinds(searched(impossible_event)) == ["still-left-side"]
    assert kinds(searched(not_negative)) == []


def test_a_strict_premise_is_met_from_just_inside():
    @claim(x=rationals(0, 1))
    def keeps_clear(x):
        require("x is above 3/7", gt(x, Fraction(3, 7)))
        return x > Fraction(3, 7) + Fraction(1, 10**5)

    assert searched(keeps_clear, instances=100).verdict == "refuted"


def test_a_boundary_is_a_record():
    @claim(p=distributions(2))
    def full_support(p):
        return 0 not in p.masses

    witness = searched(full_support, instances=100).witness
    assert witness.boundary_case == Boundary("zero-mass", "p")
    assert witness.boundary == "p has a zero mass"


@claim(n=integers(1), x=rationals(0, 1), p=distributions(), A=events(), f=sampled_from([min, max]))
def needle(n, x, p, A, f):
    require("n is even", n % 2 == 0)
    return (n, x, p(A), f) != (400, Fraction(17, 101), Fraction(3, 11), max)


@pytest.mark.parametrize("p", [["8/11", 0, "3/11"], Distribution(["8/11", 0, "3/11"])])
def test_an_example_is_tried_first(p):
    example = {"n": 400, "x": "17/101", "p": p, "A": [2], "f": max}
    outcome = searched(needle.variant(examples=[example]), instances=50)
    assert (outcome.verdict, outcome.instances) == ("refuted", 1)


def test_an_example_that_does_not_fit_is_reported():
    example = {"n": 3, "x": 1, "p": [1], "A": [], "f": min}
    assert "unmet-example" in kinds(searched(needle.variant(examples=[example]), instances=50))
    outside = searched(needle.variant(examples=[example, {**example, "x": 2}]))
    assert "example 2: the input 'x'" in outside.error.message


def test_bounds_may_have_any_number_of_digits():
    @claim(n=integers(10**5000, 10**5000 + 9), k=sampled_from([10**5000]))
    def huge(n, k):
        return le(n, k + 9)

    assert searched(huge, instances=200).reached["n"][1] == show(10**5000 + 9)


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ([1] * 5, "(1, 1, 1, 1, 1)"),
        ([3] + [0] * 20 + [Fraction(1, 2)] * 4, "(3, 20 zeros, 4 copies of 1/2)"),
        ([0, 1] * 10, "(0, 1, … repeating, 20 terms)"),
        (range(5, 100, 5), "(5, 10, … in steps of 5, 19 terms)"),
        ([Fraction(1, 2**k) for k in range(40)], "(1, 1/2, … with ratio 1/2, 40 terms)"),
    ],
)
def test_a_long_row_is_shown_by_its_pattern(row, text):
    assert show_row(row, show) == text
