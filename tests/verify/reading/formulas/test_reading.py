import ast
import random
from fractions import Fraction

import pytest

from constructions import InputError
from verify.reading.formulas.notation import reading_rows, shown
from verify.reading.formulas.python_source import claim_source
from verify.reading.formulas.reading import read_question


def rows(formula, *given, integers=()):
    return [text for _, text in reading_rows(read_question(formula, given, integers))]


def as_claim(formula, *given):
    namespace = {}
    exec(claim_source(read_question(formula, given)), namespace)
    return namespace["formula"]


READINGS = {
    r"\ln(1+x) \le x": "ln(1 + x) ≤ x",
    "eˣ ≤ 1 + x + x²": "e^x ≤ 1 + x + x^2",
    "e⁻ˣ ≥ 1 − x₁": "e^(−x) ≥ 1 − x_1",
    r"$\frac12 x^2 \geq \tfrac{a+b}2$.": "(1/2)·x^2 ≥ (a + b)/2",
    r"\[ \left(1+\frac1n\right)^n &\leq e \label{eq:1} \]": "(1 + 1/n)^n ≤ e",
    r"\sqrt[3]{xy} < √2x": "(x·y)^(1/3) < sqrt(2)·x",
    "xy <= x ln x - x + e^y": "x·y ≤ x·ln(x) − x + e^y",
    "xlogx >= -1/e": "x·ln(x) ≥ −1/e",
    "2**-x**2 > 0": "2^(−x^2) > 0",
    r"\log\log n \le \log_2 n \log^2 T": "ln(ln(n)) ≤ log_2(n)·(ln(T))^2",
    r"\min\{a,b\} \le \max(a, b, 0.25)": "min(a, b) ≤ max(a, b, 0.25)",
    r"\big| |x|-|y| \big| \le \lvert x-y\rvert": "||x| − |y|| ≤ |x − y|",
    r"\lfloor x \rfloor \le \lceil x \rceil": "⌊x⌋ ≤ ⌈x⌉",
    r"\varepsilon_t + \lambda_{\min} + \hat{p} + x' > eps": "ε_t + λ_min + p_hat + x_prime > ε",
    "x_{t+1} >= x_{t-1}": "x_t_plus_1 ≥ x_t_minus_1",
    r"\binom nk \le n!": "binom(n, k) ≤ n!",
    r"\sum_{t=1}^T \frac1t \le 1 + \ln T": "Σ_(t=1)^T [1/t] ≤ 1 + ln(T)",
    "sum(1/t, t, 1, T) <= T": "Σ_(t=1)^T [1/t] ≤ T",
    r"\prod_{i \le n} (1+a_i) \ge 1": "Π_(i=1)^n [1 + a_i] ≥ 1",
    r"D_{\mathrm{KL}}(P\|Q) \ge \|P-Q\|_1^2/2": "KL(P ‖ Q) ≥ (2·TV(P, Q))^2/2",
    r"H^2(p,q) \le \chi^2(p \parallel q)": "H²(p, q) ≤ χ²(p ‖ q)",
    "kl(p,q) >= 2(p-q)^2": "KL(Bernoulli(p) ‖ Bernoulli(q)) ≥ 2·(p − q)^2",
    "H(p) <= 2p": "h(p) ≤ 2·p",
    r"H(XY \mid Z) \ge I(X;Y|Z)": "H(X, Y | Z) ≥ I(X; Y | Z)",
    r"T\log T \lesssim T^2": "T·ln(T) ≲ T^2",
}


@pytest.mark.parametrize(("formula", "reading"), READINGS.items())
def test_it_is_read_as_a_mathematician_would(formula, reading):
    assert rows(formula)[0] == reading
    assert as_claim(formula).id == "formula"


@pytest.mark.parametrize(
    ("formula", "note"),
    [
        (r"\log x + 1/2x > 0", '"1/2x" is read as 1/(2·x)'),
        ("1/2 x > 0", '"1/2 x" is read as (1/2)·x'),
        (r"\ln 2x > 0", "is read as ln(2·x)"),
        (r"\log 1/\delta > 0", "is read as ln(1/δ)"),
        ("log x / x < 1", '"log x / x" is read as ln(x), with x outside the function'),
        ("log(x)^2 > 0", "is read as (ln(x))^2"),
        ("2e-1 < x", '"2e-1" is read as 1/5'),
    ],
)
def test_a_doubtful_reading_is_said(formula, note):
    assert note in rows(formula)[-1]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([r"x, y \in (0, 1]"], ["0 < x ≤ 1, real", "0 < y ≤ 1, real"]),
        (["0 < x, y < 1/2"], ["0 < x < 1/2, real", "0 < y < 1/2, real"]),
        (["1 - 2x > 0 and y ∈ [2, ∞)"], ["x < 1/2, real", "y ≥ 2, real"]),
        (["0 <= x <= y"], ["x ≥ 0, real", "y is any real", "x ≤ y"]),
        ([r"x \in \mathbb{N}", "y = 1 - x"], ["x ≥ 1, integer", "y = 1 − x"]),
        (["x > 0.5", "x ∈ Z"], ["x ≥ 1, integer", "y is any real"]),
    ],
)
def test_conditions_give_ranges_and_premises(given, expected):
    assert rows("x <= y", *given)[1:] == expected


