"""What a run says, and what it leaves in its folder."""

import html
import io
import json
import re
import shlex
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import pytest

from constructions.errors import InputError
from tests.command import claims_by_id, claims_file
from tests.verify.cli.in_process import smoothcheck
from tests.verify.cli.measuring import EXAMPLES
from tests.verify.report.samples import refuted
from verify import check, claim, integers, le, read_report, replay, review
from verify.engine.refutation import Refutation
from verify.evaluation.options import SETTINGS
from verify.outcomes.error import ErrorReport
from verify.outcomes.outcome import Outcome
from verify.outcomes.proof import ProofReport
from verify.outcomes.review import Review
from verify.processes.children import ChildStopped
from verify.report.documents.folder import reserved_folder, write_folder

OURS = "lemma-17.block-size"
QUICK = ("--instances", 200, "--no-solver")
FALSE = '@claim(id="%s", n=integers(1, 9))\ndef bound(n):\n    return le(n, 5)\n'


def replayed(out):
    page = (out / "report.html").read_text("utf-8")
    commands = map(html.unescape, re.findall(r'class="command">(.*?)<', page))
    return [smoothcheck(*shlex.split(command)[1:], cwd=out) for command in commands]


def test_a_crash_behind_a_refutation_shows_and_accuses_nobody(tmp_path):
    source = """
        @claim(id="lemma-1", T=integers(1))
        def hidden_crash(T):
            return le(1, 0) if T == 1 else le(misspelt, T)
    """
    done = smoothcheck("review", claims_file(tmp_path, source), *QUICK, "--out", tmp_path / "out")
    assert done.returncode == 3
    assert "NameError" in done.stdout
    found = read_report(tmp_path / "out/report.json")
    assert (found.results[0].status, found.findings) == ("unchecked", ())
    assert "misspelt" in (tmp_path / "out/report.md").read_text("utf-8")


def test_steps_alone_do_not_clear_a_result(tmp_path):
    source = FALSE.replace("5", "9") % "lemma-2.easy-step"
    done = smoothcheck("review", claims_file(tmp_path, source), *QUICK, "--out", tmp_path / "out")
    markdown = (tmp_path / "out/report.md").read_text("utf-8")
    assert "the statement has no claim" in done.stdout
    assert "No fault found" not in markdown
    assert "the statement itself is not checked: Lemma 2" in markdown


def test_ids_may_coincide_and_every_replay_command_works(tmp_path):
    (tmp_path / "other").mkdir()
    files = [claims_file(folder, FALSE % OURS) for folder in (tmp_path, tmp_path / "other")]
    files.append(claims_file(tmp_path, FALSE % "lemma-2.mine", "second.py"))
    out = tmp_path / "out"
    done = smoothcheck("check", OURS, *files, *QUICK, "--json", "--out", out)
    assert list(claims_by_id(done)) == [
        OURS,
        f"{tmp_path.name}/lemmas.py::{OURS}",
        f"other/lemmas.py::{OURS}",
        "lemma-2.mine",
    ]
    replays = replayed(out)
    assert len(replays) >= 4
    assert {(done.returncode, done.stderr) for done in replays} == {(1, "")}
    smoothcheck("check", files[-1], *QUICK, "--out", out)
    assert [path.name for path in (out / "witnesses").iterdir()] == ["lemma-2.mine.json"]


def test_a_file_is_copied_where_the_way_to_it_would_name_the_user(tmp_path, monkeypatch):
    (home := tmp_path / "someone").mkdir()
    monkeypatch.setattr(Path, "home", lambda: home)
    (home / "limits_of_someone.py").write_text("LIMIT = 5\n")
    file = claims_file(home, "import limits_of_someone\n" + FALSE % "bound")
    smoothcheck("check", file, *QUICK, "--out", tmp_path / "out")
    assert (tmp_path / "out/claims/1/limits_of_someone.py").exists()
    assert "someone/" not in (tmp_path / "out/report.html").read_text("utf-8")
    assert [done.returncode for done in replayed(tmp_path / "out")] == [1]


def test_a_users_witness_is_not_replayed_on_our_claim(tmp_path):
    smoothcheck("check", claims_file(tmp_path, FALSE % OURS), *QUICK, "--out", tmp_path / "out")
    file = tmp_path / f"out/witnesses/{OURS}.json"
    assert json.loads(file.read_bytes())["origin"] == {"built_in": False, "file": "lemmas.py"}
    done = smoothcheck("replay", file)
    assert done.returncode == 2
    assert "in lemmas.py; name the file" in done.stderr
    with pytest.raises(InputError, match=r"in lemmas\.py"):
        replay(file)


@claim(id=OURS, n=integers(1, 9))
def namesake(n):
    yield le(n, 5, "small")
    yield le(n, 9, "bounded")


def test_ids_may_coincide_in_a_list():
    found = review([OURS, namesake], instances=200, solver=False)
    assert [outcome.witness.origin.built_in for outcome in found.claims] == [True, False]


def stop_in_shrinking(monkeypatch, error):
    def shrink(*_):
        raise error

    monkeypatch.setattr(Refutation, "refine", shrink)


