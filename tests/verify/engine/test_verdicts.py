"""An exception, a float, a missing return or an empty search is never a pass."""

import functools
import math
import runpy
import sys
from fractions import Fraction

import numpy as np
import pytest

from constructions import INFINITY, UndecidedError, log, sqrt
from verify import (
    Unbounded,
    check,
    claim,
    constructed,
    distributions,
    ge,
    gtrsim,
    integers,
    le,
    lesssim,
    rationals,
    replay,
    require,
    there_is,
    unchecked,
)


def outcome_of(body, **settings):
    subject = claim(n=integers(1, 30), x=rationals(0, 1), instances=400)(body)
    return check(subject, solver=False, **settings)


def divides(n, x):
    require("x > 1/n", x > 1 / n)
    return n * x > 1


def halves(n, x):
    return x * 2 ** (-n) <= 1


def roots(n, x):
    return le(x**0.5, 1)


def takes_a_log(n, x):
    return math.log(n) <= n


def scales(n, x):
    return 0.1 * n <= n


def converts(n, x):
    return float(x) <= 1


def literal_quotient(n, x):
    return n >= 1 / 3


def helper_with_a_float(n):
    return math.sqrt(n)


def calls_a_helper(n, x):
    return helper_with_a_float(n) >= 0


def sums_plain_quotients(n, x):
    return sum(1 / (k * (k + 1)) for k in range(1, n + 1)) * (n + 1) == n


def divides_in_place(n, x):
    total = len(range(n))
    total /= 2
    return True


@functools.cache
def cached_root(x):
    return x ** Fraction(1, 2)


def hides_behind_a_cache(n, x):
    return cached_root(x) * cached_root(x) == cached_root(x * x)


def swallows_the_error(n, x):
    try:
        return math.log(n) > 5
    except Exception:
        return False


class Scaler:
    def apply(self, n):
        return len(range(n)) / 7


def calls_a_method(n, x):
    return Scaler().apply(n) < 1


@pytest.mark.parametrize(
    ("body", "advice", "line"),
    [
        (sums_plain_quotients, "Fraction(1, 2)", "1 / (k * (k + 1))"),
        (divides_in_place, "Fraction(1, 2)", "total /= 2"),
        (hides_behind_a_cache, "sqrt(x)", "x ** Fraction(1, 2)"),
        (swallows_the_error, "constructions.log", "math.log(n)"),
        (calls_a_method, "Fraction(1, 7)", "/ 7"),
        (divides, "Fraction(a, b)", "x > 1 / n"),
        (halves, "Fraction(2)**k", "2 ** (-n)"),
        (roots, "sqrt(x)", "x**0.5"),
        (takes_a_log, "constructions.log", "math.log(n)"),
        (scales, "Fraction(1, 10)", "0.1 * n"),
        (converts, "float gives a float", "float(x)"),
        (literal_quotient, "Fraction(1, 3)", "1 / 3"),
        (calls_a_helper, "constructions.sqrt", "math.sqrt(n)"),
    ],
)
def test_a_float_is_an_error_with_the_line_and_the_exact_spelling(body, advice, line):
    outcome = outcome_of(body)
    assert outcome.verdict == "error"
    assert advice in outcome.error.message
    assert line in outcome.error.line
    assert outcome.error.location.startswith("test_verdicts.py, line ")


def test_guards_change_nothing_outside_a_claim():
    outcome_of(calls_a_helper)
    assert helper_with_a_float(4) == 2.0


def test_a_function_whose_file_has_changed_is_run_as_it_was_defined(tmp_path):
    file = tmp_path / "edited.py"
    file.write_text("def body(n, x):\n    return n + 1 > 0\n")
    body = runpy.run_path(str(file))["body"]
    file.write_text("def body(n, x):\n    return n - 1 > 0\n")
    assert outcome_of(body).verdict == "tested"


def halves_an_empty_sum(n, x):
    return le(sum(x for _ in range(n - 1)) / 2, n)


def uses_numpy_integers(n, x):
    return np.int64(8) ** n > 0 and np.arange(n).sum() * 2 == n * (n - 1)


