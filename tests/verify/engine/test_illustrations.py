"""Written witnesses, from the finding to the sentence in report.md."""

from fractions import Fraction

import pytest

from constructions import InputError
from tests.command import smoothcheck
from verify import (
    Finding,
    Paper,
    Result,
    Unbounded,
    claim,
    integers,
    le,
    lesssim,
    note,
    rationals,
    read_report,
    review,
)
from verify.engine.review import assemble_review
from verify.evaluation.options import Options
from verify.report.documents.markdown import review_as_markdown


@claim(id="a.bound", x=rationals(0, 1), n=integers(1, 9))
def bound(x, n):
    for k in (1, 2):
        note("k", k)
    note("S", {(0, 1), (1, 0)})
    note("U", "a law with ε = 1")
    yield le(note("the variance", x * (1 - x)), Fraction(1, 8), "small")
    yield le(n, 7, "few")


@claim(
    id="a.rate",
    n=integers(1),
    alpha=rationals(0, 1),
    delta=rationals(0, 1),
    c=integers(1, 3),
    unbounded=Unbounded(
        lambda L: {"n": L * L + L, "alpha": Fraction(1, L), "delta": Fraction(1, 2**L), "c": 2},
        lambda L: L + 1,
    ),
    instances=20,
)
def rate(n, alpha, delta, c):
    return lesssim(n * alpha, c - 1 + Fraction(c == 1))


def paper(name="a.bound", **finding):
    findings = [Finding("Wrong", [name], severity="step", **finding)]
    return Paper("", [Result("a", "", [bound, rate], findings=findings)])


@pytest.fixture(scope="module")
def reported():
    outcomes = {o.id: o for o in review(paper(), solver=False, constant=50).claims}

    def report(name="a.bound", **finding):
        found = assemble_review(paper(name, **finding), {name: outcomes[name]}, Options())
        return found.findings[0], review_as_markdown(found)

    return report


@pytest.mark.parametrize(
    ("sentence", "filled"),
    [
        ("At x = <<x>> it is <<the variance>>.", "At $x=1/2$ it is 1/4."),
        (r"So $<<left>> \le <<right>>$, or <<~right>>.", r"So ${1/4}\le{1/8}$, or 0.125."),
        ("$1/<<x>> + 2<<x>> + <<x>>^2$", "$1/{(1/2)}+2{(1/2)}+{(1/2)}^2$"),
        ("<<?S = {(1, 0), (0,1)}>><<?U = a law with ε = 1>> Swap.", "**Wrong.** Swap."),
        ("<<?x = 1/2>> Toss a fair coin.", "1. **Wrong.** Toss a fair coin."),
    ],
)
def test_the_computed_values_fill_the_sentence(reported, sentence, filled):
    finding, text = reported(witness=sentence)
    assert filled in text
    assert finding.errors == ()


def test_every_failing_step_is_shown_written_or_not(reported):
    assert r"“few” would need $8\le7$" in reported(witness="Take <<x>>.")[1]
    text = reported(witness={"a.bound@few": "Already <<n>> is too many."})[1]
    assert "Already 8 is too many." in text
    assert r"“small” would need $1/4\le1/8$" in text


def test_a_sentence_for_another_witness_gives_way_to_the_computed_one(reported):
    finding, text = reported(witness="<<?x = 1/3>> Roll a die, <<absent>>.")
    assert (finding.errors, finding.illustrations) == ((), ())
    assert "Take $x=1/2$" in text


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ("<<y>>", "<<y>> is none of left, right, x, n"),
        ("<<?y = 1>>", "<<y>> is none of"),
        ("<<k>>", "several values"),
        ({"a.bound@many": "<<n>>"}, "no step named 'many' fails"),
    ],
)
def test_a_blank_that_does_not_resolve_is_an_error_that_loses_nothing(reported, witness, cause):
    finding, text = reported(witness=witness)
    assert cause in finding.errors[0]
    assert "**Error in the written witness of a.bound" in text
    assert "Take $x=1/2$" in text


@pytest.mark.parametrize("witness", ["Take x = 1/2.", "<<x>> and <<n", "<<?x>>", {"b": "<<x>>"}])
def test_a_malformed_sentence_is_refused_at_once(witness):
    with pytest.raises(InputError):
        paper(witness=witness)


def test_a_family_is_shown_by_its_parameter(reported):
    text = reported("a.rate")[1]
    assert r"$n=L\left(L+1\right)$, $\alpha=1/L$, $\delta=2^{-L}$ and $c=2$" in text
    assert "at least $L+1$" in text
    assert "50" not in text.split("## Findings")[1].split("## What")[0]
    text = reported("a.rate", witness="With α = <<alpha>>, C ≥ <<needed>>.")[1]
    assert r"With $\alpha=1/L$, $C\ge L+1$." in text


@pytest.mark.slow
def test_the_command_reports_a_wrong_blank_and_still_writes_the_report(tmp_path):
    (tmp_path / "draft.py").write_text(
        "from verify import *\n"
        "@claim(id='a.b', n=integers(1, 9))\n"
        "def b(n): return le(n, 5)\n"
        "wrong = Finding('Wrong', ['a.b'], severity='step', witness='<<m>>')\n"
        "PAPER = Paper('', [Result('a', '', [b], findings=[wrong])])\n"
    )
    done = smoothcheck("review", tmp_path / "draft.py", "--no-solver", "--out", tmp_path / "out")
    assert done.returncode == 3
    assert "<<m>> is none of" in done.stdout
    assert read_report(tmp_path / "out/report.json").findings[0].errors