def test_a_step_that_failed_before_a_time_limit_is_not_faultless(monkeypatch):
    stop_in_shrinking(monkeypatch, ChildStopped(ErrorReport("too long"), timed_out=True))
    assert [step.name for step in check(namesake).steps if step.witness] == ["small"]


def test_a_boundary_witness_that_was_cut_short_does_not_make_a_statement_false(monkeypatch):
    @claim(id="lemma-1", n=integers(1, 9))
    def fails_at_one(n):
        return le(2, n)

    stop_in_shrinking(monkeypatch, ChildStopped(ErrorReport("too long"), timed_out=True))
    assert review([fails_at_one]).results[0].status == "boundary-only"


def test_a_refutation_shows_and_is_kept_before_shrinking_ends(tmp_path, monkeypatch):
    stop_in_shrinking(monkeypatch, KeyboardInterrupt())
    done = smoothcheck("check", claims_file(tmp_path, FALSE % "a"), "--out", tmp_path / "out")
    assert done.returncode == 130
    assert "a is refuted" in done.stderr
    assert (tmp_path / "out/witnesses/a.json").exists()


@pytest.mark.parametrize("name", ["report.md", "report.html", "report.json"])
def test_a_file_that_is_not_ours_is_refused_before_the_work(tmp_path, name):
    (tmp_path / name).write_text("# Review of my own")
    done = smoothcheck("check", claims_file(tmp_path, FALSE % "a"), "--out", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert (tmp_path / name).read_text() == "# Review of my own"


def test_an_edited_report_is_kept_and_an_unedited_one_is_replaced(tmp_path):
    command = ("check", claims_file(tmp_path, FALSE % "a"), *QUICK, "--out", tmp_path)
    smoothcheck(*command)
    assert "note:" not in smoothcheck(*command).stderr
    for name in ("report.md", "witnesses/a.json"):
        with (tmp_path / name).open("a") as file:
            file.write("My remark.")
    assert "is kept as" in smoothcheck(*command).stderr
    for name in ("earlier-reports/report.md", "earlier-witnesses/a.json"):
        assert (tmp_path / name).read_text("utf-8").endswith("My remark.")


def test_two_runs_do_not_share_a_folder(tmp_path):
    command = ("check", claims_file(tmp_path, FALSE % "a"), *QUICK, "--out", tmp_path)
    with reserved_folder(tmp_path):
        assert "another run is writing" in smoothcheck(*command).stderr
    assert smoothcheck(*command).returncode == 1


def test_ids_that_a_disk_would_confuse_get_different_files(tmp_path):
    names = ["Bound", "bound", "aux"]
    write_folder(Review("A", tuple(map(refuted, names))), tmp_path)
    files = {path.stem.lower() for path in (tmp_path / "witnesses").iterdir()}
    assert len(files) == 3
    assert "aux" not in files


def test_a_certificate_is_saved_and_set_aside_like_a_witness(tmp_path):
    proof = ProofReport("all x", certificate={"kind": "proof", "claim": "a"})
    proved = Outcome("a", "proved", proof=proof)
    write_folder(Review("A", (proved,)), tmp_path)
    write_folder(Review("A", (replace(proved, proof=None),)), tmp_path)
    assert json.loads((tmp_path / "earlier-proofs/a.json").read_bytes())["kind"] == "proof"
    assert not (tmp_path / "proofs/a.json").exists()


def test_a_certificate_replays_until_its_claim_changes(tmp_path):
    source = """
        @claim(p=joint_distributions("X", "Y"))
        def subadditive(p):
            return le(entropy(p), entropy(marginal(p, 0)) + entropy(marginal(p, 1)))
    """
    out = tmp_path / "out"
    smoothcheck("check", claims_file(tmp_path, source), "--instances", 50, "--out", out)
    assert [done.returncode for done in replayed(out)] == [0]
    assert "in lemmas.py" in smoothcheck("replay", out / "proofs/subadditive.json").stderr
    claims_file(tmp_path, source.replace("le(entropy", "le(2 * entropy"))
    assert [done.returncode for done in replayed(out)] == [2]


def test_an_outcome_prints_to_a_windows_code_page():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    with redirect_stdout(stream):
        print(refuted(), Review("σ", ()))
    assert b"epsilon <= 1/4" in stream.buffer.getvalue()
    assert b"sigma" in stream.buffer.getvalue()


def test_a_csv_with_greek_has_a_byte_order_mark(tmp_path):
    smoothcheck("analyze", EXAMPLES / "regimes.csv", "--no-bases", "--csv", tmp_path / "n.csv")
    assert (tmp_path / "n.csv").read_bytes().startswith("\ufeffε".encode())


def test_every_setting_is_a_flag():
    text = smoothcheck("check", "--help").stdout
    assert [name for name in SETTINGS if f"--{name.replace('_', '-')}" not in text] == []


@pytest.mark.parametrize("command", ["replay", "probe", "analyze", "game"])
def test_a_missing_argument_is_bad_usage(command):
    done = smoothcheck(command)
    assert done.returncode == 2
    assert "Missing" in done.stderr
