import json

import pytest

import verify
from tests.verify.cli.in_process import smoothcheck


def test_a_true_formula_is_read_back_and_proved():
    done = smoothcheck("ask", r"\ln(1+x) \le x", "--given", "x > -1")
    assert done.returncode == 0
    assert done.stdout.index("x > -1, real") < done.stdout.index("formula: proved")


def test_json_is_that_of_check_and_the_reading_goes_aside():
    done = smoothcheck("ask", "-n^2 + n^3 >= -1", "--integer", "n", "--json")
    [outcome] = json.loads(done.stdout)["claims"]
    assert (done.returncode, outcome["witness"]["inputs"]) == (1, {"n": -1})
    assert "n is any integer" in done.stderr


def test_an_undefined_side_is_shown_with_the_condition_that_mends_it():
    done = smoothcheck("ask", r"\ln(1+x) \le x + 1/(y-2)^2")
    assert (done.returncode, "formula.py" in done.stdout) == (3, False)
    assert "\n  ^^^^^^^^\n" in done.stdout
    assert "add --given 'x > −1' --given '(y − 2)^2 ≠ 0'" in done.stdout
    assert verify.ask(r"\ln(1+x) \le x + 1/(y-2)^2", ["x > −1", "(y − 2)^2 ≠ 0"]).passed


def test_a_division_by_zero_is_shown_in_its_place():
    assert "x + 1/0 <= 1\n      ^^^" in verify.ask("x + 1/0 <= 1").reason


def test_a_mistake_exits_2():
    done = smoothcheck("ask", "x + <= 1")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "      ^^")


def test_the_saved_claim_is_the_one_that_was_checked(tmp_path):
    arguments = ("ask", "sqrt(x) <= x", "--given", "x > 0", "--save", "root.py", "--out", "out")
    assert smoothcheck(*arguments, cwd=tmp_path).returncode == 1
    assert smoothcheck("check", "root.py", cwd=tmp_path).returncode == 1
    replay = ("replay", "out/witnesses/formula.json", "--claims", "root.py")
    assert smoothcheck(*replay, cwd=tmp_path).returncode == 1
    saved = (tmp_path / "root.py").read_bytes()
    done = smoothcheck("ask", "x <= x", "--save", "root.py", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "root.py").read_bytes()) == (2, saved)


def test_a_second_formula_may_use_the_same_folder(tmp_path):
    for formula in ("x <= 0", "x <= 1"):
        assert smoothcheck("ask", formula, "--out", tmp_path).returncode == 1
    assert "x ≤ 1" in (tmp_path / "formula.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("formula", "given", "verdict"),
    [
        ("I(X;Z) <= I(X;Y)", "X -> Y -> Z", "proved"),
        pytest.param("I(X;Y|Z) <= I(X;Y)", (), "refuted", marks=pytest.mark.slow),
        ("KL(p||q) <= TV(p,q)", (), "refuted"),
        (r"\sum_{t=1}^T 1/t \le 3", (), "refuted"),
        ("2 <= 1 + 1", (), "proved"),
    ],
)
def test_the_function(formula, given, verdict):
    assert verify.ask(formula, given).verdict == verdict
