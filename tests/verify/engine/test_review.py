import pytest

from constructions import diracs
from verify import (
    Finding,
    Paper,
    Result,
    claim,
    constructed,
    integers,
    le,
    require,
    review,
    unchecked,
)


def bound(name, limit, **options):
    @claim(id=name, n=integers(1, 9), **options)
    def body(n):
        return le(n, limit)

    return body


@claim(id="r.statement", n=integers(1, 9))
def fails_at_one(n):
    return le(2, n)


@claim(id="r.statement", n=integers(1, 9))
def badly_constructed(n):
    return constructed("k", 3, lambda k: k >= n)


@claim(id="r.statement", n=integers(1, 9))
def never_applies(n):
    require("impossible", False)


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ([bound("r.statement", 5), bound("r.step", 5)], "statement-false"),
        ([bound("r.statement", 9, disputed="why"), bound("r.step", 5)], "statement-disputed"),
        ([bound("r.statement", 9), bound("r.step", 5)], "step-false"),
        ([fails_at_one, bound("r.step", 5)], "step-false"),
        ([badly_constructed], "step-false"),
        ([fails_at_one], "boundary-only"),
        ([bound("r.statement", 9), bound("r.variant", 5, ours=True)], "no-fault-found"),
        ([bound("r.statement", 9), bound("r.repair", 5, repairs="r.statement")], "no-fault-found"),
        ([unchecked("r.statement", "", "infinite"), bound("r.variant", 9, ours=True)], "unchecked"),
        ([never_applies, bound("r.step", 9)], "unchecked"),
    ],
)
def test_the_status_of_a_result(claims, status):
    assert review(Paper("", [Result("r", "", claims)]), solver=False).results[0].status == status


def test_priority_orders_findings_within_a_severity():
    findings = [
        Finding("minor", ["r.a"], severity="step"),
        Finding("a typo", ["r.a"], severity="typo", priority=9),
        Finding("major", ["r.a"], severity="step", priority=1),
    ]
    found = review(Paper("", [Result("r", "", [bound("r.a", 5)], findings=findings)]))
    assert [finding.title for finding in found.findings] == ["major", "minor", "a typo"]


def test_stated_stakes_outrank_the_kind_of_fault():
    findings = [
        Finding("a trifle", ["r.a"], severity="statement", stakes="trifle", priority=9),
        Finding("a remark", ["r.a"], severity="statement", stakes="local"),
        Finding("a constant", ["r.a"], severity="step", stakes="local", priority=1),
        Finding("a sign", ["r.a"], severity="typo", stakes="proof"),
    ]
    found = review(Paper("", [Result("r", "", [bound("r.a", 5)], findings=findings)]))
    assert [f.title for f in found.findings] == ["a sign", "a constant", "a remark", "a trifle"]


def test_a_report_on_one_family_says_so(tmp_path):
    review(["definition-6.monotone"], family=diracs(2), solver=False, out=tmp_path)
    for name in ("report.md", "report.html"):
        assert "one given family only" in (tmp_path / name).read_text("utf-8")


def test_findings_are_ranked_grouped_and_shown_only_when_a_printed_line_fails():
    written = [
        Finding("A slip", ["a.first", "a.second", "a.sound"], severity="typo"),
        Finding("Never happens", ["a.sound"], severity="statement"),
        Finding("Only ours", ["a.ours"], severity="statement"),
    ]
    first = [bound("a.first", 5), bound("a.second", 5), bound("a.sound", 9)]
    results = [
        Result("a", "", [*first, bound("a.ours", 5, ours=True)], findings=written),
        Result("b", "", [bound("b.statement", 5, uses=["a.sound"])]),
        Result("c", "", [bound("c.statement", 9)], uses=["b"]),
    ]
    unexplained, slip = review(Paper("", results), solver=False).findings
    assert (unexplained.severity, unexplained.written) == ("statement", False)
    assert (slip.claims, slip.reaches) == (("a.first", "a.second"), ("b", "c"))
