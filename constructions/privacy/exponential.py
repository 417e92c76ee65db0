"""The exponential mechanism as a learner, and what is guaranteed of it.

It outputs h with probability proportional to r^(−mistakes of h). With r = e^(α/2) it is
(α, 0)-private; r may be that real, but a rational r is far quicker.
"""

from collections import Counter
from fractions import Fraction

from constructions.errors import InputError
from constructions.exact.logic import maximum
from constructions.exact.ranges import check_count, check_positive
from constructions.exact.rationals import number, rational, unit_scale
from constructions.exact.reals.functions import exp, log
from constructions.learning.classes import HypothesisClass, as_class
from constructions.measures.distribution import Distribution
from constructions.measures.space import Point, Space
from constructions.privacy.accuracy import example_space
from constructions.privacy.counting import CountingMechanism
from constructions.privacy.weights import odds_base, power_law


def exponential_learner(functions: HypothesisClass, size: int, base: object) -> CountingMechanism:
    """The exponential mechanism over a finite class, such as a cover, on `size` examples.

    It is (2 ln `base`, 0)-private. `private_base` gives a base for a chosen α.

    >>> learner = exponential_learner(HypothesisClass([[], [0]], 1), size=3, base=2)
    >>> print(learner([(0, 1), (0, 1), (0, 0)]))
    (1/3, 2/3)
    """
    r, outputs = odds_base(base, real=True), Space(as_class(functions))

    def mistakes(example: Point) -> tuple[int, ...]:
        x, y = example
        wrong = tuple(int((x in h) != y) for h in functions)
        # An example that every function gets wrong moves the law no more than one that none does.
        return (0,) * len(wrong) if all(wrong) else wrong

    def law(counts: Counter[tuple[int, ...]]) -> Distribution:
        scores = [-sum(n * wrong[h] for wrong, n in counts.items()) for h in range(len(outputs))]
        return power_law(r, scores, outputs)

    return CountingMechanism(law, example_space(functions.space), size, outputs, kind=mistakes)


def private_base(alpha: object) -> Fraction:
    """The base 1 + α/2. As it is at most e^(α/2), the mechanism is then (α, 0)-private.

    >>> private_base("1/10")
    Fraction(21, 20)
    """
    return 1 + check_positive(rational(alpha, "α"), "α") / 2


def exponential_failure_bound(count: int, size: int, epsilon: object, alpha: object) -> Fraction:
    """2|H| exp(−2mε²/9) + |H| exp(−αεm/6), for |H| = `count` and the base e^(α/2).

    On every D it bounds the probability of an excess risk above ε over H. By Hoeffding's
    inequality the first term bounds the chance that some empirical risk is off by ε/3; the second
    bounds the chance of choosing a function that is empirically ε/3 worse than the best.
    """
    H, m = (
        _class_size(count),
        check_count(size, "the number of entries"),
    )
    e, a = unit_scale(epsilon, "ε"), check_positive(alpha, "α")
    return number(2 * H * exp(-2 * m * e * e / 9) + H * exp(-a * e * m / 6))


def exponential_sample_size(count: int, epsilon: object, alpha: object, delta: object) -> Fraction:
    """max(9 ln(4|H|/δ)/(2ε²), 6 ln(2|H|/δ)/(αε)), a real number.

    From this size on, `exponential_failure_bound` is at most δ.

    >>> 99 < exponential_sample_size(2, "1/2", 1, "1/32") < 100
    True
    """
    H, d = _class_size(count), unit_scale(delta, "δ")
    e, a = unit_scale(epsilon, "ε"), check_positive(alpha, "α")
    return number(maximum([9 * log(4 * H / d) / (2 * e * e), 6 * log(2 * H / d) / (a * e)]))


def _class_size(count: int) -> int:
    if check_count(count, "the size of the class") == 0:
        raise InputError("a class has at least one function, not 0")
    return int(count)
