"""The review as a whole."""

import re
from collections import Counter

import pytest

from tests.command import ROOT, claims_by_id, smoothcheck
from tests.verify.paper.test_wrong_rates import WRONG_BOUNDS
from tests.verify.wrong_variants import refuted_variant
from verify import replay
from verify.engine.status import is_fault
from verify.paper.catalogue import PAPER

STATUSES = {
    "statement-false": ["theorem-12", "lemma-20", "theorem-21"],
    "statement-disputed": ["lemma-1", "theorem-3", "theorem-11", "lemma-17"],
    "step-false": [
        *("definition-5", "definition-7", "lemma-2", "theorem-8"),
        *("lemma-9", "lemma-16", "lemma-18"),
    ],
    "boundary-only": ["lemma-5", "theorem-6", "theorem-7", "theorem-10", "lemma-15"],
    "no-fault-found": [
        *("definition-6", "proposition-4", "theorem-13"),
        *("proposition-14", "theorem-19"),
    ],
}


def test_each_of_the_21_numbered_results_has_its_status(report):
    expected = {name: status for status, names in STATUSES.items() for name in names}
    assert {result.id: result.status for result in report.results} == expected
    numbers = [int(name.split("-")[1]) for name in expected if not name.startswith("definition")]
    assert sorted(numbers) == list(range(1, 22))


def test_no_claim_is_left_empty_or_unsettled(report):
    unsettled = ("vacuous", "undecided", "error")
    assert [outcome.id for outcome in report.claims if outcome.verdict in unsettled] == []


def test_each_fault_has_a_written_finding_and_a_repair(report):
    assert all(finding.written for finding in report.findings)
    assert [error for finding in report.findings for error in finding.errors] == []
    repairs = {outcome.about.repairs: outcome for outcome in report.claims}
    for fault in filter(is_fault, report.claims):
        repair = repairs[fault.id]
        assert repair.passed or repair.verdict == "unchecked"


def test_everything_that_a_claim_or_finding_names_exists():
    known = {claim.id for claim in PAPER.claims} | {result.id for result in PAPER.results}
    named = {used for part in (*PAPER.claims, *PAPER.results) for used in part.uses}
    named |= {name for r in PAPER.results for finding in r.findings for name in finding.claims}
    assert named <= known


def test_every_saved_witness_replays(paper_report):
    files = sorted((paper_report / "witnesses").glob("*.json"))
    assert len(files) > 30
    assert [file.name for file in files if replay(file).verdict != "refuted"] == []


@pytest.mark.parametrize("result", PAPER.results, ids=lambda result: result.id)
def test_each_passing_claim_could_have_failed(result, report):
    passing = [claim for claim in result.claims if report[claim.id].passed]
    exact = [claim for claim in passing if report[claim.id].constant is None]
    assert [claim.id for claim in exact if not refuted_variant(claim)] == []


def test_each_passing_rate_is_level(report):
    """The tests of each result hold a wrong rate that grows on the same evidence."""
    rates = {o.id: o.constant.trend for o in report.claims if o.passed and o.constant}
    assert {name for name, trend in rates.items() if trend != "level"} == set()
    online = ("definition-7", "theorem-6", "theorem-7", "theorem-8", "theorem-10")
    assert {name for name in rates if name.split(".")[0] in online} == set(WRONG_BOUNDS)


def test_most_passes_are_proofs(report):
    verdicts = Counter(outcome.verdict for outcome in report.claims if outcome.passed)
    assert verdicts["proved"] >= 25
    assert 2 * verdicts["tested"] <= verdicts.total()


def test_no_bounded_proof_stops_at_two_points(report):
    bounded = [outcome for outcome in report.claims if outcome.verdict == "proved-bounded"]
    assert [o.id for o in bounded if re.search(r"\b[12] points?\b", o.proof.scope)] == []


@pytest.mark.slow
def test_claims_run_on_one_given_family():
    family = ROOT / "examples/families/regimes.csv"
    done = smoothcheck("check", "definition-6", "lemma-2.overlap", "--family", family, "--json")
    claims = claims_by_id(done)
    assert claims["definition-6.monotone"]["verdict"] in ("tested", "proved-bounded")
    witness = claims["lemma-2.overlap"]["witness"]
    assert witness["inputs"]["U"][0] == ["1/2", "3/10", "1/10", "1/20", "1/20", "0"]
    assert "0 = idle" in done.stderr
