import json
import subprocess
import sys

import pytest

from tests import command as real
from tests.command import claims_by_id, claims_file
from tests.verify.cli.in_process import smoothcheck

LEMMAS = '''
@claim(p=distributions(), q=distributions())
def pinsker(p, q):
    """2·TV(p, q)² ≤ KL(p ‖ q), in nats."""
    require("p and q differ", p != q)
    return le(2 * total_variation(p, q) ** 2, kl(p, q))

@claim(p=distributions(), q=distributions())
def symmetric(p, q):
    print("a claim's print")
    return le(note("forwards", kl(p, q)), kl(q, p))
'''


def test_a_file_is_settled_and_its_json_stands_alone(tmp_path):
    arguments = ("--json", "--out", tmp_path / "out", "--instances", 500, "--no-solver")
    done = real.smoothcheck("check", claims_file(tmp_path, LEMMAS), *arguments, "--workers", 1)
    claims = claims_by_id(done)
    assert done.returncode == 1
    assert json.loads(done.stdout)["format"] == 1
    assert (claims["pinsker"]["verdict"], claims["pinsker"]["witness"]) == ("tested", None)
    assert claims["pinsker"]["applicable"] > 100
    assert claims["symmetric"]["witness"]["inputs"]["p"] == ["1/2", "1/2"]
    assert "a claim's print" in done.stderr
    saved = json.loads((tmp_path / "out/witnesses/symmetric.json").read_text("utf-8"))
    assert saved == claims["symmetric"]["witness"]


def test_the_terminal_shows_a_worked_example(tmp_path):
    done = smoothcheck("check", f"{claims_file(tmp_path, LEMMAS)}::symmetric", "--instances", 200)
    assert "symmetric: refuted" in done.stdout
    assert "p = (1/2, 1/2)" in done.stdout
    assert "forwards = " in done.stdout
    assert "pinsker" not in done.stdout


