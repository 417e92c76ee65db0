"""The folder that the review of the built-in paper writes."""

import re
from pathlib import Path

import pytest

from tests.command import ROOT
from tests.verify.report.samples import Parsed, rendered
from verify import read_report
from verify.report.documents.folder import write_folder
from verify.report.documents.wording import leading_fault

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def review(paper_report):
    return read_report(paper_report / "report.json")


@pytest.fixture(scope="module")
def markdown(paper_report):
    return (paper_report / "report.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def page(paper_report):
    return Parsed((paper_report / "report.html").read_text(encoding="utf-8"))


def test_each_finding_has_its_place_repair_and_consequence_in_short_paragraphs(review, markdown):
    items = re.findall(r"^(\d+)\. (.*(?:\n+ .*)*)", markdown, re.MULTILINE)
    in_full = [finding for finding in review.findings if finding.at_stake != "trifle"]
    assert [int(number) for number, _ in items] == list(range(1, len(in_full) + 1))
    for (_, text), finding in zip(items, in_full, strict=True):
        assert all(len(line.split()) <= 150 for line in text.splitlines()), finding.title
        assert (finding.quoted_from or leading_fault(review, finding).about.source) in text
        assert "Repair" in text
        assert "Consequence" in text
        assert "report.html" not in text


def test_every_written_witness_is_filled_in(review, markdown):
    assert [error for finding in review.findings for error in finding.errors] == []
    assert "<<" not in rendered(markdown).text


def test_the_opening_is_short_and_fair(markdown):
    opening = rendered(markdown.split("## Findings")[0]).text
    assert len(opening.split()) < 550
    for words in ("arXiv:2602.20585v1", "Theorem 11", "COLT 2026", "written by a language model"):
        assert words in opening


def test_the_readme_quotes_the_report(markdown):
    quoted = re.findall(r"^> (.*)", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert quoted
    assert "\n".join(quoted) in markdown


def test_the_page_gives_each_claim_once_and_links_only_to_itself(review, page):
    anchors = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    assert len(set(anchors)) == len(anchors)
    assert sum(anchor.startswith("claim-") for anchor in anchors) == len(review.claims)
    links = {attributes["href"] for _, attributes in page.elements if "href" in attributes}
    assert links <= {f"#{anchor}" for anchor in anchors}
    assert "Theorem 20 in the COLT version" in page.text


def test_every_witness_has_its_replay_command(paper_report, page):
    named = set(re.findall(r"smoothcheck replay (witnesses/\S+\.json)", page.text))
    assert named == {f"witnesses/{path.name}" for path in (paper_report / "witnesses").iterdir()}


def test_the_folder_follows_from_its_json_and_names_no_local_path(review, paper_report, tmp_path):
    write_folder(review, tmp_path)
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        text = path.read_text(encoding="utf-8")
        assert text == (paper_report / path.relative_to(tmp_path)).read_text(encoding="utf-8")
        assert str(ROOT) not in text
        assert str(paper_report) not in text
