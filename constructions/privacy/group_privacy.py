"""Group privacy, and the lower bound that it puts on the sample size of every private learner.

Let two laws of examples lie τ apart in total variation. Drawing one entry from the first in place
of the second multiplies the probability of an event by at most 1 + τ(e^α − 1), for an
(α, 0)-private mechanism. To see it, write both laws as (1 − τ)C + τQ_i, and note that the
probability under Q_1 is at most e^α times the smaller of those under C and Q_2. Over m entries the
factors multiply. At τ = 1 this is the usual e^(αm).
"""

from dataclasses import dataclass
from fractions import Fraction

from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_positive
from constructions.exact.rationals import number, unit_scale
from constructions.exact.reals.functions import exp, log
from constructions.learning.classes import HypothesisClass, as_class
from constructions.measures.distribution import Distribution
from constructions.measures.divergences import total_variation
from constructions.privacy.accuracy import accurate_functions, risk

MAX_POINTS = 12


def are_conflicting(
    functions: HypothesisClass, first: Distribution, second: Distribution, epsilon: object
) -> bool:
    """Whether no function at all, in the class or not, has excess risk at most ε under both laws.

    Raises TooLargeError if the two laws have mass on more than 12 points.
    """
    for data in (first, second):
        risk(as_class(functions)[0], data)  # It refuses a law that is not one of examples.
    charged = functions.space.event(x for x, _ in first.support | second.support)
    if len(charged) > MAX_POINTS:
        raise TooLargeError(
            f"every function on {len(charged)} points would be tried, and the limit is "
            f"{MAX_POINTS}; merge the points on which the class and the labels agree"
        )
    serving_first = accurate_functions(charged.subsets(), functions, first, epsilon)
    return not accurate_functions(serving_first, functions, second, epsilon)


@dataclass(frozen=True)
class SampleLowerBound:
    """Every private learner that is accurate on both laws takes at least `samples` examples.

    `samples` is a real number, and `distance` is the total variation between the two laws.
    """

    samples: Fraction
    first: Distribution
    second: Distribution
    distance: Fraction

    def _repr_html_(self) -> str:
        rows = [["first", *self.first], ["second", *self.second]]
        title = f"m ≥ {self.samples}, from two laws {self.distance} apart"
        return html_table(["law", *self.first.space], rows, title)


def private_sample_lower_bound(
    functions: HypothesisClass,
    first: Distribution,
    second: Distribution,
    epsilon: object,
    alpha: object,
    delta: object,
) -> SampleLowerBound:
    """A sample size that every (α, 0)-private, (ε, δ)-accurate learner needs.

    The functions that are accurate for the first law must have probability at least 1 − δ on its
    samples, and at most δ on the second's. So m ≥ ln((1 − δ)/δ) / ln(1 + τ(e^α − 1)). Raises
    InputError unless the laws conflict, as `are_conflicting` decides.

    >>> from constructions.privacy.accuracy import labelled
    >>> zeros, ones = (labelled(Distribution([1]), f) for f in (set(), {0}))
    >>> F = HypothesisClass([[], [0]], 1)
    >>> 34 < private_sample_lower_bound(F, zeros, ones, "1/4", "1/10", "1/32").samples < 35
    True
    """
    a, d = check_positive(alpha, "α"), unit_scale(delta, "δ")
    if not are_conflicting(functions, first, second, epsilon):
        raise InputError(
            f"one function has excess risk at most {epsilon} under both laws, so they bound "
            "nothing; use a smaller epsilon, or laws whose labels differ more"
        )
    distance = total_variation(first, second)
    per_entry = a if distance == 1 else log(1 + distance * (exp(a) - 1))
    samples = number(log((1 - d) / d) / per_entry) if 2 * d < 1 else Fraction(0)
    return SampleLowerBound(samples, first, second, distance)