@pytest.mark.slow
def test_workers_and_hash_seeds_do_not_change_the_result(tmp_path, monkeypatch):
    source = LEMMAS + (
        "@claim(p=distributions(points=['a', 'bb', 'ccc']))\n"
        "def labels(p):\n"
        "    return le(p[pick('x', {'a', 'bb', 'ccc'})], Fraction(9, 10))\n"
        "more = [pinsker.variant(id=f'copy-{i}', instances=100) for i in range(3)]\n"
    )
    outputs = set()
    for workers in (1, 3):
        monkeypatch.setenv("PYTHONHASHSEED", str(workers))
        arguments = (
            "--json",
            "--seed",
            3,
            "--workers",
            workers,
            "--instances",
            1200,
            "--no-solver",
        )
        outputs.add(real.smoothcheck("check", claims_file(tmp_path, source), *arguments).stdout)
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n", "has no claims"),
        ("THIRD = Fraction(1 / 3)\n", "line 4: Fraction(1 / 3) takes a rounded float"),
        ("def f(:\n    pass\n", "lemmas.py, line 4: SyntaxError"),
        ("import nowhere\n", "lemmas.py, line 4: ModuleNotFoundError"),
        ("raise SystemExit(0)\n", "tried to end the program"),
        ("@claim(x=rationals(0, 0.5))\ndef f(x): return True\n", "Fraction(1, 2)"),
        ("@claim\ndef f(x): return True\n", "'x' of f has no domain"),
        ("a = unchecked('a', '', 'why')\nb = unchecked('a', '', 'why')\n", "used 2 times"),
        (
            "@claim(n=integers(1, 2))\ndef f(n): return False\n" * 2,
            "'f' is used 2 times",
        ),
    ],
)
def test_a_faulty_file_is_bad_input(tmp_path, source, message):
    done = smoothcheck("check", claims_file(tmp_path, source))
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lemma-2.overlop"], "did you mean lemma-2.overlap"),
        (["missing.py"], "cannot read missing.py"),
        (["lemma-2", "--constant", "0"], "must be positive"),
        (["lemma-2", "--workers", "0"], "--workers"),
    ],
)
def test_bad_usage_is_status_2(arguments, message):
    done = smoothcheck("check", *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_mistakes_in_claims_get_help_and_status_3(tmp_path):
    source = """
        @claim(p=distributions(), q=distributions(space="Y"))
        def mixes(p, q):
            return le(total_variation(p, q), 1)

        @claim(n=integers(1, 9))
        def never(n):
            require("n is negative", n < 0)
            return True

        @claim(n=integers(1, 9))
        def raises(n):
            return [1, 2][n] > 0
    """
    done = smoothcheck("check", claims_file(tmp_path, source))
    assert done.returncode == 3
    assert "SpaceMismatchError" in done.stdout
    assert 'No instance met the premise "n is negative"' in done.stdout
    assert "lemmas.py, line 15:  return [1, 2][n] > 0" in done.stdout
    assert "n = 2" in done.stdout


HOSTILE = """
import os, signal

@claim(n=integers(1, 9))
def fine(n):
    return le(n, 9)

@claim(n=integers(1, 9))
def loops(n):
    while n == 3:
        n += 0
    return True

@claim(n=integers(1, 9))
def holds_the_interpreter(n):
    return sum(range(10**15)) > 0

@claim(n=integers(1, 9))
def exits(n):
    os._exit(7)

@claim(n=integers(1, 9))
def dies(n):
    os.kill(os.getpid(), signal.SIGKILL)

@claim(n=integers(1, 9))
def last(n):
    return le(n, 9)
"""


@pytest.mark.slow
def test_claims_that_hang_or_crash_take_no_other_with_them(tmp_path):
    arguments = ("--json", "--time-limit", 8, "--workers", 2, "--no-solver")
    done = real.smoothcheck("check", claims_file(tmp_path, HOSTILE), *arguments)
    claims = claims_by_id(done)
    assert done.returncode == 3
    assert [claim["verdict"] for claim in claims.values()] == [
        *("tested", "undecided", "undecided", "error", "error", "tested")
    ]
    assert claims["loops"]["cut_short"]
    assert claims["loops"]["error"]["inputs"][0]["text"] == "3"
    assert "n" in claims["loops"]["error"]["line"]
    assert "status 7" in claims["exits"]["error"]["message"]


def test_claims_made_in_a_loop_are_all_checked(tmp_path):
    source = """
        for k in (0, 1):
            @claim(id=f"below-{k}", x=rationals(0, 1))
            def below(x, k=k):
                return le(x, k)
    """
    claims = claims_by_id(smoothcheck("check", claims_file(tmp_path, source), "--json"))
    assert (claims["below-0"]["verdict"], claims["below-1"]["verdict"]) == ("refuted", "proved")


def test_editing_the_file_during_a_run_changes_nothing(tmp_path):
    source = """
        import pathlib

        @claim(n=integers(1, 9))
        def bounded(n):
            return le(n, 9)

        file = pathlib.Path(__file__)
        file.write_text(file.read_text().replace("le(n, 9)", "le(n, 0)"))
    """
    done = smoothcheck("check", claims_file(tmp_path, source), "--no-solver", "--time-limit", 600)
    assert done.returncode == 0


def test_users_text_cannot_drive_the_terminal_or_leave_the_folder(tmp_path):
    source = r"""
        @claim(id="../[bold]up", p=distributions(points=["\x1b[2J", "[/red]"]))
        def labelled(p):
            "A [link=x]docstring[/link] \x1b[31m"
            return le(p[pick("x", p.space)], 0)
    """
    done = smoothcheck("check", claims_file(tmp_path, source), "--out", tmp_path / "a/out")
    assert "\x1b" not in done.stdout
    assert "../[bold]up: refuted" in done.stdout
    assert "[link=x]docstring[/link]" in done.stdout
    assert [path.name for path in (tmp_path / "a").iterdir()] == ["out"]
    assert len(list((tmp_path / "a/out/witnesses").iterdir())) == 2


def test_a_users_paper_gets_statuses_and_findings(tmp_path):
    source = """
        @claim(id="lemma-1.statement", n=integers(1, 9))
        def statement(n):
            return le(n, 9)

        @claim(id="lemma-1.halving", n=integers(1, 9))
        def halving(n):
            return le(n, 5)

        slip = Finding("A wrong constant", ["lemma-1.halving"], severity="typo")
    """
    paper = claims_file(tmp_path, source)
    done = smoothcheck("review", paper, "--json")
    assert done.returncode == 0
    assert [(r["id"], r["status"]) for r in json.loads(done.stdout)["results"]] == [
        ("lemma-1", "step-false")
    ]
    assert "typo  A wrong constant" in smoothcheck("review", paper).stdout
    assert "lemma-1.halving" in smoothcheck("list", paper).stdout


def test_a_review_with_a_claim_in_error_is_status_3(tmp_path):
    paper = claims_file(tmp_path, "@claim(n=integers(1, 9))\ndef forgot(n):\n    le(n, 9)\n")
    done = smoothcheck("review", paper)
    assert done.returncode == 3
    assert "return it, or yield it" in done.stdout


def test_probe_drops_premises_and_reports_the_closest_instance(tmp_path):
    done = smoothcheck(
        "probe", f"{claims_file(tmp_path, LEMMAS)}::pinsker", "--json", "--instances", 600
    )
    [found] = json.loads(done.stdout)["probes"]
    assert done.returncode == 0
    assert [(p["name"], p["witness"]) for p in found["premises"]] == [("p and q differ", None)]
    assert found["extremes"][0]["ratio"] > 0.99


@pytest.mark.slow
def test_the_same_file_runs_under_pytest(tmp_path):
    source = LEMMAS + "from verify.paper.definition_6 import monotone\n"
    command = [
        sys.executable,
        "-m",
        "pytest",
        claims_file(tmp_path, source),
        "--claim-instances=300",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "1 failed, 1 passed" in done.stdout
    assert "p = (1/2, 1/2)" in done.stdout


def test_help_loads_nothing_heavy():
    heavy = "{'numpy', 'sympy', 'z3', 'flint', 'networkx', 'matplotlib', 'hypothesis', 'joblib'}"
    code = f"import sys, constructions, verify.cli.main; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
