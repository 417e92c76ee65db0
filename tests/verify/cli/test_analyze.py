import csv
import json
import subprocess
import sys
import time
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions.smoothness import profiles
from tests.command import smoothcheck
from tests.strategies import laws_on, scales, small_families, spaces
from tests.verify.cli.measuring import (
    EXAMPLES,
    ROOT,
    answer,
    envelope_of,
    mass,
    most_sets,
    refusal,
    run,
    saved,
    subsets,
)
from verify.cli import result_options

REGIMES = EXAMPLES / "regimes.csv"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("analyze")


def check_profile(document, envelope, n):
    for found in document["fragmentation"]:
        epsilon, sets = Fraction(found["epsilon"]), found["sets"]
        assert found["lower"] == found["upper"] == len(sets) == most_sets(envelope, n, epsilon)
        assert all(envelope(tuple(points)) >= epsilon for points in sets)
        assert len({x for points in sets for x in points}) == sum(map(len, sets))
    for base in document["bases"]:
        measure, steps = base["measure"], base["tolerance"]["lower"]
        assert mass(measure, range(n)) == 1
        assert base["tolerance"]["exact"]
        ratios = (mass(measure, [x]) / envelope((x,)) for x in range(n) if envelope((x,)))
        assert Fraction(base["sigma"]) == min(ratios)
        pairs = [(mass(measure, A), envelope(A)) for A in subsets(n)]
        for z in {z for z, _ in pairs} | {Fraction(z) for z, _ in steps}:
            shown = [Fraction(value) for start, value in steps if Fraction(start) <= z][-1]
            assert shown == max(value for cost, value in pairs if cost <= z)


@pytest.mark.slow
@settings(max_examples=30)
@given(small_families(), st.lists(scales, min_size=1, max_size=2), st.data())
def test_a_listed_family_against_brute_force(folder, family, epsilons, data):
    base, n = data.draw(laws_on(family.space)), len(family.space)
    document = answer(
        "analyze",
        saved(folder / "family.csv", family),
        *(f"--epsilon={epsilon}" for epsilon in epsilons),
        f"--base={saved(folder / 'base.csv', [base])}",
    )
    assert [Fraction(found["epsilon"]) for found in document["fragmentation"]] == epsilons
    check_profile(document, envelope_of(family), n)
    bases = {entry["name"]: entry for entry in document["bases"]}
    assert list(map(Fraction, bases["given"]["measure"])) == list(base)
    average = [sum(column) / len(family) for column in zip(*family, strict=True)]
    assert list(map(Fraction, bases["average"]["measure"])) == average
    assert Fraction(bases["best σ"]["sigma"]) == max(Fraction(b["sigma"]) for b in bases.values())


@settings(max_examples=20)
@given(small_families(max_points=4))
def test_the_breakpoints_are_all_the_scales_where_n_changes(folder, family):
    document = answer("analyze", saved(folder / "family.csv", family), "--no-bases")
    envelope, n = envelope_of(family), len(family.space)
    levels = sorted({envelope(A) for A in subsets(n)} - {0})
    largest = {most_sets(envelope, n, level): level for level in levels}
    assert {f["lower"]: Fraction(f["epsilon"]) for f in document["fragmentation"]} == largest


@settings(max_examples=20)
@given(spaces(4).flatmap(laws_on), scales, st.sampled_from(["sigma", "radius", "tolerance"]))
def test_a_constraint_against_brute_force(folder, base, scale, kind):
    def envelope(points):
        z = mass(base, points)
        return min(1, z + scale if kind == "radius" else z / scale) if points else 0

    value = f"{scale}:1" if kind == "tolerance" else scale
    document = answer("analyze", saved(folder / "base.csv", [base]), f"--{kind}={value}")
    check_profile(document, envelope, len(base))


def test_the_installed_command_prints_only_json_on_standard_output(tmp_path):
    path = saved(tmp_path / "titled.csv", [["Two members"], ["é", "b"], [1, 0], [0, 1]])
    done = smoothcheck("analyze", path, "--epsilon", "50%", "--json")
    expected = {"epsilon": "1/2", "lower": 2, "upper": 2, "sets": [["é"], ["b"]]}
    assert json.loads(done.stdout)["fragmentation"] == [expected]
    assert "skipped as a title" in done.stderr


def test_an_irrational_envelope_skips_only_the_lemmas(tmp_path):
    path = saved(tmp_path / "base.csv", [["1/2", "1/4", "1/4"]])
    document = answer("analyze", path, "--tolerance", "z^1/2", "--plot", tmp_path / "plot.png")
    assert [found["lower"] for found in document["fragmentation"]] == [1, 2, 3]
    assert [bool(base["skipped"]) for base in document["bases"]] == [False, False, True, True]
    assert "≈0.7071" in run("analyze", path, "--tolerance", "z^1/2").out


