import json
from fractions import Fraction

import pytest
from hypothesis import given

from constructions import Distribution, Family, InputError, Space
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.smoothness.tolerance.bounds import power_tolerance
from constructions.smoothness.tolerance.family import ToleranceFamily
from verify import (
    Scope,
    adaptive_processes,
    check,
    claim,
    distributions,
    eq,
    families,
    le,
    members_of,
    predictable,
    predictable_events,
    rationals,
    smooth,
)
from verify.claims.domains.source import SeededSource

BASE = Distribution(["1/6", "1/3", "1/2"])
FAMILIES = [
    Family([BASE, [1, 0, 0]]),
    SmoothFamily(BASE, "1/2"),
    TotalVariationBall(BASE, "1/5"),
    ToleranceFamily(BASE, power_tolerance("1/2")),
]


@claim(
    mu=distributions(),
    sigma=rationals(0, 1, open_low=True),
    x=lambda mu, sigma: adaptive_processes(smooth(mu, sigma)),
    A=lambda x: predictable_events(x),
    instances=500,
)
def hits(mu, sigma, x, A, power=1):
    budget = x.expected_sum(lambda past, _: mu(A(past)))
    return le(x.expected_hits(A), budget / sigma**power, trivial=x.horizon)


def test_a_smooth_process_hits_predictable_events_rarely():
    outcome = check(hits, solver=False)
    assert outcome.passed
    assert outcome.tightness == pytest.approx(1)


def test_without_the_factor_the_witness_is_one_round_on_two_points():
    witness = check(hits.variant(power=0), solver=False).witness
    assert len(witness.inputs["mu"]) == 2
    assert len(witness.inputs["x"]) == len(witness.inputs["A"]) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_fault_that_needs_adaptivity_shrinks_to_two_rounds(seed):
    @claim(U=families(), x=lambda U: adaptive_processes(U), instances=500)
    def the_ends_are_independent(U, x):
        both = x.probability(lambda path: path[0] == path[-1] == 0)
        return x.horizon == 1 or eq(both, x.marginal(1)[0] * x.marginal(x.horizon)[0])

    inputs = check(the_ends_are_independent, seed=seed, solver=False).witness.inputs
    assert [history for history, _ in inputs["x"]] == [[], [0], [1]]
    assert len(inputs["U"]) == 2
    assert all(law in inputs["U"] for _, law in inputs["x"])


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: type(family).__name__)
def test_draws_meet_the_constraint_and_survive_json(family):
    domain, source, seen = adaptive_processes(family), SeededSource("test"), set()
    for _ in range(12):
        source.begin()
        process = domain.nearby(domain.draw(source), source)
        assert process.is_constrained_to(family)
        assert domain.from_json(json.loads(json.dumps(domain.to_json(process))), source) == process
        seen.add(process.law_after())
    assert len(seen) > 1


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: type(family).__name__)
def test_an_outsider_is_refused_and_can_be_moved_inside(family):
    domain, scope = members_of(family), Scope({}, denominator=6)
    with pytest.raises(InputError, match="is not"):
        domain.from_json([0, 1, 0], scope)
    assert domain.fit(Distribution([0, 1, 0]), scope) in family
    listed = list(domain.enumerate(scope))
    assert BASE in listed
    assert all(law in family for law in listed)


def test_enumeration_lists_every_table():
    scope = Scope({None: Space(2)}, denominator=2, length=2)
    processes = list(adaptive_processes().enumerate(scope))
    assert len(processes) == 3 + 3**3
    assert len(set(predictable_events(processes[-1]).enumerate(scope))) == 4**3


@given(adaptive_processes(distributions("ab"), horizon=2).strategy())
def test_the_domain_is_a_strategy(process):
    assert process.horizon == 2
    assert sum(probability for _, probability in process.paths()) == 1


def test_a_float_that_meets_a_predictable_number_is_an_error():
    @claim(x=adaptive_processes(), c=lambda x: predictable(rationals(0, 1), x), instances=50)
    def leaks(x, c, half=1 / 2):
        return c(()) * half <= Fraction(1)

    assert "float" in check(leaks, solver=False).error.message


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "1 to 3 rounds, not 0"),
        ([[[], [1, 0]], [[0], [1, 0]]], "must have 3 entries"),
        ([[[], [1, 0]], [[1], [1, 0]], [[0], [1, 0]]], r"history \[0\] is due"),
        ([[[], [1, 1]]], "sum to 2"),
        ([3], "must be a list"),
    ],
)
def test_a_damaged_witness_is_named(data, message):
    with pytest.raises(InputError, match=message):
        adaptive_processes().from_json(data, Scope({None: Space(2)}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: adaptive_processes(BASE), r"smooth\(mu, sigma\)"),
        (lambda: adaptive_processes(horizon=0), "positive integer"),
        (lambda: predictable_events(adaptive_processes()), "lambda x"),
        (lambda: members_of(families()), "lambda U"),
    ],
)
def test_a_misused_domain_shows_the_right_spelling(call, message):
    with pytest.raises(InputError, match=message):
        call()
