"""Spaces of tuples."""

import itertools
import math
import operator
from collections.abc import Iterable
from functools import lru_cache

from constructions.errors import TooLargeError
from constructions.measures.space import Space, SpaceLike, as_space

MAX_PRODUCT_POINTS = 1 << 18


class ProductSpace(Space):
    """The tuples of one point from each of the `factors`, the last varying fastest."""

    __slots__ = ("factors",)

    def __init__(self, factors: tuple[Space, ...]) -> None:
        check_product_size(map(len, factors))
        names = [factor.name for factor in factors]
        name = "×".join(name or "_" for name in names) if any(names) else None
        super().__init__(itertools.product(*factors), name)
        self.factors = factors


def check_product_size(sizes: Iterable[int]) -> None:
    """Raises TooLargeError if a product of spaces of these sizes is past the limit."""
    for count, total in enumerate(itertools.accumulate(sizes, operator.mul)):
        if count > MAX_PRODUCT_POINTS or total > MAX_PRODUCT_POINTS:
            raise TooLargeError(
                f"the product has more than {MAX_PRODUCT_POINTS:,} points or factors; "
                "use sum_of_draws for a sum, or push_forward after each factor"
            )


def product_space(*spaces: SpaceLike) -> Space:
    """The space of tuples. Raises TooLargeError past 262,144 points.

    >>> list(product_space(2, "ab"))
    [(0, 'a'), (0, 'b'), (1, 'a'), (1, 'b')]
    """
    factors = tuple(map(as_space, spaces))
    if math.prod(map(len, factors)) > 1024:
        return ProductSpace(factors)
    return _shared_product_space(factors, *map(id, factors))


@lru_cache(maxsize=64)
def _shared_product_space(factors: tuple[Space, ...], *_identities: int) -> ProductSpace:
    """Keyed by identity too, since equal labels may differ in type, as 1 and True do."""
    return ProductSpace(factors)