def test_an_interval_is_never_shown_as_a_value(tmp_path):
    random = Random(0)
    rows = [[random.randint(1, 999) for _ in range(60)] for _ in range(4)]
    command = ["analyze", saved(tmp_path / "wide.csv", rows), "--normalize", "--epsilon=1/10"]
    command += ["--effort=0", "--no-bases"]
    [found] = answer(*command)["fragmentation"]
    lower, upper = found["lower"], found["upper"]
    assert lower < upper
    files = [f"--{kind}={tmp_path / name}" for kind, name in [("csv", "n.csv"), ("latex", "n.tex")]]
    assert f"[{lower}, {upper}]" in run(*command, *files, "--plot", tmp_path / "n.svg").out
    assert f"1/10,0.1,{lower},{upper}," in (tmp_path / "n.csv").read_text("utf-8")
    assert f"{{[}}{lower}, {upper}{{]}}" in (tmp_path / "n.tex").read_text("utf-8")
    assert "an interval" in (tmp_path / "n.svg").read_text("utf-8")


def test_a_part_past_the_limits_is_skipped_and_the_rest_reported(monkeypatch):
    monkeypatch.setattr(profiles, "MAX_MASSES_FOR_BASES", 5)
    document = answer("analyze", REGIMES, "--epsilon=2/5")
    best = document["bases"][1]
    assert (document["fragmentation"][0]["lower"], best["sigma"]) == (4, "20/41")
    assert best["tolerance"] is None
    assert "limit" in best["skipped"]["tolerance"]
    assert "Skipped: the family has 15 positive masses" in run("analyze", REGIMES).out


def test_each_certificate_is_confirmed_by_the_checker(tmp_path):
    answer("analyze", REGIMES, "--epsilon=2/5", "--certificate", tmp_path / "one.json")
    answer("analyze", REGIMES, "--epsilon=1", "--epsilon=1/2", "--certificate", tmp_path / "n.json")
    for name, value in [("one", "N(2/5) = 4"), ("n-1", "N(1) = 1"), ("n-2", "N(1/2) = 3")]:
        checker = [sys.executable, ROOT / "verify/check_certificate.py", tmp_path / f"{name}.json"]
        assert value in subprocess.check_output(checker, encoding="utf-8")


def test_labels_stay_text(tmp_path):
    labels = ["=1+1", "[red]x[/red]", "\x1b[2J", r"\input{x}_$%", "@a;-b"]
    path = tmp_path / r"$\undefined$.json"
    path.write_text(json.dumps({"points": labels, "members": [["1/5"] * 5]}))
    table, tex, plot = (tmp_path / name for name in ("t.csv", "t.tex", "t.pdf"))
    done = run("analyze", path, "--csv", table, "--table=bases", "--latex", tex, "--plot", plot)
    assert done.status == 0, done.err
    assert "[red]x[/red]" in done.out
    assert "\x1b" not in done.out
    points = [row[0] for row in csv.reader(table.read_text("utf-8").splitlines())][1:]
    assert points == ["'=1+1", "[red]x[/red]", r"\x1b[2J", r"\input{x}_$%", "'@a;'-b"]
    assert r"\textbackslash{}input\{x\}\_\$\%" in tex.read_text("utf-8")
    assert r"\input" not in tex.read_text("utf-8")
    assert plot.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([EXAMPLES / "counts.csv"], "row 2 ('office') sums to 1055, not 1"),
        ([EXAMPLES / "counts.csv"], "--normalize"),
        ([EXAMPLES / "absent.csv"], "cannot be read"),
        ([REGIMES, "--epsilon=0"], "--epsilon must lie in (0, 1]"),
        ([REGIMES, "--epsilon=1e-999999999"], "limit on exponents"),
        ([REGIMES, "--sigma=1/2"], "one distribution is needed"),
        ([REGIMES, "--tolerance=sqrt"], "no tolerance function"),
        ([REGIMES, "--base", EXAMPLES / "smooth.json"], "describes a family"),
        ([REGIMES, "--plot=curves.bmp"], ".png"),
        ([REGIMES, "--encoding=rot13"], "not a known text encoding"),
    ],
)
def test_refusals(arguments, words):
    assert words in refusal("analyze", *arguments)


def test_the_input_is_not_overwritten(tmp_path):
    path = saved(tmp_path / "family.csv", [[1]])
    assert "would overwrite" in refusal("analyze", path, "--csv", path)
    assert path.read_text() == "1\n"


def test_long_work_is_logged_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(result_options, "_SECONDS_BETWEEN_LINES", 0.01)
    with result_options.shown_progress() as progress:
        progress("N(1/4)")
        for _ in range(3000):
            time.sleep(0.01)
            if "working on N(1/4)" in capsys.readouterr().err:
                return
    pytest.fail("no progress was shown")
