"""Infinitely many disjoint sets A_1, A_2, …, laid out along the rationals, and their thresholds.

A bijection φ: ℚ → ℕ puts the set A_φ(q) at the *position* q. The threshold f_r is 1 on the
sets at positions up to r. Here ℕ starts at 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from constructions.arguments import as_pairs
from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, rational
from constructions.measures.distribution import Distribution
from constructions.measures.space import Point

OUTSIDE = 0

# The digits 1, 2, 3 of a bijective base-3 numeral.
_LETTERS = "01,"


def rational_index(q: RationalLike) -> int:
    """φ(q), for a bijection φ from ℚ onto 1, 2, 3, …

    The continued fraction of |q| is a list of positive integers. Their binary digits, less each
    leading 1 and joined by commas, spell any word in three letters exactly once, and words are
    numbered in bijective base 3. So φ(q) has about as many digits as q, whereas the Calkin–Wilf
    index of the bisection point 2^(−k) has 2^k bits.

    >>> [rational_index(q) for q in (0, 1, -1, 2, "1/2")]
    [1, 2, 3, 4, 8]
    """
    value = rational(q, "q")
    if value == 0:
        return 1
    terms, numerator, denominator = [], abs(value.numerator), value.denominator
    while denominator:
        terms.append(numerator // denominator)
        numerator, denominator = denominator, numerator % denominator
    if len(terms) > 1:
        # The first term may be 0, and the last is at least 2.
        terms[0] += 1
        terms[-1] -= 1
    code = 0
    for letter in ",".join(f"{term:b}"[1:] for term in terms):
        code = 3 * code + _LETTERS.index(letter) + 1
    return 2 * (code + 1) + (value < 0)


def rational_at(index: int) -> Fraction:
    """φ⁻¹(index), the inverse of `rational_index`. Raises InputError below 1.

    >>> print(*map(rational_at, range(1, 10)))
    0 1 -1 2 -2 3 -3 1/2 -1/2
    """
    return _decode(check_count(index, "the index", least=1))


@lru_cache(maxsize=4096)
def _decode(index: int) -> Fraction:
    if index == 1:
        return Fraction(0)
    letters, code = [], index // 2 - 1
    while code:
        code, digit = divmod(code - 1, 3)
        letters.append(_LETTERS[digit])
    terms = [int("1" + digits, 2) for digits in "".join(reversed(letters)).split(",")]
    if len(terms) > 1:
        terms[0] -= 1
        terms[-1] += 1
    numerator, denominator = 1, 0
    for term in reversed(terms):
        numerator, denominator = term * numerator + denominator, numerator
    return Fraction(-numerator if index % 2 else numerator, denominator)


def _own_index(point: Point) -> int | None:
    return check_count(point, "a point") or None


@dataclass(frozen=True)
class IndexedFamily:
    """A family on a countable space with disjoint sets A_1, A_2, …, given by two functions.

    ``members(i)`` lists the members to consider for A_i, each a `Distribution` or a dict of
    finitely many points and their masses. ``index(x)`` is the i with x ∈ A_i, or None. By default
    the points are 0, 1, 2, …, with A_i = {i}, and 0 lies in no set.

    >>> U = IndexedFamily(lambda i: [{i: "1/2", 0: "1/2"}])
    >>> x = rational_index("1/3")
    >>> U.position(x), U.threshold("1/4")(x), U.threshold("1/3")(x)
    (Fraction(1, 3), 0, 1)
    """

    members: Callable[[int], Iterable[Distribution | Mapping[Any, object]]]
    index: Callable[[Point], int | None] = _own_index

    def position(self, point: Point) -> Fraction | None:
        """The q with the point in A_φ(q), or None if it lies in no set."""
        index = self.index(point)
        return None if index is None else rational_at(index)

    def members_at(self, q: RationalLike) -> tuple[Distribution, ...]:
        """The members listed for the set at position q."""
        listed = self.members(rational_index(q))
        if isinstance(listed, Mapping | Distribution):
            raise InputError("members(i) must return a list of members, even if there is only one")
        return tuple(mu if isinstance(mu, Distribution) else Distribution(mu) for mu in listed)

    def mass_at(self, member: Distribution, q: Fraction) -> Fraction:
        """μ(A_φ(q))."""
        return member(x for x in member.space if self.position(x) == q)

    def threshold(self, r: RationalLike) -> RationalThreshold:
        """f_r, the indicator of the union of the A_φ(q) with q ≤ r."""
        return RationalThreshold(self, rational(r, "r"))


@dataclass(frozen=True)
class RationalThreshold:
    """The function f_r. Call it on a point."""

    family: IndexedFamily
    r: Fraction

    def __call__(self, point: Point) -> int:
        position = self.family.position(point)
        return int(position is not None and position <= self.r)


def spilling_family(
    mass: RationalLike = 1, spills: Iterable[tuple[RationalLike, RationalLike]] = ()
) -> IndexedFamily:
    """One member for each set: `mass` on that set, some on its neighbours, the rest on `OUTSIDE`.

    For each pair (offset, share) in `spills`, the member of position q = n/d puts `share` on the
    set at position (n + offset)/d. So the spills draw closer as a bisection goes deeper. With no
    arguments these are the Diracs. Raises InputError if the masses are negative or exceed 1.

    >>> U = spilling_family("1/2", [("1/2", "1/4")])
    >>> [(str(U.position(x)), str(p)) for x, p in U.members_at("1/4")[0].items()]
    [('1/4', '1/2'), ('3/8', '1/4'), ('None', '1/4')]
    """
    pairs = as_pairs(spills, "(offset, share)")
    shares = [(Fraction(0), rational(mass, "the mass"))]
    shares += [(rational(by, "an offset"), rational(share, "a share")) for by, share in pairs]
    rest = 1 - sum(share for _, share in shares)
    if rest < 0 or any(share < 0 for _, share in shares):
        raise InputError("the mass and the shares must be non-negative, and sum to at most 1")

    def members(index: int) -> list[dict[int, Fraction]]:
        q, masses = rational_at(index), dict[int, Fraction]()
        for offset, share in shares:
            point = rational_index(q + offset / q.denominator)
            masses[point] = masses.get(point, 0) + share
        return [{x: share for x, share in {**masses, OUTSIDE: Fraction(rest)}.items() if share}]

    return IndexedFamily(members)
