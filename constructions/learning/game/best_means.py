"""The adversary's move: the member of a family with the largest mean, for many vectors at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.errors import InputError
from constructions.exact.rationals import rational, scale_to_integers
from constructions.measures.constrained import ConstrainedFamily, SmoothFamily
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family


def mean_under(law: Distribution, values: Sequence[Fraction]) -> Fraction:
    """Σ law(x) · value(x), for values in point order. It skips the points of no mass."""
    if not law.is_rational:
        return sum((mass * value for mass, value in zip(law, values, strict=True)), Fraction(0))
    weights, total = law.scaled()
    terms = [(weight, value) for weight, value in zip(weights, values, strict=True) if weight]
    if len(terms) == 1:
        return terms[0][1]
    return sum((weight * value for weight, value in terms), Fraction(0)) / total


def best_member(family: DistributionClass, values: Sequence[Fraction]) -> Distribution:
    """A member under which the values, given in point order, have the largest mean."""
    if isinstance(family, Family):
        return max(family, key=lambda member: mean_under(member, values))
    if isinstance(family, ConstrainedFamily):
        return family.best_response(values)
    raise InputError(
        f"the game needs a listed or a constrained family, not {type(family).__name__}"
    )


@dataclass(frozen=True)
class BestMeans:
    """`apply` takes values by point and column, and gives `denominator` times each best mean.

    `steps` is the arithmetic that one column costs. Unless `is_integral`, the results are
    Fractions, and the values must be Python objects.
    """

    apply: Callable[[NDArray[Any]], NDArray[Any]]
    denominator: int
    steps: int
    is_integral: bool = True


def best_means(family: DistributionClass) -> BestMeans:
    """The fastest exact kernel for this kind of family."""
    if isinstance(family, Family):
        return _listed(family)
    if isinstance(family, SmoothFamily):
        return _smooth(family)

    def one_by_one(values: NDArray[Any]) -> NDArray[Any]:
        columns = values.T.tolist()
        means = (rational(mean_under(best_member(family, column), column)) for column in columns)
        return np.fromiter(means, dtype=object)

    return BestMeans(one_by_one, 1, steps=200 * len(family.space), is_integral=False)


def _listed(family: Family) -> BestMeans:
    rows, denominator = family.scaled()
    terms = [[(i, weight) for i, weight in enumerate(row) if weight] for row in set(rows)]

    def apply(values: NDArray[Any]) -> NDArray[Any]:
        means = (sum(values[i] if w == 1 else values[i] * w for i, w in row) for row in terms)
        best: NDArray[Any] = np.asarray(next(means))
        for mean in means:
            np.maximum(best, mean, out=best)
        return best

    return BestMeans(apply, denominator, steps=sum(map(len, terms)))


def _smooth(family: SmoothFamily) -> BestMeans:
    sigma = rational(family.sigma)
    caps, denominator = scale_to_integers(
        min(Fraction(1), rational(m) / sigma) for m in family.base
    )

    def apply(values: NDArray[Any]) -> NDArray[Any]:
        # Fill the points to their caps, best first, until the mass runs out.
        order = np.argsort(-values, axis=0)
        filled = np.minimum(np.array(caps, dtype=values.dtype)[order].cumsum(axis=0), denominator)
        masses = np.diff(filled, axis=0, prepend=0)
        best: NDArray[Any] = (masses * np.take_along_axis(values, order, axis=0)).sum(axis=0)
        return best

    return BestMeans(apply, denominator, steps=6 * len(caps))
