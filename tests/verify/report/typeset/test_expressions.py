import pytest

from verify.report.typeset.expressions import expression_tex, with_expressions
from verify.report.typeset.tex import MathSpan, tex_to_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2*log(6)", "2 log(6)"),
        ("2*3**x", "2·3^x"),
        ("a - (b - c)/(2*d)", "a − (b − c)/(2d)"),
        ("(-2)**(1/3)", "(−2)^(1/3)"),
        ("-(a + b)*c", "−(a + b)·c"),
        ("2*(-x)", "2(−x)"),
        ("(-2)**2*x", "(−2)^2·x"),
        ("(sqrt(2))", "(√2)"),
        ("(1 + x)*y <= epsilon", "(1 + x)·y ≤ ε"),
        ("({0, 1}, ∅, ∞)", "({0, 1}, ∅, ∞)"),
        ("{1 ↦ sqrt(2)}", "{1 ↦ √2}"),
        ("[[1, -1/2], [0, 1]]", "(1, −1/2; 0, 1)"),
    ],
)
def test_code_keeps_its_meaning_as_a_formula(text, shown):
    assert tex_to_text(f"${expression_tex(text)}$").replace(" ", "") == shown.replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        "apples*2",
        "x.y*2",
        "'a'*2",
        "1 # 2",
        "0x1*2",
        "x % 2",
        "f*(x)",
        "2*xᵢ",
        "f(a=1)",
        "(" * 500,
        "",
    ],
)
def test_anything_else_stays_text(text):
    assert expression_tex(text) is None


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("x·ln(6) + sqrt(2) ≤ x, where 0 ≤ x ≤ 1, real.", ["x·ln(6) + sqrt(2) ≤ x", "0 ≤ x ≤ 1"]),
        ("It is at most 2*norm(x)**2 for a well-known x.", ["2*norm(x)**2"]),
        ("So size / (a*b) * c, or size - a + b, or a + b + size.", []),
    ],
)
def test_a_formula_among_words_is_whole_or_absent(text, formulas):
    spans = list(with_expressions(text))
    assert [span.source for span in spans if isinstance(span, MathSpan)] == formulas
    assert "".join(getattr(span, "source", span) for span in spans) == text
