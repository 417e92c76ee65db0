"""Formulas as they are pasted from papers."""

from fractions import Fraction

import pytest

import verify
from constructions import Distribution, InputError
from tests.verify.reading.formulas.test_reading import as_claim, rows

SPELLED_OUT = {
    "Σ 1/√t ≤ 2√T": "sum_{t=1}^T 1/sqrt(t) <= 2 sqrt(T)",
    r"\sum_t a_t \le T": "sum_{t=1}^T a_t <= T",
    r"\sum_{s=1}^m a_s \le \sum b_j": "sum_{s=1}^m a_s <= sum_{j=1}^m b_j",
    r"\sum_{i \in [n]} x_i \le \sum_{i \in \{1,\dots,n\}} 1": "Σ_{i=1}^n x_i ≤ Σ_{i=1}^n 1",
    r"\sum_{x \in \mathcal{X}} p(x)^2 \ge 1/|\mathcal{X}|": "Σ_{x=1}^n p_x^2 ≥ 1/n for p ∈ Δ",
    r"\sum_i p_i^2 \ge 1/K, p \in \Delta_K": "Σ_{i=1}^K p_i^2 ≥ 1/K for Σ_i p_i = 1, p_i ≥ 0",
    r"\sum_{1 \le i < j \le n} a_i a_j \ge 0": "Σ_{j=1}^n Σ_{i=1}^{j-1} a_i a_j ≥ 0",
    r"\sum_{i<j} a_i a_j \ge 0": "Σ_{j=1}^n Σ_{i=1}^{j-1} a_i a_j ≥ 0",
    r"\sum_{i,j=1}^m a_i a_j \ge 0": "Σ_{i=1}^m Σ_{j=1}^m a_i a_j ≥ 0",
    r"\prod_i a_i \prod_i b_i \le \prod_i a_i / \sum_i b_i": "(Π a_i)(Π b_i) ≤ (Π a_i)/(Σ b_i)",
    r"\max_{t=1,2,\dots,T} a_t \ge 0": r"\max_{t \le T} a_t \ge 0",
    r"\left| x - 2\left| y \right| \right| \ge ||x| - |y||": "abs(x-2abs(y)) >= abs(abs(x)-abs(y))",
    r"(x)_+ + [y]^+ \ge \log_+ x": "max(x, 0) + max(y, 0) >= max(ln x, 0)",
    r"{n \choose k} \ge {n \over k}": "comb(n, k) >= n/k",
    r"a \overset{(i)}{\le} b \stackrel{\text{def}}{=} c": "a <= b = c",
    r"a &\le b \\ &\quad + c \\ -d &\le a": "a <= b + c and -d <= a",
    r"x^2 \le x \quad x \in [0,1]": "x^2 <= x for 0 <= x <= 1",
    r"x^2 \le x \qquad (0 \le x \le 1) \qquad(3)": "x^2 <= x for 0 <= x <= 1",
    r"\forall x \in [0,1]: x^2 \le x": "x^2 <= x for 0 <= x <= 1",
    "if 0 <= x <= 1 then x^2 <= x": "x^2 <= x for 0 <= x <= 1",
    r"KL(\mathrm{Ber}(p) \| \mathrm{Ber}(q)) \ge p - q": "KL(p, q) >= p - q",
    "Let $x > 0$. Then $x < e^x$.": "x < e^x, x > 0",
    r"For all integers $n \ge 4$, we have $n^2 \le 2^n$.": "n^2 <= 2^n, n in Z, n >= 4",
    "m <= mn for all positive integers m, n": "m <= mn, m, n in N",
    r"n \le 1 \text{ if $n < 0$}": "n <= 1, n < 0",
    "for x > 0, 1 < e^x and x < e^x, where x < 9": "1 < e^x and x < e^x, 0 < x < 9",
    "log\u2061(1+x)≤2\u200bx": "ln(1+x) <= 2x",
    "np.log(x) <= Sqrt[x] + log2 x": r"\ln x \le \sqrt x + \log_2 x",
    r"{\displaystyle 1{,}000 x \ge 1,000}": "1000x >= 1000",
    "\\begin{alignat}{2} x &\\ge 0 % always\n\\end{alignat}": "x >= 0",
    r"x \le \log_2 (3)": "x <= log2(3)",
    r"a \wedge b \le a ∨ b": "min(a, b) <= max(a, b)",
    r"\bm{x}^\top y \le \norm{x}_1": "⟨x, y⟩ ≤ ‖x‖_1",
    r"d_{\mathrm{TV}}^2(p, q) \le KL(p \mid\mid q)": "TV(p, q)^2 <= KL(p, q)",
    r"x = \Theta(y)": "x ≲ y and x ≳ y",
    r"\hat{p_n} \le x^*": r"\hat p_n \le x^\star",
}


