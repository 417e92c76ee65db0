"""False claims that are hard to refute, typed as their authors would. Docstrings give a witness."""

# mypy: ignore-errors
# ruff: noqa: B905, E741, RUF007

import math
from fractions import Fraction as F
from itertools import accumulate, product

from constructions import (
    binary_entropy,
    binomial,
    entropy,
    exp,
    expectation,
    kl,
    log,
    mutual_information,
    power,
    probability,
    sqrt,
    squared_hellinger,
    total_variation,
)
from verify import (
    claim,
    distributions,
    events,
    functions,
    ge,
    gt,
    integers,
    joint_distributions,
    le,
    rationals,
    require,
    sequences,
)

UNIT = rationals(0, 1)
POSITIVE = rationals(0, 1, open_low=True)
OPEN = rationals(0, 1, open_low=True, open_high=True)


# No scope is declared: the defaults must reach the witness.
@claim(n=integers(1), p=OPEN, d=rationals(0, 4, open_low=True))
def chernoff_without_the_square(n, p, d):
    """A published bound, with δ for δ². n = 400, p = δ = 1/4; there is one at n = 49."""
    return le(
        probability(binomial(n, p), lambda k: k >= (1 + d) * n * p), exp(-d * n * p / (2 + d))
    )


@claim(T=integers(2))
def root_below_log(T):
    """T = 2,000."""
    return le(sqrt(T), 5 * log(T))


@claim(delta=POSITIVE)
def log_is_bounded(delta):
    """δ = 10⁻⁴⁴."""
    return le(log(1 / delta), 100)


@claim(p=distributions())
def entropy_is_bounded(p):
    """Uniform on 21 points."""
    return le(entropy(p), 3)


@claim(p=distributions(), q=distributions())
def reverse_pinsker(p, q):
    """Two points, with a likelihood ratio of 10¹⁰."""
    require("full support", (m > 0 for m in q))
    return le(kl(p, q), 20 * total_variation(p, q))


@claim(s=sequences(POSITIVE))
def adagrad_constant(s):
    """1.9 for 2. 214 ones."""
    return le(sum(a / sqrt(S) for a, S in zip(s, accumulate(s))), F(19, 10) * sqrt(sum(s)))


@claim(a=sequences(POSITIVE, min_length=3), j=lambda a: integers(2, len(a) - 1))
def two_falling_runs(a, j):
    """A conjecture on sums. a = (1/3, 1, 1, 1, 1, 1, 1/50), j = 2."""
    require("first above last", a[0] > a[-1])
    require("falls from j on", all(x >= y for x, y in zip(a[j - 1 :], a[j:])))
    require("falls before j", all(x > y for x, y in zip(a[: j - 2], a[1:])))
    require("the peak is at j", a[j - 1] == max(a))
    n, last, S = len(a), a[-1], [0, *accumulate(a)]

    def side(shift):
        middle = sum(a[i - 1] ** 2 / (S[i] * (last + S[i] - shift)) for i in range(j + 1, n))
        return (last + S[j] - shift) * (middle + (shift + last) / S[n])

    return ge(side(a[0]), side(0))


# A constant is slightly wrong.
@claim(p=distributions(), q=distributions())
def pinsker(p, q):
    """2.002 for 2. (51/100, 49/100) against the uniform law."""
    return le(F(2002, 1000) * total_variation(p, q) ** 2, kl(p, q))


@claim(p=distributions(), f=functions(UNIT), lam=rationals(0, 10))
def hoeffding(p, f, lam):
    """0.999/8 for 1/8. A fair coin, λ = 1/10."""
    mean = expectation(p, f)
    return le(log(expectation(p, lambda x: exp(lam * (f(x) - mean)))), F(999, 8000) * lam**2)


@claim(n=integers(2, 60), p=OPEN)
def binomial_mean(n, p):
    """0.25025 for 1/4. n = 2, p = 0.5001."""
    require("p > 1/n", gt(p, F(1, n)))
    return ge(probability(binomial(n, p), lambda k: k >= n * p), F(25025, 100000))