def compares_relations(n, x):
    return le(x, Fraction(1, 2)) == ge(1 - x, Fraction(1, 2))


def catches_its_premise(n, x):
    try:
        require("x is positive", x > 0)
        return x > 0
    except BaseException:
        return False


@pytest.mark.parametrize(
    "body", [halves_an_empty_sum, uses_numpy_integers, compares_relations, catches_its_premise]
)
def test_true_claims_in_hurried_python_pass(body):
    assert outcome_of(body).verdict == "tested"


def forgets_to_yield(n, x):
    le(n, 3)
    return True


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (forgets_to_yield, "made and then dropped"),
        (lambda n, x: require("non-empty", set(range(n - 1))) or n > 1, "must be a bool"),
        (lambda n, x: type(n) is int, "isinstance"),
    ],
)
def test_python_that_would_mislead_is_an_error(body, message):
    assert message in outcome_of(body).error.message


def test_what_a_generator_returns_is_judged_too():
    def body(n, x):
        yield le(x, 1)
        return le(n, 3)

    assert outcome_of(body).witness.inputs["n"] == 4


def test_an_outcome_is_not_silently_true():
    with pytest.raises(TypeError, match="passed"):
        bool(outcome_of(lambda n, x: False))


def test_strict_integers_still_work_as_integers():
    def body(n, x):
        whole = isinstance(n, int) and len(range(n)) == len([0] * n) == math.comb(n, 1)
        return whole and {n: x}[int(n)] == x and Fraction(1, n) * n == n // n

    assert outcome_of(body).verdict == "tested"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda n, x: None, "gave None"),
        (lambda n, x: x, "of type Fraction"),
        (lambda n, x: [True, None], "gave None"),
        (lambda n, x: le(1 / x, 100), "division by zero"),
        (lambda n, x: sys.exit(0), "tried to end the program"),
    ],
)
def test_a_faulty_body_is_an_error_with_its_input(body, message):
    outcome = outcome_of(body)
    assert outcome.verdict == "error"
    assert message in outcome.error.message
    assert [(value.name, value.text) for value in outcome.error.inputs] == [("n", "1"), ("x", "0")]


def test_a_claim_that_does_not_repeat_itself_refutes_nothing():
    calls = iter(range(10**9))
    outcome = outcome_of(lambda n, x: next(calls) != 7)
    assert outcome.verdict == "error"
    assert "not when evaluated again" in outcome.error.message


def test_a_generator_runs_to_its_end_before_it_is_judged():
    def body(n, x):
        yield le(n, 5)
        require("n is small", n <= 5)

    assert outcome_of(body).verdict == "tested"


def test_a_premise_cannot_be_swallowed_and_is_named_if_never_met():
    def body(n, x):
        require("n is odd", n % 2 == 1)
        try:
            require("x is huge", x > 2)
        except Exception:
            return True
        return True

    outcome = outcome_of(body)
    assert (outcome.verdict, outcome.applicable) == ("vacuous", 0)
    assert outcome.reason == 'No instance met the premise "x is huge".'


@pytest.mark.parametrize(
    "body",
    [lambda n, x: [], lambda n, x: le(x, INFINITY), lambda n, x: le(x, n, trivial=1)],
)
def test_trivial_instances_alone_are_vacuous(body):
    outcome = outcome_of(body)
    assert outcome.verdict == "vacuous"
    assert outcome.trivial == outcome.applicable > 0


@pytest.mark.slow
def test_one_undecided_instance_prevents_a_pass_but_not_a_refutation():
    def body(n, x, limit=100):
        if (n, x) == (2, 1):
            raise UndecidedError("too close to call")
        return le(n, limit)

    undecided = claim(n=integers(1, 30), x=rationals(0, 1))(body)
    assert check(undecided).verdict == "undecided"
    assert "too close to call" in check(undecided).error.message
    assert check(undecided.variant(limit=29)).verdict == "refuted"


def test_tightness_is_the_largest_ratio():
    assert outcome_of(lambda n, x: le(x, 4)).tightness == 0.25


