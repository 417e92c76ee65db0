"""What a proof reports, and what bounds it."""

from fractions import Fraction

import pytest

from constructions import Family, InputError, kl, total_variation
from tests.verify.proofs.z3.attempts import assert_no_proof, assert_refuted, attempt, verdict
from tests.verify.proofs.z3.test_corpus import le_cam, means, triangle
from verify import (
    check,
    claim,
    distributions,
    events,
    families,
    integers,
    le,
    lesssim,
    pick,
    rationals,
    require,
    sampled_from,
)
from verify.evaluation import activity
from verify.evaluation.options import Focus
from verify.symbolic import tracer


def test_a_check_ends_in_a_proof_with_its_scope():
    @claim(p=distributions(), q=distributions(), instances=100, proof_effort=1)
    def on_every_event(p, q):
        return [le(p(A) - q(A), total_variation(p, q)) for A in p.space.events()]

    outcome = check(on_every_event)
    assert outcome.verdict == "proved-bounded"
    assert outcome.proof.scope == "up to 4 points, all real masses, no divisible cells"
    assert "proved for" in str(outcome)


def test_a_gap_that_the_search_misses_is_refuted():
    low, high = Fraction(1000002, 3000001), Fraction(1000003, 3000001)

    @claim(p=distributions(), instances=300)
    def no_mass_in_the_gap(p):
        return not any(low < p[x] < high for x in p.space)

    assert check(no_mass_in_the_gap, solver=False).verdict == "tested"
    outcome = check(no_mass_in_the_gap)
    assert outcome.verdict == "refuted"
    assert len(masses := outcome.witness.inputs["p"]) == 2
    assert any(low < Fraction(mass) < high for mass in masses)


def test_a_logarithm_ends_the_attempt_at_once():
    @claim(p=distributions(), q=distributions(), proof_effort=Fraction(1, 200))
    def pinsker(p, q):
        return le(2 * total_variation(p, q) ** 2, kl(p, q))

    assert_no_proof(pinsker, "it takes log of an unknown")


def test_a_hidden_constant_is_not_for_the_solver():
    assert_no_proof(claim(x=rationals(0, 1))(lambda x: lesssim(x, 1)), "hidden constant")


def test_a_proof_for_all_values_gives_its_side_conditions():
    @claim(n=integers(1), x=rationals(0, 1, open_low=True), y=lambda x: rationals(x / 2, x))
    def scaled(n, x, y):
        require("n is large", n >= 2)
        return le(x, n * y)

    report = attempt(scaled).report
    assert (report.scope, report.method, report.obstacle) == ("all values", "z3", "")
    assert report.conditions == ("1 ≤ n, an integer", "0 < x ≤ 1", "x/2 ≤ y ≤ x", "n is large")


@claim(p=distributions(), U=families(max_members=5))
def fails_when_large(p, U, points=9, members=9):
    return len(p.space) < points and len(U) < members


def test_the_scope_is_exactly_what_was_covered():
    assert attempt(fails_when_large).report.scope.startswith("up to 4 points, up to 4 members in U")
    assert verdict(attempt(fails_when_large.variant(points=5, members=5))) == "proved-bounded"
    assert_refuted(fails_when_large.variant(points=4))
    assert_refuted(fails_when_large.variant(members=4))


@pytest.mark.parametrize(("options", "points"), [({"max_points": 5}, 5), ({"thorough": True}, 6)])
def test_options_widen_the_scope(options, points):
    assert attempt(le_cam, **options).report.scope.startswith(f"up to {points} points")
    assert_refuted(fails_when_large.variant(points=points), **options)


def test_each_pair_of_sizes_of_two_spaces_is_covered():
    @claim(p=distributions(), q=distributions(space="Y"), r=distributions(2, space="Z"))
    def sizes(p, q, r, bad=None):
        return (len(p.space), len(q.space)) != bad

    scope = attempt(sizes).report.scope
    assert scope.startswith("up to 4 points, up to 4 points in Y, 2 points in Z,")
    assert_refuted(sizes.variant(bad=(1, 4)))
    assert_refuted(sizes.variant(bad=(3, 2)))


def test_an_integer_that_must_be_known_is_listed():
    @claim(n=integers(1), x=rationals(0, 1))
    def repeated(n, x):
        return le(sum(x for _ in range(n)), n)

    found = attempt(repeated)
    assert (verdict(found), found.report.scope) == (
        "proved-bounded",
        "n = 1 to 64, all values of x",
    )
    assert "the value of an unknown integer" in found.report.obstacle


