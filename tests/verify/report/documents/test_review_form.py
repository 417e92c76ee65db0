"""report.md through the real marked and then the real MathJax, as on OpenReview.

They come from ``npm install marked mathjax-full@3``, and are looked for along NODE_PATH too.
"""

import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.verify.report.samples import MARKUP, Parsed, review_full_of
from verify.report.documents.markdown import review_as_markdown
from verify.report.typeset.markdown_text import block
from verify.report.typeset.tex import split_mathematics

pytestmark = pytest.mark.slow

FORMULAS = [
    r"\mathrm{Reg}_{T} \lesssim \inf_{\epsilon} \{\sqrt{dT} + \epsilon T\}_{+}",
    r"a \;\le\; b \: c \! d \, e ~ f",
    r"\begin{cases} a_{1} & x < 0 \\ \{b\}_2 & \text{else} \end{cases}",
    r"\sum_{\substack{i < j \\ j > 1}} \|x\|_2^2",
    r"f^*(x) * g^* \le [a](b) + [c] (d)",
    r"\#A \le 5\% \text{ of a_b *or* <c>}",
    r"\left\{ \hat{x}_i \right\}_{i} \ \overline{A \cup B}_{n}",
]


@pytest.fixture(scope="module")
def form():
    def node(*arguments, given=""):
        command = ["node", *arguments]
        folder = Path(__file__).parent
        return subprocess.run(command, input=given, capture_output=True, text=True, cwd=folder)

    is_there = "require.resolve('marked'); require.resolve('mathjax-full/js/mathjax.js')"
    if shutil.which("node") is None or node("-e", is_there).returncode:
        pytest.skip("needs node, with marked and mathjax-full@3 from npm")

    def submit(*texts):
        done = node("review_form.cjs", given=json.dumps(texts))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return submit


def symbols(formula):
    assert "merror" not in formula["mathml"], formula
    return "".join(Parsed(formula["mathml"]).text.split())


def assert_intact(markdown, page):
    """Every formula that was written reaches MathJax whole, and MathJax can read it."""
    written = re.findall(r"(?<!\\)\$((?:[^$\\]|\\.)+)\$", re.sub(r"`[^`]*`", "", markdown))
    assert len(page["formulas"]) == len(written)
    assert all(map(symbols, page["formulas"]))
    assert not {"em", "del", "a", "pre"} & set(Parsed(page["html"]).tags)


def test_the_form_breaks_a_formula_that_is_pasted_as_it_is(form):
    [page] = form(f"${FORMULAS[0]}$")
    assert "<em>" in page["html"]
    assert page["formulas"] == []


def test_a_formula_means_the_same_after_the_form(form):
    ours = block(split_mathematics(" and ".join(f"${tex}$" for tex in FORMULAS)))
    # Markdown leaves a block of HTML alone, so MathJax sees these as they were typed.
    typed = " ".join(f"${tex}$".replace("&", "&amp;").replace("<", "&lt;") for tex in FORMULAS)
    page, direct = form(ours, f"<div>{typed}</div>")
    assert_intact(ours, page)
    assert list(map(symbols, page["formulas"])) == list(map(symbols, direct["formulas"]))
    assert page["formulas"][2]["mathml"].count("<mtr") == 2
    assert page["formulas"][1]["mathml"].count("<mspace") == 5


def test_text_becomes_neither_markup_nor_a_formula(form):
    pieces = [*"\\`*_[]()<>&#!|~$$:;.+-=1a ", "amp", "](", "<b>", "www.a.b", "a@b.c", "\\begin{a}"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=draw.randint(1, 12))) for _ in range(1500)]
    for text, page in zip(texts, form(*(block([text]) for text in texts)), strict=True):
        shown = Parsed(page["html"])
        assert (set(shown.tags) - {"p", "code"}, page["formulas"]) == (set(), []), text
        assert shown.text.split() == text.split()


def test_users_text_survives_in_a_whole_report(form):
    reports = [review_as_markdown(review_full_of(text)) for text in MARKUP]
    for report, page in zip(reports, form(*reports), strict=True):
        assert_intact(report, page)


def test_the_review_of_the_paper_survives(form, paper_report):
    markdown = (paper_report / "report.md").read_text(encoding="utf-8")
    [page] = form(markdown)
    assert len(page["formulas"]) > 100
    assert_intact(markdown, page)
    assert "`$`" not in markdown
