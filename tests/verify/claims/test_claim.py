from fractions import Fraction

import pytest

from constructions import FloatError, InputError
from verify import (
    Finding,
    Paper,
    Result,
    chain,
    check,
    claim,
    distributions,
    eq,
    ge,
    gt,
    integers,
    le,
    lt,
    rationals,
    require,
    unchecked,
)
from verify.claims.paper import results_by_id


def test_relations_are_their_exact_truth():
    third = Fraction(1, 3)
    tiny = Fraction(1, 10**400)
    assert [bool(r(third, third)) for r in (le, lt, ge, gt, eq)] == [True, False, True, False, True]
    assert lt(third, third + tiny)
    assert not chain(1).le(2).lt(2)


@pytest.mark.parametrize("side", [0.5, (1, 0.5), float("inf")])
def test_a_relation_refuses_floats(side):
    with pytest.raises(FloatError):
        le(side, 1)


def test_a_relation_refuses_sympy_numbers_and_a_third_side():
    import sympy

    with pytest.raises(InputError, match="cannot be compared exactly"):
        le(sympy.log(6), 2)
    with pytest.raises(InputError, match="chain"):
        le(1, 2, 3)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "'n' of body has no domain"),
        ({"n": integers(1, 2), "m": integers(1, 2)}, "no parameter 'm'"),
        ({"n": integers(1, 2), "instnces": 5}, "did you mean 'instances'"),
        ({"n": 3}, "use a domain"),
        ({"n": distributions}, r"must be called: distributions\("),
        ({"n": lambda k: integers(1, k)}, "depends on 'k'"),
        ({"n": lambda n: integers(1, n)}, "depend on each other"),
        ({"n": integers(1, 2), "instances": 0}, "positive integer"),
    ],
)
def test_a_badly_declared_claim_names_its_fault(keywords, message):
    def body(n):
        return n > 0

    with pytest.raises(InputError, match=message):
        claim(**keywords)(body)


def test_an_input_may_share_its_name_with_an_option():
    @claim(source=integers(1, 3), id=integers(1, 3))
    def sums(source, id):
        return le(source + id, 5)

    assert check(sums).witness.inputs == {"source": 3, "id": 3}


def test_a_repair_shares_the_body_and_changes_a_setting():
    @claim(id="lemma-1.bound", x=rationals(0, 1))
    def bound(x, limit=Fraction(1, 8)):
        return le(x * (1 - x), limit)

    repaired = bound.repaired(limit=Fraction(1, 4))
    assert (repaired.id, repaired.repairs) == ("lemma-1.bound.repaired", "lemma-1.bound")
    assert repaired.body is bound.body
    assert check(bound).verdict == "refuted"
    assert check(repaired).passed


def test_calling_a_claim_runs_its_body_and_names_an_unmet_premise():
    @claim(n=integers(0, 5))
    def positive(n):
        require("n is positive", n > 0)
        return ge(n, 1)

    assert positive(2)
    with pytest.raises(InputError, match="n is positive"):
        positive(0)


def test_ids_decide_roles_and_results():
    ids = ["lemma-3.1", "lemma-3.1.overlap", "lemma-4.statement", "pinsker"]
    claims = [unchecked(name, "", "infinite") for name in ids]
    assert [c.role for c in claims] == ["statement", "step", "statement", "statement"]
    assert [r.id for r in results_by_id(claims)] == ["lemma-3.1", "lemma-4", "pinsker"]


def test_a_paper_refuses_repeated_ids_and_a_finding_an_unknown_severity():
    twice = unchecked("a", "", "infinite")
    with pytest.raises(InputError, match="'a' is used 2 times"):
        Paper("", [Result("x", "", [twice]), Result("y", "", [twice])])
    with pytest.raises(InputError, match="severity"):
        Finding("", ["a"], severity="fatal")