def test_a_few_values_with_nothing_unknown_are_only_a_test():
    assert_no_proof(claim(n=integers(1))(lambda n: len(range(n)) == n), "unknown integer")
    assert_no_proof(claim(x=rationals(0, 1))(lambda x: x.numerator >= 0), ".numerator")
    assert_no_proof(claim(n=integers(1, 99))(lambda n: len(range(n)) == n), "only a test")
    whole = attempt(claim(n=integers(1, 9))(lambda n: len(range(n)) == n))
    assert (verdict(whole), whole.report.scope) == ("proved-bounded", "n = 1 to 9")


def test_a_rational_that_must_be_known_goes_on_a_grid():
    @claim(p=distributions(2), x=rationals(0, 1))
    def cleared(p, x):
        return le(p[0] * x.numerator, x.denominator)

    assert attempt(cleared).report.scope.startswith("2 points, x ∈ {1/8, 1/3, 3/4, 1}, all real")


def test_a_focus_drops_premises_scales_sides_and_ignores_steps():
    @claim(x=rationals(0, 1), c=sampled_from([1, 2]))
    def small(x, c):
        require("x is small", 4 * x <= 1)
        yield le(c * x, Fraction(1, 2), "half")
        yield le(x, 1, "one")

    assert verdict(attempt(small)) == "proved"
    assert attempt(small, Focus(dropped_premises=frozenset({"x is small"}))).found
    assert attempt(small, Focus(factor=Fraction(101, 100))).found
    assert verdict(attempt(small, Focus(frozenset({"half"}), factor=Fraction(4)))) == "proved"


def test_a_given_family_takes_the_place_of_the_unknown_one():
    @claim(U=families(), p=distributions(), A=events())
    def light(U, p, A):
        return le(U.envelope([0]) + p(A), Fraction(3, 2))

    scope = attempt(light, family=Family([["1/2", "1/4", "1/4"]])).report.scope
    assert scope.startswith("the given family as U, 3 points")
    assert attempt(light, family=Family([["3/4", "1/4"]])).found.inputs["U"] == [["3/4", "1/4"]]
    assert_no_proof(light, "over 12 points", family=Family([["1/20"] * 20]))


def test_a_proof_on_a_given_family_is_never_for_all_values():
    @claim(U=families(), x=rationals(0, 1))
    def light(U, x):
        return le(x * U.envelope([0]), Fraction(1, 2))

    found = attempt(light, family=Family([["1/2", "1/2"]]))
    assert verdict(found) == "proved-bounded"
    assert found.report.scope == "the given family as U, 2 points, all values of x"


def test_a_small_budget_gives_a_smaller_scope_or_none():
    found = attempt(triangle.variant(proof_effort=Fraction(1, 100)))
    assert found.report.scope.startswith("up to 2 points")
    assert "budget" in found.report.obstacle
    assert_no_proof(triangle.variant(proof_effort=Fraction(1, 1000)), "budget ran out")
    assert_no_proof(triangle.variant(proof_effort=0), "no attempt")
    with pytest.raises(InputError, match="proof_effort"):
        triangle.variant(proof_effort=0.5)


def test_paths_are_capped(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_PATHS", 1)
    assert_no_proof(triangle, "over 1 paths")


def test_an_attempt_does_not_depend_on_earlier_ones():
    def attempts():
        return [attempt(triangle.variant(wrong=True)), attempt(means.variant(wrong=True))]

    first = attempts()
    attempt(le_cam)
    assert attempts() == first


def test_the_watchdog_sees_progress():
    before = activity.beats
    paths = attempt(le_cam).report.paths
    assert activity.beats - before > paths


def test_numbers_of_any_length_reach_the_solver_and_come_back():
    huge = 10**5000
    ranged = claim(n=integers(huge, huge + 9))(lambda n, most=9: le(n, huge + most))
    assert verdict(attempt(ranged)) == "proved"
    assert verdict(attempt(ranged.variant(most=8))) == "refuted"


def test_a_pick_among_vastly_many_options_is_declined():
    vast = claim(x=rationals(0, 1))(lambda x: le(x, 1 + pick("k", range(10**30))))
    assert_no_proof(vast, "too many options")
