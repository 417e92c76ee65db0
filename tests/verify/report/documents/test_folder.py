import html
import re
import shlex
import shutil
from dataclasses import replace
from importlib.resources import files

import pytest

from tests.command import claims_file
from tests.verify.cli.in_process import smoothcheck
from tests.verify.report.samples import Parsed, refuted, review_of, witness
from verify import read_report
from verify.outcomes.error import ErrorReport
from verify.outcomes.outcome import Description, Outcome
from verify.outcomes.review import Review
from verify.paper.catalogue import PAPER
from verify.report.documents.folder import write_folder

REPORTS = ["report.html", "report.json", "report.md"]


def contents(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def read(folder, name):
    return (folder / name).read_text(encoding="utf-8")


def test_a_users_file_with_no_prose(tmp_path):
    source = f"""
        @claim(x=rationals(0, 1))
        def halving(x):
            return le(x * (1 - x), Fraction(1, 8))

        @claim(n=integers(1, 3))
        def positive(n):
            return ge(n, 1)

        @claim(n=integers(1, 3))
        def broken(n):
            return open({str(tmp_path / "missing.csv")!r})
    """
    path, out = claims_file(tmp_path, source, "my lemmas.py"), tmp_path / "out"
    assert smoothcheck("review", path, "--no-solver", "--workers", 1, "--out", out).returncode == 3
    assert contents(out) == [*REPORTS, "witnesses/halving.json"]
    markdown = read(out, "report.md")
    assert r"Take $x=1/2$. So the claim would need $1/4\le1/8$, which is false." in markdown
    assert "No fault found: positive." in markdown
    assert "The check itself failed for broken." in markdown
    for name in REPORTS:
        assert "missing.csv" in read(out, name)
        assert tmp_path.name not in read(out, name)
        assert "recheck" not in read(out, name)

    [command] = re.findall(r'class="command">(.*?)<', read(out, "report.html"))
    assert smoothcheck(*shlex.split(html.unescape(command))[1:], cwd=out).returncode == 1


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("no file '/home/some one/a.csv'", "no file '…/a.csv'"),
        ("cannot read /home/someone/a.csv: gone", "cannot read …/a.csv: gone"),
        (r"no file 'C:\\Users\\someone\\a.csv'", "no file '…/a.csv'"),
        ("1/2 is not a /b/c, or '1/2/3'", "1/2 is not a /b/c, or '1/2/3'"),
    ],
)
def test_paths_are_cut_and_fractions_are_not(tmp_path, message, expected):
    write_folder(Review("A", (Outcome("a", "error", error=ErrorReport(message)),)), tmp_path)
    assert read_report(tmp_path / "report.json")["a"].error.message == expected


def test_an_interrupted_run_says_so(tmp_path):
    write_folder(Review("A draft", (), not_reached=("first", "second")), tmp_path)
    for text in (read(tmp_path, "report.md"), Parsed(read(tmp_path, "report.html")).text):
        assert "left 2 claims without a verdict" in text
        assert "first and second" in text
        assert "No fault" not in text


def test_earlier_witnesses_are_set_aside_and_other_files_are_left(tmp_path):
    fault = replace(refuted(), interior_witness=witness())
    write_folder(review_of(fault), tmp_path)
    folder = tmp_path / "witnesses"
    shutil.copy(folder / "lemma-1.bound.json", folder / "my copy.json")
    theirs = ["witnesses/notes.json", "earlier-witnesses/lemma-1.bound.json", "recheck.py"]
    for name in theirs:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("[1]")

    write_folder(Review("A draft", (Outcome("lemma-1.bound", "tested"),)), tmp_path)
    assert contents(folder) == ["my copy.json", "notes.json"]
    assert len(contents(tmp_path / "earlier-witnesses")) == 3
    assert [read(tmp_path, name) for name in theirs] == ["[1]"] * 3


def test_every_id_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    names = ["a", "a@interior", "../a", "..", "/a", "a\n", "数" * 100]
    claims = tuple(replace(refuted(name), interior_witness=witness()) for name in names)
    write_folder(Review("A draft", claims), tmp_path / "out")
    assert len(list((tmp_path / "out/witnesses").iterdir())) == 2 * len(names)
    assert len(contents(tmp_path)) == 2 * len(names) + len(REPORTS)


def test_recheck_comes_with_the_built_in_paper_alone(tmp_path):
    ours = Review("A", (Outcome("a", "tested", Description()),), reference=PAPER.reference)
    write_folder(ours, tmp_path)
    script = (files("verify.paper") / "recheck.py").read_bytes()
    assert (tmp_path / "recheck.py").read_bytes() == script
    assert all("python recheck.py" in read(tmp_path, name) for name in ("report.md", "report.html"))
    write_folder(replace(ours, claims_files=("mine.py",)), tmp_path)
    assert contents(tmp_path) == REPORTS
