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
from verify.outcomes.hidden_constant import ConstantReport
from verify.outcomes.outcome import Description, Outcome
from verify.outcomes.repair import Repair
from verify.outcomes.review import Illustration, ResultReport
from verify.outcomes.rows import Shown
from verify.outcomes.witness import Boundary, ShownRelation, WorkedExample
from verify.report.documents.markdown import review_as_markdown
from verify.report.documents.overview import what_stands
from verify.report.documents.paragraphs import WORD_LIMIT, finding_text
from verify.report.documents.wording import result_names
from verify.report.typeset.markdown_text import block, inline
from verify.report.typeset.tex import split_mathematics

AWKWARD = st.lists(
    st.sampled_from([*"\\`*_[]()<>&#!|~$:;.+-=1a \n", "amp", "](", "<b>", "---"]), max_size=14
).map("".join)


def paragraph(review):
    return finding_text(review, review.findings[0], 1)


def repair(verdict):
    return Outcome("lemma-1.bound.repaired", verdict, Description(repairs="lemma-1.bound"))


@given(AWKWARD)
def test_any_text_renders_as_itself(text):
    page = rendered(block([text]))
    assert set(page.tags) <= {"p", "code"}
    assert page.text.split() == text.split()


@pytest.mark.parametrize("inside", ["<b>x</b>", r"\text{<b>}", "[a](b)", "[a] (b)", "`a`", "a*b*c"])
def test_markup_cannot_hide_in_a_formula(inside):
    assert rendered(inline(split_mathematics(f"So ${inside}$."))).tags == ["p"]


@pytest.mark.parametrize("text", MARKUP)
def test_users_text_adds_no_markup(text):
    page = rendered(review_as_markdown(review_full_of(text)))
    tags = [tag for tag in page.tags if tag != "code"]
    assert tags == rendered(review_as_markdown(review_full_of("plain"))).tags
    assert f"Review of {text}" in page.text


def test_a_paragraph_has_every_part():
    review = review_of(
        refuted(),
        repair("proved"),
        cause="It is too small",
        repair="Use ε ≤ 1/2.",
        consequence="None.",
        corrected_in="version 2",
    )
    assert paragraph(review) == (
        r"1. **The bound is too small.** Section 2, as we restate it: Always $\epsilon\le1/4$. On "
        r"2 points, take $\epsilon=1/3$. So $\epsilon\le1/4$ would need $1/3\le1/4$, which is "
        r"false. It is too small. Repair (proved): Use $\epsilon\le1/2$. Consequence: None. "
        "Already corrected in version 2."
    )


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        ([], "not machine-checked"),
        (["error"], "not machine-checked"),
        (["refuted"], "itself refuted"),
        (["proved"], "proved"),
        (["proved", "proved-bounded"], "tested"),
        (["proved", "unchecked"], "partly checked"),
    ],
)
def test_a_repair_claims_no_more_than_was_computed(verdicts, words):
    repairs = (replace(repair(verdict), id=verdict) for verdict in verdicts)
    review = review_of(refuted(), *repairs, repair="Use 1/2.")
    assert f"Repair ({words}):" in paragraph(review)


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["lemma-A.1", "lemma-2", "assumption-2"], "Lemmas A.1 and 2; Assumption 2"),
        (["main-theorem-A", "remark-unnumbered"], "Main Theorem A and Remark (unnumbered)"),
        (["lemma-1-again-2", "my-bound", "step_2b"], "Lemma 1 (again, 2), my-bound and step_2b"),
    ],
)
def test_results_are_named_as_a_paper_prints_them(ids, names):
    assert result_names(ids) == names


def test_both_sides_are_rounded_if_one_is():
    failure = ShownRelation(None, False, Shown("", "log(5)", "1.60944"), "≤", Shown("", "8/5"))
    found = replace(witness(), worked=WorkedExample(relations=(failure,)))
    assert r"(about $1.60944\le1.6$)" in paragraph(review_of(refuted(found=found)))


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
    assert rf"take $\epsilon={chosen}$" in paragraph(review_of(fault))


