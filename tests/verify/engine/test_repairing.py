import json
import re
from fractions import Fraction

import pytest

from constructions import entropy, log
from tests.command import claims_file
from tests.verify.cli.in_process import smoothcheck
from tests.verify.engine import planted
from verify import ask, claim, distributions, eq, ge, le, rationals, repair
from verify.search.repairs.closed_forms import form_text, matches, rounded

BRIEFLY = {"instances": 800}
QUICK = {planted.log_below_line, planted.log_below_tangent, planted.exp_above_tangent}


def cases(table):
    return [
        pytest.param(
            subject, answer, id=subject.id, marks=() if subject in QUICK else pytest.mark.slow
        )
        for subject, answer in table.items()
    ]


@pytest.mark.parametrize(("subject", "factor"), cases(planted.FACTORS))
def test_a_planted_constant_is_recovered(subject, factor):
    [found] = [r for r in repair(subject, **BRIEFLY).repairs if r.kind == "constant"]
    assert found.factor == pytest.approx(factor, rel=1e-12)


@pytest.mark.parametrize(("subject", "premise"), cases(planted.PREMISES))
def test_a_dropped_premise_is_recovered(subject, premise):
    statements = [r.statement for r in repair(subject, **BRIEFLY).repairs if r.kind == "premise"]
    assert any(re.search(premise, statement) for statement in statements), statements


@pytest.mark.slow
@pytest.mark.parametrize(
    "subject",
    [
        claim(delta=rationals(0, 1, open_low=True))(lambda delta: le(log(1 / delta), 100)),
        claim(p=distributions())(lambda p: le(entropy(p), 3)),
    ],
    ids=["tiny", "large"],
)
def test_a_constant_that_only_outruns_the_search_is_not_proposed(subject):
    outcome = repair(subject)
    assert [r for r in outcome.repairs if r.kind == "constant"] == []
    assert "No constant se" in str(outcome)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "factor"), [("Σ 1/√t ≤ 1.5√T", "4/3"), ("Σ 1/t² ≤ 1.5", "π²/9")]
)
def test_a_constant_that_is_approached_slowly_is_its_limit(formula, factor):
    repairs = ask(formula, repair=True, instances=400).repairs
    assert [r.exact_factor for r in repairs if r.kind == "constant"] == [factor]


def test_a_stronger_form_of_a_premise_is_not_proposed_beside_it():
    repairs = ask("y(1 - x) ≥ 0", "y ≥ 1", repair=True, instances=400).repairs
    assert [r.premises for r in repairs] == [("x ≤ 1",)]


def test_a_premise_that_leaves_one_point_is_not_proposed():
    outcome = repair(claim(x=rationals(0, 1))(lambda x: le(x, 0)))
    assert [r.statement for r in outcome.repairs] == ["Write ≥ for ≤."]
    assert [lack.kind for lack in outcome.repair_shortfalls] == ["no-constant", "no-premise"]


@pytest.mark.parametrize(
    ("body", "factor"),
    [
        (lambda x: eq((x + 1) ** 2 - (x - 1) ** 2, 3 * x), "4/3"),
        pytest.param(lambda x: ge(-x * x, -x / 2), "2", marks=pytest.mark.slow),
    ],
    ids=["equality", "negative sides"],
)
def test_other_kinds_of_step_get_their_constant(body, factor):
    found = repair(claim(x=rationals(0, 1))(body)).repairs[0]
    assert (found.exact_factor, found.verdict) == (factor, "proved")


def test_a_closed_form_must_match_closely_and_rounding_is_to_the_safe_side():
    assert [form_text(form) for _, form in matches(7.3575888)] == ["20/e"]
    assert list(matches(7.358)) == []
    assert rounded(7.3575888, upwards=True).rational == Fraction("7.358")
    assert rounded(7.3575888, upwards=False).rational == Fraction("7.357")


def test_the_command(tmp_path):
    source = """
        @claim(x=rationals(0, 1))
        def parabola(x):
            yield le(x, 1, "easy")
            yield le(x * (1 - x), Fraction(1, 5), "peak")

        @claim(x=rationals(0, 1))
        def fine(x):
            return le(x, 1)
    """
    done = smoothcheck("repair", claims_file(tmp_path, source), "--json")
    parabola, fine = json.loads(done.stdout)["claims"]
    first = parabola["repairs"][0]
    assert (done.returncode, fine["repairs"]) == (0, [])
    assert (first["kind"], first["factor"], first["verdict"]) == ("constant", 1.25, "proved")
    assert first["statement"].startswith('In "peak", multiply the right side by 5/4')