@claim(J=joint_distributions(2, 2, 2, 2))
def ingleton_score(J):
    """Masses 0.35, 0.15, 0.15, 0.35 on 0000, 0101, 0110, 1111 reach 0.0893."""
    I = mutual_information
    bound = I(J, 0, 1, given=2) + I(J, 0, 1, given=3) + I(J, 2, 3) + F(89, 1000) * entropy(J)
    return le(I(J, 0, 1), bound)


# Large.
@claim(x=functions(UNIT), max_points=40)
def correlation_gap(x):
    """0.64 for 1 − 1/e. 1/24 on each of 24 points."""
    return ge(1 - math.prod(1 - v for v in x), F(64, 100) * min(1, sum(x)))


@claim(p=distributions(), q=distributions(), min_points=20, max_points=30)
def fannes(p, q):
    """The Fannes–Audenaert bound times 0.999. (1/2, 1/38, …) against a point mass."""
    t = total_variation(p, q)
    return le(entropy(p) - entropy(q), F(999, 1000) * (t * log(len(p) - 1) + binary_entropy(t)))


@claim(p=distributions(), T=integers(1, search_to=2000), max_points=40)
def missing_mass(p, T):
    """n/(eT) times 0.95. T = 500, with 29 masses of 1/501."""
    return le(sum(m * (1 - m) ** T for m in p), F(95, 100) * len(p) / (exp(1) * T))


@claim(a=sequences(UNIT, max_length=200))
def hardy(a):
    """2.656 for 4. The top singular vector of the averaging matrix, from 100 terms on."""
    means = (s / k for k, s in enumerate(accumulate(a), 1))
    return le(sum(m**2 for m in means), F(2656, 1000) * sum(v**2 for v in a))


@claim(x=sequences(UNIT, min_length=3, max_length=14))
def shapiro(x):
    """(0, 42, 2, 42, 4, 41, 5, 39, 4, 38, 2, 38, 0, 40)/42. It is true for fewer terms."""
    n = len(x)
    below = [x[(i + 1) % n] + x[(i + 2) % n] for i in range(n)]
    require("positive denominators", (d > 0 for d in below))
    return ge(sum(a / d for a, d in zip(x, below)), F(n, 2))


@claim(f=distributions(), max_points=30)
def autoconvolution(f):
    """Weaker than Schinzel and Schmidt's conjecture, and false on 30 points."""
    m, n = list(f), len(f)
    sums = (sum(m[i] * m[k - i] for i in range(n) if 0 <= k - i < n) for k in range(2 * n - 1))
    return ge(2 * n * max(sums), F(154, 100))


# Far out.
@claim(T=integers(1, search_to=5000), p=UNIT)
def one_hit(T, p):
    """1/e times 0.999. T = 1,000, p = 1/1001."""
    return le(T * p * (1 - p) ** T, F(999, 1000) / exp(1))


@claim(delta=OPEN)
def log_against_power(delta):
    """7.35 for 20/e. Only δ from about 8·10⁻¹⁰ to 5·10⁻⁹."""
    return le(log(1 / delta), F(735, 100) * power(delta, F(-1, 20)))


@claim(p=distributions(), q=distributions())
def kl_against_hellinger(p, q):
    """(1/100, 99/100) against a law with a mass of 10⁻¹³."""
    require("full support", (m > 0 for m in q))
    return le(kl(p, q), 40 * squared_hellinger(p, q))


# No gradient.
@claim(a=sequences(UNIT, max_length=7))
def rademacher(a):
    """1/4 for 7/32. Six ones."""
    norm = sum(v * v for v in a)
    sums = [sum(s * v for s, v in zip(signs, a)) for signs in product((1, -1), repeat=len(a))]
    return ge(F(sum(1 for s in sums if s * s >= norm), len(sums)), F(1, 4))


@claim(A=events(points=16))
def more_differences(A):
    """Conway's {0, 2, 3, 4, 7, 11, 12, 14}."""
    return le(len({a + b for a in A for b in A}), len({a - b for a in A for b in A}))
