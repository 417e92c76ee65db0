"""Sums that are added up one term at a time, and become a single "+" when they are first read."""

from __future__ import annotations

from verify.symbolic.terms import Term


class RunningSum:
    """All the prefixes of a sum together make terms of linear size, in any order of reading."""

    __slots__ = ("_earlier", "_is_absorbed", "_last", "_total")

    def __init__(self, earlier: RunningSum | Term, last: Term) -> None:
        self._earlier, self._last = earlier, last
        self._total: Term | None = None
        self._is_absorbed = False

    def total(self) -> Term:
        if self._total is None:
            summands = []
            link: RunningSum | Term = self
            while type(link) is RunningSum and link._total is None and not link._is_absorbed:
                link._is_absorbed = True
                summands.append(link._last)
                link = link._earlier
            start = _pairwise(link)
            self._total = Term("+", start, *reversed(summands)) if summands else start
        return self._total


def _pairwise(link: RunningSum | Term) -> Term:
    """The total of a prefix that a longer sum has already spelt out."""
    unread = []
    while isinstance(link, RunningSum):
        if link._total is None:
            unread.append(link)
        link = link._total or link._earlier
    for prefix in reversed(unread):
        link = prefix._total = Term("+", link, prefix._last)
    return link


def finished(value: RunningSum | Term) -> Term:
    return value.total() if isinstance(value, RunningSum) else value
