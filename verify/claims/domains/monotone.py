"""The domain of monotone sequences."""

import operator
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import for_all
from verify.claims.domains.base import Domain
from verify.claims.domains.containers import sequences
from verify.claims.domains.mapped import Mapped
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.values import Json, abridged

Terms = tuple[Any, ...]


class MonotoneSequences(Mapped[Terms, Terms]):
    def __init__(self, inner: Domain[Terms], decreasing: bool) -> None:
        super().__init__(inner, self._sorted, tuple)
        self._decreasing = decreasing

    def _sorted(self, terms: Iterable[Any]) -> Terms:
        return tuple(sorted(terms, reverse=self._decreasing))

    def _is_member(self, terms: Terms) -> bool:
        holds = operator.ge if self._decreasing else operator.le
        return for_all(holds(a, b) for a, b in pairwise(terms))

    def from_json(self, data: Json, scope: Scope) -> Terms:
        terms = self.inner.from_json(data, scope)
        if not self._is_member(terms):
            raise InputError(f"{abridged(data)} {'rises' if self._decreasing else 'falls'}")
        return terms

    def enumerate(self, scope: Scope) -> Iterator[Terms] | None:
        listed = self.inner.enumerate(scope)
        return None if listed is None else filter(self._is_member, listed)

    def symbolic(self, symbols: Symbols) -> Terms:
        terms = self.inner.symbolic(symbols)
        symbols.assume(self._is_member(terms))
        return terms


def monotone_sequences(
    element: Domain[Any],
    *,
    decreasing: bool = False,
    min_length: int = 1,
    max_length: int | None = None,
    length: int | None = None,
) -> Domain[Terms]:
    """Tuples of numbers that never fall, or with `decreasing` never rise. Terms may repeat.

    The lengths are as for `sequences`.
    """
    inner = sequences(element, min_length=min_length, max_length=max_length, length=length)
    return MonotoneSequences(inner, decreasing)
