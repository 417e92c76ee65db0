from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.report.samples import MARKUP, Parsed, refuted, review_full_of, review_of
from verify.outcomes.caution import Caution
from verify.outcomes.outcome import Description, Outcome
from verify.outcomes.proof import ProofReport
from verify.outcomes.repair import Repair, Shortfall
from verify.outcomes.review import Illustration
from verify.outcomes.rows import Shown
from verify.report.documents.claim_code import without_prose
from verify.report.documents.graph_layout import BOX_HEIGHT, BOX_WIDTH, lay_out
from verify.report.documents.html_page import review_as_html

NAMES = st.sampled_from("abcdefgh")


@pytest.mark.parametrize("text", MARKUP)
def test_users_text_adds_no_markup(text):
    page = Parsed(review_as_html(review_full_of(text)))
    assert page.elements == Parsed(review_as_html(review_full_of("plain"))).elements
    assert page.text.count(text) == Parsed(review_as_html(review_full_of("§"))).text.count("§") - (
        # The name in the graph's box is cut short.
        len(text) > 19
    )


def test_control_characters_are_spelled_out():
    page = review_as_html(review_full_of("a\x1b\x00\u202e\ud800b"))
    assert r"a\x1b\x00\u202e\ud800b" in page
    assert not set(page) & set("\x1b\x00\u202e\ud800")


def test_a_pass_shows_its_scope_and_a_variant_is_marked():
    passing = Outcome(
        "lemma-1.other",
        "proved-bounded",
        Description(reading="Logarithms are natural.", ours=True),
        instances=1200,
        applicable=900,
        tightness=0.75,
        proof=ProofReport("at most 4 points", "z3"),
    )
    text = Parsed(review_as_html(review_of(refuted(), passing))).text
    for words in ("at most 4 points", "1,200 instances", "0.75", "Logarithms are natural."):
        assert words in text
    assert text.count("our own variant, not a line of the paper") == 1
    assert "written by its author" in text


def test_a_proof_shows_its_lines_and_certificate_and_a_failed_one_its_open_goal():
    proof = ProofReport(
        "all values", "scalars", lines=("So.", "  As x² ≥ 0."), certificate={"a": 1}
    )
    stuck = ProofReport(obstacle="No rule applies.", open_goal="x ≤ y")
    doubt = Caution("few-applicable", "3")
    others = (
        Outcome("a", "proved", proof=proof),
        Outcome("b", "tested", proof=stuck, cautions=(doubt,)),
    )
    page = Parsed(review_as_html(review_of(refuted(), *others)))
    for words in ("As x² ≥ 0.", "proofs/a.json", "No rule applies.", "x ≤ y", "only 3 instances"):
        assert words in page.text
    assert ("li", {"class": "depth-1"}) in page.elements


def test_the_page_has_all_that_a_finding_says():
    guess = Repair("premise", "Assume more.", "tested", instances=80)
    fault = replace(refuted(), repairs=(guess,), repair_shortfalls=(Shortfall("no-constant"),))
    shown = Illustration(fault.id, "Toss <<n>> coins.", (Shown("n", "7"),))
    review = review_of(
        fault, quote="Theirs.", reading="Ours.", limits="Thin.", illustrations=(shown,)
    )
    text = Parsed(review_as_html(replace(review, summary="On the whole."))).text
    for words in ("Theirs.", "Ours.", "Thin.", "Toss 7 coins.", "On the whole.", "Assume more."):
        assert words in text
    assert "a guess, which held on 80 instances" in text
    assert "No constant serves" in text


def test_code_loses_its_prose_and_nothing_else():
    code = (
        '@claim(id="a", reading="Words.", source=integers(1), instances=5)\n'
        'def f(source):\n    """Two\n    lines."""\n    # Why.\n    return source > 0\n'
    )
    assert without_prose(code) == (
        "@claim(source=integers(1), instances=5)\ndef f(source):\n    # Why.\n    return source > 0"
    )
    for kept in ('def f(): "Text."; return 1', 'def f():\n    "Text."; return 1', "x = (", "1"):
        assert without_prose(kept) == kept


@given(st.dictionaries(NAMES, st.lists(NAMES, unique=True, max_size=3)))
def test_any_graph_is_drawn_whole_with_no_box_on_another(uses):
    layout = lay_out(uses)
    assert set(layout.paths) == {(u, v) for v in uses for u in uses[v] if u in uses and u != v}
    assert set(layout.boxes) == set(uses)
    for x, y in layout.boxes.values():
        assert 0 <= x <= layout.width - BOX_WIDTH
        assert 0 <= y <= layout.height - BOX_HEIGHT
    for (x, y), (other_x, other_y) in combinations(layout.boxes.values(), 2):
        assert abs(x - other_x) >= BOX_WIDTH or abs(y - other_y) >= BOX_HEIGHT


def test_arrows_run_from_left_to_right():
    layout = lay_out({"c": ["a", "b"], "b": ["a"], "a": [], "d": ["c", "e"], "e": []})
    assert all(layout.boxes[used][0] < layout.boxes[user][0] for used, user in layout.paths)
