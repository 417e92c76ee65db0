"""Factoring integers of any size over pairwise coprime factors, with gcds alone."""

from functools import lru_cache
from itertools import count
from typing import Any

from constructions.exact.reals.expressions import flint

# Below this, splitting into primes is quicker than taking gcds with every known factor.
_SMALL = 1 << 40


class CoprimeBase:
    """A growing set of pairwise coprime integers, none of them a perfect power.

    Their logarithms are linearly independent over ℚ, and so are the products of their roots, just
    as for primes. `splits` counts the times that a factor had to be replaced by smaller ones.

    >>> big = 10**30 + 57
    >>> CoprimeBase().factor(big**3) == {big: 3}
    True
    """

    def __init__(self) -> None:
        self._factors: dict[int, Any] = {}
        self._has_large_factor = False
        self.splits = 0

    def factor(self, integer: int) -> dict[int, int]:
        """The exponent of each factor in a positive integer. The base grows as needed."""
        if integer < _SMALL and not self._has_large_factor:
            exponents = _prime_factors(integer)
            for prime in exponents:
                if prime not in self._factors:
                    self._factors[prime] = flint().fmpz(prime)
            return exponents
        rest = flint().fmpz(integer)
        self._include(rest)
        exponents = {}
        for key, factor in self._factors.items():
            if rest % factor == 0:
                exponents[key], rest = _divide_out(rest, factor)
        return exponents

    def _include(self, integer: Any) -> None:
        self._has_large_factor = True
        pending = [integer]
        while pending:
            rest = pending.pop()
            for key, factor in self._factors.items():
                common = rest.gcd(factor)
                if common == factor:
                    rest = _divide_out(rest, factor)[1]
                    common = rest.gcd(factor)
                if common != 1:
                    del self._factors[key]
                    self.splits += 1
                    pending += [rest // common, factor // common, common]
                    break
            else:
                if rest != 1:
                    root = _smallest_root(rest)
                    self._factors[int(root)] = root


@lru_cache(maxsize=1 << 14)
def _prime_factors(integer: int) -> dict[int, int]:
    return {int(prime): int(exponent) for prime, exponent in flint().fmpz(integer).factor()}


def _divide_out(integer: Any, factor: Any) -> tuple[int, Any]:
    """How often `factor` divides `integer`, and what is left."""
    if integer % factor != 0:
        return 0, integer
    pairs, rest = _divide_out(integer, factor * factor)
    return (2 * pairs + 1, rest // factor) if rest % factor == 0 else (2 * pairs, rest)


def _smallest_root(integer: Any) -> Any:
    degrees = count(2)
    while integer.is_perfect_power():
        degree = next(k for k in degrees if integer.root(k) ** k == integer)
        while (root := integer.root(degree)) ** degree == integer:
            integer = root
    return integer