@pytest.mark.parametrize(("pasted", "plain"), SPELLED_OUT.items())
def test_it_is_read_like_its_plain_spelling(pasted, plain):
    assert rows(pasted) == rows(plain)


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        (r"x \in \mathbb{R}_+, y \in \mathbb{R}_{>0}", "x >= 0, y > 0"),
        (r"x \in \mathbb{N}_0, y \in \mathbb{Z}^+", "x, y in Z, x >= 0, y >= 1"),
        (r"x \in [y]", "x, y in Z, x >= 1, x <= y"),
        (r"x \in \{0, 1\}, y \in \{\pm 1\}", "x, y in Z, x in [0, 1], y in [-1, 1], y != 0"),
        (r"x = 0, 1, \ldots, 9", "x in Z, x in [0, 9]"),
        (r"(x, y) \in [0,1]^2", "x, y in [0, 1]"),
        (r"1 \ge x, y \ge 0", "x, y in [0, 1]"),
        (r"0 \le x, y \le n", "x >= 0, x <= n, y >= 0, y <= n"),
        (r"x \in ]0, 1[, y \in \mathbb{Z}_{\geq 4}", "0 < x < 1, y in Z, y >= 4"),
        ("x is a positive real and y integer", "x > 0, y in Z"),
        ("x + y = 1", "y = 1 - x"),
        ("0 < x, y", "x, y > 0"),
        ("0 < x, y < x", "x > 0, y < x"),
    ],
)
def test_conditions_on_numbers(pasted, plain):
    assert rows("x <= y", pasted) == rows("x <= y", plain)


@pytest.mark.parametrize(
    "pasted",
    [
        r"a_1, a_2, \dots, a_T \in [0, 1]",
        r"0 \le a_1, \dots, a_T \le 1",
        r"a \in [0,1]^T",
        r"0 \le a_t \le 1 \text{ for all } t \in [T]",
        r"a_t \in [0, 1], t = 1, \dots, T",
    ],
)
def test_conditions_on_every_entry(pasted):
    assert rows("Σ_t a_t ≤ T", pasted) == rows("Σ_t a_t ≤ T", "0 ≤ a_t ≤ 1")


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        (r"\sigma(x) \le 1", "no definition"),
        (r"h_2(p) \le 1", "no definition"),
        (r"\mathrm{Reg}(T+1) \le T", "no definition"),
        ("E[X^2] >= 0", "no definition"),
        (r"\mathbb{E} X \ge 0", "as a sum"),
        (r"\tanh^{-1}(x) \ge x", "inverse"),
        (r"x^{(1)} \le x^{(2)}", "subscript for an index"),
        (r"H(1-\gamma) \le H", "also a number"),
        ("n = o(n^2)", "no definition"),
        ("Clearly $x > 1$", "Clearly"),
        ("n > 0, n % 2 = 0", "%"),
        ("x < 1 for 0,5 < x", "a decimal"),
        (r"x^\top A y \le 1", "a matrix"),
        (r"x \le \begin{pmatrix} 1 & y \end{pmatrix}", "environment"),
        (r"a \wedge b \vee c \le 1", "brackets"),
        ("n!! >= 1", "double factorial"),
        (r"x \le 1 \pm y", "each sign"),
        (r"x \le 1 \text{ if } x < 0 \text{ or } x = 1", '"or"'),
        ("2^n > n for all even n >= 1", '"even"'),
        (r"\sum_{i=1}^n a_i + b_i \le 1", "outside it"),
        (r"\sum_{k=1}^n k \le k n", "outside it"),
        (r"\sum_{t=1}^T a_t \le T, a_t \le 1, t \ge 2", "all of them"),
        (r"\sum_{t=1}^T a_t \le T, a_1, \dots, a_{T-1} \le 1", "all of them"),
        (r"a_1 + a_2 \ge 0, a_i \ge 0", "no sequence"),
        (r"\sum_{x \in \mathcal X} p(x) = \sum_{y \in \mathcal Y} q(y)", "one set"),
        (r"\sum_{i \in S} a_i \ge 0", "give a set"),
        (r"\max_x (x - x^2) \le 1", "only over entries"),
        (r"k \le 9, k \in \{1, 3, \dots, 9\}", "steps of one"),
    ],
)
def test_what_would_be_misread_is_refused(formula, problem):
    with pytest.raises(InputError, match=problem):
        as_claim(formula)


