"""The domain of monotone sequences."""

import operator
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, islice, pairwise
from typing import Any

from constructions.errors import InputError
from constructions.exact.logic import for_all
from verify.claims.domains.base import Domain
from verify.claims.domains.containers import sequences
from verify.claims.domains.mapped import Mapped
from verify.claims.domains.scalars import sampled_from
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.values import Json, abridged

Terms = tuple[Any, ...]

_MOST_VALUES = 20_000


class MonotoneSequences(Mapped[Terms, Terms]):
    def __init__(self, element: Domain[Any], decreasing: bool, **lengths: Any) -> None:
        super().__init__(sequences(element, **lengths), self._sorted, tuple)
        self._element, self._decreasing, self._lengths = element, decreasing, lengths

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
        listed = self._element.enumerate(scope)
        values = None if listed is None else self._sorted(islice(listed, _MOST_VALUES + 1))
        if values is None or len(values) > _MOST_VALUES:
            return None
        # The sequences of a single value show which lengths this scope reaches.
        lengths = map(len, sequences(sampled_from([0]), **self._lengths).enumerate(scope) or ())
        return (terms for n in lengths for terms in combinations_with_replacement(values, n))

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
    return MonotoneSequences(
        element, decreasing, min_length=min_length, max_length=max_length, length=length
    )