def test_a_disputed_claim_needs_its_supporting_computation_to_hold():
    @claim(n=integers(1, 9), disputed="It fails in the limit.")
    def support(n, limit=9):
        return le(n, limit)

    outcome = check(support)
    assert outcome.verdict == "disputed"
    assert "not machine-checked" in str(outcome)
    assert check(support.variant(limit=3)).verdict == "error"
    assert check(support.variant(limit=3)).witness is None


def test_an_unchecked_claim_gives_its_reason():
    outcome = check(unchecked("compactness", "U is compact.", "Every finite family is."))
    assert (outcome.verdict, outcome.reason) == ("unchecked", "Every finite family is.")


@pytest.mark.slow
def test_a_failed_construction_refutes_only_itself():
    @claim(p=distributions())
    def first_is_heavy(p):
        return constructed("x", 0, lambda x: p[x] * len(p) >= 1)

    @claim(p=distributions())
    def some_is_heavy(p, factor=1):
        return there_is("a heavy point", p.space, lambda x: p[x] * len(p) >= factor)

    assert check(first_is_heavy).witness.refutes == "construction"
    assert "only the construction" in str(check(first_is_heavy))
    assert check(some_is_heavy).passed
    assert check(some_is_heavy.variant(factor=2)).witness.refutes == "claim"


def test_a_hidden_constant_is_measured_and_growth_alone_never_refutes():
    @claim(T=integers(1, 16))
    def linear(T):
        return lesssim(T, sqrt(T), trivial=T)

    outcome = check(linear, constant=2)
    assert outcome.verdict == "tested"
    assert outcome.constant.needed == pytest.approx(4)
    assert dict(outcome.constant.growth[0].needed)["9"] == pytest.approx(3)
    assert "too small" in outcome.reason


def test_a_constant_may_sit_inside_a_logarithm_or_on_the_other_side():
    @claim(n=integers(2, 9))
    def inside(n):
        return lesssim(log(n * n), lambda C: log(C * n), trivial=0)

    @claim(n=integers(2, 9))
    def lower(n):
        return gtrsim(n, 3 * n)

    assert check(inside).constant.needed == pytest.approx(9, rel=0.01)
    assert check(inside).constant.always_trivial
    assert check(lower).constant.needed == pytest.approx(3)


def test_a_bound_that_no_constant_was_seen_to_serve_is_no_pass():
    @claim(n=integers(2, 9))
    def capped(n):
        return lesssim(n, lambda C: min(C, 5))

    assert check(capped).verdict == "undecided"


def test_a_claim_may_have_no_inputs():
    assert check(claim(lambda: le(log(6), log(2) + log(3)))).passed
    assert check(claim(lambda: le(log(7), log(2) + log(3)))).witness.inputs == {}


def test_a_bound_of_zero_fails_for_every_constant():
    @claim(T=integers(1, 30))
    def vanishes(T):
        return lesssim(1, log(T))

    outcome = check(vanishes, constant=10**6)
    assert (outcome.witness.inputs, outcome.witness.constant) == ({"T": 1}, "1000000")
    assert outcome.boundary_only


@pytest.mark.slow
@pytest.mark.parametrize("constant", [1, 10**6, 10**30])
def test_an_unbounded_family_gives_a_witness_for_any_constant(constant):
    @claim(T=integers(2), unbounded=Unbounded(lambda L: {"T": L * L}, lambda L: L, start=2))
    def linear(T):
        return lesssim(T, sqrt(T))

    witness = check(linear, constant=constant).witness
    assert witness.constructed
    assert int(witness.inputs["T"]) > constant**2
    assert replay(witness, linear).verdict == "refuted"


@pytest.mark.parametrize(
    ("needed", "message"),
    [
        (lambda L: L * L, "does not fail as its formula promises"),
        (lambda L: 2 - 1 / L, "tend to ∞"),
    ],
)
def test_a_wrong_formula_for_the_constant_refutes_nothing(needed, message):
    @claim(T=integers(2), unbounded=Unbounded(lambda L: {"T": L * L}, needed, start=2))
    def linear(T):
        return lesssim(T, sqrt(T))

    outcome = check(linear)
    assert outcome.verdict == "error"
    assert message in outcome.error.message
