import runpy
import sys
from fractions import Fraction

import pytest

from constructions.smoothness.ladders import LADDERS
from tests.verify.cli.measuring import (
    EXAMPLES,
    answer,
    envelope_of,
    game_value,
    most_sets,
    refusal,
    run,
    threshold_table,
)


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_function_of_the_users_against_brute_force():
    path = EXAMPLES / "windows.py"
    rungs = answer("ladder", f"{path}:windows", "--sizes=1-3,8", "--epsilon=3/4", "--horizon=2")
    assert [rung["n"] for rung in rungs["rungs"]] == [1, 2, 3, 8]
    for rung in rungs["rungs"]:
        n = rung["n"]
        rows = runpy.run_path(str(path))["windows"](n)
        [found] = rung["fragmentation"]
        assert found["lower"] == found["upper"] == most_sets(envelope_of(rows), n, Fraction(3, 4))
        assert Fraction(rung["sigma"]) == 1 / sum(map(max, zip(*rows, strict=True)))
        assert Fraction(rung["minimax_regret"]) == game_value(rows, threshold_table(n), 2)


@pytest.mark.parametrize("name", LADDERS)
def test_every_named_ladder_is_listed_and_runs(name):
    assert name in run("ladder").out
    first, last = answer("ladder", name, "--sizes=1,5", "--horizon=2")["rungs"]
    assert (first["sigma"], first["fragmentation"][0]["upper"]) == ("1", 1)
    assert (last["minimax_regret"] is None) == bool(last["skipped"]) == (name == "square-root")


def test_exports_and_plot(tmp_path):
    table, tex, plot = (tmp_path / name for name in ("l.csv", "l.tex", "l.png"))
    command = ["ladder", "diracs", "--sizes=1,3", "--epsilon=1/2", "--horizon=2"]
    assert run(*command, "--csv", table, "--latex", tex, "--plot", plot).status == 0
    assert table.read_text("utf-8").splitlines()[1:] == [
        "1,1,1,1,1,1/2,0.5",
        "3,3,3,1/3,0.333333333333,1,1",
    ]
    assert r"3 & 3 & 1/3 & 1 \\" in tex.read_text("utf-8")
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_game_that_is_too_large_leaves_the_rest_of_the_row():
    [rung] = answer("ladder", "smooth", "--sizes=16", "--horizon=1000000")["rungs"]
    assert (rung["fragmentation"][0]["lower"], rung["minimax_regret"]) == (8, None)
    assert "too large" in rung["skipped"]["minimax_regret"]


def test_the_users_prints_stay_off_standard_output(tmp_path):
    (tmp_path / "mine.py").write_text("print('loading')\ndef counts(n): print(n); return [[2] * n]")
    found = answer("ladder", f"{tmp_path}/mine.py:counts", "--sizes=4", "--normalize")
    assert found["rungs"][0]["fragmentation"][0]["lower"] == 4


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def U(n):\n    return 1 // 0", "mine.py, line 2, in U(2): ZeroDivisionError"),
        ("def U(n): return [[1] * n]", "in U(2): row 1 sums to 2, not 1"),
        ("def U(n): raise SystemExit(1)", "SystemExit"),
        ("def U(n:", "SyntaxError"),
        ("U = 3", "defines no function 'U'"),
    ],
)
def test_a_fault_in_the_users_file_is_bad_input(tmp_path, source, words):
    (tmp_path / "mine.py").write_text(source)
    assert words in refusal("ladder", f"{tmp_path}/mine.py:U")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dirac"], "name one of diracs"),
        (["diracs", "--sizes=0"], "--sizes"),
        (["diracs", "--sizes=1-999999999"], "limit"),
        (["diracs", "--class=table.csv"], "no class that grows"),
    ],
)
def test_refusals(arguments, words):
    assert words in refusal("ladder", *arguments)
