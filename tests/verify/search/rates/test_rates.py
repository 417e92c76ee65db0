import math
from fractions import Fraction

import pytest

from constructions import InputError, entropy, kl, log, power, sqrt, total_variation
from verify import (
    check,
    claim,
    distributions,
    for_large,
    gtrsim,
    integers,
    le,
    lesssim,
    rationals,
    replay,
    require,
)
from verify.search.rates.trends import STRIDES, trend_of

HORIZON, OPEN = integers(2), rationals(0, 1, open_low=True, open_high=True)


def checked(subject, **settings):
    return check(subject, instances=100, solver=False, **settings)


def in_T(body, domain=HORIZON):
    return claim(T=domain, id="rate")(body)


@claim(T=HORIZON, d=integers(1))
def in_dimension(T, d, exponent=1):
    require("d ≤ T", d <= T)
    return lesssim(power(d, exponent), sqrt(d * T))


@claim(p=distributions(), q=distributions())
def reverse_pinsker(p, q):
    require("full support", (mass > 0 for mass in q))
    return lesssim(kl(p, q), total_variation(p, q))


WRONG = {
    "a log": in_T(lambda T: lesssim(T * log(T), T)),
    "a late power": in_T(lambda T: lesssim(power(T, Fraction(1, 100)), log(T) ** 6)),
    "an exponential": in_T(lambda T: lesssim(2**T, T**5)),
    "inside a log": in_T(lambda T: lesssim(log(T * T), lambda C: log(C * T))),
    "on a far branch": in_T(lambda T: lesssim(T if T > 10**6 else 1, sqrt(T))),
    "a small scale": in_T(lambda T: lesssim(1 / T**2, log(2 / T) / T), OPEN),
    "two at once": in_dimension.variant(exponent=Fraction(11, 10)),
    "a dependent range": claim(n=integers(1), k=lambda n: integers(1, n), id="dependent")(
        lambda n, k: gtrsim(n, k * log(k + 1))
    ),
    "a small mass": reverse_pinsker,
    "for large T": in_T(lambda T: for_large(T, le(sqrt(T), 50 * log(T)))),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_closed_form_is_refuted(name):
    outcome = checked(WRONG[name])
    assert (outcome.verdict, outcome.constant.trend) == ("refuted", "growing")
    assert outcome.witness.constant == "1000"
    assert replay(outcome.witness, WRONG[name]).verdict == "refuted"


def test_the_witness_is_for_the_constant_asked():
    outcome = checked(in_T(lambda T: lesssim(T, sqrt(T))), constant=10**30)
    assert outcome.witness.constant == str(10**30)
    assert int(outcome.witness.inputs["T"]) > 10**60
    assert "grows like L^(1/2)" in outcome.constant.unbounded


def test_a_constant_out_of_reach_is_owned_up_to():
    outcome = checked(in_T(lambda T: lesssim(log(log(T + 2)), 1)))
    assert (outcome.verdict, outcome.witness.constant) == ("refuted", "10")
    assert outcome.constant.direction.is_out_of_reach


def test_a_failure_at_the_boundary_does_not_hide_a_wrong_rate():
    outcome = checked(in_T(lambda T: lesssim(T, log(T)), integers(1)))
    assert not outcome.boundary_only
    assert outcome.constant.direction is not None


RIGHT = {
    "a late peak": in_T(lambda T: lesssim(log(T) ** 6, sqrt(T))),
    "a high cap": in_T(lambda T: lesssim(min(T, 10**30), 1)),
    "a far branch": in_T(lambda T: lesssim(T if T < 10**9 else 1, 1)),
    "cancellation": in_T(lambda T: lesssim(sqrt(T + 1) - sqrt(T), 1 / sqrt(T))),
    "a premise": in_dimension,
    "a sum": in_T(lambda T: lesssim(sum(Fraction(1, t * t) for t in range(1, T)), 1)),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_bounded_ratio_is_never_refuted_or_called_growing(name):
    outcome = checked(RIGHT[name])
    assert outcome.verdict == "tested"
    assert outcome.constant.trend == "level"


def test_a_threshold_may_depend_on_an_input_whose_range_grows():
    @claim(n=integers(1), k=lambda n: integers(1, n))
    def eventually(n, k):
        return for_large(n, le(k * k, n))

    assert checked(eventually).verdict != "refuted"


@pytest.mark.parametrize(
    ("value", "bound", "plus", "holds"),
    [
        (log(0), 1, 0, True),
        (log(0), 0, 0, True),
        (log(0), log(0), 0, True),
        (-log(0), -log(0), 0, True),
        (1, -1, -log(0), True),
        (-log(0), 1, 0, False),
        (-log(0), log(0), 0, False),
        (0, log(0), 1, False),
        (0, 1, log(0), False),
    ],
)
def test_an_infinite_side_counts_with_its_sign(value, bound, plus, holds):
    assert bool(lesssim(value, bound, plus=plus)) is holds


def test_a_direction_must_stay_inside_the_premises_and_ranges():
    @claim(T=HORIZON)
    def confined(T):
        require("not too long", T <= 10**20)
        return lesssim(T, 1)

    assert checked(confined).verdict == "tested"
    assert checked(in_T(lambda T: lesssim(T, 1), integers(1, 10**20))).verdict == "tested"


@pytest.mark.slow
@pytest.mark.parametrize(
    "subject",
    [
        in_T(lambda T: lesssim(sum(Fraction(1, t) for t in range(1, T)), 1)),
        claim(p=distributions(), id="entropy")(lambda p: lesssim(entropy(p), 1)),
    ],
)
def test_growth_without_a_closed_form_is_a_warning(subject):
    outcome = checked(subject)
    assert (outcome.verdict, outcome.constant.trend) == ("tested", "growing")
    assert "growing" in [caution.kind for caution in outcome.cautions]


@pytest.mark.parametrize(
    ("constant", "last", "trend"),
    [
        (math.sqrt, 16, "growing"),
        (lambda T: math.log(math.log(T + 2)), 10**250, "growing"),
        (lambda T: 2 - 1 / math.sqrt(T), 4096, "level"),
        (lambda T: 1 - 1 / math.sqrt(T), 16, "unclear"),
        (math.sqrt, 4, "unclear"),
    ],
)
def test_trends(constant, last, trend):
    assert trend_of([(math.log2(T), constant(T)) for T in STRIDES if last >= T]) == trend


def test_for_large_reports_from_where_it_held():
    outcome = checked(in_T(lambda T: for_large(T, le(5 * log(T), sqrt(T)))))
    last_failure = max(T for T in range(2, 5000) if 5 * math.log(T) > math.sqrt(T))
    assert outcome.verdict == "tested"
    assert outcome.constant.thresholds[0].since == str(last_failure + 1)
    assert f"from T = {last_failure + 1} on" in str(outcome)


def test_how_large_may_depend_on_the_other_inputs():
    @claim(n=integers(1), epsilon=OPEN)
    def sublinear(n, epsilon):
        return for_large(n, le(log(n), epsilon * n))

    outcome = check(sublinear, instances=100)
    assert outcome.verdict == "tested"
    assert outcome.constant.thresholds[0].others[0].name == "epsilon"


def test_for_large_is_no_pass_if_it_was_never_seen_to_hold():
    harmonic = in_T(lambda T: for_large(T, le(sum(Fraction(1, t) for t in range(1, T)), 3)))
    assert checked(harmonic).verdict == "undecided"
    assert checked(in_T(lambda T: for_large(T, T % 2 == 0))).verdict == "undecided"


def test_for_large_names_a_misuse():
    with pytest.raises(InputError, match="gets large first"):
        for_large(le(1, 2), 5)
    with pytest.raises(InputError, match="one plain statement"):
        for_large(5, [le(1, 2)])


def test_a_negative_bound_is_not_refuted_by_a_large_constant():
    assert checked(in_T(lambda T: lesssim(-T, -T))).verdict != "refuted"