@pytest.mark.parametrize(
    "formula",
    [r"x \le 1 \quad \text{for all } x > 0", "x > 0 => x <= 1", "∀ x > 0, x ≤ 1", "x ≤ 1, x > 0"],
)
def test_a_formula_may_carry_its_conditions(formula):
    assert rows(formula) == ["x ≤ 1", "x > 0, real"]


@pytest.mark.parametrize(
    ("formula", "problem", "column"),
    [
        ("x + <= 1", "not expected", 4),
        ("(x <= 1", "not closed", 0),
        ("x) <= 1", "not opened", 1),
        ("(x] <= 1", "does not close", 2),
        ("x + 1", "a relation is missing", 5),
        ("x <=", "ends too soon", 4),
        ("1 <= sin(x)", "sin is not among", 5),
        (r"x \le \foo", r"\\foo cannot be read", 6),
        ("f(x) > 0", "f has no definition", 0),
        ("x <= 1 000", "between two numbers", 7),
        ("__import__('os') > 0", "no function import|not expected", None),
        ("x ≤ min(1)", "two or more", 4),
        ("9^9^9^9 > 0", "too large", 2),
        ("exp(exp(exp(9))) > x", "too large", 0),
        ("(n!)! > 0", "grows too fast", 0),
        ("sum(1/t, t, 1, 2^n) > 0", "grows too fast", 15),
        ("x^(10^9) > 0", "too large", 0),
        ("1e999999999 > x", "digits", 0),
        (r"\sum_{t=1}^\infty 1/t^2 \le 2", "only a finite sum|whole numbers", 0),
        ("(" * 400 + "x" + ")" * 400 + "> 0", "nested", None),
        ("log " * 400 + "x > 0", "nested", None),
        (r"\frac1" * 400 + "1" + " > 0", "nested", None),
        ("x" + "^x" * 400 + " > 0", "nested", None),
        ("x" + "/x" * 400 + " > 0", "nested", None),
        ("x+" * 3000 + "x > 0", "characters", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_gets_a_caret(formula, problem, column):
    with pytest.raises(InputError, match=problem) as raised:
        claim_source(read_question(formula))
    carets = str(raised.value).splitlines()[-1]
    assert column in (None, carets.index("^") - 2)


def test_entries_are_never_read_past_an_end():
    subject = as_claim(r"\sum_{t=1}^T (a_t - a_{t-1}) = a_T - a_0", "a_t >= a_{t-1}")
    assert repr(subject((1, 5, 9))) == "8 = 8"
    with pytest.raises(InputError, match="is not met"):
        subject((5, 1, 9))


def test_decimals_and_quotients_of_integers_are_exact():
    subject = as_claim("0.1 + n/3 + max(n, x)/2 + 2^(-n) = 0", "n ∈ N")
    assert subject(1, Fraction(0)).left == Fraction(43, 30)


def test_a_name_cannot_take_over_a_word_of_python():
    subject = as_claim(r"\mathrm{None} + claim + \mathrm{le} + range \le 1")
    assert list(subject.inputs) == ["None_", "claim_", "le_", "range_"]


def test_any_text_gives_a_claim_or_a_clear_refusal():
    pieces = [*"xy21+-*/^_()[]{}|,;!<=e", r"\frac", r"\sum", "log", "H", "KL", "min", "∈", "²", "→"]
    pieces += ["a_t", "_{t=1}^T", " ", "'", '"""', "\\", "O", "I", "√", "X", "<=", "⊥", " for "]
    pieces += ["…", r"\quad ", r"\choose ", "||", "_+", "^*", "𝟙", "Δ", "R", "‖", "Σ", "±", "max_i"]
    pieces += ["∧", " real ", "$", r"^\top ", "≍", r"\norm", "=1"]
    generator, read = random.Random(0), 0
    for _ in range(4000):
        sides = ("".join(generator.choices(pieces, k=generator.randint(1, 4))) for _ in range(2))
        left, right = sides
        formula, given = (f"{left}<={right}", ()) if read % 2 else (f"x<={left}", [right])
        try:
            question = read_question(formula, given if generator.random() < 0.5 else ())
            ast.parse(claim_source(question))
        except InputError:
            continue
        read += 1
        assert all(map(shown, question.goals))
    assert read > 30
