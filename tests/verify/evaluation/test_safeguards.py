"""What the table of traps in tests/traps does not show: cautions, advice, and what is put back."""

import math
import pickle
import sys
from fractions import Fraction

import cloudpickle
import numpy as np
import pytest

import constructions
from constructions import log
from verify import check, claim, eq, ge, integers, le, rationals, replay, require, sampled_from
from verify.evaluation.floats import advice
from verify.evaluation.floats.recompiling import guard_function

QUICK = {"instances": 40}
HUGE = 10**5000


def on_x(body):
    return claim(x=rationals(0, 1))(body)


def test_a_claim_without_source_says_so_and_is_not_proved():
    outcome = check(on_x(eval("lambda x: x <= 1")), **QUICK)
    assert (outcome.verdict, [c.kind for c in outcome.cautions]) == ("tested", ["unguarded"])
    assert check(on_x(lambda x: x <= 1), **QUICK).verdict == "proved"


@pytest.mark.parametrize("text", ["2 > 1 / 3", "1 in (0.5, 1)", "math.log(2) < 1", "math.e > 2"])
def test_a_float_in_code_without_source_is_an_error(text):
    outcome = check(on_x(eval(f"lambda x: {text}")), **QUICK)
    assert outcome.error.message.startswith("FloatError")


def test_a_pickled_function_keeps_its_checks_and_its_file():
    def body(x):
        return 49 * (1 / len("a" * 49)) == 1

    assert guard_function(body)
    outcome = check(on_x(pickle.loads(cloudpickle.dumps(body))), **QUICK)
    assert outcome.error.location.startswith("test_safeguards.py, line ")
    assert "1 / len" in outcome.error.line


def test_a_helper_that_is_imported_in_the_body_is_guarded(tmp_path, monkeypatch):
    (tmp_path / "late_helper.py").write_text("def whole(k):\n    return k * (1 / k) == 1\n")
    monkeypatch.syspath_prepend(tmp_path)

    def body(x):
        from late_helper import whole

        return whole(49)

    assert check(on_x(body), **QUICK).error.location == "late_helper.py, line 2"
    del sys.modules["late_helper"]


def test_a_helper_that_is_replaced_between_two_checks_is_guarded():
    helpers = [lambda: True]
    subject = on_x(lambda x: helpers[0]())
    assert check(subject, **QUICK).passed
    helpers[0] = lambda: 49 * (1 / 49) == 1
    assert "Fraction(1, 49)" in check(subject, **QUICK).error.message


def test_shared_state_that_a_claim_spoils_is_put_back():
    bounds = [3, 2, 1]
    assert check(on_x(lambda x: le(x, bounds.pop())), **QUICK).verdict == "error"
    assert bounds == [3, 2, 1]


def test_a_log_sees_each_evaluation_once():
    seen = []
    outcome = check(on_x(lambda x: seen.append(x) or True), solver=False, **QUICK)
    assert outcome.passed
    assert seen[:3] == [0, 1, Fraction(1, 2)]


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (lambda x: le(x, math.pi), "PI"),
        (lambda x: le(math.erfc(x), 1), "erf"),
        (lambda x: ge(math.gamma(x + 1), 0), "gamma"),
        (lambda x: ge(math.cosh(x), 1), "cosh"),
        (lambda x: ge(np.linalg.det([[1, 0], [0, 1]]), 1), "det"),
        (lambda x: ge(np.linalg.eigh([[1, 0], [0, 1]])[0][0], 1), "eigenvalues"),
    ],
)
def test_the_advice_names_the_replacement(body, name):
    assert check(on_x(body), **QUICK).error.message.endswith(f"constructions.{name}")


def test_every_replacement_exists():
    named = {advice.replacement(name).rpartition(".")[2] for name in advice._EXACT_FORMS}
    assert named - set(constructions.__all__) == set()


def test_a_late_premise_that_hides_a_failure_gives_a_warning():
    def body(x, bound=Fraction(1, 2)):
        yield le(x, bound, "for every x")
        require("x is small", x <= Fraction(1, 4))
        yield le(x, Fraction(1, 3), "for small x")

    outcome = check(on_x(body), **QUICK)
    assert outcome.passed
    assert '"for every x" fails before the premise "x is small"' in " ".join(str(outcome).split())
    assert check(on_x(body).variant(bound=1), **QUICK).cautions == ()


@pytest.mark.parametrize(
    ("domain", "body", "verdict"),
    [
        (integers(HUGE, HUGE + 9), lambda n: le(n, HUGE + 8), "refuted"),
        (rationals(0, HUGE), lambda n: le(n, HUGE), "passed"),
        (rationals(0, Fraction(1, HUGE)), lambda n: le(2 * HUGE * n, 1), "refuted"),
        (sampled_from([1, HUGE]), lambda n: le(n, 1), "refuted"),
        (rationals(0, 1), lambda n: le(HUGE * n * n, HUGE * n), "passed"),
        (integers(2, 5), lambda n: le(HUGE * log(n), HUGE), "refuted"),
        (integers(2, 5), lambda n: eq(Fraction(n, HUGE) * HUGE, n), "passed"),
        (integers(2, 5), lambda n: le((HUGE + 1) / 2, n), "error"),
    ],
)
def test_integers_of_any_length_serve_as_bounds_and_coefficients(domain, body, verdict):
    subject = claim(n=domain)(body)
    outcome = check(subject, **QUICK)
    assert ("passed" if outcome.passed else outcome.verdict) == verdict
    assert "4300" not in str(outcome)
    if outcome.witness:
        assert replay(outcome.witness, subject).verdict == "refuted"
