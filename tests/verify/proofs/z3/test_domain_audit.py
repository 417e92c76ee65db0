"""The symbolic form of each built-in domain reaches the values that the domain draws."""

from contextlib import closing
from fractions import Fraction

import pytest

from constructions import Distribution, Family
from constructions.measures.constrained import TotalVariationBall
from verify import (
    adaptive_processes,
    channels,
    claim,
    convex_functions,
    distributions,
    events,
    families,
    functions,
    hypothesis_classes,
    integers,
    joint_distributions,
    members_of,
    rationals,
    sampled_from,
    sequences,
    smooth,
)
from verify.claims.domains.disjoint_events import disjoint_events
from verify.claims.domains.source import SeededSource
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.z3.execution import Execution
from verify.proofs.z3.facts import Workshop
from verify.proofs.z3.oracle import Oracle
from verify.proofs.z3.polynomials import SolverTerms
from verify.proofs.z3.z3_session import Session
from verify.symbolic.obstacles import WorkBudget

BASE = Distribution(["1/2", "1/3", "1/6"])
DOMAINS = {
    "rationals": rationals(-1, 2, open_high=True),
    "integers": integers(-3),
    "listed": sampled_from("abc"),
    "distributions": distributions(),
    "events": events(),
    "disjoint events": disjoint_events(),
    "families": families(),
    "smooth": smooth(BASE, Fraction(2, 3)),
    "sequences": sequences(rationals(0, 1), min_length=0),
    "functions": functions(),
    "joint": joint_distributions(),
    "independent": joint_distributions(2, 2, independent=(0, 1)),
    "channels": channels(),
    "convex": convex_functions(zero_at=1),
    "classes": hypothesis_classes(2),
    "listed members": members_of(Family([BASE, [1, 0, 0]])),
    "members of a ball": members_of(TotalVariationBall(BASE, Fraction(1, 5))),
    "processes": adaptive_processes(distributions(2), max_horizon=2),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", DOMAINS)
def test_drawn_values_are_reached(name):
    domain, budget = DOMAINS[name], WorkBudget(10**8)
    evaluator = Task(claim(x=domain)(lambda x: True), Options()).evaluator()
    source, terms = SeededSource(name, points=(1, 3)), SolverTerms(budget)
    with closing(Session()) as session:
        execution = Execution(evaluator, budget, Workshop(terms, Oracle(terms, budget, session)))
        for _ in range(20):
            source.begin()
            value = domain.draw(source)
            assert execution.reaches("x", domain, value, source), domain.show(value)
