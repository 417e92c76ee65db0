"""Makes each claim that a test module defines into a test."""

import sys
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from verify.claims.claim import Claim


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("smoothcheck")
    group.addoption("--claim-seed", type=int, default=0, help="the seed of the search")
    group.addoption("--claim-instances", type=int, help="instances for each claim")
    group.addoption("--claim-time-limit", type=float, help="cut a claim short after these seconds")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    # This plugin loads in every pytest run, so it imports nothing that the tests have not.
    claims = sys.modules.get("verify.claims.claim")
    if claims is None:
        return None
    members: Any = obj if type(obj) in (list, tuple) else [obj]
    if not members or not all(isinstance(member, claims.Claim) for member in members):
        return None
    module = getattr(collector, "module", None)
    seen = collector.stash.setdefault(_COLLECTED, set())
    own = [m for m in members if module and m.module == module.__name__ and m not in seen]
    seen.update(own)
    return [
        ClaimItem.from_parent(collector, name=name if member is obj else member.id, claim=member)
        for member in own
    ]


_COLLECTED = pytest.StashKey[set[Any]]()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **keywords: Any) -> None:
        super().__init__(**keywords)
        self.claim = claim
        for mark in getattr(claim.body, "pytestmark", ()):
            self.own_markers.append(mark)

    def runtest(self) -> None:
        from verify.api import check

        option = self.config.getoption
        outcome = check(
            self.claim,
            seed=option("claim_seed"),
            instances=option("claim_instances"),
            time_limit=option("claim_time_limit"),
        )
        if outcome.verdict == "unchecked":
            pytest.skip(outcome.reason)
        if not outcome.passed:
            pytest.fail(str(outcome), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        from verify.report.typeset.text import printable

        if isinstance(excinfo.value, pytest.fail.Exception):
            return printable(str(excinfo.value), keep_newlines=True)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Any, int, str]:
        line = self.claim.body.__code__.co_firstlineno - 1 if self.claim.body else 0
        return self.path, line, f"claim {self.claim.id}"
