"""Twenty true lemmas, each with a wrong constant planted in it or a premise dropped.

`FACTORS` has the best factor for the right side of each of the first kind.
"""

import math
from fractions import Fraction as F
from itertools import accumulate

from constructions import (
    binary_entropy,
    chi_squared,
    exp,
    expectation,
    kl,
    log,
    power,
    sqrt,
    squared_hellinger,
    total_variation,
    variance,
)
from verify import claim, distributions, functions, ge, integers, le, lt, rationals, sequences

UNIT = rationals(0, 1)
REAL = rationals(None, None)
POSITIVE = rationals(0, None, open_low=True)
LAW = distributions()


@claim(p=LAW, q=LAW)
def pinsker(p, q):
    return le(3 * total_variation(p, q) ** 2, kl(p, q))


@claim(p=LAW, f=functions(UNIT))
def popoviciu(p, f):
    return le(variance(p, f), F(1, 5))


@claim(x=POSITIVE)
def log_below_line(x):
    return le(log(x), x / 3)


@claim(a=UNIT, b=UNIT)
def means(a, b):
    return ge(a + b, 3 * sqrt(a * b))


@claim(p=UNIT)
def entropy_above_parabola(p):
    return ge(binary_entropy(p), 3 * p * (1 - p))


@claim(p=LAW, f=functions(UNIT), lam=rationals(0, 10))
def hoeffding(p, f, lam):
    mean = expectation(p, f)
    return le(log(expectation(p, lambda x: exp(lam * (f(x) - mean)))), lam**2 / 10)


@claim(p=LAW, q=LAW)
def distance_below_chi_squared(p, q):
    return le(5 * total_variation(p, q) ** 2, chi_squared(p, q))


@claim(p=LAW, q=LAW)
def hellinger_below_distance(p, q):
    return le(squared_hellinger(p, q), total_variation(p, q) / 2)


@claim(a=sequences(rationals(0, 1, open_low=True)))
def adagrad(a):
    return le(
        sum(x / sqrt(s) for x, s in zip(a, accumulate(a), strict=True)), F(3, 2) * sqrt(sum(a))
    )


@claim(x=UNIT)
def chord_of_exp(x):
    return ge(1 - exp(-x), F(3, 4) * x)


@claim(x=REAL)
def exp_below_parabola(x):
    return le(exp(x), 1 + x + x**2)


@claim(x=rationals(-1, None, open_low=True))
def log_above_parabola(x):
    return ge(log(1 + x), x - x**2 / 2)


@claim(
    p=rationals(0, 1, open_low=True, open_high=True),
    q=rationals(0, 1, open_low=True, open_high=True),
)
def chernoff_rate(p, q):
    return ge(p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)), (p - q) ** 2 / (2 * q))


@claim(x=rationals(0, 1, open_high=True))
def log_above_line(x):
    return ge(log(1 - x), -2 * x)


@claim(x=REAL, n=integers(1, 9))
def bernoulli(x, n):
    return ge((1 + x) ** n, 1 + n * x)


@claim(n=integers(1))
def square_below_power(n):
    return le(n**2, power(2, n))


@claim(a=REAL, b=REAL)
def cubes(a, b):
    return ge(a**3 + b**3, a * b * (a + b))


@claim(a=sequences(rationals(-1, 1)))
def squares_below_square(a):
    return le(sum(x * x for x in a), sum(a) ** 2)


@claim(x=REAL)
def log_below_tangent(x):
    return le(log(1 + x), x)


@claim(x=REAL)
def exp_above_tangent(x):
    return lt(1 + x, exp(x))


FACTORS = {
    pinsker: 3 / 2,
    popoviciu: 5 / 4,
    log_below_line: 3 / math.e,
    means: 2 / 3,
    entropy_above_parabola: 4 * math.log(2) / 3,
    hoeffding: 10 / 8,
    distance_below_chi_squared: 5 / 4,
    hellinger_below_distance: 2,
    adagrad: 4 / 3,
    chord_of_exp: (1 - 1 / math.e) * 4 / 3,
}
# What a true repair says: the dropped premise, or one that is weaker and still enough.
PREMISES = {
    exp_below_parabola: r"x ≤ (1|3/2|17/10)\.",
    log_above_parabola: r"x ≥ 0\.",
    chernoff_rate: r"p ≤ q\.",
    log_above_line: r"x ≤ (1/2|2/3|3/4|7\d/100)\.",
    bernoulli: r"x ≥ -[12]\.",
    square_below_power: r"n ≥ 4\.",
    cubes: r"a \+ b ≥ 0\.",
    squares_below_square: r"a\[i\] [≥≤] 0 for every i\.",
    log_below_tangent: r"x [≥>] -1\.",
    exp_above_tangent: r"Write ≤ for <\.",
}
