from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions.learning.game import exact_regret
from tests.strategies import small_families
from tests.verify.cli.measuring import (
    EXAMPLES,
    answer,
    game_value,
    refusal,
    run,
    saved,
    threshold_table,
)

DIRACS = EXAMPLES / "diracs.json"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("game")


@settings(max_examples=30)
@given(small_families(max_points=3), st.integers(1, 3), st.data())
def test_all_three_regrets_against_brute_force(folder, family, horizon, data):
    n, rows = len(family.space), [member.masses for member in family]
    tables = st.lists(st.tuples(*[st.integers(0, 1)] * n), min_size=1, max_size=4, unique=True)
    own = data.draw(st.none() | tables)
    functions = own or threshold_table(n)
    name = saved(folder / "class.csv", own) if own else "thresholds"
    found = answer("game", saved(folder / "U.csv", rows), "--class", name, "--horizon", horizon)

    def erm(losses, x):
        return functions[losses.index(min(losses))][x]

    def hedge(losses, x):
        weights = [Fraction(found["hedge_base"]) ** loss for loss in losses]
        return sum(w * f[x] for w, f in zip(weights, functions, strict=True)) / sum(weights)

    for key, predict in [("minimax_regret", None), ("erm_regret", erm), ("hedge_regret", hedge)]:
        assert Fraction(found[key]) == game_value(rows, functions, horizon, predict)


def test_a_class_is_matched_to_the_points_by_label(tmp_path):
    family = saved(tmp_path / "family.csv", [["a", "b"], [1, 0]])
    for header, regret in [(["a", "b"], "1/2"), (["b", "a"], "0")]:
        table = saved(tmp_path / "class.csv", [header, [0, 0], [1, 0]])
        assert answer("game", family, "--class", table, "--horizon=1")["minimax_regret"] == regret


@pytest.mark.parametrize(
    ("name", "size", "dimension"),
    [("intervals", 7, 2), ("singletons", 3, 1), ("all", 8, 3), ("thresholds:2", 6, 2)],
)
def test_named_classes(name, size, dimension):
    found = answer("game", DIRACS, "--class", name, "--horizon=1")
    assert (found["functions"], found["vc_dimension"]) == (size, dimension)


def test_a_learner_past_the_limits_is_skipped(monkeypatch, tmp_path):
    monkeypatch.setattr(exact_regret, "MAX_BRANCHES", 10)
    found = answer("game", DIRACS, "--horizon=5", "--csv", tmp_path / "game.csv")
    assert (found["minimax_regret"], found["erm_regret"]) == ("11/8", None)
    assert "limit" in found["skipped"]["erm_regret"]
    assert "minimax,11/8,1.375,11/40,0.275\nERM,,,,\n" in (tmp_path / "game.csv").read_text()


def test_the_terminal_gives_the_exact_value_beside_a_rounded_one():
    command = ["game", EXAMPLES / "regimes.csv", "--class", EXAMPLES / "alarms.csv", "--horizon=3"]
    assert answer(*command)["minimax_regret"] in run(*command).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--horizon=1000000000"], "too large"),
        (["--horizon=0"], "--horizon"),
        (["--horizon=2", "--class=treshold"], "no file and no class"),
        (["--horizon=2", "--class", EXAMPLES / "alarms.csv"], "6 points, but the family has 3"),
    ],
)
def test_refusals(arguments, words):
    assert words in refusal("game", DIRACS, *arguments)
