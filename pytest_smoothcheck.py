"""Makes each claim that a test module defines into a test.

This loads in every pytest run, and a project may have a `verify` or a `constructions` of its own.
So it stands outside both packages, and imports nothing that the tests have not.
"""

import sys
from collections.abc import Iterator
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
    claims = sys.modules.get("verify.claims.claim")
    if claims is None:
        return None
    given: Any = obj if type(obj) in (list, tuple) else [obj]
    members = [_unmarked(member)[0] for member in given]
    if not members or not all(isinstance(member, claims.Claim) for member in members):
        return None
    module = getattr(collector, "module", None)
    if module is None:
        return []
    seen = collector.stash.setdefault(_COLLECTED, set())
    own = [m for m in members if m.module == module.__name__ and m not in seen]
    if collector.getparent(pytest.Class):
        # The module lists the claims of its classes too.
        own = [m for m in own if m not in vars(module).get(claims.DEFINED_CLAIMS, ())]
    seen.update(own)
    return [
        ClaimItem.from_parent(
            collector,
            name=member.id if given is obj else name,
            claim=member,
            marks=list(_marks_on(member, module)),
        )
        for member in own
    ]


def _unmarked(value: object) -> tuple[Any, list[pytest.Mark]]:
    """A claim is no function, so a mark that is written above it takes it for an argument."""
    marks = []
    while type(value) is pytest.MarkDecorator and value.args:
        *arguments, inner = value.args
        marks.append(getattr(pytest.mark, value.name).with_args(*arguments, **value.kwargs).mark)
        value = inner
    return value, marks


def _marks_on(claim: "Claim", owner: Any) -> Iterator[pytest.Mark]:
    """Those written above the claim, or on its class, in this module or class."""
    for value in vars(owner).values():
        if isinstance(value, type) and owner is sys.modules.get(value.__module__):
            if any(_unmarked(member)[0] is claim for member in vars(value).values()):
                given: Any = getattr(value, "pytestmark", [])
                for mark in given if isinstance(given, list) else [given]:
                    yield mark if isinstance(mark, pytest.Mark) else mark.mark
                yield from _marks_on(claim, value)
            continue
        for member in value if type(value) in (list, tuple) else [value]:
            if type(member) is pytest.MarkDecorator and _unmarked(member)[0] is claim:
                yield from _unmarked(member)[1]


_COLLECTED = pytest.StashKey[set[Any]]()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", marks: list[pytest.Mark], **keywords: Any) -> None:
        super().__init__(**keywords)
        self.claim = claim
        for mark in (*getattr(claim.body, "pytestmark", ()), *marks):
            self.own_markers.append(mark)
            self.keywords[mark.name] = mark
        # A condition of skipif that is given as text is read in this function's globals.
        self.obj = claim.body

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
