import pytest

from tests.verify.report.samples import Parsed
from verify.paper.catalogue import PAPER
from verify.report.documents.html_page import typeset
from verify.report.typeset.mathml import parse
from verify.report.typeset.notation import numbers, prose, symbol
from verify.report.typeset.tex import MathSpan, span_text, split_mathematics, tex_to_text


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"$\frac{a + b}{2c}$", "(a + b)/(2c)"),
        (r"$\frac{2}{\epsilon} \sum_{j<i} 2^{j-i} \mu_j(A)$", "(2/ε) ∑_{j<i} 2^(j−i) μ_j(A)"),
        (r"$\frac{1}{\frac{a}{b}}$", "1/(a/b)"),
        (r"$\frac{a}{b}^2$", "(a/b)^2"),
        (r"$x / \frac{a}{b}$", "x/(a/b)"),
        (r"$\sqrt{d T} \ln T - \sqrt d$", "√(dT) ln T − √d"),
        (r"$\hat y' \in \{-1, 1\}$", "ŷ′ ∈ {−1, 1}"),
        (r"$\overline{A \cup B} \ne A \cup \bar B$", "overline(A ∪ B) ≠ A ∪ B̄"),
        (r"$\widehat{f + g} - \underline{a + b}$", "hat(f + g) − underline(a + b)"),
        (r"$\overbrace{a + b}^{2} \overset{d}{=} \frac{a}{b}!$", "(a + b)[2] =[d] (a/b)!"),
        (r"$$a \le b$$", "a ≤ b"),
        (r"$\unknown{x}$", r"$\unknown{x}$"),
        ("from $5 to $10", "from $5 to $10"),
        (r"\$a\$ and $x^$", r"\$a\$ and $x^$"),
    ],
)
def test_mathematics_reads_as_text(tex, text):
    assert tex_to_text(tex) == text


def test_every_statement_of_the_paper_is_typeset():
    for claim in PAPER.claims:
        assert not set(tex_to_text(claim.statement)) & set("$\\"), claim.id


@pytest.mark.parametrize(
    "formula",
    [r"\href{page.html}{x}", r"\style{color:red}{x}", r"\def\a{\a\a}\a", "{" * 2000, "x % y"],
)
def test_what_is_not_plain_mathematics_is_refused(formula):
    assert parse(formula) is None


@pytest.mark.parametrize("inside", ["<b>x</b>", "&lt;b&gt;x", "</math><b>"])
def test_markup_in_a_formula_is_text(inside):
    page = Parsed(typeset(split_mathematics(rf"$\text{{{inside}}}$")))
    assert set(page.tags) == {"span", "math", "mtext"}
    assert "<b>" in page.text


def test_a_long_formula_can_break_and_keeps_its_punctuation():
    markup = typeset(split_mathematics(r"$a \le b \le c$, so"))
    assert markup.count("<wbr>") == 2
    assert markup.endswith("</math>,</span> so")
    assert Parsed(markup).text == "a≤b≤c, so"


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Use 2^(i−j), and not ε.", ["2^(i−j)", "ε"]),
        ("So a ≤ b is a bound (for μ0).", ["a ≤ b", "μ0"]),
        ("It is (α, 0)-private.", ["(α, 0)"]),
        ("Then x̃_t ∈ (0, 1], as is.", ["x̃_t ∈ (0, 1]"]),
        ("Write 2*log(6) or sqrt(2) for f*(x_t).", ["2*log(6)", "sqrt(2)", "f*(x_t)"]),
        ("snake_case and A plan, in 2026 (PMLR 336:729–759).", []),
    ],
)
def test_formulas_in_unicode_are_found(text, formulas):
    assert [span.source for span in prose(text) if isinstance(span, MathSpan)] == formulas


def test_typesetting_the_papers_prose_loses_nothing():
    findings = [finding for result in PAPER.results for finding in result.findings]
    texts = [text for f in findings for text in (f.title, f.cause, f.repair, f.consequence)]
    texts += [remark for result in PAPER.results for remark in result.remarks]
    for text in texts:
        spans = prose(text)
        assert "".join(getattr(s, "source", s) for s in spans).split() == text.split()
        assert all(parse(s.tex) is not None for s in spans if isinstance(s, MathSpan)), text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *[("epsilon", "ε"), ("mu_0", "μ_0"), ("mu0", "μ_0"), ("lambda_", "λ"), ("x1", "x_1")],
        *[("chance_of_one", "chance_of_one"), ("labels", "labels")],
    ],
)
def test_names_read_as_symbols(name, text):
    assert "".join(map(span_text, symbol(name))) == text


def test_a_value_with_a_label_is_not_mathematics():
    assert isinstance(numbers("{(1/2, 1/2), ∅}"), MathSpan)
    assert numbers("{a_b, $c$}") == "{a_b, $c$}"
