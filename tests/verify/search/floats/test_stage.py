from fractions import Fraction

import pytest

from benchmarks import hard_claims
from constructions import exp, expectation, kl, log, normal_cdf, sqrt, total_variation
from verify import (
    check,
    claim,
    distributions,
    eq,
    functions,
    ge,
    integers,
    le,
    lesssim,
    rationals,
    replay,
    require,
    sampled_from,
    sequences,
)
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.search.floats.stage import search_in_floats
from verify.search.floats.supremum import largest_ratio
from verify.search.floats.survey import Survey

UNIT, SIGNED = rationals(0, 1), rationals(-1, 1)


def failure(subject, instances=None, seed=0, **focus):
    task = Task(subject, Options(seed=seed, instances=instances)).focused(**focus)
    return search_in_floats(task).failure


@claim(p=distributions(), q=distributions(), max_points=3)
def pinsker(p, q):
    return le(2 * total_variation(p, q) ** 2, kl(p, q))


@claim(x=UNIT, y=UNIT)
def under_a_line(x, y):
    require("under the line", x + 2 * y <= 1)
    return le(x * y, Fraction(1, 8))


@claim(x=sequences(SIGNED, length=3))
def on_a_sphere(x):
    require("unit", eq(sqrt(sum(v * v for v in x)), 1))
    return le(x[0] + 2 * x[1] + 4 * x[2], Fraction(4582, 1000))


@claim(p=distributions(4))
def independent_bits(p):
    a, b, c, d = p
    require("independent", a == (a + b) * (a + c))
    return le(a * a * d, Fraction(2194, 100_000))


@claim(p=distributions(), f=functions(SIGNED))
def centred(p, f):
    require("centred", expectation(p, f) == 0)
    return le(expectation(p, lambda x: f(x) ** 3), Fraction(249, 1000))


@claim(x=rationals(None, None), y=rationals(None, None))
def motzkin(x, y):
    return ge(x**4 * y**2 + x**2 * y**4 + 1 - Fraction(30001, 10000) * x * x * y * y, 0)


@claim(x=rationals(0, None))
def gaussian_tail(x):
    return le(x * (1 - normal_cdf(x)), Fraction(1699, 10000))


@claim(x=UNIT, y=lambda x: rationals(0, x))
def on_one_branch(x, y):
    return le(y * (1 - x) ** 2 if x < Fraction(2, 5) else 0, Fraction(1481, 10000))


QUICK = ("pinsker", "hoeffding", "binomial_mean", "fannes", "one_hit", "log_against_power")
SLOW = ("ingleton_score", "hardy", "shapiro", "autoconvolution", "two_falling_runs")


@pytest.mark.parametrize(
    "subject",
    [
        *(on_a_sphere, independent_bits, centred, motzkin, gaussian_tail, on_one_branch),
        *(getattr(hard_claims, name) for name in QUICK),
        *(pytest.param(getattr(hard_claims, name), marks=pytest.mark.slow) for name in SLOW),
    ],
    ids=lambda subject: subject.id,
)
def test_a_narrow_violation_gets_an_exact_witness(subject):
    assert replay(failure(subject), subject).verdict == "refuted"


def test_a_witness_is_shrunk_in_size_and_rounded():
    assert failure(hard_claims.entropy_is_bounded).inputs["p"] == ["1/21"] * 21


def test_tight_true_claims_survive_rounding_noise():
    assert failure(pinsker, instances=1000) is None
    assert failure(under_a_line, instances=1000) is None


def test_the_focus_is_honoured():
    assert failure(under_a_line, dropped_premises=frozenset({"under the line"}))
    assert failure(under_a_line, factor=Fraction(100_001, 100_000))

    @claim(T=integers(1))
    def rate(T):
        return lesssim(sqrt(T), 1)

    assert failure(rate) is None
    assert failure(rate, constant=Fraction(1000)).inputs["T"] > 10**6


def test_declared_limits_are_kept():
    assert failure(hard_claims.root_below_log.variant(T=integers(2, search_to=1000))) is None
    assert failure(hard_claims.entropy_is_bounded.variant(max_points=20), instances=1000) is None


def test_a_seed_gives_one_witness():
    assert failure(hard_claims.hoeffding, seed=5) == failure(hard_claims.hoeffding, seed=5)


def test_a_body_that_cannot_be_traced_is_left_alone():
    assert failure(hard_claims.more_differences) is None


@pytest.mark.slow
def test_the_witness_is_the_same_on_two_workers():
    one, two = (check(hard_claims.shapiro, workers=count) for count in (1, 2))
    assert one.verdict == "refuted"
    assert one.witness == two.witness


@claim(delta=rationals(0, 1, open_low=True))
def log_against_root(delta):
    return le(log(1 / delta), 1 / sqrt(delta))


@pytest.mark.parametrize(
    ("subject", "supremum"),
    [(pinsker, 1), (under_a_line, 1), (log_against_root, 2 / exp(1)._approximate())],
    ids=["at a limit", "on a premise", "inside"],
)
def test_the_supremum_is_found_to_six_digits(subject, supremum):
    found = largest_ratio(Task(subject, Options(instances=1000)))
    assert found.ratio == pytest.approx(supremum, rel=1e-6)
    assert found.attained <= supremum * (1 + 1e-12)
    assert not found.rises_with_size


def test_a_supremum_that_rises_with_the_size_says_so():
    subject = hard_claims.entropy_is_bounded.variant(max_points=8)
    found = largest_ratio(Task(subject, Options(instances=1000)))
    assert found.ratio == pytest.approx(log(8)._approximate() / 3, rel=1e-6)
    assert found.rises_with_size


def test_an_identity_does_not_hide_a_false_step_beside_it():
    @claim(x=UNIT, y=UNIT, z=UNIT)
    def steps(x, y, z):
        yield eq((x + y) ** 2, x * x + 2 * x * y + y * y, "expand")
        yield le(x * (1 - x) * y * (1 - y) * z * (1 - z), Fraction(999_999, 64_000_000), "bound")

    assert replay(failure(steps), steps).verdict == "refuted"


@pytest.mark.parametrize(
    ("other", "is_traced_once"),
    [
        (UNIT, True),
        (distributions(3), True),
        (distributions(), False),
        (sequences(UNIT), False),
        (sampled_from([1, 2, 3]), False),
    ],
)
def test_a_claim_is_traced_again_only_where_its_shape_can_change(other, is_traced_once):
    @claim(x=UNIT, y=other)
    def square_is_smaller(x, y):
        return le(x * x, x)

    survey = Survey(Task(square_is_smaller, Options()), "floats")
    small, large = survey.site(2), survey.site(4)
    assert (small.size, large.size) == (2, 4)
    assert (small.followed is large.followed) == is_traced_once
