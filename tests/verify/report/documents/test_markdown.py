import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.report.samples import (
    MARKUP,
    refuted,
    rendered,
    review_full_of,
    review_of,
    witness,
)
from verify.outcomes.outcome import Description, Outcome
from verify.outcomes.review import ResultReport
from verify.outcomes.rows import Shown
from verify.outcomes.witness import Boundary, ShownRelation, WorkedExample
from verify.report.documents.markdown import review_as_markdown
from verify.report.documents.overview import what_stands
from verify.report.documents.paragraphs import WORD_LIMIT, finding_paragraph
from verify.report.typeset.markdown_text import block, inline
from verify.report.typeset.tex import split_mathematics

AWKWARD = st.lists(
    st.sampled_from([*"\\`*_[]()<>&#!|~$:;.+-=1a \n", "amp", "](", "<b>", "---"]), max_size=14
).map("".join)


def paragraph(review):
    return finding_paragraph(review, review.findings[0], 1)


def repair(verdict):
    return Outcome("lemma-1.bound.repaired", verdict, Description(repairs="lemma-1.bound"))


@given(AWKWARD)
def test_any_text_renders_as_itself(text):
    page = rendered(block([text]))
    assert set(page.tags) <= {"p"}
    assert page.text.split() == text.split()


@pytest.mark.parametrize("inside", ["<b>x</b>", r"\text{<b>}", "[a](b)", "[a] (b)", "`a`", "a*b*c"])
def test_markup_cannot_hide_in_a_formula(inside):
    assert rendered(inline(split_mathematics(f"So ${inside}$."))).tags == ["p"]


@pytest.mark.parametrize("text", MARKUP)
def test_users_text_adds_no_markup(text):
    page = rendered(review_as_markdown(review_full_of(text)))
    assert page.tags == rendered(review_as_markdown(review_full_of("plain"))).tags
    assert f"Review of {text}" in page.text


def test_a_paragraph_has_every_part():
    review = review_of(
        refuted(),
        repair("tested"),
        cause="It is too small",
        repair="Use ε ≤ 1/2.",
        consequence="None.",
        corrected_in="version 2",
    )
    assert paragraph(review).text == (
        r"1. **The bound is too small.** Section 2 asserts: Always $\epsilon\le1/4$. On 2 points, "
        r"take $\epsilon=1/3$. So $\epsilon\le1/4$ would need $1/3\le1/4$, which is false. It is "
        r"too small. Repair (tested): Use $\epsilon\le1/2$. Consequence: None. Already corrected "
        "in version 2."
    )


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        ([], "not machine-checked"),
        (["error"], "not machine-checked"),
        (["refuted"], "itself refuted"),
        (["proved"], "tested"),
    ],
)
def test_a_repair_claims_no_more_than_was_computed(verdicts, words):
    review = review_of(refuted(), *map(repair, verdicts), repair="Use 1/2.")
    assert f"Repair ({words}):" in paragraph(review).text


def test_both_sides_are_rounded_if_one_is():
    failure = ShownRelation(None, False, Shown("", "log(5)", "1.60944"), "≤", Shown("", "8/5"))
    found = replace(witness(), worked=WorkedExample(relations=(failure,)))
    assert r"(about $1.60944\le1.6$)" in paragraph(review_of(refuted(found=found))).text


def test_a_disputed_claim_gives_its_argument():
    fault = Outcome("lemma-1", "disputed", Description("All is well.", argument="Take ℕ instead."))
    text = review_as_markdown(review_of(fault))
    assert r"Against this (argued): Take $\mathbb{N}$ instead." in text
    assert "by a written argument" in text


@pytest.mark.parametrize(
    ("boundary", "interior", "chosen"),
    [("extreme", "2/5", "2/5"), ("zero-mass", "2/5", "1/3"), ("extreme", "7" * 200, "1/3")],
)
def test_the_interior_witness_replaces_a_degenerate_one(boundary, interior, chosen):
    fault = refuted(found=witness(boundary="at an end", boundary_case=Boundary(boundary, "p")))
    fault = replace(fault, interior_witness=witness([("epsilon", interior)]))
    assert rf"take $\epsilon={chosen}$" in paragraph(review_of(fault)).text


@given(st.lists(st.integers(0, 200), min_size=6, max_size=6))
def test_parts_are_whole_or_absent_within_the_limit(lengths):
    title, statement, cause, mend, consequence = (
        " ".join([rf"{letter} $\text{{{letter} {letter}}}$"] * (length // 3))
        for letter, length in zip("vwxyz", lengths, strict=False)
    )
    found = witness([(f"n{i}", "1") for i in range(lengths[-1])])
    fault = refuted(found=found, statement=statement)
    review = review_of(fault, title=title, cause=cause, repair=mend, consequence=consequence)
    result = paragraph(review)
    assert len(result.text.split()) <= WORD_LIMIT
    parts = {"statement": statement, "cause": cause, "repair": mend, "consequence": consequence}
    for name, part in parts.items():
        assert (part in result.text) != (name in result.omitted)
    assert len(re.findall(r"\$n_", result.text)) == (
        0 if "witness" in result.omitted else lengths[-1]
    )


def test_our_own_variant_never_stands_for_a_finding():
    ours = refuted("lemma-1.variant", statement="Our own idea.", ours=True)
    review = review_of(refuted(), ours)
    finding = replace(review.findings[0], claims=(ours.id, "lemma-1.bound"))
    text = review_as_markdown(replace(review, findings=(finding,)))
    assert "Our own idea" not in text
    assert "1 claim: 1 refuted" in text


def test_typos_take_one_line_of_the_opening():
    review = review_of()
    typos = [replace(review.findings[0], title=f"Slip {n}", severity="typo") for n in range(10)]
    text = review_as_markdown(replace(review, findings=(*review.findings, *typos)))
    opening, rest = text.split("## Findings")
    assert "The bound is too small" in opening
    assert "Typos (findings 2–11), in Lemma 1." in opening
    assert "Slip" not in opening
    assert "11. **Slip 9.**" in rest


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("tested", ["Each failing line has a repair that passes"]), ("refuted", []), ("vacuous", [])],
)
def test_a_result_stands_only_if_its_repair_does(verdict, expected):
    review = review_of(refuted(), repair(verdict))
    assert [words for words, _ in what_stands(review)] == expected


def test_passing_steps_do_not_vouch_for_an_unchecked_statement():
    claims = (Outcome("a", "unchecked"), Outcome("a.b", "tested", Description(role="step")))
    results = (ResultReport("a", "no-fault-found", claims=("a", "a.b")),)
    [(words, _)] = what_stands(replace(review_of(), claims=claims, results=results, findings=()))
    assert "statement itself is not checked" in words
