from contextlib import closing
from fractions import Fraction

import pytest

from verify.proofs.z3 import z3_session
from verify.proofs.z3.z3_session import Session
from verify.symbolic.obstacles import Exhausted

X = "(declare-const x Real)"
NAMES = [f"x{i}" for i in range(14)]
# Fourteen pigeons in thirteen holes, which takes z3 far longer than any test would wait.
PIGEONS = (
    "".join(f"(declare-const {x} Int)" for x in NAMES),
    "".join(f"(assert (<= 1 {x} 13))" for x in NAMES) + f"(assert (distinct {' '.join(NAMES)}))",
)


def test_values_are_exact_or_marked_as_near():
    with closing(Session()) as session:
        third = session.ask(X, "(assert (= (* 3.0 x) (- 1.0)))", "(check-sat)", 10**5, ["x"])
        root = session.ask("", "(assert (= (* x x) 2.0))", "(check-sat)", 10**5, ["x"])
    assert third.values == ((Fraction(-1, 3), True),)
    [(near, exact)] = root.values
    assert not exact
    assert abs(near**2 - 2) < Fraction(1, 10**8)


def test_the_resource_limit_ends_a_query_at_the_same_count_in_each_session():
    def cost():
        with closing(Session()) as session:
            reply = session.ask(*PIGEONS, "(check-sat)", 20_000, [])
        assert reply.status == "unknown"
        return reply.cost

    assert cost() == cost()


def test_a_query_that_overruns_is_stopped_and_the_next_one_works(monkeypatch):
    monkeypatch.setattr(z3_session, "QUERY_CPU_SECONDS", 0.2)
    with closing(Session()) as session:
        with pytest.raises(Exhausted, match="was stopped"):
            session.ask(*PIGEONS, "(check-sat)", 0, [])
        assert session.ask(X, "(assert (< x x))", "(check-sat)", 10**5, []).status == "unsat"


def test_an_error_in_z3_is_never_taken_for_an_answer():
    with closing(Session()) as session, pytest.raises(Exhausted, match="z3 failed"):
        session.ask(X, "(assert false)(assert undeclared)", "(check-sat)", 10**5, [])
