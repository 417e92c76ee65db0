"""Misuses of the rules for sums. Each would prove something false if it were allowed."""

import pytest

from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.kernel.sums import lengths, sequents, spaces
from verify.proofs.kernel.sums.expressions import (
    FALSE,
    INFINITY,
    ONE,
    ZERO,
    bind,
    instance,
    make,
)
from verify.proofs.kernel.sums.sequents import Sequent, Unknown
from verify.proofs.kernel.sums.statements import scalar_statement
from verify.symbolic.obligations import Condition, Obligation, Variable
from verify.symbolic.terms import FALSE as FALSE_TERM

x, y, k, n, r = (make("variable", name) for name in "xyknr")
START = Sequent(
    {
        "p": Unknown("mass", "X", ZERO),
        "f": Unknown("real", "X"),
        "n": Unknown("integer"),
        "r": Unknown("real"),
    },
    goals=(FALSE,),
)
P, F = (bind("sum", x, "X", make("at", name, x)) for name in "pf")
LOGS = bind("sum", x, "X", make("log", make("at", "p", x)))
ELSEWHERE = bind("sum", x, "Y", make("at", "p", x))
UP_TO_N, UP_TO_R = (bind("sum", k, "", k, ONE, end) for end in (n, r))
POSITIVE = bind("all", x, "X", make("<", ZERO, make("at", "f", x)))

MISUSES = {
    "an old name as new": lambda: spaces.finite(START, F, fresh=n),
    "adding up a sum that may be infinite": lambda: spaces.add_up(START, ONE, LOGS, fresh=x),
    "adding up over two spaces": lambda: spaces.add_up(START, ONE, P, ONE, ELSEWHERE, fresh=x),
    "adding up over two ranges": lambda: spaces.add_up(START, ONE, P, ONE, UP_TO_N, fresh=x),
    "Cauchy–Schwarz at infinity": lambda: spaces.cauchy_schwarz(START, P, P, LOGS, fresh=x),
    "a point of an empty range": lambda: spaces.some_point(START, UP_TO_N, fresh=k),
    "a number as a point": lambda: spaces.infinite(START, LOGS, n, INFINITY, fresh=x),
    "a finite value as infinite": lambda: spaces.infinite(START.at_any(P, y), F, y, ONE, fresh=x),
    "an undefined case": lambda: sequents.cases(START, make("<", make("log", r), r), fresh=x),
    "a fact that is not known": lambda: sequents.specialise(START.at_any(P, y), POSITIVE, y),
    "a point of another space": lambda: sequents.specialise(
        START.given(POSITIVE).at_any(ELSEWHERE, y), POSITIVE, y
    ),
    "forgetting an infinite sum": lambda: sequents.forget(START, LOGS, fresh=x),
    "a real end": lambda: lengths.last_term(START, UP_TO_R),
    "induction over a space": lambda: lengths.induction(START.showing(POSITIVE), fresh=k),
    "induction with a second goal": lambda: lengths.induction(
        START.showing(bind("all", k, "", make("<", ZERO, k), ONE, n), make("<", r, r)), fresh=k
    ),
    "counting other terms": lambda: lengths.count(START, UP_TO_N),
    "an infinite sum as a variable": lambda: scalar_statement(
        START.showing(make("<", LOGS, INFINITY)), [], ["S"]
    ),
    "one name for two sums": lambda: scalar_statement(
        START.showing(make("=", P, F)), [], ["S", "S"]
    ),
    "a variable's name for a sum": lambda: scalar_statement(
        START.showing(make("=", F, r)), [], ["r"]
    ),
    "an unproved fact": lambda: scalar_statement(START, [FALSE], []),
    "an index that is not linear": lambda: make("at", "f", make("*", n, n)),
    "a proposition as a number": lambda: make("+", ONE, FALSE),
}


@pytest.mark.parametrize("misuse", MISUSES.values(), ids=list(MISUSES))
def test_a_misuse_is_rejected(misuse):
    with pytest.raises(Rejected):
        misuse()


def test_only_a_law_on_its_own_space_sums_to_one():
    assert [spaces.is_whole_mass(START, total) for total in (P, F, ELSEWHERE)] == [
        True,
        False,
        False,
    ]


def test_a_binder_does_not_capture_an_inner_variable_of_the_same_label():
    inner = make("bound", "2", "X")
    product = make("sum", inner, make("*", make("at", "f", inner), make("at", "f", x)))
    assert instance(bind("sum", x, "X", product), x) is product


def test_the_last_term_is_taken_only_from_a_sum_that_has_one():
    has_terms, rest = lengths.last_term(START.showing(make("<", ZERO, UP_TO_N)), UP_TO_N)
    assert has_terms.goals == (make("<=", ONE, n),)
    earlier = bind("sum", k, "", k, ONE, make("-", n, ONE))
    assert rest.goals == (make("<", ZERO, make("+", earlier, n)),)


FALSEHOOD = Obligation((Variable("r"),), goals=(Condition(FALSE_TERM),)).to_json()
HAVE = {"rule": "have", "terms": [0]}


@pytest.mark.parametrize(
    ("terms", "proofs", "reason"),
    [
        ([], [], "malformed"),
        ([], [[]], "left open"),
        ([["or"]], [[HAVE | {"proofs": []}]], "malformed"),
        ([["or"]], [[HAVE | {"proofs": [[]]}]], "left open"),
        ([["and"]], [[HAVE | {"proofs": [[]]}] * 5000], "too long"),
        ([["variable", "u"]], [[{"rule": "forget", "terms": [0], "fresh": "u"}]], "not declared"),
        ([["bound", "1", "X"]], [[HAVE]], "loose"),
        ([["abs", 0]], [[]], "no term"),
        ([["number", "1"], *(["abs", row] for row in range(500))], [[]], "too deeply"),
        ([["number", "1e99999999"]], [[]], "malformed"),
    ],
)
def test_a_damaged_proof_is_refused_by_name(terms, proofs, reason):
    with pytest.raises(Rejected, match=reason):
        check(FALSEHOOD, {"method": "sums", "terms": terms, "proofs": proofs})
