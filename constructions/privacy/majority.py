"""A private learner that ignores x, and is accurate for every class under point masses.

If the marginal of D is a point mass, a function's risk depends only on its value at that point, so
the better of the two constants is optimal. The learner chooses a constant by a noisy vote. Point
masses on ℕ are not generalized smooth, so private learnability alone does not imply smoothness.
"""

from collections import Counter
from fractions import Fraction

from constructions.exact.rationals import rational, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.space import Space, SpaceLike, as_space
from constructions.privacy.accuracy import example_space
from constructions.privacy.counting import CountingMechanism
from constructions.privacy.weights import odds_base, power_law

TENTH_PRIVATE_BASE = Fraction(21, 20)


def majority_learner(
    space: SpaceLike, size: int, base: object = TENTH_PRIVATE_BASE
) -> CountingMechanism:
    """With k labels equal to 1 among m, output the constant 1 with odds r^(2k − m), else 0.

    It is (2 ln r, 0)-private for the base r. The default, 21/20, has r² ≤ e^0.1.

    >>> print(majority_learner(1000, size=3, base=2)([(5, 1), (7, 1), (900, 1)]))
    (1/9, 8/9)
    """
    points, r = as_space(space), odds_base(base)
    constants = Space([points.event(), points.whole])

    def law(labels: Counter[int]) -> Distribution:
        return power_law(r, [labels[0], labels[1]], constants)

    return CountingMechanism(
        law, example_space(points), size, constants, kind=lambda example: example[1]
    )


def majority_worst_failure(
    size: int, epsilon: object, base: object = TENTH_PRIVATE_BASE
) -> Fraction:
    """The supremum of the failure probability, over every class and every D with a point marginal.

    *Computed*: the exact probability of the output 0 when P(y = 1) = (1 + ε)/2.

    *Argued*: such a D is its point and p = P(y = 1), and the learner never looks at the point. No
    function beats the better constant, so the learner can fail only if |2p − 1| > ε and it outputs
    the other one. By symmetry let p > (1 + ε)/2. The count of 1s grows stochastically with p, and
    the chance of the output 0 falls with that count, so the computed value bounds them all. A class
    with both constants approaches it. At ε = 1 nothing can fail.

    >>> majority_worst_failure(500, "1/4") < Fraction(1, 32)
    True
    """
    margin = unit_scale(rational(epsilon, "ε"), "ε")
    learner = majority_learner(1, size, base)
    if margin == 1:
        return Fraction(0)
    labels = Distribution([(1 - margin) / 2, (1 + margin) / 2], learner.records)
    return learner.on_sample(labels).masses[0]