@given(st.lists(st.integers(0, 130), min_size=5, max_size=5))
def test_a_long_finding_runs_on_in_short_paragraphs_and_loses_nothing(lengths):
    title, statement, cause, mend, consequence = parts = [
        " ".join([rf"{letter} $\text{{{letter} {letter}}}$"] * (length // 3))
        for letter, length in zip("vwxyz", lengths, strict=True)
    ]
    fault = refuted(statement=statement)
    review = review_of(fault, title=title, cause=cause, repair=mend, consequence=consequence)
    text = paragraph(review)
    assert all(len(block.split()) <= WORD_LIMIT for block in text.split("\n\n"))
    assert all(part in text for part in parts)
    assert rendered(text).tags.count("li") == 1


def test_the_authors_words_stand_apart_from_ours():
    text = paragraph(
        review_of(quote="ε is small", quoted_from="Definition 5", reading="It must be at most 1/4.")
    )
    assert r"Definition 5 says: “$\epsilon$ is small”. Our reading: It must be at most 1/4." in text
    assert "Always" not in text


def test_one_cause_shows_each_of_its_lines():
    other = refuted("lemma-2.bound", witness([("epsilon", "2/3")]), source="Section 3")
    review = review_of(refuted(), other, repair("proved"), repair="Use 1.")
    finding = replace(review.findings[0], claims=("lemma-1.bound", other.id))
    text = finding_text(review, finding, 1)
    assert re.search(r"\n   - Section 3, as we restate it: .* take \$.epsilon=2/3", text)
    assert "Repair (partly checked)" in text


def test_the_limits_of_the_evidence_stand_with_the_finding():
    thin = replace(
        repair("tested"),
        applicable=24,
        max_points=3,
        reached={"T": (1, 4), "epsilon": ("1/9", 1)},
        constant=ConstantReport(2.5, always_trivial=True, trend="growing"),
    )
    text = paragraph(review_of(refuted(), thin, limits="We ran a reconstruction."))
    assert "Limits of the evidence: We ran a reconstruction. The repaired line is tested" in text
    for words in (r"24 instances, with at most 3 points and $T\le4$", "growing", "is trivial"):
        assert words in text


def test_a_pass_without_a_finding_shows_its_limits_too():
    trivial = Outcome("a", "tested", applicable=9, constant=ConstantReport(1, always_trivial=True))
    results = (ResultReport("a", "no-fault-found", claims=("a",), limits="A reconstruction."),)
    text = review_as_markdown(replace(review_of(), claims=(trivial,), results=results, findings=()))
    assert re.search("a: A reconstruction. a is tested on 9 instances.* is trivial", text)


def test_computed_repairs_are_marked_and_a_guess_is_called_one():
    repairs = (
        Repair("constant", "Multiply the right side by 2*log(6).", "proved"),
        Repair("premise", "Assume that n ≥ 2.", "tested", instances=80),
    )
    text = paragraph(review_of(replace(refuted(), repairs=repairs)))
    assert r"Computed repair (proved): Multiply the right side by $2\cdot\log(6)$." in text
    assert r"Computed repair (a guess, which held on 80 instances): Assume that $n\ge2$." in text


def test_no_code_stands_beside_typeset_mathematics():
    huge = Shown("h", "1*" * 300 + "1", "1.5e+06", r"1\cdot " * 300 + "1")
    failure = ShownRelation("x**2 <= 3*x", False, huge, "≤", Shown("", "C·(2*log(6))"))
    notes = (Shown("v", "(sqrt(2), 2*log(6))"), Shown("A", "[[1, 0], [0, 1]]"), huge)
    found = replace(witness(), worked=WorkedExample(notes=notes, relations=(failure,)))
    text = paragraph(review_of(refuted(found=found, statement="x*(1 - x) <= 1/8")))
    assert not re.search(r"[*\[<]|log|sqrt", re.sub(r"\$[^$]*\$", "", text.split("**")[-1]))
    assert r"$h\approx1.5\times10^{6}$" in text


def test_trifles_and_remarks_share_one_short_list():
    review = review_of(stakes="trifle", repair="Write 1/3.", cause="A long story.")
    results = (replace(review.results[0], remarks=("A comma is missing.",)),)
    text = review_as_markdown(replace(review, results=results))
    assert "- The bound is too small. Write 1/3. (Finding 1.)\n- Lemma 1: A comma" in text
    assert "A long story" not in text


def test_our_own_variant_never_stands_for_a_finding():
    ours = refuted("lemma-1.variant", statement="Our own idea.", ours=True)
    review = review_of(refuted(), ours)
    finding = replace(review.findings[0], claims=(ours.id, "lemma-1.bound"))
    text = review_as_markdown(replace(review, findings=(finding,)))
    assert "Our own idea" not in text
    assert "1 claim: 1 refuted" in text


def test_a_variant_leads_where_it_is_declared_as_our_reading():
    ours = refuted("lemma-1.variant", source="Section 1", ours=True)
    shown = Illustration(ours.id, "Toss <<n>> coins.", (Shown("n", "7"),))
    review = review_of(refuted(), ours, quote="A", reading="B", illustrations=(shown,))
    text = finding_text(review, replace(review.findings[0], claims=(ours.id, "lemma-1.bound")), 1)
    assert "Our reading: B. Toss 7 coins." in text
    assert "- Section 2, as we restate it" in text


def test_typos_take_one_line_of_the_opening():
    review = review_of()
    typos = [replace(review.findings[0], title=f"Slip {n}", severity="typo") for n in range(10)]
    text = review_as_markdown(replace(review, findings=(*review.findings, *typos)))
    opening, rest = text.split("## Findings")
    assert "The bound is too small" in opening
    assert "Local corrections (findings 2–11), in Lemma 1." in opening
    assert "Slip" not in opening
    assert "11. **Slip 9.**" in rest


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("tested", ["Each failing line passes its check once corrected"]),
        ("unchecked", ["A line fails, and its repair could not be checked"]),
        ("refuted", []),
        ("vacuous", []),
    ],
)
def test_a_result_stands_only_if_its_repair_does(verdict, expected):
    review = review_of(refuted(), repair(verdict))
    assert [words for words, _ in what_stands(review)] == expected


def test_passing_steps_do_not_vouch_for_an_unchecked_statement():
    claims = (Outcome("a", "unchecked"), Outcome("a.b", "tested", Description(role="step")))
    results = (ResultReport("a", "no-fault-found", claims=("a", "a.b")),)
    [(words, _)] = what_stands(replace(review_of(), claims=claims, results=results, findings=()))
    assert "statement itself is not checked" in words