@pytest.mark.parametrize(
    ("formula", "note"),
    [
        ("e^-2x <= 1", "x outside the exponent"),
        ("x^1/2 <= 1", "2 outside the exponent"),
        ("√2πn ≥ 1", "π outside the function"),
        (r"\log 2 n \le n", "n outside the function"),
        (r"\log 2T/\delta \le T", "outside the function"),
        ("y ≤ x + 1, (2.3)", "the formula's number"),
        ("x ≤ 1, x > 0 ∧ x < 1", 'is read as "and"'),
        (r"a + b \wedge c \le 1", "min(a + b, c)"),
        ("h(p) ≤ 1", "in nats"),
        ("x ≤ 1 for X > 0", "not in the formula"),
        (r"1/n\sum_i x_i \le 1", "is read as (1/n)·"),
        (r"1/2\log x \le x", "is read as (1/2)·ln(x)"),
        (r"\sigma(-x) \le 1", "a product"),
        ("x2 ≥ 0", "its square is x^2"),
        (r"\epsilon \le \varepsilon", "the same as"),
        (r"1 - x \le e^{-x}, \quad 1 + x \le e^x", "a condition"),
    ],
)
def test_a_choice_is_noted(formula, note):
    assert note in rows(formula)[-1]


def test_the_values_of_norms_indicators_and_sums_over_masses():
    norms = as_claim(r"\|x - y\|_1 + \|x\|_\infty + \|x\|^2 = \langle x, y \rangle")
    assert repr(norms((3, -4), (1, 1))) == "36 = -1"
    assert repr(as_claim(r"\mathbf{1}\{x \le 0\} / 2 = 𝟙[x > 0]")(0)) == "1/2 = 0"
    law = Distribution([Fraction(1, 4), Fraction(3, 4)])
    assert as_claim(r"\sum_i i p_i = 0", "p ∈ Δ")(law).left == Fraction(7, 4)
    assert as_claim(r"\sum_x p(x) \log p(x) = 0")(Distribution([1, 0])).left == 0


@pytest.mark.parametrize(
    ("equation", "x", "y"),
    [("1/x + 1/y = 1", 3, Fraction(3, 2)), ("2x - y/3 = 1", 2, 9), ("xy = 6", 4, Fraction(3, 2))],
)
def test_an_equation_is_solved_for_a_variable(equation, x, y):
    assert as_claim("y <= x", equation)(Fraction(x)).left == y


def test_solving_an_equation_neither_adds_nor_loses_a_case():
    assert rows("y <= x", "xy = 0")[-1] == "x·y = 0"
    for conditions, x in ((["xy = 1"], 0), (["x + y = 1", "y > 0"], 1)):
        with pytest.raises(InputError, match="is not met"):
            as_claim("y <= x", *conditions)(Fraction(x))


def test_a_chain_with_dots_orders_the_entries():
    subject = as_claim(r"\sum_t a_t \le T", r"1 \ge a_1 \ge \dots \ge a_T")
    assert subject((1, 0, 0)).left == 1
    for entries in ((1, 0, 1), (2, 0, 0)):
        with pytest.raises(InputError, match="is not met"):
            subject(entries)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("Σ 1/√t ≤ 2√T", ()),
        ("Σ a_t/√(Σ_{s≤t} a_s) ≤ 2√(Σ a_t)", "a_t > 0"),
        (r"-\sum_i p_i \log p_i \le \log n", r"\sum_i p_i = 1, p_i \ge 0"),
        (r"(\sum_i p_i x_i)^2 \le \sum_i p_i x_i^2", r"p \in \Delta"),
        (r"(\sum_i a_i b_i)^2 \le \sum_i a_i^2 \sum_i b_i^2", ()),
    ],
)
def test_sums_are_proved_for_every_length(formula, given):
    assert verify.ask(formula, given, instances=100).verdict == "proved"
